// Pulumi runs `npm install` in the unpacked tarball, where nothing can be built. Even `--omit=dev` would install
// TypeScript there, as an optional peer of @pulumi/pulumi. So the tarball's package.json names no development
// dependency and no script, and npm can only pack the file that is in the checkout.
const { mkdirSync, renameSync, writeFileSync } = require("node:fs");

const ORIGINAL = ".cache/package.json.original";

const steps = {
  prepack() {
    const manifest = { ...require("../package.json"), devDependencies: undefined, scripts: undefined };
    mkdirSync(".cache", { recursive: true });
    renameSync("package.json", ORIGINAL);
    writeFileSync("package.json", `${JSON.stringify(manifest, null, 2)}\n`);
  },
  postpack: () => renameSync(ORIGINAL, "package.json"),
};

steps[process.env.npm_lifecycle_event]();
