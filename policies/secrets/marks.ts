import { derived, groupBy, memoized, unique } from "../../model/collections";
import { byUrn, sourcesOf, type Resource } from "../../model/resource";
import type { Stack } from "../../model/stack";
import {
  hasSealed,
  hasSecret,
  hasUnknown,
  isSet,
  pathText,
  SEALED,
  Secret,
  text,
  walk,
  type Path,
} from "../../model/value";
import { code, named } from "../shared/words";
import { Finder } from "./finder";
import { outputsOf, outputText, type Output } from "./outputs";
import { referencesOf, type Producer, type Reference } from "./references";
import { leavesOf, namesCredential } from "./strings";

/** A value that reaches a resource marked secret. */
export interface Mark {
  readonly resource: Resource;
  readonly path: Path;
  readonly value: Secret;
}

/** A secret whose value and source are known. */
export interface KnownSecret {
  readonly value: string;
  readonly source: string;
  readonly producer?: Producer;
}

/** Why a value is marked. */
export type Cause =
  | { readonly kind: "secret"; readonly found: readonly { readonly path: Path; readonly secret: KnownSecret }[] }
  | {
      readonly kind: "taint";
      readonly outputs: readonly Output[];
      readonly trail: readonly Reference[];
      readonly certain: boolean;
    }
  /** It comes from a reference whose outputs are out of reach. */
  | { readonly kind: "unread"; readonly reference: Reference }
  /** It holds a value that is plain elsewhere, but too short or common to prove a route. */
  | { readonly kind: "harmless" };

export interface ExplainedMark extends Mark {
  readonly cause: Cause;
}

const SHORTEST_TELLING = 6;
const COMMON =
  /^(production|staging|development|default|enabled|disabled|localhost|latest|private|public|0\.0\.0\.0(\/0)?|[a-z]{2}(-[a-z]+)+-\d[a-z]?|(us|europe|asia)-[a-z]+\d(-[a-z])?)$/i;

const isTelling = ({ value }: { readonly value: string }): boolean =>
  value.length >= SHORTEST_TELLING && !COMMON.test(value);

const marksOf = derived((resource: Resource): Mark[] => {
  const marks: Mark[] = [];
  walk(resource.inputs, (value, path) => {
    if (value instanceof Secret) marks.push({ resource, path: [...path], value });
    return !(value instanceof Secret);
  });
  // The engine sends the keys of an object in no stable order.
  return marks.sort((left, right) => pathText(left.path).localeCompare(pathText(right.path), "en"));
});

/** Every SDK lists the fields that its provider always marks among a resource's additional secret outputs. */
export const isAlwaysMarked = ({ resource, path }: Mark): boolean =>
  resource.additionalSecretOutputs.includes(String(path[0]));

export const isMadeForSecrets = (mark: Mark): boolean =>
  isAlwaysMarked(mark) || mark.resource.type.startsWith("pulumi:providers:") || mark.path.some(namesCredential);

/** Secrets that start in this stack: its configuration, and what its resources generate. */
function ownSecrets(stack: Stack): KnownSecret[] {
  const configured = Object.entries(stack.surroundings.configSecrets()).flatMap(([key, value]) =>
    leavesOf(value).map((leaf) => ({ value: leaf.value, source: `the secret configuration value ${code(key)}` })),
  );
  const generated = stack.resources.all.flatMap((resource) =>
    Object.entries(resource.outputs).flatMap(([key, output]) => {
      const value = output instanceof Secret && !isSet(resource.inputs[key]) ? text(output) : undefined;
      return value ? [{ value, source: `the secret output ${code(key)} of ${named(resource)}` }] : [];
    }),
  );
  return [...configured, ...generated];
}

/** Finds values in a text: telling ones anywhere in it, the rest only as the whole of it. */
async function searchFor<T extends { readonly value: string }>(items: readonly T[]): Promise<(text: string) => T[]> {
  const finder = await Finder.of(items.filter(isTelling));
  const slight = groupBy(
    items.filter((item) => !isTelling(item)),
    ({ value }) => value,
  );
  return (text) => [...finder.find(text).map(({ item }) => item), ...(slight.get(text) ?? [])];
}

/** The references that a marked value can have come from, directly or through other resources' marked inputs. */
function trailsIn(stack: Stack, references: ReadonlyMap<string, Reference>): (mark: Mark) => Reference[] {
  const through = memoized((resource: Resource): Reference[] =>
    unique(marksOf(resource).flatMap((mark) => (isAlwaysMarked(mark) ? [] : behind(mark)))),
  );
  const behind = ({ resource, path }: Mark): Reference[] =>
    sourcesOf(resource, String(path[0])).flatMap((urn) => {
      const source = stack.resources.get(urn);
      return references.get(urn) ?? (source ? through(source) : []);
    });
  return behind;
}

/** Every mark on the inputs of the stack's custom resources and providers, with its cause, sorted by URN. */
export const explainedMarksOf = derived(async (stack: Stack): Promise<readonly ExplainedMark[]> => {
  const marked = stack.resources.all.filter(
    (resource) => hasSecret(resource.inputs) && (resource.provider ?? resource.type.startsWith("pulumi:providers:")),
  );
  if (marked.length === 0) return [];
  const marks = marked.sort(byUrn).flatMap(marksOf);
  const trailOf = trailsIn(stack, await referencesOf(stack));
  const outputs = await outputsOf(stack);
  const plainIn = await searchFor(outputs.filter(({ nature }) => nature === "plain"));
  const referenced = outputs.filter(({ nature }) => nature !== "plain");
  const secretsIn = await searchFor<KnownSecret>([
    ...referenced.map((output) => ({ ...output, source: `the secret ${outputText(output)}` })),
    // Finding these takes every output, and encrypted state has nothing to compare them with.
    ...(marks.some(({ value }) => value.value !== SEALED) ? ownSecrets(stack) : []),
  ]);
  const canTaint = memoized((producer: Producer) => hasSecret(producer.outputs));

  const causeOf = (mark: Mark): Cause => {
    const trail = trailOf(mark);
    const producers = trail.map(({ producer }) => producer);
    const leaves = leavesOf(mark.value);
    const found = leaves.flatMap(({ path, value }) =>
      secretsIn(value)
        .filter((secret) => isTelling(secret) || !secret.producer || producers.includes(secret.producer))
        .map((secret) => ({ path: [...mark.path, ...path], secret })),
    );
    if (found.length > 0) return { kind: "secret", found };

    const plain = unique(leaves.flatMap(({ value }) => plainIn(value)));
    const whole = plain.filter(({ value }) => value === text(mark.value));
    const traced = (whole.length > 0 ? whole : plain).filter(
      ({ producer }) => producers.includes(producer) && canTaint(producer),
    );
    const telling = traced.filter(isTelling);
    if (telling.length > 0) {
      const seesAll = producers.every(({ decrypted }) => decrypted) && !hasUnknown(mark.value);
      return { kind: "taint", outputs: telling, trail, certain: whole.length > 0 || seesAll };
    }
    if (traced.length > 0 || whole.length > 0) return { kind: "harmless" };
    const unread = trail.find(({ producer }) => !producer.outputs || hasSealed(mark.value));
    return unread ? { kind: "unread", reference: unread } : { kind: "secret", found };
  };
  return marks.map((mark) => ({ ...mark, cause: causeOf(mark) }));
});
