import type { Gap } from "../model/gap";
import type { Resource } from "../model/resource";
import type { Stack } from "../model/stack";
import type { Properties } from "../model/value";

export type Level = "advisory" | "mandatory" | "remediate" | "disabled";

export interface Finding {
  /** Exemptions match its URN, so the choice must not depend on the engine's order. Absent for the stack as a whole. */
  readonly resource?: Resource | undefined;
  /** The other resources that take part. */
  readonly related?: readonly Resource[];
  /** What is lost. It names paths and outputs, never a value that is or may be secret. */
  readonly loss: string;
  /** Alternatives, safest first. */
  readonly fixes: readonly string[];
  readonly note?: string | undefined;
  /** Warns at every level, since a correct program may draw it. */
  readonly neverBlocks?: boolean;
}

export interface Context<Options> {
  readonly stack: Stack;
  readonly options: Partial<Options>;
  readonly levelOf: (policy: string) => Level;
  /** Records that part of this check could not run. Throwing the gap records it too, and ends the check. */
  readonly skip: (gap: Gap) => void;
  /** What each policy has had to skip so far. */
  readonly gaps: ReadonlyMap<string, ReadonlySet<Gap>>;
}

export type Findings = readonly Finding[] | Promise<readonly Finding[]>;

export type JsonSchema = Readonly<Record<string, unknown>>;

export interface Policy<Options = object> {
  readonly name: string;
  /** One sentence. The CLI prints it above every finding. */
  readonly description: string;
  readonly level: "advisory" | "mandatory";
  readonly severity: "low" | "medium" | "high" | "critical";
  readonly remediationSteps: string;
  readonly options?: { readonly [Name in keyof Options]: JsonSchema };
  /** Finds what is wrong with the options beyond their schema. */
  vetOptions?(options: Partial<Options>): string[];
  /** It compares a plan with state, so an audit leaves it out. */
  readonly needsPlan?: true;

  /** The types that `checkResource` and `remediate` see. Left out, they see all. */
  readonly types?: readonly string[];
  /** Spares a whole stack the calls of `checkResource` when none of them could find anything. */
  concerns?(stack: Stack): Promise<boolean>;
  /** Runs before an update writes the resource, and again whenever the whole stack is known. */
  checkResource?(resource: Resource, context: Context<Options>): Findings;
  /**
   * Set when the rest of the program can make a change safe, which only a preview sees in time. A preview that passes
   * then lets the update through, as long as these inputs are still the same.
   */
  readonly clearedByPreview?: readonly string[];
  /** The inputs to add so that the change does no harm. */
  remediate?(resource: Resource, context: Context<Options>): Promise<Properties | undefined>;

  checkStack?(context: Context<Options>): Findings;
}

/** The findings for each of `items`, in order. */
export async function collect<T>(items: Iterable<T>, check: (item: T) => Findings): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const item of items) for (const finding of await check(item)) findings.push(finding);
  return findings;
}
