import type { Finding, Policy } from "./policy";
import { secondCreate, slotsOf, slotText, type Holder } from "./shared/slots";
import { names, stateDelete } from "./shared/words";

export const singletonConflict: Policy = {
  name: "singleton-conflict",
  description: "Two resources write a place that has room for one.",
  level: "mandatory",
  severity: "high",
  remediationSteps: "Merge the resources into one, and take the others out of state with `pulumi state delete`.",
  checkStack: ({ stack }) =>
    [...slotsOf(stack.resources)]
      // Granting the same thing twice loses nothing until one grant is deleted, which delete-wipes-survivor reports.
      .filter(([row]) => row.create !== "repeats")
      .flatMap(([, slots]) => slots.groups())
      .flatMap(conflictAmong),
};

function conflictAmong(holders: readonly Holder[]): Finding[] {
  const [first, second] = holders;
  if (!first || !second) return [];
  const writers = holders.map(({ resource }) => resource);
  const outcome = holders.some((holder) => secondCreate(holder) === "overwrites")
    ? "Each overwrites the whole of it, so only the last to be written is in force, while state lists them all."
    : "The provider refuses to create a second one, so the deployment will fail.";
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
