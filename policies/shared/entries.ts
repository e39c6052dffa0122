import { elements, isList, isObject, isReserved, hasSecret, unmarked, type Value } from "../../model/value";
import { count, listOf } from "./words";

/** Longer text is a document. It is left out whole, since a cut could leave part of a secret unrecognisable. */
const LONGEST_SHOWN = 200;

/** Providers fill an entry with empty members and defaults, which say nothing. */
function isBlank(value: Value | undefined): boolean {
  const plain = unmarked(value);
  if (isList(plain)) return plain.every(isBlank);
  if (!isObject(plain)) return plain === undefined || plain === "" || plain === "{}" || plain === false;
  const defaults = elements(plain.__defaults);
  return Object.entries(plain).every(([key, member]) => isReserved(key) || defaults.includes(key) || isBlank(member));
}

function entryText(value: Value | undefined): string {
  const plain = unmarked(value);
  if (isList(plain)) return `[${plain.map(entryText).join(", ")}]`;
  if (isObject(plain)) {
    const keys = Object.keys(plain).filter((key) => !isReserved(key) && !isBlank(plain[key]));
    return `{${keys
      .sort()
      .map((key) => `${key}: ${entryText(plain[key])}`)
      .join(", ")}}`;
  }
  return typeof plain === "symbol" || String(plain).length > LONGEST_SHOWN ? "..." : JSON.stringify(plain);
}

/** The entries of a list that say something. */
export const entriesOf = (list: Value | undefined): Value[] => elements(list).filter((entry) => !isBlank(entry));

/** Spells out some entries of `list`, or only counts them if any of it is secret. */
export function entriesText(entries: readonly Value[], list: Value | undefined): string {
  return hasSecret(list) ? count(entries.length, "secret item") : listOf(entries, entryText);
}
