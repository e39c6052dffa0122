import { derived, memoized } from "../../model/collections";
import type { Resource } from "../../model/resource";
import type { Resources } from "../../model/resources";
import { at, elements, fingerprint, hasUnknown, isList, isSet, text, unmarked, type Value } from "../../model/value";
import type { OverlapRow, Side } from "../catalog/rows";
import { permissionsOf } from "./permissions";
import { PlaceIndex, type Placed } from "./place-index";
import { meets, placesIn, type Place, type Places } from "./places";
import { isWritten, slotRowOf } from "./slots";

export function placeOn(side: Side, resource: Resource, places: Places): Place | undefined {
  if (!isWritten(resource) || !meets(resource.inputs, side.when)) return undefined;
  return places.of(resource, side.key, slotRowOf(resource)?.scope);
}

/** A side that names a list of objects, as one side for each. */
function singleSides(side: Side, { inputs }: Resource): Side[] {
  const [part] = side.key;
  if (typeof part !== "object" || !("many" in part)) return [side];
  const input = part.inputs.join();
  return elements(inputs[input]).map((_, index) => ({ ...side, key: [{ ...part, inputs: [`${input}.${index}`] }] }));
}

const indexes = derived((resources: Resources) =>
  memoized((side: Side) => {
    const placed = resources.ofType(...side.types).flatMap((resource) =>
      singleSides(side, resource).flatMap((single): Placed[] => {
        const place = placeOn(single, resource, placesIn(resources));
        return place ? [{ resource, place }] : [];
      }),
    );
    return new PlaceIndex(placed);
  }),
);

const resourcesIn = derived((placed: readonly Placed[]) => placed.map(({ resource }) => resource));

/** The resources on one side of an overlap that write to `place`, sorted by URN. */
export function writersAt(resources: Resources, side: Side, place: Place | undefined): readonly Resource[] {
  return place ? resourcesIn(indexes(resources)(side).at(place)) : [];
}

/** Whether an input claims what it holds. Left out, it manages nothing. */
export function isManaging(value: Value | undefined, emptyIsUnmanaged = false): boolean {
  const plain = unmarked(value);
  return isSet(plain) && !(emptyIsUnmanaged && isList(plain) && plain.length === 0);
}

export function managesList({ list }: OverlapRow, resource: Resource): boolean {
  if (list.input === undefined) return true;
  return resource.unsent !== "import" && isManaging(at(resource.inputs, list.input), list.emptyIsUnmanaged);
}

const spellings = (value: Value | undefined): string[] =>
  elements(value)
    .filter((element) => element !== false)
    .map((element) => text(element) ?? fingerprint(element));

function isEntryOf(match: Readonly<Record<string, string>>, element: Value, member: Resource): boolean {
  const comparisons = Object.entries(match).flatMap(([property, path]) => {
    // Some lists name their members by an id, which is an output.
    const own = at(member.inputs, property) ?? (path === "" ? at(member.outputs, property) : undefined);
    const listed = spellings(at(element, path));
    return spellings(own).map((value) => !hasUnknown(own) && listed.includes(value));
  });
  return comparisons.length > 0 && comparisons.every(Boolean);
}

const WHOLE = ["the whole entry"];

/** The parts of one element of a list that separate resources can manage one by one. */
export const partsOf = (element: Value, { match }: OverlapRow): readonly string[] =>
  match === "permissions" ? permissionsOf(element) : WHOLE;

export function partsManagedBy(member: Resource, { match }: OverlapRow, element: Value): readonly string[] {
  if (match !== "permissions") return match === "whole" || (match && isEntryOf(match, element, member)) ? WHOLE : [];
  const own = permissionsOf(member.inputs);
  return permissionsOf(element).filter((permission) => own.includes(permission));
}

/** Whether the list of `owner` names `member`, or `undefined` if that cannot be told. */
export function isListed(row: OverlapRow, owner: Resource, member: Resource): boolean | undefined {
  if (row.match === undefined || row.list.input === undefined) return undefined;
  const list = at(owner.inputs, row.list.input);
  if (elements(list).some((element) => partsManagedBy(member, row, element).length > 0)) return true;
  return hasUnknown(list) ? undefined : false;
}
