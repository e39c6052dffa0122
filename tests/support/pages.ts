import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../sandbox/setup";

/** The code blocks in one language under a heading of a page in docs/, up to the next heading. */
export function blocksUnder(page: string, heading: string, language: string): string[] {
  const sections = readFileSync(join(ROOT, "docs", page), "utf8").split(/^#{2,} /m);
  const section = sections.find((text) => text.startsWith(`${heading}\n`)) ?? "";
  const blocks = [...section.matchAll(/^```(\w+)\n(.*?)^```$/gms)].filter(([, tag]) => tag === language);
  if (blocks.length === 0) throw new Error(`${page} has no ${language} block under "${heading}".`);
  return blocks.map(([, , code]) => code);
}
