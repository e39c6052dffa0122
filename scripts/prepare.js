// npm runs this when it installs or packs a checkout, and in the clone that it makes of a git dependency.
const { spawnSync } = require("node:child_process");
const { chmodSync, existsSync, rmSync } = require("node:fs");
const { bin, devDependencies } = require("../package.json");

// A tarball that was packed with `ignore-scripts` still runs this script. It is built already, and has no source.
if (!existsSync("tsconfig.build.json")) process.exit(0);

if (!Object.keys(devDependencies).every((name) => existsSync(`node_modules/${name}`))) {
  console.error("Building Blindspot needs its development dependencies. Run `npm install --include=dev`.");
  process.exit(1);
}

// The output of a source file that is gone must not ship.
rmSync("dist", { recursive: true, force: true });
if (spawnSync("npm run --silent build", { shell: true, stdio: "inherit" }).status !== 0) process.exit(1);
// npm sets this only when it links the command, and a link outlives the build.
chmodSync(bin.blindspot, 0o755);
