import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import execa from "execa";
import { CACHE, ROOT } from "../../sandbox/setup";

/** Fills a folder, unless it was last filled from files with the same contents. */
export function fillOnce(folder: string, sources: readonly string[], fill: () => void): string {
  const stamp = join(folder, ".made-from");
  const digest = sources.reduce((hash, file) => hash.update(readFileSync(file)), createHash("sha256")).digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return folder;

  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  console.error(`Preparing ${folder}`);
  fill();
  writeFileSync(stamp, digest);
  return folder;
}

const filesUnder = (folder: string): string[] =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile())
    .sort();

const goModule = (name: string): string => join(ROOT, "tests", "go", name);

/** Builds programs of a module in tests/go, and gives the folder that holds them. */
function buildGo(name: string, packages: readonly string[], linkerFlags = ""): string {
  const output = join(CACHE, "go", name);
  return fillOnce(output, filesUnder(goModule(name)), () => {
    execa.sync("go", ["build", "-ldflags", `-s -w ${linkerFlags}`, "-o", output, ...packages], {
      cwd: goModule(name),
      stdio: "inherit",
    });
  });
}

/** The version of a dependency of a module in tests/go. */
const versionIn = (name: string, dependency: string): string =>
  execa.sync("go", ["list", "-m", "-f", "{{.Version}}", dependency], { cwd: goModule(name) }).stdout;

/** The CLI that tests/go/engine names, with a language host for packs beside it. */
export function currentEngine(): string {
  const version = versionIn("engine", "github.com/pulumi/pulumi/pkg/v3");
  const stamp = `-X github.com/pulumi/pulumi/sdk/v3/go/common/version.Version=${version}`;
  return join(buildGo("engine", ["tool", "./pulumi-language-nodejs"], stamp), "pulumi");
}
