import { unique } from "../model/collections";
import { differences, differs, type Difference } from "../model/compare";
import { Gap, orGap } from "../model/gap";
import { idOf, type Deployed, type Resource } from "../model/resource";
import type { Stack } from "../model/stack";
import { childAt, isObject, pathText, UNKNOWN, unmarked, type Path, type Properties, type Value } from "../model/value";
import type { Finding, Policy } from "./policy";
import { code, listOf, named } from "./shared/words";

export const phantomDiff: Policy = {
  name: "phantom-diff",
  description: "A resource will be updated or replaced although its inputs have not changed.",
  level: "advisory",
  severity: "low",
  remediationSteps: "Spell out the members that the cloud fills in, or upgrade the provider.",
  needsPlan: true,
  async checkStack({ stack }) {
    if (stack.phase !== "preview") return [];
    const state = await stack.surroundings.state();
    const findings: Finding[] = [];
    for (const resource of stack.resources.all) {
      const deployed = resource.provider && state.counterpart(resource);
      const churn = deployed ? churnOf(resource, deployed, stack) : [];
      if (deployed && churn.length > 0 && !(await hasCause(resource, deployed, stack))) {
        findings.push(describe(resource, churn, await stack.replaces(resource)));
      }
    }
    return findings;
  },
};

/** A resource that is left alone keeps its outputs, so any that differ prove a step. */
function churnOf(resource: Resource, deployed: Deployed, stack: Stack): Difference[] {
  const found = differences(deployed.outputs, resource.outputs).filter(({ kind }) => kind !== "sealed");
  // With no outputs at all, the provider was not asked.
  if (found.length === 0 || Object.keys(resource.outputs).length === 0) return [];
  // A refresh changes known outputs too, and plans a create for what is gone. It makes nothing else unknown.
  const isBeyondRefresh = found.some(({ kind }) => kind === "unknown") && idOf(resource) !== undefined;
  return isBeyondRefresh || !stack.mayRefresh(deployed) ? found : [];
}

/** Whether anything that can be seen, or cannot be ruled out, accounts for the step. */
async function hasCause(resource: Resource, deployed: Deployed, stack: Stack): Promise<boolean> {
  const {
    initErrors = [],
    taint,
    pendingReplacement,
    viewOf,
    replacementTrigger,
    replaceWith,
    deletedWith,
  } = deployed.record;
  const isForced = [taint, pendingReplacement, viewOf, replacementTrigger, replaceWith, deletedWith].some(
    (field) => field !== undefined,
  );
  // The code of a dynamic provider is an input that policies are not sent.
  if (isForced || initErrors.length > 0 || /^pulumi-\w+:dynamic/.test(resource.type)) return true;
  if (stack.surroundings.flags().replaces || deployed.provider?.urn !== resource.provider?.urn) return true;
  return (await inputsMayDiffer(resource, deployed, stack)) || stack.replacesAny(resource.dependencies);
}

const givens = ({ inputs, provider }: Resource): Value => [inputs, provider?.config ?? null];

async function inputsMayDiffer(resource: Resource, deployed: Deployed, stack: Stack): Promise<boolean> {
  const found = differences(givens(deployed), givens(resource));
  if (found.length === 0 || found.some(({ kind }) => kind !== "sealed")) return found.length > 0;
  const decrypted = await orGap(stack.surroundings.decryptedState());
  const readable = decrypted instanceof Gap ? undefined : decrypted.get(deployed.urn);
  return !readable || differs(givens(readable), givens(resource));
}

/** The object that the program configures while leaving out the member at `path`. */
function partlyConfigured(inputs: Properties, path: Path): string[] {
  let holder: Value | undefined = inputs;
  for (const [depth, key] of path.entries()) {
    const plain = unmarked(holder);
    holder = childAt(plain, key);
    if (unmarked(holder) === undefined) return depth > 0 && isObject(plain) ? [pathText(path.slice(0, depth))] : [];
  }
  return [];
}

function describe(resource: Resource, churn: readonly Difference[], isReplaced: boolean): Finding {
  const knownFirst = churn.toSorted(
    (left, right) => left.kind.localeCompare(right.kind) || pathText(left.path).localeCompare(pathText(right.path)),
  );
  const paths = unique(knownFirst.map(({ path }) => pathText(path)));
  const partial = unique(knownFirst.flatMap(({ path }) => partlyConfigured(resource.inputs, path)));
  const step = isReplaced ? "replaced, which deletes the existing one," : "updated";
  const caveat =
    isReplaced && resource.outputs.id === UNKNOWN
      ? " Its unknown id is the sign of that, though some providers hide the id in an update too."
      : "";
  return {
    resource,
    loss: `${named(resource)} will be ${step} although its inputs equal the deployed ones.${caveat} The plan differs from state in ${listOf(paths, code)}.`,
    fixes: [
      ...(partial.length > 0
        ? [
            `${listOf(partial, code)} is only partly configured. Set the members that differ to the values that \`pulumi stack export\` shows.`,
          ]
        : []),
      "If this returns after an update, write those inputs as the cloud reports them, or upgrade the provider.",
    ],
    note: "Take care with `ignoreChanges`: it cannot reach outputs, and it can write a masked value back.",
  };
}
