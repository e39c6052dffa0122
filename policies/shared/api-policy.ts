import { differs } from "../../model/compare";
import { orGap } from "../../model/gap";
import { isAboutToBeCreated, sourcesOf, type Resource } from "../../model/resource";
import type { Stack } from "../../model/stack";
import { hasUnknown, isSet, jsonIn, type Value } from "../../model/value";
import { REST_API } from "../catalog/aws/kinds";
import { ref } from "../catalog/rows";
import {
  hasChildren,
  lastingChildren,
  overwritesOnImport,
  reimportOf,
  replaceOnChanges,
  REST_API_POLICY,
  type Reimport,
} from "./api-gateway";
import { bodyCarriesPolicy } from "./openapi";
import { childrenBy } from "./places";
import { isWritten } from "./slots";
import { listOf, stateDelete } from "./words";

export const policiesOn = childrenBy([REST_API_POLICY], ref(REST_API, "restApiId"));

/** The ways to keep a policy on an API whose body changes. */
export function protections(policies: readonly Resource[], changed?: readonly string[]): string[] {
  const forget = policies.length > 0 ? listOf(policies, stateDelete) : "`pulumi state delete`";
  return [
    `Set \`policy\` on the RestApi, and remove the RestApiPolicy from the program and, once deployed, from state with ${forget}. The API keeps its URL.`,
    replaceOnChanges(changed),
  ];
}

/** Whether the API puts its own policy back. An unknown body is taken to do as the deployed one does. */
export async function carriesPolicy(api: Resource, stack: Stack): Promise<boolean> {
  if (isSet(api.inputs.policy)) return true;
  const source = hasUnknown(api.inputs.body) ? await stack.deployed(api, "body") : api;
  // A body that cannot be read carries nothing.
  return source !== undefined && (await orGap(bodyCarriesPolicy(source))) === true;
}

/** The provider compares policies as documents, so a change of layout writes nothing. */
export function policyDiffers(deployed: Value | undefined, planned: Value | undefined): boolean {
  return differs(jsonIn(deployed) ?? deployed, jsonIn(planned) ?? planned);
}

/** Whether this deployment is sure to write a RestApiPolicy. */
export async function isPolicyWritten(policy: Resource, stack: Stack): Promise<boolean> {
  if (!isWritten(policy)) return false;
  const deployed = await stack.deployed(policy, "policy");
  if (!deployed || (await stack.replaces(policy))) return true;
  if (!hasUnknown(policy.inputs.policy)) return policyDiffers(deployed.inputs.policy, policy.inputs.policy);
  // Outputs of a resource that is only updated may be unknown now and turn out the same. Those of a new one cannot.
  const sources = sourcesOf(policy, "policy").flatMap((urn) => stack.resources.get(urn) ?? []);
  return sources.some(isAboutToBeCreated);
}

export interface PolicyWipe extends Reimport {
  /** The RestApiPolicy resources whose policy is lost. */
  readonly policies: readonly Resource[];
}

/** The import that clears a deployed RestApiPolicy, if nothing writes the policy again afterwards. */
export async function policyWipeOf(api: Resource, stack: Stack): Promise<PolicyWipe | undefined> {
  const isExposed = overwritesOnImport(api) && !isSet(api.inputs.policy) && (await hasChildren(policiesOn, api, stack));
  const reimport = isExposed ? await reimportOf(api, stack) : undefined;
  if (!reimport || (await carriesPolicy(api, stack))) return undefined;
  const staying = policiesOn(stack.resources, api);
  for (const policy of staying) {
    // Without a dependency the two are written in either order.
    if (policy.dependencies.includes(api.urn) && (await isPolicyWritten(policy, stack))) return undefined;
  }
  // One that has moved to another API is meant to leave this one.
  const attached = await lastingChildren(policiesOn, reimport, stack);
  const policies = attached.filter((policy) => stack.phase === "before" || staying.includes(policy));
  return policies.length > 0 ? { ...reimport, policies } : undefined;
}
