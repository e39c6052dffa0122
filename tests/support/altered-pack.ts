import { copyFileSync, mkdtempSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Sandbox } from "../../sandbox/sandbox";
import { ROOT } from "../../sandbox/setup";

/** The folder of a pack that runs `prelude`, then starts Blindspot. The prelude can load `./dist/...`. */
export function alteredPack(sandbox: Sandbox, prelude: string) {
  const folder = mkdtempSync(join(sandbox.folder, "pack-"));
  for (const name of ["dist", "node_modules"]) symlinkSync(join(ROOT, name), join(folder, name));
  copyFileSync(join(ROOT, "PulumiPolicy.yaml"), join(folder, "PulumiPolicy.yaml"));
  writeFileSync(join(folder, "package.json"), JSON.stringify({ name: "altered", version: "1.0.0", main: "index.js" }));
  writeFileSync(join(folder, "index.js"), `${prelude}\nmodule.exports = require("./dist");`);
  return folder;
}
