import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { alteredPack } from "../support/altered-pack";
import { alarms, deployedShop, shop, WIPE } from "../support/shop";
import { V2 } from "../support/resources";
import { inSandbox, messagesOf } from "../support/sandbox";

test(
  "a state of 200 MB is read and judged",
  inSandbox(async (sandbox) => {
    const stack = await deployedShop(sandbox);
    const file = join(sandbox.directory("backend", ".pulumi", "stacks", "app"), "dev.json");
    const state = JSON.parse(readFileSync(file, "utf8"));
    const { resources } = state.checkpoint.latest;
    const type = "app:index:Archive";
    for (let index = 0; index < 200; index++) {
      const outputs = { content: "x".repeat(2 ** 20) };
      resources.push({ urn: stack.urn(type, `part-${index}`), type, parent: resources[0].urn, outputs });
    }
    writeFileSync(file, JSON.stringify(state));
    expect(statSync(file).size).toBeGreaterThan(200 * 2 ** 20);

    const preview = await stack.preview(shop(V2), { env: { BLINDSPOT_TIMEOUT_SECONDS: "280" } });
    expect(alarms(preview)).toEqual([WIPE]);
    expect(messagesOf(preview, WIPE)).toEqual([expect.stringContaining("Changing `body`")]);
  }),
);

test(
  "a deployment whose host does not name the stack fails, instead of passing for an audit",
  inSandbox(async (sandbox) => {
    const stack = await deployedShop(sandbox);
    const pack = alteredPack(sandbox, "delete process.env.PULUMI_NODEJS_STACK;");
    const { ok, output } = await stack.preview(shop(V2), { pack });
    expect([ok, output]).toEqual([false, expect.stringContaining("it has checked nothing")]);
  }),
);
