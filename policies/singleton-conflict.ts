import { unique } from "../model/collections";
import { Gap, orGap } from "../model/gap";
import { idOf, type Resource } from "../model/resource";
import type { Stack } from "../model/stack";
import { collect, type Finding, type Policy } from "./policy";
import { rowsIn, secondCreate, slotsOf, slotText, type Holder } from "./shared/slots";
import { listOf, named, names, stateDelete } from "./shared/words";

const OVERWRITES =
  "Each overwrites the whole of it, so only the last to be written is in force, while state lists them all.";
const FAILS = "The provider refuses to create a second one, so the deployment will fail.";

export const singletonConflict: Policy = {
  name: "singleton-conflict",
  description: "Two resources write a place that has room for one.",
  level: "mandatory",
  severity: "high",
  remediationSteps: "Merge the resources into one, and take the others out of state with `pulumi state delete`.",
  checkStack({ stack }) {
    // Granting the same thing twice loses nothing until one grant is deleted, which delete-wipes-survivor reports.
    const rows = rowsIn(stack.resources).filter((row) => row.create !== "repeats");
    const contested = rows.flatMap((row) => slotsOf(stack.resources, row).crowds());
    return collect(contested, (holders) => conflictAmong(holders, stack));
  },
};

/** The ids of the writers that exist already. */
async function idsOf(writers: readonly Resource[], stack: Stack): Promise<Map<Resource, string>> {
  const ids = new Map<Resource, string>();
  for (const writer of writers) {
    const deployed = idOf(writer) ? writer : await orGap(stack.deployed(writer));
    const id = deployed && !(deployed instanceof Gap) ? idOf(deployed) : undefined;
    if (id !== undefined) ids.set(writer, id);
    // Some types never show an id. Once written, they go by the name that they share.
    else if (stack.phase !== "preview") ids.set(writer, "");
  }
  return ids;
}

async function conflictAmong(holders: readonly Holder[], stack: Stack): Promise<Finding[]> {
  const [first] = holders;
  const writers = holders.map(({ resource }) => resource);
  const ids = await idsOf(writers, stack);
  const isRefused = holders.every((holder) => secondCreate(holder) === "refused");
  const allExist = ids.size === writers.length;
  // If a second create is refused and yet all exist under their own ids, they are not in one place after all.
  if (!first || (isRefused && allExist && unique(ids.values()).length === ids.size)) return [];
  const [kept = first.resource, ...surplus] = ids.keys();
  const forget = ` Take the others that are deployed out of state as you remove them, with ${listOf(surplus, stateDelete, 3)}.`;
  return [
    {
      resource: first.resource,
      related: writers.slice(1),
      loss: `${names(writers)} write ${slotText(first)}. ${isRefused && !allExist ? FAILS : OVERWRITES}`,
      fixes: [`Merge them into ${named(kept)}.${surplus.length > 0 ? forget : ""}`],
      note: "Do not just remove a deployed one from the program: its delete would wipe what the survivor wrote.",
    },
  ];
}
