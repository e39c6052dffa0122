import type { Environment, Sandbox } from "../../sandbox/sandbox";
import type { Result, SandboxStack } from "../../sandbox/stack";
import type { Cloud } from "../../sandbox/stand-in/cloud";
import { useSandbox } from "./sandbox";

/** Gives the logical names of one case, which set its resources apart from those of the others. */
export type Namer = (name: string) => string;

export interface Case {
  /** Deployed first, without the pack. */
  before?: (n: Namer) => unknown;
  /** What the user does by hand in between, such as `pulumi state delete`. */
  between?: (stack: SandboxStack, n: Namer) => Promise<unknown>;
  after: (n: Namer) => unknown;
  /** Whether the cloud is damaged once `after` is deployed without the pack. */
  damaged?: (cloud: Cloud, n: Namer) => boolean;
  /** Other policies that block this case. */
  alsoBlockedBy?: string[];
}

interface Table {
  policy: string;
  fires?: Record<string, Case>;
  quiet?: Record<string, Case>;
  config?: object;
  env?: Environment;
  /** Deploys what the cases refer to, such as other stacks. */
  setUp?: (sandbox: Sandbox, stack: SandboxStack) => Promise<unknown>;
  damaged?: Case["damaged"];
}

/**
 * Runs a table of cases in a real engine, side by side in one stack. Each that fires has its message in a snapshot.
 * Where `damaged` is given, the change is then deployed without the pack, and the cloud must agree with the policy.
 */
export function scenarios({ policy, fires = {}, quiet = {}, config, env, setUp, damaged }: Table) {
  const sandbox = useSandbox();
  const cases = [...Object.entries(fires), ...Object.entries(quiet)].map(([title, example], index) => {
    const prefix = `c${String(index).padStart(2, "0")}-`;
    const shouldFire = index < Object.keys(fires).length;
    return { damaged, ...example, title, prefix, shouldFire, n: (name: string) => prefix + name };
  });
  const program = (step: "before" | "after") => async () => {
    await Promise.all(cases.map((example) => example[step]?.(example.n)));
  };
  let preview: Result;

  beforeAll(async () => {
    const stack = await sandbox.stack();
    await setUp?.(sandbox, stack);
    if (cases.some(({ before }) => before)) await stack.deploy(program("before"));
    for (const { between, n } of cases) await between?.(stack, n);
    preview = await stack.preview(program("after"), { config, env });
    if (preview.ok === preview.findings.some(({ level }) => level === "mandatory")) throw new Error(preview.output);
    if (cases.some((example) => example.damaged)) await stack.deploy(program("after"));
  });

  for (const { title, prefix, shouldFire, n, damaged, alsoBlockedBy = [] } of cases) {
    test(`${shouldFire ? "fires" : "quiet"}: ${title}`, () => {
      const own = preview.findings.filter(({ urn, message }) => urn.includes(prefix) || message.includes(prefix));
      const messages = own.filter((finding) => finding.policy === policy).map(({ message }) => message);
      const blockers = own.filter((finding) => finding.policy !== policy && finding.level === "mandatory");

      expect(messages).toHaveLength(shouldFire ? 1 : 0);
      if (shouldFire)
        expect(messages[0].replaceAll(prefix, "").replace(/-[0-9a-f]{7}\b/g, "-1a2b3c4")).toMatchSnapshot();
      expect(blockers.map((finding) => finding.policy)).toEqual(alsoBlockedBy);
      if (damaged) expect(damaged(sandbox.cloud, n)).toBe(shouldFire || alsoBlockedBy.length > 0);
    });
  }
}
