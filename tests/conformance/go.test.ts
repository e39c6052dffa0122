import type { SandboxStack } from "../../sandbox/stack";
import { messagesOf, summary, useSandbox } from "../support/sandbox";
import { deployPlatform, HOST } from "../support/secrets";
import { runProcess } from "./language-host";
import { stackOnRealProvider } from "./real-kubernetes";
import { kubernetesInGo } from "./toolchain";

const { program } = kubernetesInGo();
const sandbox = useSandbox();
let stack: SandboxStack;

beforeAll(async () => {
  await deployPlatform(sandbox);
  stack = await stackOnRealProvider(sandbox, "dev", { settings: { runtime: "go" } });
});

const preview = (way: string) => runProcess(stack, "preview", [program, way], { args: ["--diff"] });

describe("in a Go program", () => {
  test("an output taken from the whole map is hidden, and the advice names Go's getter", async () => {
    const result = await preview("whole-map");
    expect(summary(result)).toEqual(["advisory stack-output-tainted"]);
    expect(messagesOf(result, "stack-output-tainted")[0]).toContain("`GetOutput` in Go");
    expect(result.output).toContain("host: [secret]");
  });

  test.each(["by-name", "unsecret"])("fix: %s", async (way) => {
    const result = await preview(way);
    expect([result.ok, summary(result)]).toEqual([true, []]);
    expect(result.output).toContain(`host: "${HOST}"`);
  });
});
