import { Deployment } from "../judge/deployment";
import { Judge, type Verdict } from "../judge/judge";
import { Settings } from "../judge/settings";
import { orGap } from "../model/gap";
import { parseUrn, type Resource } from "../model/resource";
import { Resources, State } from "../model/resources";
import { auditOf, Stack, type Surroundings } from "../model/stack";
import type { Properties } from "../model/value";
import { policies } from "../policies";
import type { Policy } from "../policies/policy";
import type { Launch } from "./launch";
import { completePlan } from "./plan";
import { fileReceipts } from "./receipts";
import type { Listener } from "./requests";
import { surroundingsOf } from "./surroundings";
import { decodeResource, decodeStack } from "./wire";

export class MissedRequest extends Error {}

function missed(): never {
  throw new MissedRequest(
    "Blindspot did not see the engine's request, so it has checked nothing. Reinstall its dependencies.",
  );
}

/** One life of the pack: turns the engine's requests into a model, and has it judged. */
export class Run implements Listener {
  #judge = new Judge(new Settings());
  #deployment?: Deployment;
  #secretConfigKeys?: readonly string[];
  #stack?: Promise<Stack>;
  #latest?: Resource;
  #missedLaunch = false;
  readonly #analyzed = new Map<string, Resource>();
  readonly #toRemediate = new Map<string, Resource>();
  readonly #surroundings: Surroundings | undefined;

  constructor(
    private readonly launch: Launch | undefined,
    private readonly shared: boolean,
  ) {
    this.#surroundings =
      launch &&
      surroundingsOf(launch, {
        mayDecryptReferences: () => this.#judge.settings.mayDecryptReferences,
        secretConfigKeys: () => this.#secretConfigKeys,
        mayHaveWritten: (urn) =>
          !launch.isPreview && (this.#stack !== undefined || (this.#analyzed.has(urn) && urn !== this.#latest?.urn)),
      });
  }

  configure(config: Record<string, object>): void {
    this.#judge = new Judge(new Settings(config, this.shared));
  }

  configureStack(stack: string, secretKeys: readonly string[]): void {
    // A deployment that was not announced at launch would pass for an audit, with most checks left out.
    this.#missedLaunch = stack !== "" && !this.launch;
    this.#secretConfigKeys = secretKeys;
  }

  remediate(request: Buffer): string | undefined {
    const isWanted = policies.some(
      (policy) => policy.remediate && this.#judge.settings.levelOf(policy.name) === "remediate",
    );
    const resource = isWanted ? decodeResource(request) : undefined;
    if (resource) this.#toRemediate.set(resource.urn, resource);
    return resource?.urn;
  }

  analyze(request: Buffer): string {
    if (this.#analyzed.size === 0) this.#running()?.readAhead();
    const resource = decodeResource(request);
    this.#latest = this.#deployment?.unrepaired(resource) ?? resource;
    this.#analyzed.set(resource.urn, this.#latest);
    return resource.urn;
  }

  analyzeStack(request: Buffer): undefined {
    const sent = decodeStack(request, (urn) => this.#analyzed.get(urn)?.inputs);
    // The root of a stack is always analyzed first.
    const missedResources = sent.length > 0 && this.#analyzed.size === 0;
    if (!missedResources && !this.#missedLaunch) this.#stack = this.#assemble(sent);
    this.#analyzed.clear();
  }

  async #assemble(sent: readonly Resource[]): Promise<Stack> {
    if (this.launch && this.#surroundings) {
      const resources = new Resources(await completePlan(sent, this.#surroundings));
      return new Stack(this.launch.isPreview ? "preview" : "after", this.launch.name, resources, this.#surroundings);
    }
    const { project, stack } = parseUrn(sent[0]?.urn ?? "");
    const nothingDeployed = auditOf({ project, stack }, new State([]));
    return new Stack("audit", nothingDeployed.name, new Resources(sent), nothingDeployed.surroundings);
  }

  async repair(urn: string, policy: Policy): Promise<Properties | undefined> {
    const resource = this.#toRemediate.get(urn) ?? missed();
    this.#toRemediate.delete(urn);
    return this.#running()?.repair(resource, policy, this.launch?.isPreview === true);
  }

  async checkResource(urn: string, policy: Policy): Promise<Verdict[]> {
    const resource = this.#analyzed.get(urn) ?? missed();
    if (!this.#surroundings) return [];
    // Nothing may be written until the state from before the update has been read.
    await orGap(this.#surroundings.state());
    return this.#running()?.beforeWriting(resource, policy) ?? [];
  }

  async checkStack(policy: Policy): Promise<Verdict[]> {
    const stack = await (this.#stack ?? missed());
    return (
      this.#running()?.atEnd(stack, policy) ??
      this.#judge.verdictsOn(await this.#judge.findIn(stack, policy), policy, stack)
    );
  }

  /** Made on first use, which is after the configuration has arrived. */
  #running(): Deployment | undefined {
    if (!this.launch || !this.#surroundings) return undefined;
    return (this.#deployment ??= new Deployment(this.#judge, fileReceipts, this.launch.name, this.#surroundings));
  }
}
