import { derived, memoized, unique } from "../../model/collections";
import type { Resource } from "../../model/resource";
import type { Resources } from "../../model/resources";
import { unmarked } from "../../model/value";
import { slotRowsOf } from "../catalog";
import type { SlotRow } from "../catalog/rows";
import { providerIsBefore, providerRowOf } from "./accounts";
import { PlaceIndex, type Placed } from "./place-index";
import { meets, placesIn, type Places } from "./places";
import { named } from "./words";

/** A resource, and the slot that it writes. */
export interface Holder extends Placed {
  readonly row: SlotRow;
}

/** Whether the program has the resource in force. A create that `--target` leaves out arrives with no properties. */
export const isWritten = ({ unsent, inputs, outputs }: Resource): boolean =>
  unsent !== "leftover" && (Object.keys(inputs).length > 0 || Object.keys(outputs).length > 0);

export function slotRowOf(resource: Resource): SlotRow | undefined {
  return slotRowsOf(resource.type).find((row) => meets(resource.inputs, row.when));
}

export function holderOf(resource: Resource, places: Places): Holder | undefined {
  const row = slotRowOf(resource);
  const place = row && isWritten(resource) ? places.of(resource, row.key, row.scope) : undefined;
  return row && place && { resource, row, place };
}

/** The rows of the types that a plan or state has. */
export const rowsIn = (resources: Resources): SlotRow[] => unique(resources.types.flatMap(slotRowsOf));

const holdersByRow = derived((resources: Resources) =>
  memoized((row: SlotRow) => {
    const own = resources.ofType(...row.types).filter((resource) => slotRowOf(resource) === row);
    const holders = own.flatMap((resource) => holderOf(resource, placesIn(resources)) ?? []);
    return { holders, slots: new PlaceIndex(holders) };
  }),
);

/** Sorted by URN. */
export const holdersOf = (resources: Resources, row: SlotRow): readonly Holder[] =>
  holdersByRow(resources)(row).holders;

export const slotsOf = (resources: Resources, row: SlotRow): PlaceIndex<Holder> => holdersByRow(resources)(row).slots;

/** What creating this resource does when its slot is taken. */
export function secondCreate({ resource, row }: Holder): SlotRow["create"] {
  const { input, providerSetting, providerBefore } = row.overwritesIf ?? {};
  const switches = [input && resource.inputs[input], providerSetting && resource.provider?.config[providerSetting]];
  const overwrites =
    // A provider's settings may arrive as text.
    switches.map(unmarked).some((value) => value === true || value === "true") ||
    (providerBefore !== undefined && providerIsBefore(resource, providerBefore));
  return overwrites ? "overwrites" : row.create;
}

export function deleteWipes(resource: Resource, { delete: effect }: SlotRow): boolean {
  if (typeof effect === "string") return effect === "wipes";
  // A provider-wide default, such as GCP's `deletionPolicy`, shows only in outputs.
  const settings = { ...resource.outputs, ...resource.inputs };
  return "wipesIf" in effect ? meets(settings, effect.wipesIf) : !meets(settings, effect.wipesUnless);
}

/** `the bucket policy of Bucket "logs"` */
export function slotText({ resource, row, place }: Holder): string {
  const { parent, label } = place;
  const detail = label?.slice(parent?.label?.length ?? 0).replace(/^\//, "");
  const what = `the ${row.holds}${detail && row.create !== "repeats" ? ` ${JSON.stringify(detail)}` : ""}`;
  if (parent?.resource === resource) return parent.label ? `${what} ${JSON.stringify(parent.label)}` : what;
  if (parent?.resource) return `${what} of ${named(parent.resource)}`;
  if (parent)
    return `${what} of ${parent.label ? `${parent.kind.noun} ${JSON.stringify(parent.label)}` : `its ${parent.kind.noun}`}`;
  if (row.scope === "global") return what;
  return `${what} of the ${providerRowOf(resource)?.noun ?? "account"}${row.scope === "region" ? " in this region" : ""}`;
}
