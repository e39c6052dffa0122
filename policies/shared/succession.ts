import { idOf, type Resource } from "../../model/resource";
import type { Resources } from "../../model/resources";
import type { Value } from "../../model/value";
import { listRowsOf } from "../catalog";
import { partsManagedBy, partsOf, placeOn, writersAt } from "./overlaps";
import { placesIn } from "./places";

/** What becomes of the entries of an inline list that a program drops. */
export interface Succession {
  /** The entries that separate resources do not take over in full. */
  readonly staying: readonly Value[];
  /** The separate resources that write to the same list. */
  readonly members: readonly Resource[];
  /** The new ones among them that would add a live entry again, which the provider refuses. */
  readonly duplicates: readonly Resource[];
}

export function successionOf(
  entries: readonly Value[],
  owner: Resource,
  input: string,
  resources: Resources,
): Succession {
  const rows = listRowsOf(owner.type).filter(({ list }) => list.input === input);
  const writers = rows.flatMap((row) =>
    writersAt(resources, row.member, placeOn(row.list, owner, placesIn(resources))).map((member) => ({ row, member })),
  );
  const duplicates = new Set<Resource>();
  const staying = entries.filter((entry) => {
    const taken = new Set<string>();
    for (const { row, member } of writers) {
      const parts = partsManagedBy(member, row, entry);
      for (const part of parts) taken.add(part);
      if (parts.length > 0 && row.duplicateRefused && idOf(member) === undefined) duplicates.add(member);
    }
    return taken.size === 0 || !writers.some(({ row }) => partsOf(entry, row).every((part) => taken.has(part)));
  });
  return { staying, members: writers.map(({ member }) => member), duplicates: [...duplicates] };
}
