import { groupBy, unique } from "../model/collections";
import { covers, type Resource } from "../model/resource";
import type { Resources } from "../model/resources";
import { listRowsOf } from "./catalog";
import type { OverlapRow } from "./catalog/rows";
import type { Finding, Policy } from "./policy";
import { isListed, managesList, placeOn, writersAt } from "./shared/overlaps";
import { placesIn } from "./shared/places";
import { code, named, names } from "./shared/words";

export const inlineAndStandalone: Policy = {
  name: "inline-and-standalone",
  description: "An authoritative list and a separate resource manage the same thing.",
  level: "advisory",
  severity: "medium",
  remediationSteps: "Manage every entry in one way: all in the list, or all as separate resources.",
  checkStack: ({ stack: { resources } }) =>
    resources.types.flatMap((type) => {
      const rows = listRowsOf(type).filter(({ member }) => member.types.some((other) => resources.hasType(other)));
      const lists = [...groupBy(rows, (row) => row.list.input).values()];
      return lists.flatMap((list) => resources.ofType(type).flatMap((owner) => fight(owner, list, resources)));
    }),
};

function rivalsOf(owner: Resource, row: OverlapRow, resources: Resources): readonly Resource[] {
  const { input } = row.list;
  if (!managesList(row, owner) || (input !== undefined && covers(owner.ignoreChanges, input))) return [];
  const members = writersAt(resources, row.member, placeOn(row.list, owner, placesIn(resources)));
  return row.cooperates ? members.filter((member) => isListed(row, owner, member) === false) : members;
}

/** `rows` all describe one list of `owner`. */
function fight(owner: Resource, rows: readonly OverlapRow[], resources: Resources): Finding[] {
  const contested = rows
    .map((row) => ({ row, rivals: rivalsOf(owner, row, resources) }))
    .filter(({ rivals }) => rivals.length > 0);
  const [first, second] = contested;
  if (!first) return [];
  const rivals = second ? unique(contested.flatMap((side) => side.rivals)) : first.rivals;
  const { holds, list, cooperates } = first.row;
  const where = list.input === undefined ? named(owner) : `${code(list.input)} of ${named(owner)}`;
  const isInline = list.key.some((part) => typeof part === "object" && "self" in part);
  const fixes = [
    cooperates && `List what ${names(rivals)} manage${rivals.length === 1 ? "s" : ""} in ${where} too.`,
    isInline &&
      `Put ${code(list.input ?? "")} in the \`ignoreChanges\` option of ${named(owner)}, so that it only seeds a new resource.`,
    `Move everything into ${where}, and take the separate resources out of state with \`pulumi state delete\` as you remove them.`,
  ];
  return [
    {
      resource: owner,
      related: rivals,
      loss: `${where} claims the whole of the ${holds}, and ${names(rivals)} write${rivals.length === 1 ? "s" : ""} there too. A later update of ${named(owner)} removes what it does not list, while state keeps it.`,
      fixes: fixes.filter((fix) => typeof fix === "string"),
    },
  ];
}
