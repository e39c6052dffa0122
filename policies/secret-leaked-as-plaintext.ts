import { entry } from "../model/collections";
import { ROOT_STACK, STACK_REFERENCE, type Resource } from "../model/resource";
import { pathText, type Path } from "../model/value";
import type { Finding, Policy } from "./policy";
import type { Finder } from "./secrets/finder";
import { outputText, trueSecretsOf, type Output } from "./secrets/outputs";
import { producersOf } from "./secrets/references";
import { eachClearText } from "./secrets/strings";
import { code, list, named } from "./shared/words";

export interface LeakOptions {
  /** Whether the pack may decrypt the outputs of referenced stacks, in memory. */
  readonly decryptReferences: boolean;
}

const IN_NAME = "its logical name";

export const secretLeakedAsPlaintext: Policy<LeakOptions> = {
  name: "secret-leaked-as-plaintext",
  description: "A referenced stack's secret has lost its mark, so Pulumi writes it to state and logs in the clear.",
  level: "mandatory",
  severity: "critical",
  remediationSteps: "Pass the output itself instead of its bare value, and rotate a secret that was already written.",
  options: { decryptReferences: { type: "boolean", default: true } },

  concerns: async (stack) => !(await trueSecretsOf(stack)).isEmpty,

  async checkResource(resource, { stack }) {
    const secrets = await trueSecretsOf(stack);
    return secrets.isEmpty || resource.type === STACK_REFERENCE ? [] : leaksIn(resource, secrets);
  },

  async checkStack({ stack, options, skip }) {
    if (options.decryptReferences === false) return [];
    for (const { gap } of await producersOf(stack)) if (gap) skip(gap);
    // State is where a reference that leaves no dependency is known from.
    await stack.surroundings.state();
    return [];
  },
};

function leaksIn(resource: Resource, secrets: Finder<Output>): Finding[] {
  const isRoot = resource.type === ROOT_STACK;
  const places = new Map<Output, Set<string>>();
  const search = (text: string, place: () => string): void => {
    for (const { item } of secrets.find(text)) entry(places, item, () => new Set<string>()).add(place());
  };
  const placeAt = (path: Path): string => (path.length > 0 ? code(pathText(path)) : "a key");
  search(resource.name, () => IN_NAME);
  eachClearText(isRoot ? resource.outputs : resource.inputs, (text, path) => {
    search(text, () => placeAt(path));
  });

  return [...places].map(([secret, where]) => ({
    resource,
    loss: `${isRoot ? "This stack's outputs hold" : `${named(resource)} holds`} the secret ${outputText(secret)} unmarked, in ${list([...where].sort())}.`,
    fixes: where.has(IN_NAME)
      ? ["Give the resource a logical name that holds no secret. Names are never encrypted."]
      : [
          "Pass the output itself. Do not strip its mark with `unsecret`, take the bare value from its details, or carry it out of `apply`.",
          "Mark the value again with Pulumi's `secret` function.",
        ],
    note: "If it has been deployed like this, rotate the secret: state and its history hold it.",
  }));
}
