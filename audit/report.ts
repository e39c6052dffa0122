import { checkIncomplete } from "../policies/check-incomplete";

/** The shapes that `--json` prints. docs/audit.md describes them. */

export interface ReportedFinding {
  readonly policy: string;
  readonly level: "advisory" | "mandatory";
  readonly stack: string;
  readonly source: string;
  readonly urn: string | null;
  readonly position: string | null;
  readonly message: string;
}

export interface Unreadable {
  readonly source: string;
  readonly reason: string;
  readonly remedy: string;
}

export interface Report {
  readonly stacks: readonly { readonly name: string; readonly source: string; readonly resources: number }[];
  readonly findings: readonly ReportedFinding[];
  readonly unreadable: readonly Unreadable[];
  readonly notes: readonly string[];
}

export type Outcome = "clean" | "blocking" | "incomplete";

/** "incomplete" comes first, so that a script which tolerates findings still notices a stack that went unchecked. */
export function outcomeOf({ findings, unreadable }: Report): Outcome {
  if (unreadable.length > 0 || findings.some(({ policy }) => policy === checkIncomplete.name)) return "incomplete";
  return findings.some(({ level }) => level === "mandatory") ? "blocking" : "clean";
}
