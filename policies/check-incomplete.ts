import { groupBy, unique } from "../model/collections";
import type { Policy } from "./policy";
import { list } from "./shared/words";

/** Runs last, when every other policy has said what it had to skip. */
export const checkIncomplete: Policy = {
  name: "check-incomplete",
  description: "Some checks could not run.",
  level: "advisory",
  severity: "low",
  remediationSteps: "Follow the remedy in the message, so that the pack can read what it needs.",
  checkStack({ gaps }) {
    const skipped = [...gaps].flatMap(([policy, own]) => [...own].map((gap) => ({ policy, gap })));
    if (skipped.length === 0) return [];
    const causes = [...groupBy(skipped, ({ gap }) => gap.reason)].map(
      ([reason, group]) => `${reason} Not fully checked: ${list(unique(group.map(({ policy }) => policy)), Infinity)}.`,
    );
    const remedies = unique(skipped.map(({ gap }) => gap.remedy));
    return [{ loss: causes.sort().join("\n"), fixes: [remedies.sort().join(" ")] }];
  },
};
