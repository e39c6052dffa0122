import { unique } from "../model/collections";
import type { OverlapRow } from "../policies/catalog/rows";
import { inlineAndStandalone } from "../policies/inline-and-standalone";
import type { Finding } from "../policies/policy";
import { code, listOf, named } from "../policies/shared/words";
import { singletonConflict } from "../policies/singleton-conflict";
import { isStack } from "../policies/shared/owners";
import type { Claim, SlotClaim } from "./claims";
import { accountNoun, remedyFor } from "./evidence";
import type { Inspection } from "./inspection";
import { compare, contestsAmong, missingFrom, Neighbours, type Contest, type Party } from "./rivals";

const writersText = (parties: readonly Party[]): string =>
  listOf(parties, ({ claim, stack }) => `${stack.redact(named(claim.resource))} in ${stack.title}`);

/** Says that the evidence is missing, and how to supply it. */
function doubtAbout(parties: readonly Party[]): string {
  const silent = parties.filter(({ claim }) => missingFrom(claim));
  const claim = silent[0]?.claim;
  const missing = claim && missingFrom(claim);
  if (!missing) return "";
  const noun = missing === "region" ? missing : accountNoun(claim.resource);
  const stacks = listOf(unique(silent.map(({ stack }) => stack)), ({ title }) => title);
  const remedy = remedyFor(claim.resource, missing);
  return `This only warns, since state does not show the ${noun} of ${stacks}.${remedy ? ` To settle it, ${remedy}.` : ""}`;
}

function conflict({ accused, writers, isSure }: Contest<SlotClaim>, { claim }: Party<SlotClaim>): Finding {
  const redact = (text: string): string => writers.reduce((rest, { stack }) => stack.redact(rest), text);
  const owners = claim.key && code(`"owners": ${JSON.stringify({ [claim.key]: "org/project/stack" })}`);
  const naming = owners ? `, and name it in the configuration of singleton-resource: ${redact(owners)}` : "";
  return {
    loss: `${writersText(writers)} ${isSure ? "write" : "may all write"} ${redact(claim.what)}. An update of one stack undoes what another wrote, and no preview shows it.`,
    fixes: [
      `Let one stack manage it${naming}. Take it out of the others with \`pulumi state delete\`, since a delete could wipe the owner's.`,
    ],
    ...(isSure ? {} : { neverBlocks: true, note: doubtAbout(accused) }),
  };
}

/** singleton-resource has told each stack that `owners` does not name, so those are left out here. */
async function addSlotConflicts(stacks: readonly Inspection[]): Promise<void> {
  const untold = ({ claims, name }: Inspection): SlotClaim[] =>
    claims.slots.filter(({ owner }) => owner === undefined || isStack(owner, name));
  for (const neighbours of new Neighbours(stacks, untold).groups()) {
    for (const contest of neighbours.length > 1 ? contestsAmong(neighbours) : []) {
      let finding: Finding | undefined;
      for (const party of contest.accused) {
        // Two owners that may be in different accounts are taken at their word.
        if (!contest.isSure && party.claim.owner !== undefined) continue;
        finding ??= conflict(contest, party);
        await party.stack.add([{ ...finding, resource: party.claim.resource }], singletonConflict);
      }
    }
  }
}

function overlap({ claim, stack }: Party<Claim<OverlapRow>>, members: readonly Party[]): Finding {
  const { holds, list } = claim.row;
  const sure = members.filter((member) => compare(claim, member.claim) === "same");
  const owner = stack.redact(named(claim.resource));
  const where = list.input === undefined ? owner : `${code(list.input)} of ${owner}`;
  const others =
    sure.length > 0
      ? `other stacks write there too: ${writersText(sure)}`
      : `other stacks may write there too: ${writersText(members)}`;
  return {
    resource: claim.resource,
    loss: `${where} claims the whole of the ${holds}, and ${others}. A later update of ${owner} removes what it does not list, while their state keeps it.`,
    fixes: [
      "Manage each entry as a separate resource, in whichever stack needs it, and give up the list.",
      `Move everything into ${where}, and take the separate resources out of their stacks with \`pulumi state delete\`.`,
    ],
    ...(sure.length > 0 ? {} : { neverBlocks: true, note: doubtAbout([{ claim, stack }, ...members]) }),
  };
}

async function addOverlaps(stacks: readonly Inspection[]): Promise<void> {
  if (stacks.every(({ claims }) => claims.lists.length === 0)) return;
  const members = new Neighbours(stacks, ({ claims }) => claims.members);
  for (const stack of stacks) {
    const findings = stack.claims.lists.flatMap((claim) => {
      const rivals = members
        .of(claim)
        .filter((member) => member.stack !== stack && compare(claim, member.claim) !== "different");
      return rivals.length > 0 ? [overlap({ claim, stack }, rivals)] : [];
    });
    await stack.add(findings, inlineAndStandalone);
  }
}

/** Adds to each stack's findings what it writes that another stack writes too. */
export async function addConflicts(stacks: readonly Inspection[]): Promise<void> {
  await addSlotConflicts(stacks);
  await addOverlaps(stacks);
}
