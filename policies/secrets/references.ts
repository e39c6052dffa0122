import pLimit from "p-limit";
import { memoized, unique } from "../../model/collections";
import { Gap, orGap } from "../../model/gap";
import { parseUrn, ROOT_STACK, STACK_REFERENCE, type Resource } from "../../model/resource";
import type { State } from "../../model/resources";
import type { Stack } from "../../model/stack";
import { hasSealed, isObject, text, unmarked, type Properties } from "../../model/value";

/** A stack reference, and what could be read of the stack behind it. */
export interface Reference {
  readonly urn: string;
  /** `StackReference "network"` */
  readonly title: string;
  /** Absent when the stack could not be identified or read. */
  readonly outputs?: Properties | undefined;
  readonly state?: State;
  /** Whether every secret in `outputs` is readable. */
  readonly decrypted: boolean;
  /** Why the outputs, or their secrets, are out of reach. */
  readonly gap?: Gap | undefined;
}

const CONCURRENT_READS = 8;

function withOutputs(outputs: Properties | undefined): Pick<Reference, "outputs" | "decrypted"> {
  return { outputs, decrypted: outputs !== undefined && !hasSealed(outputs) };
}

async function read(urn: string, recorded: Resource | undefined, { surroundings }: Stack): Promise<Reference> {
  const logicalName = parseUrn(urn).name;
  const reference = { urn, title: `StackReference ${JSON.stringify(logicalName)}`, decrypted: false };
  const { referencedState } = surroundings;
  if (!referencedState) {
    const outputs = unmarked(recorded?.outputs.outputs);
    return { ...reference, ...withOutputs(isObject(outputs) ? outputs : undefined) };
  }

  // A bare logical name may be a nickname, and reading a stack of that name could judge against the wrong one.
  const name = text(recorded?.inputs.name) ?? (logicalName.includes("/") ? logicalName : undefined);
  if (name === undefined) {
    const remedy = "Use the stack's full name as the reference's name, or deploy once so that state records it.";
    return { ...reference, gap: new Gap(`The stack behind ${reference.title} cannot be identified.`, remedy) };
  }
  const decrypt = surroundings.mayDecryptReferences();
  const first = await orGap(referencedState(name, decrypt));
  // Its plain outputs are still of use when its secrets are out of reach.
  const state = first instanceof Gap && decrypt ? await orGap(referencedState(name, false)) : first;
  if (state instanceof Gap) return { ...reference, gap: state };
  const outputs = withOutputs(state.ofType(ROOT_STACK)[0]?.outputs ?? {});
  return { ...reference, ...outputs, state, gap: first instanceof Gap && !outputs.decrypted ? first : undefined };
}

/** Every reference that the plan depends on or that state records, by URN. The engine itself sends none. */
export const referencesOf = memoized(async (stack: Stack): Promise<ReadonlyMap<string, Reference>> => {
  const state = await orGap(stack.surroundings.state());
  // `pulumi policy analyze` sends reads as if they were resources.
  const recorded = [
    ...(state instanceof Gap ? [] : state.reads.ofType(STACK_REFERENCE)),
    ...stack.resources.ofType(STACK_REFERENCE),
  ];
  const byUrn = new Map(recorded.map((reference) => [reference.urn, reference]));
  const onWire = unique(stack.resources.all.flatMap(({ dependencies }) => dependencies)).filter(
    (urn) => urn.includes(STACK_REFERENCE) && parseUrn(urn).type === STACK_REFERENCE,
  );
  const limit = pLimit(CONCURRENT_READS);
  const urns = unique([...byUrn.keys(), ...onWire]).sort();
  const references = await Promise.all(urns.map((urn) => limit(() => read(urn, byUrn.get(urn), stack))));
  return new Map(references.map((reference) => [reference.urn, reference]));
});
