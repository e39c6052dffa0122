import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import manifest from "../../package.json";
import { policies } from "../../policies";
import newOnly from "../../presets/new-only.json";
import { ROOT } from "../../sandbox/setup";
import type { Result, SandboxStack } from "../../sandbox/stack";
import { apiWithSeparatePolicy, inlineAndSeparateRule, prefixed, twoBucketPolicies } from "../support/hazards";
import { blocksUnder } from "../support/pages";
import { same } from "../support/resources";
import { engineIsAtLeast, summary, useSandbox } from "../support/sandbox";
import { BUCKET_POLICY, WIPE } from "../support/shop";

const CONFLICT = "singleton-conflict";

const sandbox = useSandbox();
let stack: SandboxStack;
beforeAll(async () => void (stack = await sandbox.stack()));

const conflicts =
  (...prefixes: string[]) =>
  () =>
    prefixes.forEach((prefix) => twoBucketPolicies(prefixed(prefix)));

describe("exempt", () => {
  const dayFromNow = (days: number) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);
  const yesterday = dayFromNow(-1);
  const reason = "Merged in the next release.";
  let preview: Result;
  const about = (prefix: string) => preview.findings.filter(({ urn }) => urn.includes(`::${prefix}-`));

  beforeAll(async () => {
    const exempt = [
      { urn: stack.urn(BUCKET_POLICY, "exact-first"), reason },
      { urn: "urn:pulumi:*::app::*::pattern-*", reason },
      { urn: "*::current-*", reason, until: dayFromNow(1) },
      { urn: "*::expired-*", reason, until: yesterday },
      { urn: "*::renewed-*", reason, until: yesterday },
      { urn: "*::renewed-*", reason, until: "2999-01-01" },
      { urn: "urn:pulumi:prod::*::elsewhere-*", reason },
      { urn: "*::partial-", reason },
      { urn: "*::CASE-*", reason },
      { urn: "*::d.t-*", reason },
    ];
    const config = { [CONFLICT]: { exempt }, [WIPE]: { exempt: [{ urn: "*", reason }] } };
    const exempted = ["exact", "pattern", "current", "renewed"];
    preview = await stack.preview(conflicts(...exempted, "expired", "elsewhere", "partial", "case", "dot", "other"), {
      config,
    });
  });

  test.each([
    ["a whole URN", "exact"],
    ["a pattern", "pattern"],
    ["a date still to come", "current"],
    ["a later entry beside one that has expired", "renewed"],
  ])("%s silences a finding", (_, prefix) => expect(about(prefix)).toEqual([]));

  test.each([
    ["another stack's pattern", "elsewhere"],
    ["a part of the URN", "partial"],
    ["a pattern in other capitals", "case"],
    ["a regular expression", "dot"],
    ["another policy's exemption", "other"],
  ])("%s does not", (_, prefix) => {
    expect(about(prefix)).toMatchObject([{ level: "mandatory", message: expect.not.stringContaining("exemption") }]);
  });

  test("after its date the finding blocks again, and says why", () => {
    const message = expect.stringContaining(`Its exemption expired on ${yesterday}. The reason was: ${reason}`);
    expect([preview.ok, about("expired")]).toMatchObject([false, [{ level: "mandatory", message }]]);
  });

  test("lets an update without a preview through", async () => {
    const api = await sandbox.stack("api");
    await api.deploy(() => void apiWithSeparatePolicy(same));
    const config = { [WIPE]: { exempt: [{ urn: "*::shop", reason }] } };
    const update = await api.update(() => void apiWithSeparatePolicy(same, true), { config });

    expect([update.ok, update.steps, summary(update)]).toEqual([true, ["update shop"], []]);
  });
});

test("a policy's own level outranks `all`, and options alone leave the level as it is", async () => {
  const program = () => void [twoBucketPolicies(same), apiWithSeparatePolicy(same)];
  const config = { all: "mandatory", [CONFLICT]: "disabled", "rest-api-policy-unprotected": { exempt: [] } };

  expect(summary(await stack.preview(program, { config }))).toEqual(["mandatory rest-api-policy-unprotected"]);
});

describe("a mistake fails the run before anything is written, and is named", () => {
  const exempting = (entry: object) => ({ [CONFLICT]: { exempt: [{ urn: "*", reason: "Known.", ...entry }] } });

  test.each([
    ["a misspelt option", { [CONFLICT]: { newonly: true } }, /singleton-conflict: there is no option "newonly"/],
    ["a misspelt policy", { "singleton-conflicts": "advisory" }, /there is no policy "singleton-conflicts"/],
    ["a misspelt level", { [CONFLICT]: "manditory" }, /manditory/],
    ["an option under `all`", { all: { enforcementLevel: "mandatory", newOnly: true } }, /all.*newOnly/],
    ["an option of the wrong type", { [CONFLICT]: { newOnly: "yes" } }, /singleton-conflict.*newOnly/s],
    ["a day that does not exist", exempting({ until: "2027-02-30" }), /singleton-conflict.*until/s],
    ["a misspelt key of an exemption", exempting({ untill: "2027-06-30" }), /singleton-conflict.*untill/s],
    ["a missing reason", exempting({ reason: undefined }), /singleton-conflict.*reason/s],
    ["a blank reason", exempting({ reason: " " }), /singleton-conflict.*reason/s],
    ["a name in place of a URN", exempting({ urn: "first" }), /singleton-conflict.*urn/s],
  ])("%s", async (_, config, error) => {
    const update = await stack.update(() => void apiWithSeparatePolicy(same), { config });

    expect([update.ok, update.steps]).toEqual([false, []]);
    expect(update.output).toMatch(error);
  });
});

test("the engine itself refuses a misspelt policy that has no level, and only the audit names it", async () => {
  const config = join(sandbox.folder, "misspelt.json");
  writeFileSync(config, JSON.stringify({ "singleton-conflicts": { newOnly: true } }));
  const { ok, output } = await stack.preview(conflicts(), { config });
  const audit = await sandbox.run(process.execPath, [
    join(ROOT, manifest.bin.blindspot),
    "audit",
    "--all",
    "--config",
    config,
  ]);

  expect(audit.stderr).toContain('there is no policy "singleton-conflicts"');
  expect([ok, output]).toEqual([false, expect.stringContaining('invalid enforcement level ""')]);
});

describe("docs/configuration.md", () => {
  const example = (heading: string) => JSON.parse(blocksUnder("configuration.md", heading, "json")[0]);

  test("gives the level of each policy", () => {
    const page = readFileSync(join(ROOT, "docs/configuration.md"), "utf8");
    const rows = [...page.matchAll(/^\| \[`.*`\]\(policies\/(.*)\.md\) +\| (\w+) +\| (\w+) +\|$/gm)];
    const inPreset = (name: string) => newOnly[name].enforcementLevel ?? newOnly[name];

    expect(rows.map((row) => row.slice(1))).toEqual(policies.map(({ name, level }) => [name, level, inPreset(name)]));
  });

  test("has an example that the pack takes", async () => {
    const program = () => void [twoBucketPolicies(prefixed("legacy")), inlineAndSeparateRule(same)];
    expect(summary(await stack.preview(program, { config: example("Configuring") }))).toEqual([
      "mandatory inline-and-standalone",
    ]);
  });

  test("has an exception of Pulumi's that lifts just its finding from CLI 3.271, and that an older CLI refuses", async () => {
    const hasExceptions = engineIsAtLeast("3.271.0");
    const config = example("Pulumi's own exceptions");
    const args = hasExceptions ? ["--show-policy-exceptions"] : [];
    const excepted = await stack.preview(conflicts("audit", "legacy"), { config, args });
    const more = await stack.preview(conflicts("audit", "other"), { config });

    expect([excepted.ok, more.ok]).toEqual([hasExceptions, false]);
    expect(excepted.output).toMatch(hasExceptions ? /Merged in the next release/ : /parsing "version"/);
  });
});
