import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Flags } from "../model/stack";
import type { Invocation } from "./invocation";

const PROJECT_FILES = ["Pulumi.yaml", "Pulumi.yml", "Pulumi.json"];

/** Whether a flag is on, by the command line or by the variable that stands for it. */
function isGiven({ args }: Invocation, name: string, letter?: string): boolean {
  const flag = new RegExp(`^(--${name}(=(?!false$)|$)${letter ? `|-[efjy]*${letter}` : ""})`);
  const variable = process.env[`PULUMI_OPTION_${name.toUpperCase().replace("-", "_")}`];
  return args.some((arg) => flag.test(arg)) || (variable !== undefined && variable !== "false");
}

/** A mention is enough: taking a run to refresh when it does not only makes a check more careful. */
function projectMayRefresh(directory: string): boolean {
  const file = PROJECT_FILES.map((name) => join(directory, name)).find((path) => existsSync(path));
  if (file) return /\brefresh\b/.test(readFileSync(file, "utf8"));
  return dirname(directory) !== directory && projectMayRefresh(dirname(directory));
}

export function flagsOf(invocation: Invocation | undefined): Flags {
  if (!invocation) return {};
  const targetReplaces = isGiven(invocation, "target-replace");
  return {
    refreshes: isGiven(invocation, "refresh", "r") || projectMayRefresh(invocation.directory),
    targets: targetReplaces || isGiven(invocation, "target", "t") || isGiven(invocation, "exclude"),
    replaces: targetReplaces || isGiven(invocation, "replace"),
  };
}
