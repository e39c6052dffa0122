import { unescape } from "node:querystring";
import { Judge, type Verdict } from "../judge/judge";
import { harmless, redacted } from "../judge/message";
import { parseUrn, ROOT_STACK, type Resource } from "../model/resource";
import { State } from "../model/resources";
import { auditOf, stackNameText, type StackName } from "../model/stack";
import { policies } from "../policies";
import type { Finding, Policy } from "../policies/policy";
import type { Finder } from "../policies/secrets/finder";
import { trueSecretsOf, type Output } from "../policies/secrets/outputs";
import { claimsIn, type Claims } from "./claims";
import type { Config } from "./config";
import type { ReportedFinding } from "./report";
import type { Source } from "./sources";

/** "index.ts:5:17" for "project:///index.ts#5,17". */
function positionOf({ record }: Resource): string | null {
  if (typeof record?.sourcePosition !== "string" || record.sourcePosition === "") return null;
  const [url = "", place] = record.sourcePosition.split("#");
  const path = unescape(url.replace(/^(project:\/\/\/|file:\/\/)/, ""));
  return [path, ...(place?.split(",") ?? [])].join(":");
}

/** What is kept of one stack once it has been judged. It holds on to no part of the state. */
export class Inspection {
  readonly name: StackName;
  readonly resources: number;
  /** Equal for two copies of one stack, even from different days. Absent if state has nothing to tell it by. */
  readonly origin: string | undefined;
  readonly modified: string;
  readonly findings: ReportedFinding[] = [];
  readonly claims: Claims;
  readonly #rootUrn: string;
  #secrets?: Finder<Output>;

  private constructor(
    readonly source: Source,
    state: State,
    private readonly config: Config,
  ) {
    const root = state.ofType(ROOT_STACK)[0] ?? state.entries[0];
    const { project, stack } = parseUrn(root?.urn ?? "");
    const { organization, label } = source;
    this.name = root ? { organization, project, stack } : { project: "", stack: label };
    this.#rootUrn = root?.urn ?? "";
    this.resources = state.all.length;
    // Older CLIs record no times, but give each provider a random id.
    const birthmark =
      root?.record.created ?? state.all.find(({ type }) => type.startsWith("pulumi:providers:"))?.record.id;
    this.origin = birthmark && JSON.stringify([project, stack, birthmark]);
    this.modified = state.entries.reduce(
      (last, { record: { modified = "" } }) => (modified > last ? modified : last),
      "",
    );
    this.claims = claimsIn(state, config.owners);
  }

  static async of(source: Source, state: State, config: Config): Promise<Inspection> {
    const inspection = new Inspection(source, state, config);
    const stack = auditOf(inspection.name, state);
    inspection.#secrets = await trueSecretsOf(stack);
    const judge = new Judge(config.settings);
    for (const policy of policies) {
      inspection.#record(await judge.verdictsOn(await judge.findIn(stack, policy), policy, stack));
    }
    return inspection;
  }

  get title(): string {
    return stackNameText(this.name);
  }

  /** Adds what only a comparison with other stacks shows. */
  async add(findings: readonly Finding[], policy: Policy): Promise<void> {
    const judge = new Judge(this.config.settings);
    const stack = auditOf(this.name, new State([]));
    if (judge.appliesTo(policy, stack)) this.#record(await judge.verdictsOn(findings, policy, stack));
  }

  /** The text without any secret that leaked into this stack's names. */
  redact(text: string): string {
    return this.#secrets ? redacted(text, this.#secrets) : text;
  }

  #record(verdicts: readonly Verdict[]): void {
    for (const { policy, resource, message, level } of verdicts) {
      const exception = this.config.exceptionFor(policy.name, resource?.urn ?? this.#rootUrn);
      this.findings.push({
        policy: policy.name,
        level: exception ? "advisory" : level,
        stack: this.title,
        source: this.source.label,
        urn: resource ? this.redact(resource.urn) : null,
        position: resource ? positionOf(resource) : null,
        message: exception ? `${message}\n${harmless(exception)}` : message,
      });
    }
  }
}
