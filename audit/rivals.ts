import { entry, groupBy } from "../model/collections";
import type { Claim } from "./claims";
import type { Inspection } from "./inspection";

/** A claim, and the stack that makes it. */
export interface Party<C extends Claim<unknown> = Claim<unknown>> {
  readonly claim: C;
  readonly stack: Inspection;
}

/** The parties whose places are the same but for account and region. */
export class Neighbours<C extends Claim<unknown>> {
  readonly #byRow = new Map<unknown, Map<string, Party<C>[]>>();

  constructor(stacks: readonly Inspection[], claimsOf: (stack: Inspection) => readonly C[]) {
    for (const stack of stacks) {
      for (const claim of claimsOf(stack)) {
        const byId = entry(this.#byRow, claim.row, () => new Map<string, Party<C>[]>());
        entry(byId, claim.id, (): Party<C>[] => []).push({ claim, stack });
      }
    }
  }

  of({ row, id }: Claim<unknown>): readonly Party<C>[] {
    return this.#byRow.get(row)?.get(id) ?? [];
  }

  groups(): Party<C>[][] {
    return [...this.#byRow.values()].flatMap((byId) => [...byId.values()]);
  }
}

/** What state fails to say of where a claim lies. */
export function missingFrom({ account, region }: Claim<unknown>): "account" | "region" | undefined {
  if (account === undefined) return "account";
  return region === undefined ? "region" : undefined;
}

const clash = (left: string | undefined, right: string | undefined): boolean =>
  left !== undefined && right !== undefined && left !== right;

/** Whether two neighbours are one place. */
export function compare(left: Claim<unknown>, right: Claim<unknown>): "same" | "different" | "unsure" {
  if (clash(left.account, right.account) || clash(left.region, right.region)) return "different";
  return (missingFrom(left) ?? missingFrom(right)) ? "unsure" : "same";
}

/** Parties that stand or fall together, and all that write or may write their place, themselves included. */
export interface Contest<C extends Claim<unknown>> {
  readonly accused: readonly Party<C>[];
  readonly writers: readonly Party<C>[];
  readonly isSure: boolean;
}

/** Sorts neighbours into places that several stacks write. A doubt falls only on those whose state is silent. */
export function contestsAmong<C extends Claim<unknown>>(neighbours: readonly Party<C>[]): Contest<C>[] {
  const byUid = neighbours.every(({ claim }) => claim.uid);
  const alike = groupBy(neighbours, ({ claim }) => (byUid ? claim.uid : JSON.stringify([claim.account, claim.region])));
  return [...alike.values()].flatMap((accused) => {
    const [first] = accused;
    if (!first) return [];
    const isSure = byUid || !missingFrom(first.claim);
    const writers = isSure ? accused : neighbours.filter(({ claim }) => compare(first.claim, claim) !== "different");
    return writers.some(({ stack }) => stack !== first.stack) ? [{ accused, writers, isSure }] : [];
  });
}
