import { differs } from "../../model/compare";
import { asProvider, byUrn, type Deployed, type Resource } from "../../model/resource";
import type { State } from "../../model/resources";
import type { Stack } from "../../model/stack";
import { elements, hasSealed, hasUnknown } from "../../model/value";
import { accountOf } from "./accounts";
import { Places } from "./places";
import { slotRowOf } from "./slots";

/** A deployed resource whose provider is asked to delete it. */
export interface Deletion {
  readonly deployed: Deployed;
  /** What takes its place under the same URN, in a replacement. */
  readonly replacement?: Resource;
}

const NAME_INPUT = /(name|bucket|identifier)$/i;

async function deletionOf(deployed: Deployed, stack: Stack): Promise<Deletion | undefined> {
  const successor = stack.successor(deployed);
  if (!successor || deployed.record.delete) return { deployed };
  const replaced = slotRowOf(deployed)?.replacement !== "unseen" && (await stack.replaces(successor));
  return replaced ? { deployed, replacement: successor } : undefined;
}

/** The deletes of this deployment that reach the cloud, among the resources whose type `matters`. */
export async function deletionsIn(stack: Stack, state: State, matters: (type: string) => boolean): Promise<Deletion[]> {
  const pending = state.pendingDeletes.filter(({ type }) => matters(type)).sort(byUrn);
  const deletions: Deletion[] = [];
  for (const deployed of [...state.ofType(...state.types.filter(matters)), ...pending]) {
    const { retainOnDelete, pendingReplacement, deletedWith = "" } = deployed.record;
    const container = state.get(deletedWith);
    if (retainOnDelete || pendingReplacement || (container && (await deletionOf(container, stack)))) continue;
    const deletion = await deletionOf(deployed, stack);
    if (deletion) deletions.push(deletion);
  }
  return deletions;
}

/** Places in the deployed state that compare with those of the plan. */
export function deployedPlaces(stack: Stack, state: State): Places {
  // A provider that is still in the program deletes with its new credentials.
  return new Places(state, (resource) => {
    const provider = state.get(resource.provider?.urn ?? "");
    const successor = provider && stack.successor(provider);
    return accountOf(resource, successor ? asProvider(successor) : resource.provider);
  });
}

/** Whether the account of a deleted resource is out of sight until state is decrypted. */
export function hasSealedProvider({ deployed: { provider } }: Deletion, stack: Stack): boolean {
  return provider !== undefined && !stack.resources.get(provider.urn) && hasSealed(provider.config);
}

/** Whether something besides its inputs is seen to force the replacement. */
async function isForced({ provider, record }: Deployed, replacement: Resource, stack: Stack): Promise<boolean> {
  if (provider?.urn !== replacement.provider?.urn || record.taint || stack.surroundings.flags().replaces) return true;
  return stack.replacesAny(record.replaceWith ?? []);
}

/** A replacement that deletes first starts with its dependents. Providers ask for that when the user chose the name. */
async function takesDependentsFirst(resource: Resource | undefined, stack: Stack): Promise<boolean> {
  if (!resource || !(await stack.replaces(resource))) return false;
  const inputs = (await stack.deployed(resource))?.inputs ?? {};
  const isChosenName = (input: string): boolean =>
    NAME_INPUT.test(input) && !elements(inputs.__defaults).includes(input);
  return resource.deleteBeforeReplace === true || Object.keys(inputs).some(isChosenName);
}

/** Whether a replacement creates before it deletes, as far as the plan proves. */
export async function createsFirst({ deployed, replacement }: Deletion, stack: Stack): Promise<boolean> {
  // An unknown input makes a preview show a replacement that the update may not need.
  if (!replacement || replacement.deleteBeforeReplace || hasUnknown(replacement.inputs)) return false;
  // A provider can ask to delete first only when its own diff calls for the replacement.
  const isAsked = deployed.provider?.urn === replacement.provider?.urn && differs(deployed.inputs, replacement.inputs);
  if (isAsked && slotRowOf(deployed)?.replacement === "deletes-first") return false;
  // A refresh that finds a resource gone plans a create, which looks the same and deletes nothing.
  if (stack.mayRefresh(deployed) && !isAsked && !(await isForced(deployed, replacement, stack))) return false;
  for (const urn of [...replacement.dependencies, ...(deployed.record.replaceWith ?? [])]) {
    if (await takesDependentsFirst(stack.resources.get(urn), stack)) return false;
  }
  return true;
}
