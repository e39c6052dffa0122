import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { packageOf } from "../model/resource";
import type { Sandbox } from "../sandbox/sandbox";
import type { SandboxStack } from "../sandbox/stack";
import type { Props } from "../sandbox/stand-in/behaviour";
import type { MadeUpStack } from "./stacks";

/** A resource as state holds it, but with secrets as the wire does. */
export interface Entry {
  readonly urn: string;
  readonly type: string;
  readonly custom: boolean;
  readonly id?: string;
  readonly external?: boolean;
  readonly inputs: Props;
  readonly outputs: Props;
  readonly parent?: string;
  readonly provider?: string;
  readonly dependencies?: readonly string[];
  readonly propertyDependencies?: Readonly<Record<string, readonly string[]>>;
}

const ACCOUNT = "111111111111";
const PROVIDERS = {
  aws: { region: "us-east-1", version: "7.48.0" },
  kubernetes: { context: "prod", version: "4.34.2" },
};

export function entriesOf(
  { resources, references }: MadeUpStack,
  project: string,
  stack: string,
  outputs: Props = {},
): Entry[] {
  const urnOf = (type: string, name: string): string => `urn:pulumi:${stack}::${project}::${type}::${name}`;
  const parent = urnOf("pulumi:pulumi:Stack", `${project}-${stack}`);
  const providers = Object.entries({ ...PROVIDERS, pulumi: {} }).map(([pkg, inputs]): Entry => {
    const type = `pulumi:providers:${pkg}`;
    return { urn: urnOf(type, "default"), type, custom: true, id: pkg, inputs, outputs: inputs };
  });
  const custom = (type: string, name: string): Omit<Entry, "inputs" | "outputs"> => {
    const pkg = packageOf(type);
    return {
      urn: urnOf(type, name),
      type,
      custom: true,
      id: name,
      parent,
      provider: `${urnOf(`pulumi:providers:${pkg}`, "default")}::${pkg}`,
    };
  };
  const reads = Object.entries(references).map(([name, read]): Entry => ({
    ...custom("pulumi:pulumi:StackReference", name),
    external: true,
    inputs: { name },
    outputs: { name, outputs: read },
  }));
  const urns = new Map([
    ...resources.map(({ type, name }) => [name, urnOf(type, name)] as const),
    ...reads.map(({ id, urn }) => [id, urn] as const),
  ]);
  const managed = resources.map(({ type, name, inputs, from = {} }): Entry => {
    const sources = Object.entries(from).map(([input, source]) => [input, [urns.get(source) ?? ""]] as const);
    const computed = type.startsWith("aws:")
      ? {
          id: name,
          arn: `arn:aws:service:us-east-1:${ACCOUNT}:${name}`,
          region: "us-east-1",
          tagsAll: (inputs.tags as unknown) ?? {},
        }
      : { status: { observedGeneration: 1, conditions: [{ type: "Available", status: "True" }] } };
    return {
      ...custom(type, name),
      inputs,
      outputs: { ...inputs, ...computed },
      dependencies: sources.flatMap(([, source]) => source),
      propertyDependencies: Object.fromEntries(sources),
    };
  });
  return [
    { urn: parent, type: "pulumi:pulumi:Stack", custom: false, inputs: {}, outputs },
    ...providers,
    ...reads,
    ...managed,
  ];
}

/** The text of an export. `seal` gives what state holds in place of a secret's value. */
export function exportOf(entries: readonly Entry[], seal: (json: string) => Props, deployment: Props = {}): string {
  const sealing = (_: string, value: Props | null): unknown => {
    if (value?.["4dabf18193072939515e22adb298388d"] === undefined || !("value" in value)) return value;
    const { value: plain, ...signature } = value;
    return { ...signature, ...seal(JSON.stringify(plain)) };
  };
  return JSON.stringify({ version: 3, deployment: { ...deployment, resources: entries } }, sealing, 4);
}

async function store(stack: SandboxStack, entries: readonly Entry[]): Promise<void> {
  // An update gives the stack the secrets provider that the import encrypts with.
  await stack.deploy(() => undefined);
  const { deployment } = JSON.parse(await stack.pulumi("stack", "export")) as { deployment: Props };
  const file = join(stack.directory, "state.json");
  writeFileSync(
    file,
    exportOf(entries, (plaintext) => ({ plaintext }), deployment),
  );
  await stack.pulumi("stack", "import", "--file", file);
}

/** Puts the stack, and those that it refers to, in the sandbox's backend. */
export async function storeInBackend(sandbox: Sandbox, madeUp: MadeUpStack): Promise<Entry[]> {
  for (const [name, outputs] of Object.entries(madeUp.references)) {
    const [, project = "", stack = ""] = name.split("/");
    await store(
      await sandbox.stack(stack, { project }),
      entriesOf({ resources: [], references: {} }, project, stack, outputs),
    );
  }
  const stack = await sandbox.stack();
  const entries = entriesOf(madeUp, stack.project, stack.name);
  await store(stack, entries);
  return entries;
}
