import { groupBy, memoized } from "../../model/collections";
import type { Resource } from "../../model/resource";
import type { Place } from "./places";

export interface Placed {
  readonly resource: Resource;
  readonly place: Place;
}

/** Resources by the place that they write to. Each group keeps the order in which they were given. */
export class PlaceIndex<T extends Placed = Placed> {
  readonly #byId: Map<string, T[]>;

  /** A bare name is the object that the ARNs and URLs beside it spell out, unless they spell out several. */
  readonly #byStatement = memoized((group: readonly T[]): ReadonlyMap<string | undefined, readonly T[]> => {
    const split = groupBy(group, ({ place }) => place.stated);
    const [only, another] = [...split.keys()].filter((stated) => stated !== undefined);
    return another === undefined ? new Map([[only, group]]).set(undefined, group) : split;
  });

  constructor(items: Iterable<T>) {
    this.#byId = groupBy(items, ({ place }) => place.id);
  }

  at({ id, stated }: Place): readonly T[] {
    const group = this.#byId.get(id);
    if (!group) return [];
    const split = this.#byStatement(group);
    // Where every name is bare, any long form of it is taken to be the same.
    return split.size === 1 ? group : (split.get(stated) ?? []);
  }

  /** The groups of more than one. */
  crowds(): (readonly T[])[] {
    const crowded = (group: readonly T[]): boolean => group.length > 1;
    return [...this.#byId.values()]
      .filter(crowded)
      .flatMap((group) => [...new Set(this.#byStatement(group).values())].filter(crowded));
  }
}
