import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "js-yaml";
import { join as shellWords } from "shlex";
import manifest from "../../package.json";
import advisory from "../../presets/advisory.json";
import { ROOT } from "../../sandbox/setup";
import type { Program, Result, SandboxStack } from "../../sandbox/stack";
import { prefixed, secretInTag, tailnetAcl } from "../support/hazards";
import { blocksUnder } from "../support/pages";
import { guardedApi, provider, same, V1, V2 } from "../support/resources";
import { summary, useSandbox } from "../support/sandbox";

// The tests follow docs/rollout.md in order. The conformance tests run its commands that install or publish.
const under = (heading: string, language: string) => blocksUnder("rollout.md", heading, language);

const sandbox = useSandbox();
const bin = sandbox.directory("bin");
const env = { BLINDSPOT: ROOT, PATH: `${bin}:${sandbox.env.PATH}` };
let network: SandboxStack;
let app: SandboxStack;

const shell = (script: string) => sandbox.run("sh", ["-ec", script], { cwd: app.directory, env });
const configFile = () => join(app.directory, "blindspot.json");

/** Runs a `pulumi preview` or `pulumi up` of the page, with an inline program in place of one on disk. */
async function deploy(line: string, program: Program, stack = app): Promise<Result> {
  const [, command, ...words] = (await shell(`printf '%s\\n' ${line}`)).stdout.split("\n");
  const args = words.map((word) => (word === "blindspot.json" ? configFile() : word));
  return stack[command](program, { pack: false, args });
}
const preview = (program: Program, stack = app) => deploy(under("2. Advisory", "sh")[0], program, stack);

const acl = (rules: string) => () =>
  void tailnetAcl("acl", rules, { provider: provider("tailscale", "corp", { tailnet: "example.com" }) });
const NETWORK_RULES = '{"acls":["network"]}';

/** The app stack has an old fault, and an API whose next edit would wipe its policy. */
const appWith =
  (more?: () => unknown, api = () => guardedApi(same, { body: V1 })) =>
  () =>
    void [secretInTag(prefixed("old")), api(), more?.()];
const newFault = () => secretInTag(prefixed("new"));
const aboutSecrets = (result: Result) => summary(result).filter((line) => line.endsWith("secret-in-plain-field"));

beforeAll(async () => {
  const command = shellWords([process.execPath, join(ROOT, manifest.bin.blindspot)]);
  writeFileSync(join(bin, "blindspot"), `#!/bin/sh\nexec ${command} "$@"\n`, { mode: 0o755 });
  network = await sandbox.stack("prod", { project: "network" });
  app = await sandbox.stack("prod");
  await network.deploy(acl(NETWORK_RULES));
  await app.deploy(appWith(acl('{"acls":["app"]}')));
});

test("the audit finds two stacks that manage one ACL, and `owners` settles it", async () => {
  const [audit, auditWithOwners, letGo] = under("1. Audit", "sh");
  const found = await shell(audit);
  expect(sandbox.cloud.get("tailnet/example.com/acl")).not.toBe(NETWORK_RULES);
  expect([found.exitCode, found.stdout]).toEqual([1, expect.stringMatching(/app\/prod.*network\/prod/)]);

  writeFileSync(configFile(), under("1. Audit", "json")[0]);
  const owned = await shell(auditWithOwners);
  expect(owned.stdout).toContain("belongs to the stack organization/network/prod");
  expect(owned.stdout).not.toContain("::network::");

  expect((await shell(letGo)).exitCode).toBe(0);
  const settled = await shell(auditWithOwners);
  expect([settled.exitCode, settled.stdout]).toEqual([0, expect.not.stringMatching(/singleton|Acl/)]);
});

test("advisory warns of everything, and blocks nothing", async () => {
  const [config] = under("2. Advisory", "json");
  writeFileSync(configFile(), config);
  const result = await preview(appWith(newFault, () => guardedApi(same, { body: V2 })));

  expect(JSON.parse(config)).toMatchObject({ ...advisory });
  expect([result.ok, summary(result)]).toEqual([
    true,
    ["advisory rest-api-body-wipes-policy", "advisory secret-in-plain-field", "advisory secret-in-plain-field"],
  ]);
});

describe("new-only", () => {
  beforeAll(async () => {
    await shell(under("3. New only", "sh")[0]);
    const merged = {
      ...JSON.parse(readFileSync(configFile(), "utf8")),
      ...JSON.parse(under("3. New only", "json")[0]),
    };
    writeFileSync(configFile(), JSON.stringify(merged, null, 2));
  });

  test("blocks a new fault and a second writer of the ACL, but not the old fault or the owner", async () => {
    const result = await preview(appWith(() => [newFault(), acl("{}")()]));
    const owner = await preview(acl('{"acls":["network","app"]}'), network);

    expect(aboutSecrets(result)).toEqual(["advisory secret-in-plain-field", "mandatory secret-in-plain-field"]);
    expect(summary(result)).toContain("mandatory singleton-resource");
    expect([owner.ok, owner.findings]).toEqual([true, []]);
  });

  test("in the CI example deploys a fix that only its preview can see", async () => {
    const steps = load(under("In CI", "yaml")[0]) as { run: string }[];
    const [previewLine, upLine] = steps[1].run.split("\n");
    const fixed = appWith(undefined, () => guardedApi(same, { body: V2 }, { replaceOnChanges: ["body"] }));

    expect((await deploy(upLine, fixed)).ok).toBe(false);
    expect((await deploy(previewLine, fixed)).ok).toBe(true);
    expect(await deploy(upLine, fixed)).toMatchObject({ ok: true, steps: expect.arrayContaining(["replace shop"]) });
  });
});

test("enforced blocks the old fault, as the audit foretells, until it is fixed", async () => {
  const [enforce, audit] = under("4. Enforced", "sh");
  const api = () => guardedApi(same, { body: V2 }, { replaceOnChanges: ["body"] });
  expect((await shell(audit)).exitCode).toBe(0);

  await shell(enforce);
  expect((await shell(audit)).exitCode).toBe(1);
  expect(aboutSecrets(await preview(appWith(undefined, api)))).toEqual(["mandatory secret-in-plain-field"]);

  expect((await app.up(() => void api(), { config: configFile() })).ok).toBe(true);
  expect((await shell(audit)).exitCode).toBe(0);
});
