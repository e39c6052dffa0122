import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as aws from "@pulumi/aws";
import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import { transformSync } from "@swc/core";
import { split } from "shlex";
import { policies } from "../../policies";
import { ROOT } from "../../sandbox/setup";
import { inSandbox, messagesOf } from "../support/sandbox";

/** The code blocks under one heading of a page, by language. */
function blocksIn(page: string, heading: string): Record<string, string> {
  const section = page.split(/^## /m).find((text) => text.startsWith(heading)) ?? "";
  return Object.fromEntries(
    [...section.matchAll(/^```(.+)\n([^]*?)^```/gm)].map(([, language, code]) => [language, code]),
  );
}

/** The documents that pages use without spelling them out. */
const GIVEN = {
  v1: JSON.stringify({ openapi: "3.0.1", paths: { "/pets": { get: {} } } }),
  v2: JSON.stringify({ openapi: "3.0.1", paths: { "/pets": { get: {} }, "/orders": { get: {} } } }),
  policy: JSON.stringify({ Statement: [{ Sid: "One" }] }),
  otherPolicy: JSON.stringify({ Statement: [{ Sid: "Two" }] }),
  bothPolicies: JSON.stringify({ Statement: [{ Sid: "One" }, { Sid: "Two" }] }),
};

function programOf(source: string) {
  const { code } = transformSync(source, {
    jsc: { parser: { syntax: "typescript" }, target: "es2022" },
    module: { type: "commonjs" },
  });
  return () => {
    const scope = { aws, k8s, pulumi, ...GIVEN, exports: {} };
    new Function(...Object.keys(scope), code)(...Object.values(scope));
    return { ...scope.exports };
  };
}

const sideOf = (diff: string, dropped: string) =>
  programOf(diff.replace(new RegExp(`^\\${dropped}.*\\n`, "gm"), "").replace(/^[-+]/gm, ""));

const unwrapped = (text: string) => text.replace(/\s+/g, " ").trim();

for (const { name } of policies) {
  test(
    `the example on the page of ${name} draws the finding that the page shows, and its fix passes`,
    inSandbox(async (sandbox) => {
      const page = readFileSync(join(ROOT, "docs", "policies", `${name}.md`), "utf8");
      const [example, fix] = [blocksIn(page, "Example"), blocksIn(page, "Fix")];
      if (example["ts platform"])
        await (await sandbox.stack("prod", { project: "platform" })).deploy(programOf(example["ts platform"]));
      const stack = await sandbox.stack();
      if (example.diff) await stack.deploy(sideOf(example.diff, "+"));
      const hazard = example.diff ? sideOf(example.diff, "-") : programOf(example.ts);

      const [message] = messagesOf(await stack.preview(hazard), name);
      expect(unwrapped(message.split(/^Fix/m)[0])).toBe(unwrapped(example.text));

      if (fix.sh) await stack.pulumi(...split(fix.sh.replaceAll("\\\n", "")).slice(1));
      const fixed = await stack.preview(fix.ts ? programOf(fix.ts) : hazard, {
        config: fix.json && JSON.parse(fix.json),
      });
      expect([fixed.ok, fixed.findings]).toEqual([true, []]);
    }),
  );
}
