import { derived, groupBy } from "./collections";
import { idOf, sourcesOf, type Deployed, type Resource } from "./resource";
import { Resources, type State } from "./resources";
import { hasSealed, text, UNKNOWN, type Properties } from "./value";

/**
 * - preview: the whole plan is known, and nothing has changed yet.
 * - before: an update is about to write one resource. The rest of the program is out of sight.
 * - after: the update has been applied.
 * - audit: there is only state, and no plan.
 */
export type Phase = "preview" | "before" | "after" | "audit";

export interface StackName {
  /** Unknown in an audit of files, and on a legacy DIY backend. */
  readonly organization?: string | undefined;
  readonly project: string;
  readonly stack: string;
}

/** How the deployment was asked for. The engine does not say, so a field is `undefined` where it cannot be told. */
export interface Flags {
  readonly refreshes?: boolean;
  readonly targets?: boolean;
  /** Whether `--target` or `--exclude` is sure to leave a resource out. */
  readonly spares?: ((urn: string) => boolean) | undefined;
  readonly replaces?: boolean;
}

/** All that a stack needs from outside. Each read happens once, and rejects with a `Gap`. */
export interface Surroundings {
  state(): Promise<State>;
  decryptedState(): Promise<State>;
  stateAfterUpdate(): Promise<State>;
  /** Another stack's state, by the name that a stack reference gives. Absent where only recorded reads are at hand. */
  readonly referencedState?: (name: string, decrypt: boolean) => Promise<State>;
  mayDecryptReferences(): boolean;
  flags(): Flags;
  configSecrets(): Properties;
}

/** A stack as policies see it. */
export class Stack {
  constructor(
    readonly phase: Phase,
    readonly name: StackName,
    /** Empty in the phase "before". */
    readonly resources: Resources,
    readonly surroundings: Surroundings,
  ) {}

  /** The deployed counterpart of a resource. State is decrypted only if one of `needed` is secret there. */
  async deployed(resource: Resource, ...needed: readonly string[]): Promise<Deployed | undefined> {
    const deployed = (await this.surroundings.state()).counterpart(resource);
    if (!deployed || !needed.some((input) => hasSealed(deployed.inputs[input]))) return deployed;
    return (await this.surroundings.decryptedState()).get(deployed.urn) ?? deployed;
  }

  /** The planned resource that continues a deployed one. */
  successor(deployed: Resource): Resource | undefined {
    return this.resources.get(deployed.urn) ?? aliasesIn(this.resources).get(deployed.urn);
  }

  /** Whether this deployment replaces the resource. Options that force it are not sent, so this judges by effect. */
  async replaces(resource: Resource): Promise<boolean> {
    const deployed = await this.deployed(resource);
    if (!deployed) return false;
    if (resource.outputs.id === undefined) return this.#isIdUnknownDownstream(resource, deployed);
    if (idOf(resource) !== idOf(deployed)) return true;
    if (this.phase !== "after" || !this.#mayBeForced(resource, deployed)) return false;
    // The id of a policy or a setting is that of its parent, so it outlives a replacement.
    const applied = (await this.surroundings.stateAfterUpdate()).get(resource.urn);
    return applied !== undefined && applied.record.created !== deployed.record.created;
  }

  /** Where the provider shows no id, the inputs that held it still do: the engine keeps it known unless it replaces. */
  async #isIdUnknownDownstream({ urn }: Resource, { record }: Deployed): Promise<boolean> {
    for (const { resource, input } of unknownInputsIn(this.resources).get(urn) ?? []) {
      if (text((await this.deployed(resource))?.inputs[input]) === record.id) return true;
    }
    return false;
  }

  async replacesAny(urns: readonly string[]): Promise<boolean> {
    for (const resource of urns.flatMap((urn) => this.resources.get(urn) ?? [])) {
      if (await this.replaces(resource)) return true;
    }
    return false;
  }

  /** Whether the engine may have started from a fresher state than the one that can be read. */
  mayRefresh({ record }: Deployed): boolean {
    return this.surroundings.flags().refreshes !== false || record.refreshBeforeUpdate === true;
  }

  #mayBeForced(resource: Resource, { record, provider }: Deployed): boolean {
    const options = [record.replacementTrigger, record.replaceWith, record.replaceOnChanges, record.taint];
    if (options.some((option) => option !== undefined) || provider?.urn !== resource.provider?.urn) return true;
    return this.surroundings.flags().replaces === true;
  }
}

const aliasesIn = derived(
  (resources: Resources) =>
    new Map(resources.all.flatMap((resource) => resource.aliases.map((alias) => [alias, resource] as const))),
);

/** The top-level inputs that are unknown, by the URN of the one resource that each comes from. */
const unknownInputsIn = derived((resources: Resources) => {
  const unknown = resources.all.flatMap((resource) =>
    Object.keys(resource.propertyDependencies)
      .filter((input) => resource.inputs[input] === UNKNOWN)
      .map((input) => ({ resource, input })),
  );
  return groupBy(unknown, ({ resource, input }) => sourcesOf(resource, input).join());
});

/** A deployed state as a stack of its own, for an audit. */
export function auditOf(name: StackName, state: State, surroundings: Partial<Surroundings> = {}): Stack {
  const itself = (): Promise<State> => Promise.resolve(state);
  return new Stack("audit", name, state, {
    mayDecryptReferences: () => false,
    flags: () => ({}),
    configSecrets: () => ({}),
    ...surroundings,
    state: itself,
    decryptedState: itself,
    stateAfterUpdate: itself,
  });
}

export function stackNameText({ organization, project, stack }: StackName): string {
  return [organization, project, stack].filter(Boolean).join("/");
}

export const NO_RESOURCES: Resources = new Resources([]);
