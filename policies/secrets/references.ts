import pLimit from "p-limit";
import { derived, entry, unique } from "../../model/collections";
import { Gap, orGap } from "../../model/gap";
import { parseUrn, ROOT_STACK, STACK_REFERENCE, type Resource } from "../../model/resource";
import type { State } from "../../model/resources";
import type { Stack, Surroundings } from "../../model/stack";
import { hasSealed, isObject, text, unmarked, type Properties } from "../../model/value";

/** What could be read of a referenced stack. All references to it share one. */
export interface Producer {
  /** `stack "acme/network/prod"` */
  readonly title: string;
  /** Absent when the stack could not be identified or read. */
  readonly outputs?: Properties | undefined;
  readonly state?: State;
  /** Whether every secret in `outputs` is readable. */
  readonly decrypted: boolean;
  /** Why the outputs, or their secrets, are out of reach. */
  readonly gap?: Gap | undefined;
}

export interface Reference {
  readonly urn: string;
  /** `StackReference "network"` */
  readonly title: string;
  readonly producer: Producer;
}

const CONCURRENT_READS = 8;

const stackTitle = (name: string): string => `stack ${JSON.stringify(name)}`;

function withOutputs(title: string, outputs: Properties | undefined): Producer {
  return { title, outputs, decrypted: outputs !== undefined && !hasSealed(outputs) };
}

async function read(
  name: string,
  stateOf: NonNullable<Surroundings["referencedState"]>,
  decrypt: boolean,
): Promise<Producer> {
  const first = await orGap(stateOf(name, decrypt));
  // Its plain outputs are still of use when its secrets are out of reach.
  const state = first instanceof Gap && decrypt ? await orGap(stateOf(name, false)) : first;
  if (state instanceof Gap) return { title: stackTitle(name), decrypted: false, gap: state };
  const producer = withOutputs(stackTitle(name), state.ofType(ROOT_STACK)[0]?.outputs ?? {});
  return { ...producer, state, gap: first instanceof Gap && !producer.decrypted ? first : undefined };
}

function unidentified(title: string): Producer {
  const remedy = "Use the stack's full name as the reference's logical name, or deploy once so that state records it.";
  return { title, decrypted: false, gap: new Gap(`The stack behind ${title} cannot be identified.`, remedy) };
}

/** The references that state records, by URN. `pulumi policy analyze` sends them as if they were resources. */
async function recordedIn(stack: Stack): Promise<Map<string, Resource>> {
  const state = await orGap(stack.surroundings.state());
  const reads = state instanceof Gap ? [] : state.reads.ofType(STACK_REFERENCE);
  return new Map([...reads, ...stack.resources.ofType(STACK_REFERENCE)].map((read) => [read.urn, read]));
}

/** Every reference that the plan depends on or that state records, by URN. The engine itself sends none. */
export const referencesOf = derived(async (stack: Stack): Promise<ReadonlyMap<string, Reference>> => {
  const recorded = await recordedIn(stack);
  const urns = new Set(recorded.keys());
  for (const { dependencies } of stack.resources.all) {
    for (const urn of dependencies)
      if (urn.includes(STACK_REFERENCE) && parseUrn(urn).type === STACK_REFERENCE) urns.add(urn);
  }

  const { surroundings } = stack;
  const limit = pLimit(CONCURRENT_READS);
  const reads = new Map<string, Promise<Producer>>();
  const resolve = async (urn: string): Promise<[string, Reference]> => {
    const logicalName = parseUrn(urn).name;
    const title = `StackReference ${JSON.stringify(logicalName)}`;
    // A bare logical name may be a nickname, and reading a stack of that name could judge against the wrong one.
    const name = text(recorded.get(urn)?.inputs.name) ?? (logicalName.includes("/") ? logicalName : undefined);
    const producerOf = async (known: string): Promise<Producer> => {
      if (surroundings.referencedState)
        return read(known, surroundings.referencedState, surroundings.mayDecryptReferences());
      const outputs = unmarked(recorded.get(urn)?.outputs.outputs);
      return withOutputs(stackTitle(known), isObject(outputs) ? outputs : undefined);
    };
    const producer = name === undefined ? unidentified(title) : await entry(reads, name, () => limit(producerOf, name));
    return [urn, { urn, title, producer }];
  };
  return new Map(await Promise.all([...urns].sort().map(resolve)));
});

export async function producersOf(stack: Stack): Promise<Producer[]> {
  return unique([...(await referencesOf(stack)).values()].map(({ producer }) => producer));
}
