import { basename } from "node:path";
import { entry, memoized, unique } from "../model/collections";
import { Gap, orGap } from "../model/gap";
import { byUrn, ROOT_STACK, type Resource } from "../model/resource";
import type { Stack } from "../model/stack";
import { collect, type Context, type Finding, type Findings, type Policy } from "../policies/policy";
import { trueSecretsOf } from "../policies/secrets/outputs";
import { exemptionFor } from "./exemptions";
import { harmless, messageOf, redacted } from "./message";
import { faultedBy, wasDeployed } from "./new-only";
import type { Settings } from "./settings";

/** A finding, ready to show. */
export interface Verdict {
  readonly policy: Policy;
  /** Absent for the stack as a whole, and for a resource whose URN holds a secret. */
  readonly resource: Resource | undefined;
  readonly message: string;
  readonly level: "advisory" | "mandatory";
}

/** An error's message may quote a value, so only its class and place are told. */
function failure(error: unknown, resource: Resource | undefined): Finding {
  const frame =
    error instanceof Error
      ? /^ {4}at .*?([^\s(]+:\d+):\d+\)?$/m.exec(error.stack?.slice(String(error).length) ?? "")
      : null;
  const what = `${error instanceof Error ? error.name : "an error"}${frame?.[1] ? ` at ${basename(frame[1])}` : ""}`;
  return {
    resource,
    loss: `This check failed with ${what}, so it cannot tell whether the deployment is safe.`,
    fixes: ["Report it to the maintainers of Blindspot. Until then, exempt the resource or make this policy advisory."],
  };
}

async function subjectsOf(policy: Policy, stack: Stack): Promise<readonly Resource[]> {
  // If that cannot be told, the checks themselves meet the error and report it.
  if (!policy.checkResource || (await policy.concerns?.(stack).catch(() => true)) === false) return [];
  return policy.types ? stack.resources.ofType(...unique(policy.types)) : stack.resources.all;
}

/** Runs policies, and applies levels, exemptions and the frame of the message to what they find. */
export class Judge {
  readonly gaps = new Map<string, Set<Gap>>();

  constructor(readonly settings: Settings) {}

  appliesTo(policy: Policy, stack: Stack): boolean {
    return this.settings.levelOf(policy.name) !== "disabled" && !(policy.needsPlan && stack.phase === "audit");
  }

  readonly #contexts = memoized((policy: Policy) =>
    memoized((stack: Stack): Context<object> => ({
      stack,
      options: this.settings.of(policy),
      levelOf: (name) => this.settings.levelOf(name),
      skip: (gap) => void entry(this.gaps, policy.name, () => new Set<Gap>()).add(gap),
      gaps: this.gaps,
    })),
  );

  /** Runs one check of a policy. A gap is recorded and an error becomes a finding, so it never throws. */
  async attempt(
    policy: Policy,
    stack: Stack,
    resource: Resource | undefined,
    check: (context: Context<object>) => Findings | undefined,
  ): Promise<readonly Finding[]> {
    const context = this.#contexts(policy)(stack);
    try {
      return (await check(context)) ?? [];
    } catch (error) {
      if (!(error instanceof Gap)) return [failure(error, resource)];
      context.skip(error);
      return [];
    }
  }

  findOn(resource: Resource, policy: Policy, stack: Stack): Promise<readonly Finding[]> {
    return this.attempt(policy, stack, resource, (context) => policy.checkResource?.(resource, context));
  }

  /** All that a policy finds in a whole stack. `review` may change what it finds on each resource. */
  async findIn(
    stack: Stack,
    policy: Policy,
    review?: (resource: Resource, found: readonly Finding[]) => Findings,
  ): Promise<Finding[]> {
    if (!this.appliesTo(policy, stack)) return [];
    const onResources = await collect(await subjectsOf(policy, stack), async (resource) => {
      const found = await this.findOn(resource, policy, stack);
      return review ? this.attempt(policy, stack, resource, () => review(resource, found)) : found;
    });
    return [
      ...onResources,
      ...(await this.attempt(policy, stack, undefined, (context) => policy.checkStack?.(context))),
    ];
  }

  /** Sorted by URN. */
  async verdictsOn(
    findings: readonly Finding[],
    policy: Policy,
    stack: Stack,
    notes: readonly string[] = [],
  ): Promise<Verdict[]> {
    const verdicts: Verdict[] = [];
    for (const finding of findings) {
      const verdict = await this.#verdictOn(finding, policy, stack, [...notes]);
      if (verdict) verdicts.push(verdict);
    }
    return verdicts.sort((left, right) =>
      left.resource && right.resource
        ? byUrn(left.resource, right.resource)
        : Number(!left.resource) - Number(!right.resource),
    );
  }

  async #verdictOn(finding: Finding, policy: Policy, stack: Stack, notes: string[]): Promise<Verdict | undefined> {
    const { enforcementLevel, exempt, newOnly } = this.settings.of(policy);
    const { project, stack: name } = stack.name;
    const urn = finding.resource?.urn ?? `urn:pulumi:${name}::${project}::${ROOT_STACK}::${project}-${name}`;
    const exemption = exemptionFor(urn, exempt);
    if (exemption && !exemption.expired) return undefined;
    if (exemption) notes.push(`Its exemption expired on ${exemption.until ?? ""}. The reason was: ${exemption.reason}`);

    const mayBlock = enforcementLevel !== "advisory" && !finding.neverBlocks;
    const isOld = mayBlock && newOnly === true && (await this.#wasDeployed(finding, policy, stack));
    if (isOld) notes.push("This is deployed already and left alone here, so it only warns.");

    const secrets = await trueSecretsOf(stack);
    return {
      policy,
      resource: secrets.find(urn).length > 0 ? undefined : finding.resource,
      message: harmless(redacted(messageOf(finding, notes), secrets)),
      level: mayBlock && !isOld ? "mandatory" : "advisory",
    };
  }

  readonly #faulted = memoized((policy: Policy) =>
    memoized(async (deployed: Stack) => faultedBy(await this.findIn(deployed, policy))),
  );

  async #wasDeployed(finding: Finding, policy: Policy, stack: Stack): Promise<boolean> {
    if (policy.needsPlan) return false;
    // In an audit everything is deployed already.
    const answer = stack.phase === "audit" || (await orGap(wasDeployed(finding, stack, this.#faulted(policy))));
    if (answer instanceof Gap) this.#contexts(policy)(stack).skip(answer);
    return answer === true;
  }
}
