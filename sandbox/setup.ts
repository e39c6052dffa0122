import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import execa from "execa";
import which from "which";

export const ROOT = join(__dirname, "..");
export const CACHE = join(ROOT, ".cache");
export const STAND_IN = join(CACHE, "stand-in.js");

/** The `pulumi` that sandboxes run. `prepare` sets it, unless it is set already. */
export const ENGINE_VARIABLE = "BLINDSPOT_PULUMI";

/** Installs a package of conda-forge into an ignored folder, once, and gives the path of one of its programs. */
export function fromCondaForge(spec: string, program: string): string {
  const prefix = join(CACHE, spec.replace("=", "-"));
  const path = join(prefix, "bin", program);
  if (!existsSync(path)) {
    execa.sync(
      "micromamba",
      ["create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel", "conda-forge", spec],
      { stdio: "inherit" },
    );
  }
  return path;
}

export const oldestEngine = (): string => fromCondaForge("pulumi-core=3.125", "pulumi");

function findEngine(): string {
  const installed = which.sync("pulumi", { nothrow: true });
  if (installed) return realpathSync(installed);
  if (which.sync("micromamba", { nothrow: true })) return oldestEngine();
  throw new Error("Install Pulumi first: https://www.pulumi.com/docs/install/");
}

/** Finds an engine and bundles the stand-in provider, which starts once for every provider of every run. */
export function prepare(): void {
  process.env[ENGINE_VARIABLE] ??= findEngine();
  buildSync({
    entryPoints: [join(__dirname, "stand-in", "plugin.ts")],
    outfile: STAND_IN,
    bundle: true,
    platform: "node",
    logLevel: "error",
  });
}
