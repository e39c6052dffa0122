import { groupBy } from "../model/collections";
import type { State } from "../model/resources";
import type { Stack } from "../model/stack";
import { isCatalogued, listRowsOf, memberRowsOf, slotRowsOf } from "./catalog";
import { collect, type Finding, type Policy } from "./policy";
import { deletionsIn, deployedPlaces, hasSealedProvider, type Deletion } from "./shared/deletions";
import { casualtyOf, type Casualty } from "./shared/survivors";
import { named, names, RESTORE, stateDelete } from "./shared/words";

type Wipe = Deletion & Casualty;

export const deleteWipesSurvivor: Policy = {
  name: "delete-wipes-survivor",
  description: "Pulumi deletes last, so this delete wipes what another resource holds.",
  level: "mandatory",
  severity: "critical",
  remediationSteps: "Add an alias, take the old resource out of state, or replace it with `deleteBeforeReplace`.",
  needsPlan: true,
  async checkStack({ stack }) {
    if (!stack.resources.types.some(isCatalogued)) return [];
    const plain = await wipesIn(stack, await stack.surroundings.state());
    const { wipes } = plain.sealed ? await wipesIn(stack, await stack.surroundings.decryptedState()) : plain;
    return collect(groupBy(wipes, (wipe) => wipe.survivor).values(), (group) => report(group, stack));
  },
};

const mayWipe = (type: string): boolean =>
  slotRowsOf(type).length > 0 ||
  memberRowsOf(type).length > 0 ||
  listRowsOf(type).some(({ list }) => list.deleteRemovesEntries);

async function wipesIn(stack: Stack, state: State): Promise<{ wipes: Wipe[]; sealed: boolean }> {
  const before = deployedPlaces(stack, state);
  const deletions = await deletionsIn(stack, state, mayWipe);
  const wipes: Wipe[] = [];
  for (const deletion of deletions) {
    const casualty = await casualtyOf(deletion, before, stack);
    if (casualty) wipes.push({ ...deletion, ...casualty });
  }
  return { wipes, sealed: before.metSealedKey || deletions.some((deletion) => hasSealedProvider(deletion, stack)) };
}

async function report(wipes: readonly Wipe[], stack: Stack): Promise<Finding[]> {
  const [wipe] = wipes;
  if (!wipe) return [];
  const { survivor, what, replacement, refused } = wipe;
  const related = wipes.map(({ deployed }) => deployed);
  const isNamesake = names(related) === named(survivor);
  const old = (replacement ?? isNamesake) ? `the old ${names(related)}` : names(related);
  const holder = isNamesake ? "the new one" : named(survivor);
  if (stack.phase === "after") {
    const loss = `This update deleted ${old}, and that has wiped ${what}. State still lists ${holder} as holding it.`;
    return [{ resource: survivor, related, loss, fixes: [RESTORE] }];
  }
  // Two replacements that each delete first run in no set order.
  const isRace =
    replacement &&
    survivor !== replacement &&
    slotRowsOf(replacement.type).some((row) => row.replacement === "deletes-first");
  const deletes = isRace
    ? `replaces ${names(related)}, and deleting the old one can wipe`
    : `deletes ${old} last, and that wipes`;
  const loss = refused
    ? `${named(survivor)} is created while ${old} still holds ${what}. The provider refuses that, so the deployment will fail.`
    : `This deployment ${deletes} ${what}. State will still list ${holder} as holding it.`;
  return [{ resource: survivor, related, loss, fixes: await fixesFor(wipe, stack) }];
}

async function fixesFor({ deployed, replacement, survivor, refused }: Wipe, stack: Stack): Promise<string[]> {
  const sameProvider = deployed.provider?.urn === survivor.provider?.urn;
  if (deployed.record.delete) {
    return [
      'It is left over from a failed replacement. Remove the entry marked `"delete": true` from state, with `pulumi stack export` and `pulumi stack import`.',
    ];
  }
  const isTwin = !replacement && slotRowsOf(deployed.type)[0]?.types.includes(survivor.type);
  const isRename = isTwin && !(await stack.deployed(survivor));
  // Of two duplicates, the one that goes may have been the last to write.
  const andRewrite =
    isTwin && !isRename ? " Then deploy with `--refresh`, so that the survivor's version is in force." : "";
  const fixes = [
    isRename &&
      (sameProvider || refused) &&
      `Add ${JSON.stringify(deployed.urn)} to the \`aliases\` option of ${named(survivor)}, so that nothing is deleted.`,
    survivor === replacement &&
      !sameProvider &&
      `If the provider was only renamed, add ${JSON.stringify(deployed.provider?.urn)} to its \`aliases\` option.`,
    survivor === replacement &&
      `Turn on the \`deleteBeforeReplace\` option of ${named(survivor)}. The place is empty for a moment.`,
    !refused && `Run ${stateDelete(deployed)} first, so that Pulumi forgets it and deletes nothing.${andRewrite}`,
    refused && !isRename && `Deploy the removal of ${named(deployed)} first, then add ${named(survivor)}.`,
  ];
  return fixes.filter((fix) => typeof fix === "string");
}
