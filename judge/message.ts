import type { Finding } from "../policies/policy";
import type { Finder } from "../policies/secrets/finder";

/** Keeps users' text from acting on a terminal, directly or through the CLI's own `<{%colour%}>` directives. */
export function harmless(text: string): string {
  return text
    .replace(
      /(?!\n)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu,
      (character) => `\\u${(character.codePointAt(0) ?? 0).toString(16).padStart(4, "0")}`,
    )
    .replaceAll("<{%", "<{\\u0025");
}

/** A leaked secret can be in any name or path that a message quotes. */
export function redacted(text: string, secrets: Finder<{ readonly value: string }>): string {
  let result = "";
  let shown = 0;
  for (const { begin, end } of secrets.find(text).sort((left, right) => left.begin - right.begin)) {
    if (begin >= shown) result += `${text.slice(shown, begin)}[secret]`;
    shown = Math.max(shown, end);
  }
  return result + text.slice(shown);
}

/** What is lost, then the fixes, then any notes. */
export function messageOf({ loss, fixes, note }: Finding, notes: readonly string[]): string {
  const advice =
    fixes.length === 1 ? [`Fix: ${fixes.join()}`] : ["Fix it one of these ways:", ...fixes.map((fix) => `  - ${fix}`)];
  return [loss, ...advice, note, ...notes].filter(Boolean).join("\n");
}
