import type { Sandbox } from "../sandbox/sandbox";
import type { SandboxStack } from "../sandbox/stack";
import { bucketPolicy } from "./bucket-policy";
import type { Example } from "./example";
import { restApi } from "./rest-api";
import { stackReference } from "./stack-reference";

export const examples: readonly Example[] = [restApi, stackReference, bucketPolicy];

/** Deploys an example as it is before the edit. */
export async function deployExample(sandbox: Sandbox, example: Example): Promise<SandboxStack> {
  if (example.platform) await (await sandbox.stack("prod", { project: "platform" })).deploy(example.platform);
  const stack = await sandbox.stack();
  await stack.deploy(example.deployed);
  return stack;
}

/** Does the part of the fix that is not in the program. */
export async function prepareFix(stack: SandboxStack, { forget }: Example): Promise<void> {
  if (forget) await stack.pulumi("state", "delete", stack.urn(...forget), "--yes");
}
