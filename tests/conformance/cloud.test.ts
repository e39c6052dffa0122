import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as pulumi from "@pulumi/pulumi";
import manifest from "../../package.json";
import { policies } from "../../policies";
import { ROOT } from "../../sandbox/setup";
import type { Environment } from "../../sandbox/sandbox";
import type { SandboxStack } from "../../sandbox/stack";
import { blocksUnder } from "../support/pages";
import { guardedApi, policyDocument, same, V1, V2 } from "../support/resources";
import { messagesOf, summary, useSandbox } from "../support/sandbox";
import { CloudService, ORGANIZATION, TOKEN } from "./cloud-service";
import { copyOfRepository, NPM_ENV, shell } from "./install-support";

const WIPE = "rest-api-body-wipes-policy";
const [publishCommands, enableCommands] = blocksUnder("rollout.md", "With Pulumi Cloud", "sh");

const sandbox = useSandbox();
const service = new CloudService();
const platform = sandbox.directory("platform");
const configFile = join(platform, "blindspot.json");
const installed = join(
  sandbox.home,
  ".pulumi/policies",
  ORGANIZATION,
  `pulumi-analyzer-blindspot-v${manifest.version}`,
);
// The pack finds the service as the CLI does, from the saved login.
const env: Environment = { ...NPM_ENV, PULUMI_BACKEND_URL: undefined, PULUMI_CONFIG_PASSPHRASE: undefined };

function enable(preset: string) {
  cpSync(join(ROOT, "presets", preset), configFile);
  return shell(sandbox, platform, enableCommands, env);
}

beforeAll(async () => {
  await service.start();
  await sandbox.pulumi(["login", service.url], { env: { ...env, PULUMI_ACCESS_TOKEN: TOKEN } });
  const checkout = await copyOfRepository(sandbox);
  await shell(sandbox, checkout, `npm ci\npulumi policy publish ${ORGANIZATION}`, env);
  // What a checkout uploads is the tarball, from which the docs publish.
  writeFileSync(join(platform, `${manifest.name}-${manifest.version}.tgz`), service.tarball!);
  await shell(sandbox, platform, publishCommands, env);
}, 900_000);
afterAll(() => service.stop());

test("publish uploads the pack, with each policy's level and options", () => {
  expect(service.pack).toMatchObject({
    name: "blindspot",
    versionTag: manifest.version,
    policies: policies
      .toSorted((left, right) => left.name.localeCompare(right.name))
      .map(({ name, level }) => ({
        name,
        enforcementLevel: level,
        configSchema: { properties: { exempt: { type: "array" }, newOnly: { type: "boolean" } } },
      })),
  });
  expect(service.requests).toContainEqual(expect.stringMatching(/complete$/));
});

test("validate-config refuses a bad date, so that it is never enabled", async () => {
  const exempt = [{ urn: "*", reason: "Known.", until: "2027-02-30" }];
  writeFileSync(configFile, JSON.stringify({ [WIPE]: { exempt } }));

  await expect(shell(sandbox, platform, enableCommands, env)).rejects.toThrow(/configuration is invalid.*date/);
  expect(service.enabled).toBeUndefined();
});

test("validate-config lets a misspelt option through, as the docs warn", async () => {
  writeFileSync(configFile, JSON.stringify({ [WIPE]: { newonly: true } }));
  expect(await shell(sandbox, platform, enableCommands.split("\n")[0], env)).toContain("valid");
});

describe("a stack that must run the pack", () => {
  const required = { pack: false } as const;
  // A secret body makes the pack ask the service to decrypt as well.
  const api = (body: string, options?: pulumi.CustomResourceOptions) => () =>
    void guardedApi(same, { body: pulumi.secret(body) }, options);
  const live = (suffix: string) =>
    sandbox.cloud
      .list("api/")
      .filter((address) => address.endsWith(suffix))
      .map((address) => sandbox.cloud.get(address));
  let stack: SandboxStack;

  beforeAll(async () => {
    stack = await sandbox.stack("dev", { env });
    await stack.deploy(api(V1));
  });

  test("downloads it, and only warns under the advisory preset", async () => {
    await enable("advisory.json");
    const preview = await stack.preview(api(V2), required);

    expect([preview.ok, summary(preview)]).toEqual([true, [`advisory ${WIPE}`]]);
    expect(service.requests).toContain("GET /tarball");
  });

  test("has installed the published lock file, and no development dependency", () => {
    const versionsIn = (folder: string) => {
      const { packages } = JSON.parse(readFileSync(join(folder, "npm-shrinkwrap.json"), "utf8"));
      return Object.keys(packages).map((path) => `${path} ${packages[path].version}`);
    };

    expect(versionsIn(installed)).toEqual(versionsIn(join(platform, "package")));
    expect(readdirSync(join(installed, "node_modules/@pulumi"))).toEqual(["policy", "pulumi"]);
    expect(existsSync(join(installed, "node_modules/typescript"))).toBe(false);
  });

  test("is stopped at the wipe under new-only, with or without a preview, by the state in the service", async () => {
    await enable("new-only.json");
    for (const result of [await stack.up(api(V2), required), await stack.update(api(V2), required)]) {
      expect([result.ok, summary(result)]).toEqual([false, [`mandatory ${WIPE}`]]);
      expect(messagesOf(result, WIPE)[0]).toContain('Changing `body` overwrites RestApi "shop" in place');
    }
    expect([live("/policy"), live("GET /orders")]).toEqual([[policyDocument()], []]);
  });

  test("deploys the fix", async () => {
    const up = await stack.up(api(V2, { replaceOnChanges: ["body"] }), required);

    expect([up.ok, live("/policy"), live("GET /orders").length]).toEqual([true, [policyDocument()], 1]);
    expect(summary(up)).not.toContain("advisory check-incomplete");
  });
});
