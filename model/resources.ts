import { groupBy } from "./collections";
import { byUrn, type Deployed, type Resource } from "./resource";

/** The resources of a plan or of a state, indexed. */
export class Resources<R extends Resource = Resource> {
  readonly #byUrn = new Map<string, R>();
  readonly #byType: Map<string, R[]>;

  constructor(readonly all: readonly R[]) {
    for (const resource of all) this.#byUrn.set(resource.urn, resource);
    this.#byType = groupBy(all, (resource) => resource.type);
  }

  get types(): string[] {
    return [...this.#byType.keys()];
  }

  get(urn: string): R | undefined {
    return this.#byUrn.get(urn);
  }

  hasType(type: string): boolean {
    return this.#byType.has(type);
  }

  /** Sorted by URN. */
  ofType(...types: readonly string[]): R[] {
    return ([] as R[]).concat(...types.map((type) => this.#byType.get(type) ?? [])).sort(byUrn);
  }
}

/** A stack as last deployed. Its resources are those that it manages. */
export class State extends Resources<Deployed> {
  /** Stack references and the results of `get`. */
  readonly reads: Resources<Deployed>;
  readonly pendingDeletes: readonly Deployed[];

  constructor(readonly entries: readonly Deployed[]) {
    super(entries.filter(({ record }) => !record.delete && !record.external));
    this.reads = new Resources(entries.filter(({ record }) => !record.delete && record.external));
    this.pendingDeletes = entries.filter(({ record }) => record.delete && !record.external);
  }

  /** The deployed resource that a planned one continues, under its own URN or an alias. */
  counterpart(planned: Resource): Deployed | undefined {
    return this.get(planned.urn) ?? planned.aliases.map((alias) => this.get(alias)).find(Boolean);
  }
}
