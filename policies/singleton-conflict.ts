import { unique } from "../model/collections";
import { Gap, orGap } from "../model/gap";
import { idOf, type Resource } from "../model/resource";
import type { Stack } from "../model/stack";
import { collect, type Finding, type Policy } from "./policy";
import { rowsIn, secondCreate, slotsOf, slotText, type Holder } from "./shared/slots";
import { names, stateDelete } from "./shared/words";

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

async function conflictAmong(holders: readonly Holder[], stack: Stack): Promise<Finding[]> {
  const [first, second] = holders;
  const writers = holders.map(({ resource }) => resource);
  const outcome = holders.some((holder) => secondCreate(holder) === "overwrites")
    ? OVERWRITES
    : await refusalOf(writers, stack);
  if (!first || !second || !outcome) return [];
  return [
    {
      resource: first.resource,
      related: writers.slice(1),
      loss: `${names(writers)} write ${slotText(first)}. ${outcome}`,
      fixes: [
        `Merge them into one resource. Take each of the others that is already deployed out of state as you remove it, as in ${stateDelete(second.resource)}.`,
      ],
      note: "Do not just remove a deployed one from the program: its delete would wipe what the survivor wrote.",
    },
  ];
}

/** If all exist although a second create is refused, they are either one object or, under different ids, no conflict. */
async function refusalOf(writers: readonly Resource[], stack: Stack): Promise<string | undefined> {
  const ids: (string | undefined)[] = [];
  for (const writer of writers) {
    const deployed = idOf(writer) ? writer : await orGap(stack.deployed(writer));
    const id = deployed && !(deployed instanceof Gap) ? idOf(deployed) : undefined;
    if (id === undefined && stack.phase === "preview") return FAILS;
    ids.push(id);
  }
  return unique(ids).length < ids.length ? OVERWRITES : undefined;
}
