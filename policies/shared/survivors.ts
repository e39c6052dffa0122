import { orGap } from "../../model/gap";
import { idOf, type Resource } from "../../model/resource";
import type { Stack } from "../../model/stack";
import { listRowsOf, memberRowsOf } from "../catalog";
import { REST_API_POLICY } from "./api-gateway";
import { createsFirst, type Deletion } from "./deletions";
import { bodyCarriesPolicy } from "./openapi";
import { isListed, managesList, placeOn, writersAt } from "./overlaps";
import type { Place, Places } from "./places";
import { deleteWipes, holderOf, secondCreate, slotRowOf, slotsOf, slotText, type Holder } from "./slots";
import { code, named } from "./words";

/** What a delete takes from a resource that stays. */
export interface Casualty {
  readonly survivor: Resource;
  /** "the bucket policy of Bucket "logs"" */
  readonly what: string;
  /** The provider will not create the survivor while the old resource exists. */
  readonly refused?: boolean;
}

/** Whether the parent is replaced, which makes everything on it new even if its name stays. */
async function isOnNewParent({ parent }: Place, stack: Stack): Promise<boolean> {
  const planned = parent?.resource && stack.successor(parent.resource);
  return planned !== undefined && stack.replaces(planned);
}

/** A replacement that deletes first is over before anything that depends on it is written. */
function isWrittenAfter(survivor: Resource, { replacement }: Deletion): boolean {
  return (
    replacement?.deleteBeforeReplace === true && survivor.dependencies.includes(replacement.urn) && !idOf(survivor)
  );
}

async function inSameSlot(deletion: Deletion, old: Holder, stack: Stack): Promise<Casualty | undefined> {
  const holders = slotsOf(stack.resources, old.row).at(old.place);
  const other = holders.find(
    ({ resource }) => resource !== deletion.replacement && !isWrittenAfter(resource, deletion),
  );
  const holder =
    other ??
    ((await createsFirst(deletion, stack))
      ? holders.find(({ resource }) => resource === deletion.replacement)
      : undefined);
  if (!holder) return undefined;
  const casualty = { survivor: holder.resource, what: slotText(holder) };
  if (secondCreate(holder) !== "refused") return casualty;

  // Such a type is deleted by its own id, so only an import of that very object can be wiped.
  if (idOf(holder.resource) !== undefined)
    return other && idOf(holder.resource) === idOf(old.resource) ? casualty : undefined;
  // A replacement may delete first, and so make room.
  const isCreated =
    other && !deletion.replacement && stack.phase === "preview" && !(await stack.deployed(holder.resource));
  return isCreated ? { ...casualty, refused: true } : undefined;
}

/** The deleted resource was one entry of a list that now holds that entry. */
function inList({ deployed }: Deletion, before: Places, stack: Stack): Casualty | undefined {
  for (const row of memberRowsOf(deployed.type)) {
    const owners = writersAt(stack.resources, row.list, placeOn(row.member, deployed, before));
    const survivor = owners.find((owner) => managesList(row, owner) && isListed(row, owner, deployed));
    if (survivor) return { survivor, what: `what ${code(row.list.input ?? "")} of ${named(survivor)} sets` };
  }
  return undefined;
}

/** The deleted resource was a whole list, whose entries are now separate resources. */
function asMember({ deployed }: Deletion, wipesAll: boolean, before: Places, stack: Stack): Casualty | undefined {
  for (const row of listRowsOf(deployed.type).filter(({ list }) => wipesAll || list.deleteRemovesEntries)) {
    const members = writersAt(stack.resources, row.member, placeOn(row.list, deployed, before));
    const survivor = members.find((member) => isListed(row, deployed, member) !== false);
    if (survivor) return { survivor, what: `the ${row.holds}` };
  }
  return undefined;
}

/** The deleted resource was a RestApiPolicy, and the API's body now carries the policy. */
async function inBody({ resource, place }: Holder, stack: Stack): Promise<Casualty | undefined> {
  const api = resource.type === REST_API_POLICY && place.parent?.resource && stack.successor(place.parent.resource);
  const carries = api && (await orGap(bodyCarriesPolicy(api))) === true;
  return carries ? { survivor: api, what: `the policy that the body of ${named(api)} sets` } : undefined;
}

export async function casualtyOf(deletion: Deletion, before: Places, stack: Stack): Promise<Casualty | undefined> {
  const { deployed, replacement } = deletion;
  const row = slotRowOf(deployed);
  if (row && !deleteWipes(deployed, row)) return undefined;
  const old = holderOf(deployed, before);
  if (old && (await isOnNewParent(old.place, stack))) return undefined;
  const sameSlot = old && (await inSameSlot(deletion, old, stack));
  if (sameSlot || replacement) return sameSlot;
  const wipesAll = old !== undefined && !old.row.named;
  return inList(deletion, before, stack) ?? asMember(deletion, wipesAll, before, stack) ?? (old && inBody(old, stack));
}
