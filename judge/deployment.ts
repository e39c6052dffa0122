import type { Resource } from "../model/resource";
import { NO_RESOURCES, Stack, type StackName, type Surroundings } from "../model/stack";
import type { Properties } from "../model/value";
import type { Finding, Policy } from "../policies/policy";
import { referencesOf } from "../policies/secrets/references";
import { Change, type Receipts } from "./clearance";
import { exemptionFor } from "./exemptions";
import type { Judge, Verdict } from "./judge";

const UNPREVIEWED =
  "No preview has passed this change, and an update shows a policy one resource at a time. If the program has a fix already, run `pulumi preview` with this pack on this machine, then update again.";

const keyOf = (policy: Policy, { urn }: Resource): string => `${policy.name} ${urn}`;

/**
 * Judges one preview or update. A preview is judged once, on the whole plan. An update is judged resource by resource,
 * while there is still time to stop it, and again at the end for what only then comes to light.
 */
export class Deployment {
  readonly #before: Stack;
  /** The inputs that a remediation added. Checks see the program's own inputs without them. */
  readonly #repairs = new Map<string, { policy: Policy; inputs: Properties }>();
  readonly #told = new Set<string>();

  constructor(
    private readonly judge: Judge,
    private readonly receipts: Receipts,
    name: StackName,
    surroundings: Surroundings,
  ) {
    this.#before = new Stack("before", name, NO_RESOURCES, surroundings);
  }

  /** Starts reading the referenced stacks that state knows of, while the engine is still at work. */
  readAhead(): void {
    // The check that needs them meets the same failure, and reports it.
    if (this.judge.settings.mayDecryptReferences) referencesOf(this.#before).catch(() => undefined);
  }

  /** The resource as its program wrote it. */
  unrepaired(resource: Resource): Resource {
    const added = this.#repairs.get(resource.urn)?.inputs;
    if (!added) return resource;
    return {
      ...resource,
      inputs: Object.fromEntries(Object.entries(resource.inputs).filter(([input]) => !(input in added))),
    };
  }

  /** The resource's inputs with the policy's repair, if it has one to make. */
  async repair(resource: Resource, policy: Policy, isPreview: boolean): Promise<Properties | undefined> {
    const exemption = exemptionFor(resource.urn, this.judge.settings.of(policy).exempt);
    if (!this.#sees(policy, resource) || exemption?.expired === false) return undefined;
    if (!isPreview && (await this.#isCleared(policy, resource))) return undefined;
    // Without a repair, the check that follows reports the hazard or the error.
    await this.judge.attempt(policy, this.#before, resource, async (context) => {
      const inputs = await policy.remediate?.(resource, context);
      if (inputs) this.#repairs.set(resource.urn, { policy, inputs });
      return [];
    });
    return this.#isRepaired(policy, resource)
      ? { ...resource.inputs, ...this.#repairs.get(resource.urn)?.inputs }
      : undefined;
  }

  /** What to say of a resource that an update is about to write. */
  async beforeWriting(resource: Resource, policy: Policy): Promise<Verdict[]> {
    if (!this.#sees(policy, resource) || this.#isRepaired(policy, resource)) return [];
    const findings = await this.judge.findOn(resource, policy, this.#before);
    if (findings.length === 0 || (await this.#isCleared(policy, resource))) return [];
    for (const { loss } of findings) this.#told.add(keyOf(policy, resource) + loss);
    return this.judge.verdictsOn(findings, policy, this.#before, policy.clearedByPreview ? [UNPREVIEWED] : []);
  }

  /** What to say of the whole plan, or of the finished update. */
  async atEnd(stack: Stack, policy: Policy): Promise<Verdict[]> {
    const review = async (resource: Resource, found: readonly Finding[]): Promise<readonly Finding[]> => {
      if (stack.phase === "preview" && policy.clearedByPreview) await this.#vouch(policy, resource, found.length === 0);
      return this.#isRepaired(policy, resource) ? [] : found;
    };
    const findings = await this.judge.findIn(stack, policy, policy.types && review);
    const untold = findings.filter(
      ({ resource, loss }) => !resource || !this.#told.has(keyOf(policy, resource) + loss),
    );
    return this.judge.verdictsOn(untold, policy, stack);
  }

  /** Where the update would stop at a resource on its own, leaves word of what the whole plan shows. */
  async #vouch(policy: Policy, resource: Resource, isSafe: boolean): Promise<void> {
    const unwritten = { ...resource, outputs: {} };
    if ((await this.judge.findOn(unwritten, policy, this.#before)).length === 0) return;
    const change = await Change.of(policy, resource, this.#before);
    if (isSafe) this.receipts.issue(change.text);
    else for (const text of change.textsInPreview) this.receipts.revoke(text);
  }

  async #isCleared(policy: Policy, resource: Resource): Promise<boolean> {
    if (!policy.clearedByPreview) return false;
    return (await Change.of(policy, resource, this.#before)).textsInPreview.some((text) => this.receipts.has(text));
  }

  #sees(policy: Policy, { type }: Resource): boolean {
    return policy.checkResource !== undefined && (policy.types?.includes(type) ?? true);
  }

  #isRepaired(policy: Policy, { urn }: Resource): boolean {
    return this.#repairs.get(urn)?.policy === policy;
  }
}
