import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import sdk from "@pulumi/pulumi/package.json";
import execa from "execa";
import { ROOT } from "../sandbox/setup";

/** The folder of each pack. All are installed as a consumer would install them, on one version of the SDK. */
export type Packs = Record<"blindspot" | "nothing" | "awsguard" | "bare server", string>;

const npm = (cwd: string, ...args: string[]): string =>
  execa.sync("npm", [...args, "--ignore-scripts", "--no-audit", "--no-fund", "--silent"], { cwd }).stdout;

function packIn(folder: string, dependencies: object, source: string): string {
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    join(folder, "package.json"),
    JSON.stringify({
      name: "pack",
      version: "1.0.0",
      dependencies: { "@pulumi/pulumi": sdk.version, ...dependencies },
    }),
  );
  writeFileSync(join(folder, "PulumiPolicy.yaml"), "runtime: nodejs\n");
  writeFileSync(join(folder, "index.js"), source);
  npm(folder, "install");
  return folder;
}

/** The floor for any pack on this gRPC library: it decodes nothing and answers every call with an empty message. */
const BARE_SERVER = `
  const grpc = require("@grpc/grpc-js");
  const server = new grpc.Server({ "grpc.max_receive_message_length": -1 });
  for (const method of ["GetAnalyzerInfo", "Configure", "Remediate", "Analyze", "AnalyzeStack"]) {
    server.register("/pulumirpc.Analyzer/" + method, (_, reply) => reply(null, {}), () => Buffer.alloc(0), () => ({}), "unary");
  }
  server.bindAsync("127.0.0.1:0", grpc.ServerCredentials.createInsecure(), (_, port) => console.log(String(port)));`;

/** `folder` must lie outside the checkout, whose TypeScript the launcher would otherwise find and load. */
export function installPacks(folder: string): Packs {
  const tarball = join(folder, npm(ROOT, "pack", "--pack-destination", folder));
  const idle = '{ name: "idle", description: "Does nothing.", validateResource() {} }';
  return {
    blindspot: packIn(
      join(folder, "blindspot"),
      { "pulumi-policy-blindspot": `file:${tarball}` },
      'module.exports = require("./node_modules/pulumi-policy-blindspot");',
    ),
    nothing: packIn(
      join(folder, "nothing"),
      { "@pulumi/policy": "1.21.0" },
      `new (require("@pulumi/policy").PolicyPack)("nothing", { policies: [${idle}] });`,
    ),
    awsguard: packIn(
      join(folder, "awsguard"),
      { "@pulumi/awsguard": "0.3.1" },
      'new (require("@pulumi/awsguard").AwsGuard)({ all: "advisory" });',
    ),
    "bare server": packIn(join(folder, "bare"), {}, BARE_SERVER),
  };
}
