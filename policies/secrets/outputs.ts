import { derived, groupBy } from "../../model/collections";
import type { Stack } from "../../model/stack";
import { hasSecret, pathText } from "../../model/value";
import { code } from "../shared/words";
import { Finder } from "./finder";
import { producersOf, type Producer } from "./references";
import { eachClearText, isSurelyCredential, leavesOf, SHORTEST_SECRET, type Leaf } from "./strings";

/** One value among the outputs of a referenced stack. */
export interface Output extends Leaf {
  readonly producer: Producer;
  /** "unsure" is a member of a secret object, which may be as harmless as a user name. */
  readonly nature: "plain" | "secret" | "unsure";
}

/** The keys inside a secret object are secret too, so the path stops at the output. */
export function outputText({ path, mark, producer }: Output, source = producer.title): string {
  return `output ${code(pathText(mark === "shared" ? path.slice(0, 1) : path))} of ${source}`;
}

/** Whether reading the output by name, with `getOutput`, still gives a marked value. */
export function hasSecretNeighbour({ path, producer }: Output): boolean {
  return hasSecret(producer.outputs?.[String(path[0])]);
}

/** A password that its own stack has leaked is still a password. */
const isBeyondDoubt = ({ mark, path }: Leaf): boolean => mark === "own" && isSurelyCredential(path.at(-1));

/** The marked values that the referenced stacks themselves hold in the clear, and so were only tainted there. */
async function tainted(marked: readonly Leaf[], producers: readonly Producer[]): Promise<Set<string>> {
  const candidates = marked.filter((leaf) => !isBeyondDoubt(leaf));
  const values = new Set(candidates.map(({ value }) => value));
  const finder = await Finder.of(candidates.filter(({ value }) => value.length >= SHORTEST_SECRET));
  const clear = new Set<string>();
  const note = (text: string): void => {
    if (values.has(text)) clear.add(text);
    for (const { item } of finder.find(text)) clear.add(item.value);
  };
  if (values.size === 0) return clear;
  for (const { outputs } of producers) eachClearText(outputs, note);
  for (const { inputs, outputs, record } of producers.flatMap(({ state }) => state?.entries ?? [])) {
    eachClearText([inputs, outputs, record.id ?? null], note);
  }
  return clear;
}

export const outputsOf = derived(async (stack: Stack): Promise<readonly Output[]> => {
  const producers = await producersOf(stack);
  const leaves = producers.flatMap((producer) => leavesOf(producer.outputs).map((leaf) => ({ ...leaf, producer })));
  const clear = await tainted(
    leaves.filter(({ mark }) => mark !== "none"),
    producers,
  );
  return leaves.map((leaf): Output => {
    if (leaf.mark === "none" || (clear.has(leaf.value) && !isBeyondDoubt(leaf))) return { ...leaf, nature: "plain" };
    return { ...leaf, nature: leaf.mark === "own" || isSurelyCredential(leaf.path.at(-1)) ? "secret" : "unsure" };
  });
});

/** Finds the referenced secrets that are certain enough to block a deployment. */
export const trueSecretsOf = derived(async (stack: Stack): Promise<Finder<Output>> => {
  const outputs = await outputsOf(stack);
  const secrets = outputs.filter(({ nature, value }) => nature === "secret" && value.length >= SHORTEST_SECRET);
  // One secret that is exported twice is one leak.
  return Finder.of([...groupBy(secrets, ({ value }) => value).values()].flatMap((same) => same.slice(0, 1)));
});
