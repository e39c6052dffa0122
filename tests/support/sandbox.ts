import execa from "execa";
import { gte } from "semver";
import { Sandbox } from "../../sandbox/sandbox";
import { ENGINE_VARIABLE } from "../../sandbox/setup";
import type { Result } from "../../sandbox/stack";

/** A sandbox that is removed when the enclosing `describe`, or the file, is done. */
export function useSandbox() {
  const sandbox = new Sandbox();
  afterAll(() => sandbox.remove());
  return sandbox;
}

/** Runs a test in a sandbox of its own. */
export const inSandbox = (test: (sandbox: Sandbox) => Promise<void>) => async () => {
  const sandbox = new Sandbox();
  try {
    await test(sandbox);
  } finally {
    sandbox.remove();
  }
};

export function engineIsAtLeast(version: string) {
  const env = { PULUMI_SKIP_UPDATE_CHECK: "true" };
  return gte(execa.sync(process.env[ENGINE_VARIABLE]!, ["version"], { env }).stdout, version);
}

/** The findings of a run as "level policy", sorted. */
export const summary = ({ findings }: Result) => findings.map(({ level, policy }) => `${level} ${policy}`).sort();

export const messagesOf = ({ findings }: Result, policy: string) =>
  findings.filter((finding) => finding.policy === policy).map(({ message }) => message);
