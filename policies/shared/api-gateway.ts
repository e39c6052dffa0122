import { unique } from "../../model/collections";
import { differs } from "../../model/compare";
import { covers, isAboutToBeCreated, type Deployed, type Resource } from "../../model/resource";
import type { Resources } from "../../model/resources";
import type { Stack } from "../../model/stack";
import { isSet, text } from "../../model/value";
import { listOf } from "./words";

export const REST_API = "aws:apigateway/restApi:RestApi";
export const REST_API_POLICY = "aws:apigateway/restApiPolicy:RestApiPolicy";
export const HTTP_API = "aws:apigatewayv2/api:Api";

/** A change to one of these makes the provider import the body again. */
export const IMPORT_INPUTS = ["body", "parameters"] as const;

/** The fix that replaces the API whenever its body, or another input that is `changed` now, changes. */
export function replaceOnChanges(changed: readonly string[] = []): string {
  const inputs = listOf(unique(["body", ...changed]), (input) => `"${input}"`);
  return `Add ${inputs} to the \`replaceOnChanges\` option of the API (\`replace_on_changes\` in Python). Its id and URL then change with every edit.`;
}

export const DO_NOT_MERGE = 'Do not switch to `putRestApiMode` "merge": removed routes would stay live.';

export const isMerged = (api: Resource): boolean => text(api.inputs.putRestApiMode) === "merge";

/** Whether importing this API's body clears all that the body leaves out. */
export const overwritesOnImport = (api: Resource): boolean => isSet(api.inputs.body) && !isMerged(api);

export interface Reimport {
  readonly deployed: Deployed;
  /** Which of the import inputs change. */
  readonly changed: readonly string[];
}

/** The import that this deployment sends to an API that it keeps. An unknown body counts as changed. */
export async function reimportOf(api: Resource, stack: Stack): Promise<Reimport | undefined> {
  if (!isSet(api.inputs.body) || isAboutToBeCreated(api)) return undefined;
  const deployed = await stack.deployed(api, ...IMPORT_INPUTS);
  if (!deployed) return undefined;
  const changed = IMPORT_INPUTS.filter((input) => differs(deployed.inputs[input] ?? {}, api.inputs[input] ?? {}));
  const replaced =
    stack.phase === "before"
      ? changed.some((input) => covers(deployed.record.replaceOnChanges, input))
      : await stack.replaces(api);
  return changed.length > 0 && !replaced ? { deployed, changed } : undefined;
}

type ChildrenOn = (resources: Resources, api: Resource) => Resource[];

/** Asked first, so that a secret body is decrypted only where something is at stake. */
export async function hasChildren(childrenOn: ChildrenOn, api: Resource, stack: Stack): Promise<boolean> {
  if (stack.phase !== "before") return childrenOn(stack.resources, api).length > 0;
  const deployed = await stack.deployed(api);
  return deployed !== undefined && childrenOn(await stack.surroundings.state(), deployed).length > 0;
}

/** The children that are on the API before this deployment and, as far as can be seen, stay in the program. */
export async function lastingChildren(
  childrenOn: ChildrenOn,
  { deployed }: Reimport,
  stack: Stack,
): Promise<Resource[]> {
  const children = childrenOn(await stack.surroundings.state(), deployed);
  return stack.phase === "before" ? children : children.flatMap((child) => stack.successor(child) ?? []);
}
