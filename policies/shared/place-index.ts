import { entry, unique } from "../../model/collections";
import { byUrn, type Resource } from "../../model/resource";
import type { Place } from "./places";

export interface Placed {
  readonly resource: Resource;
  readonly place: Place;
}

/** Resources by the place that they write to. */
export class PlaceIndex<T extends Placed = Placed> {
  readonly #groups = new Map<string, Map<string | undefined, T[]>>();

  constructor(items: Iterable<T>) {
    for (const item of items) {
      const byStatement = entry(this.#groups, item.place.id, () => new Map<string | undefined, T[]>());
      entry(byStatement, item.place.stated, (): T[] => []).push(item);
    }
    // A bare name is the object that the long forms spell out, unless they spell out several.
    for (const byStatement of this.#groups.values()) {
      if (byStatement.size !== 2 || !byStatement.has(undefined)) continue;
      const merged = [...byStatement.values()].flat().sort((left, right) => byUrn(left.resource, right.resource));
      for (const stated of byStatement.keys()) byStatement.set(stated, merged);
    }
  }

  at({ id, stated }: Place): readonly T[] {
    const byStatement = this.#groups.get(id);
    const [first, ...others] = byStatement?.values() ?? [];
    const only = stated === undefined && others.length === 0 ? first : undefined;
    const bare = byStatement?.size === 1 ? byStatement.get(undefined) : undefined;
    return byStatement?.get(stated) ?? only ?? bare ?? [];
  }

  groups(): (readonly T[])[] {
    return [...this.#groups.values()].flatMap((byStatement) => unique(byStatement.values()));
  }
}
