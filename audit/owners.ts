import { groupBy, unique } from "../model/collections";
import { stackNameText } from "../model/stack";
import { listOf } from "../policies/shared/words";
import type { SlotClaim } from "./claims";
import type { Config } from "./config";
import type { Inspection } from "./inspection";
import { contestsAmong, Neighbours, type Party } from "./rivals";

/** What a DIY backend calls its one organisation. */
const DEFAULT_ORGANIZATION = "organization";

const createdAt = ({ claim }: Party): string => claim.resource.record.created ?? "";

/** The configuration with an owner for each slot that lacks one, and what to check before using it. */
export function startingOwners(stacks: readonly Inspection[], config: Config): { file: object; notes: string[] } {
  const slots = new Neighbours(stacks, ({ claims }) =>
    claims.slots.filter(({ owner }) => owner === undefined),
  ).groups();
  const contested = new Set(slots.flatMap(contestsAmong).flatMap(({ writers }) => writers));
  const owners = new Map<string, string>();
  const notes: string[] = [];
  const unplaced = new Set<Inspection>();

  for (const [key, parties] of groupBy(slots.flat(), ({ claim }) => claim.key)) {
    const [first] = parties.toSorted((left, right) => createdAt(left).localeCompare(createdAt(right)));
    if (!key || !first || !parties.some((party) => party.claim.wantsOwner || contested.has(party))) continue;
    if (parties.some(({ stack }) => stack.redact(key) !== key)) continue;
    const writers = unique(parties.map(({ stack }) => stack));
    const titles = listOf(writers, ({ title }) => title);
    if (writers.length > 1 && spansPlaces(parties)) {
      notes.push(`${key} is left out: ${titles} write it in different places, and one owner would cover them all.`);
      continue;
    }
    const { name, title } = first.stack;
    owners.set(key, stackNameText({ ...name, organization: name.organization ?? DEFAULT_ORGANIZATION }));
    if (name.organization === undefined) unplaced.add(first.stack);
    const why = parties.every(createdAt) ? "since it was first" : "though state does not show who was first";
    if (writers.length > 1) notes.push(`${key} is written by ${titles}. ${title} is named, ${why}.`);
  }

  if (unplaced.size > 0) {
    const titles = listOf([...unplaced], ({ title }) => title);
    notes.push(
      `The organisation of ${titles} is unknown. On Pulumi Cloud, replace "${DEFAULT_ORGANIZATION}" with yours.`,
    );
  }
  const sorted = [...owners].sort(([left], [right]) => left.localeCompare(right));
  return { file: config.withOwners(Object.fromEntries(sorted)), notes };
}

/** A key does not always name the account, region or cluster, so it may stand for several places. */
function spansPlaces(parties: readonly Party<SlotClaim>[]): boolean {
  const known = (pick: (claim: SlotClaim) => string | undefined): string[] =>
    unique(parties.flatMap(({ claim }) => pick(claim) ?? []));
  const aspects = [
    known(({ id }) => id),
    known(({ account }) => account),
    known(({ region }) => region),
    known(({ uid }) => uid),
  ];
  return aspects.some((values) => values.length > 1);
}
