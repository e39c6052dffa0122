import { groupBy, memoized } from "../../model/collections";
import { packageOf, type Resource } from "../../model/resource";
import {
  isList,
  isObject,
  isReserved,
  isSet,
  jsonIn,
  member,
  unmarked,
  type Path,
  type Value,
} from "../../model/value";
import { indexByType } from "../catalog";
import type { PlainFieldRow } from "../catalog/rows";
import { meets } from "../shared/places";
import type { Mark } from "./marks";
import { startsWith } from "./strings";

/** One value that a row's path reaches in a resource's inputs. */
export interface Field {
  readonly row: PlainFieldRow;
  readonly pattern: string;
  /** Where it lies in the inputs. For a value inside a JSON string, that is the string. */
  readonly path: Path;
  /** The path continued into the JSON. */
  readonly fullPath: Path;
  /** How much of the path leads to the list, map or JSON string that holds it. */
  readonly containerDepth: number;
  readonly value: Value;
  readonly isPlain: boolean;
}

export const PATH_PATTERN = "^([^.\\[\\]{}]+(\\[\\]|\\{json\\})*)(\\.[^.\\[\\]{}]+(\\[\\]|\\{json\\})*)*$";

const stepsOf = (pattern: string): string[] => pattern.match(/\[\]|\{json\}|[^.[{]+/g) ?? [];

function childrenAt(holder: Value | undefined, step: string): (readonly [string | number, Value | undefined])[] {
  const plain = unmarked(holder);
  if (step === "[]") return isList(plain) ? [...plain.entries()] : [];
  if (!isObject(plain)) return [];
  return step === "*" ? Object.entries(plain).filter(([key]) => !isReserved(key)) : [[step, member(plain, step)]];
}

function expand(resource: Resource, row: PlainFieldRow, pattern: string): Field[] {
  const steps = stepsOf(pattern);
  const firstOpen = steps.findIndex((step) => ["[]", "*", "{json}"].includes(step));
  const containerDepth = firstOpen < 0 ? steps.length : firstOpen;
  const jsonDepth = steps.includes("{json}") ? steps.indexOf("{json}") : Infinity;
  const follow = (
    value: Value | undefined,
    holder: Value | undefined,
    fullPath: Path,
    [step, ...rest]: readonly string[],
  ): Field[] => {
    if (value === undefined || !isSet(value)) return [];
    if (step === undefined) {
      const isPlain = row.paths.includes(pattern) && meets(holder, row.when);
      return [{ row, pattern, path: fullPath.slice(0, jsonDepth), fullPath, containerDepth, value, isPlain }];
    }
    if (step === "{json}") return follow(jsonIn(value), holder, fullPath, rest);
    return childrenAt(value, step).flatMap(([key, child]) => follow(child, value, [...fullPath, key], rest));
  };
  return follow(resource.inputs, undefined, [], steps);
}

const touches = ({ path }: Field, mark: Mark): boolean => startsWith(path, mark.path) || startsWith(mark.path, path);

/** Finds the plain fields that a mark lies on, in or around. */
export function fieldFinder(rows: readonly PlainFieldRow[]): (mark: Mark) => Field[] {
  const rowsOf = indexByType(rows, (row) => row.types);
  const fieldsOf = memoized((resource: Resource) => {
    const own = [...rowsOf(resource.type), ...rowsOf(`${packageOf(resource.type)}:*`)];
    const fields = own
      .flatMap((row) => row.paths.flatMap((pattern) => expand(resource, row, pattern)))
      .filter(({ isPlain }) => isPlain);
    const spelled = (path: Path): string => JSON.stringify(path);
    const prefixes = ({ path }: { path: Path }): string[] => path.map((_, depth) => spelled(path.slice(0, depth + 1)));
    const atOrUnder = groupBy(
      fields.flatMap((field) => prefixes(field).map((prefix) => ({ prefix, field }))),
      ({ prefix }) => prefix,
    );
    const exactlyAt = groupBy(fields, ({ path }) => spelled(path));
    return (mark: Mark): Field[] => [
      ...prefixes(mark)
        .slice(0, -1)
        .flatMap((prefix) => exactlyAt.get(prefix) ?? []),
      ...(atOrUnder.get(spelled(mark.path)) ?? []).map(({ field }) => field),
    ];
  });
  return (mark) => fieldsOf(mark.resource)(mark);
}

/** Whether the marked list or string also holds a field that is made for secrets, and so explains the mark. */
export function hasSecretSibling(row: PlainFieldRow, mark: Mark): boolean {
  return (row.secretSiblings ?? []).some((pattern) =>
    expand(mark.resource, row, pattern).some((field) => !field.isPlain && touches(field, mark)),
  );
}
