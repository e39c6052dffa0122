import { join } from "node:path";
import execa from "execa";
import type { RunOptions, SandboxStack } from "../../sandbox/stack";
import { forget, same, V1, V2 } from "../support/resources";
import { inSandbox, messagesOf, summary } from "../support/sandbox";
import { hasApiPolicy, REST_API_POLICY, WIPE } from "../support/shop";
import { runProcess } from "./language-host";
import { python } from "./toolchain";

const PYTHON = python();
const AWS_VERSION = execa.sync(PYTHON, [
  "-c",
  "from importlib.metadata import version; print(version('pulumi-aws'))",
]).stdout;

const source = (file: string) => join(__dirname, "python", file);
const shop = (way: string, body: string) => [PYTHON, source("launch.py"), source("shop.py"), way, body];
const WITHOUT_PACK: RunOptions = { pack: false };

const live = ({ sandbox }: SandboxStack) => ({
  policy: hasApiPolicy(sandbox),
  newRoute: sandbox.cloud.list("api/").some((address) => address.endsWith("GET /orders")),
});

const deployed = (test: (stack: SandboxStack) => Promise<void>) =>
  inSandbox(async (sandbox) => {
    sandbox.installStandIn("aws", AWS_VERSION);
    const stack = await sandbox.stack("dev", { settings: { runtime: "python" } });
    expect(await runProcess(stack, "update", shop("attached", V1), WITHOUT_PACK)).toMatchObject({ ok: true });
    await test(stack);
  });

describe("in a Python program", () => {
  test(
    "an edit of the body is stopped, and wipes the policy without the pack",
    deployed(async (stack) => {
      const up = await runProcess(stack, "up", shop("attached", V2));
      expect([up.ok, live(stack)]).toEqual([false, { policy: true, newRoute: false }]);
      expect(messagesOf(up, WIPE)).toEqual([expect.stringContaining("`replace_on_changes` in Python")]);

      await runProcess(stack, "update", shop("attached", V2), WITHOUT_PACK);
      expect(live(stack)).toEqual({ policy: false, newRoute: true });
    }),
  );

  test(
    "fix: the policy moves onto the API",
    deployed(async (stack) => {
      await forget(REST_API_POLICY, "office-only")(stack, same);
      const up = await runProcess(stack, "up", shop("on-the-api", V2));
      expect([up.ok, summary(up), live(stack)]).toEqual([true, [], { policy: true, newRoute: true }]);
    }),
  );

  test(
    "fix: replace_on_changes",
    deployed(async (stack) => {
      const up = await runProcess(stack, "up", shop("replaced", V2));
      expect([up.ok, messagesOf(up, WIPE), live(stack)]).toEqual([true, [], { policy: true, newRoute: true }]);
    }),
  );
});
