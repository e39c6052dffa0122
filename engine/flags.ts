import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import type { Flags } from "../model/stack";
import type { Invocation } from "./invocation";

const PROJECT_FILES = ["Pulumi.yaml", "Pulumi.yml", "Pulumi.json"];

const VALUE = { type: "string", multiple: true } as const;

/** The flags that matter here, and those whose values could be taken for them. */
const OPTIONS = {
  target: { ...VALUE, short: "t" },
  "target-replace": VALUE,
  exclude: VALUE,
  replace: VALUE,
  refresh: { type: "boolean", multiple: true, short: "r" },
  config: { ...VALUE, short: "c" },
  cwd: { ...VALUE, short: "C" },
  message: { ...VALUE, short: "m" },
  stack: { ...VALUE, short: "s" },
} as const;

/** A mention is enough: taking a run to refresh when it does not only makes a check more careful. */
function projectMayRefresh(directory: string): boolean {
  const file = PROJECT_FILES.map((name) => join(directory, name)).find((path) => existsSync(path));
  if (file) return /\brefresh\b/.test(readFileSync(file, "utf8"));
  return dirname(directory) !== directory && projectMayRefresh(dirname(directory));
}

/** In a target, `**` matches anything and `*` stops at a colon. What follows a space may be cut off, as `ps` shows it. */
function targetPattern(target: string): RegExp {
  const literal = target.replace(/^=/, "").replace(/[^\w*]/g, "\\$&");
  return new RegExp(`^${literal.replace(/\*\*?/g, (stars) => (stars === "*" ? "[^:]*" : ".*"))}($| )`);
}

export function flagsOf(invocation: Invocation | undefined): Flags {
  if (!invocation) return {};
  const { values } = parseArgs({ args: [...invocation.args], options: OPTIONS, strict: false });
  const valuesOf = (name: string): string[] => [values[name] ?? []].flat().map(String);
  const isGiven = (name: string): boolean => {
    const variable = process.env[`PULUMI_OPTION_${name.toUpperCase().replace("-", "_")}`];
    return [...valuesOf(name), variable ?? "false"].some((value) => value !== "false");
  };
  const targets = [...valuesOf("target"), ...valuesOf("target-replace")].map(targetPattern);
  const excluded = valuesOf("exclude");
  const isConfined = targets.length > 0 && !isGiven("target-dependents");
  const spares = (urn: string): boolean =>
    excluded.includes(urn) || (isConfined && !targets.some((target) => target.test(urn)));
  return {
    refreshes: isGiven("refresh") || projectMayRefresh(invocation.directory),
    replaces: isGiven("target-replace") || isGiven("replace"),
    spares: isConfined || excluded.length > 0 ? spares : undefined,
  };
}
