import { writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { dump } from "js-yaml";
import type { SandboxStack } from "../../sandbox/stack";
import { messagesOf, summary, useSandbox } from "../support/sandbox";
import { deployPlatform, HOST, PLATFORM } from "../support/secrets";
import { runThrough } from "./language-host";
import { stackOnRealProvider } from "./real-kubernetes";
import { yamlHost } from "./toolchain";

const sandbox = useSandbox();
const env = { PATH: [dirname(yamlHost()), sandbox.env.PATH].join(delimiter) };
let stack: SandboxStack;

beforeAll(async () => {
  await deployPlatform(sandbox);
  stack = await stackOnRealProvider(sandbox, "dev", { settings: { runtime: "yaml" } });
});

function preview(kind: string, properties: object) {
  const resources = {
    platform: { type: "pulumi:pulumi:StackReference", name: PLATFORM, properties: { name: PLATFORM } },
    settings: { type: `kubernetes:core/v1:${kind}`, properties },
  };
  writeFileSync(join(stack.directory, "Main.yaml"), dump({ resources }));
  return runThrough("", stack, "preview", { env, args: ["--diff"] });
}

describe("in a YAML program", () => {
  test("a secret in a ConfigMap is reported", async () => {
    const result = await preview("ConfigMap", { data: { password: '${platform.outputs["password"]}' } });
    expect(summary(result)).toEqual(["advisory secret-in-plain-field"]);
    expect(messagesOf(result, "secret-in-plain-field")[0]).toContain("Move the entry to a Secret");
    expect(result.output).not.toContain("planted");
  });

  test("fix: the entry moves to a Secret", async () => {
    const result = await preview("Secret", { stringData: { password: '${platform.outputs["password"]}' } });
    expect([result.ok, summary(result)]).toEqual([true, []]);
  });

  test("a plain output from the whole map is not tainted, unlike in other languages", async () => {
    const result = await preview("ConfigMap", { data: { host: '${platform.outputs["host"]}' } });
    expect([result.ok, summary(result)]).toEqual([true, []]);
    expect(result.output).toContain(`host: "${HOST}"`);
  });
});
