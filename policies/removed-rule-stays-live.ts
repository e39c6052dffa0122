import type { Resource } from "../model/resource";
import type { Stack } from "../model/stack";
import { at, elements, isList, unmarked } from "../model/value";
import { lingeringRows, listRowsOf } from "./catalog";
import type { LingeringRow } from "./catalog/rows";
import { collect, type Finding, type Policy } from "./policy";
import { providerIsBefore } from "./shared/accounts";
import { CROSSPLANE_GROUP, unrevokedRules } from "./shared/crossplane";
import { entriesOf, entriesText } from "./shared/entries";
import { isManaging } from "./shared/overlaps";
import { successionOf } from "./shared/succession";
import { code, named, names, RESTORE } from "./shared/words";

interface Options {
  /** The version of Crossplane's provider-aws, for stacks that do not install it themselves. */
  readonly crossplaneAwsVersion: string;
}

export const removedRuleStaysLive: Policy<Options> = {
  name: "removed-rule-stays-live",
  description: "A rule or grant that the program drops stays in force.",
  level: "mandatory",
  severity: "high",
  remediationSteps: "Set the input to the empty value that the message gives, instead of leaving it out.",
  options: { crossplaneAwsVersion: { type: "string", pattern: "^v?\\d+\\.\\d+\\.\\d+$" } },
  needsPlan: true,
  types: [CROSSPLANE_GROUP, ...lingeringRows.flatMap((row) => row.types)],
  clearedByPreview: ["spec"],
  checkResource(resource, { stack, options }) {
    if (resource.type === CROSSPLANE_GROUP) return unrevokedRules(resource, stack, options.crossplaneAwsVersion);
    const unmanaged = lingeringRows.filter(
      (row) =>
        row.types.includes(resource.type) &&
        !isManaging(at(resource.inputs, row.input), row.emptyIsUnmanaged) &&
        !providerIsBefore(resource, `${row.fromMajor ?? 0}.0.0`),
    );
    return collect(unmanaged, (row) => leftInForce(resource, row, stack));
  },
};

async function leftInForce(resource: Resource, row: LingeringRow, stack: Stack): Promise<Finding[]> {
  const deployed = await stack.deployed(resource, row.input);
  const list = deployed?.inputs[row.input];
  const wasDefault = elements(deployed?.inputs.__defaults).includes(row.input);
  if (!deployed || wasDefault || entriesOf(list).length === 0 || (await stack.replaces(resource))) return [];

  // Before an update, the separate resources that are deployed are all that can be seen.
  const [owner, resources] =
    stack.phase === "before" ? [deployed, await stack.surroundings.state()] : [resource, stack.resources];
  const { staying, members, duplicates } = successionOf(entriesOf(list), owner, row.input, resources);
  const dropped = `The program no longer sets ${code(row.input)} of ${named(resource)}, and the provider then leaves the ${row.holds} in force.`;
  if (duplicates.length > 0) {
    const loss = `${dropped} It will refuse ${names(duplicates)} as a duplicate, so the deployment will fail.`;
    const fixes = [
      "Adopt what is live with the `import` option of the separate resource.",
      `${row.removal} Deploy that before you add the separate resource.`,
    ];
    return [{ resource, related: duplicates, loss, fixes }];
  }
  if (staying.length === 0) return [];
  const detail = isList(unmarked(list)) ? ` This stays live: ${entriesText(staying, list)}.` : "";
  const note = members.length > 0 ? `That may also remove what ${names(members)} added. ${RESTORE}` : undefined;
  const mayBeMoving =
    stack.phase === "before" && listRowsOf(resource.type).some(({ list }) => list.input === row.input);
  const moving = "If new separate resources take this over, run `pulumi preview` with this pack first.";
  return [{ resource, loss: dropped + detail, fixes: mayBeMoving ? [moving, row.removal] : [row.removal], note }];
}
