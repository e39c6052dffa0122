import { derived, memoized } from "../model/collections";
import { differences, differs } from "../model/compare";
import { ROOT_STACK, type Resource } from "../model/resource";
import type { State } from "../model/resources";
import { auditOf, type Stack } from "../model/stack";
import { hasSealed } from "../model/value";
import type { Finding } from "../policies/policy";

const partiesTo = ({ resource, related = [] }: Finding): readonly Resource[] =>
  resource ? [resource, ...related] : [];

async function isLeftAlone(resource: Resource, stack: Stack): Promise<boolean> {
  const deployed = await stack.deployed(resource, ...Object.keys(resource.inputs));
  if (!deployed || differs(deployed.inputs, resource.inputs) || (await stack.replaces(resource))) return false;
  // The stack's own outputs are what it writes.
  return (
    resource.type !== ROOT_STACK ||
    differences(deployed.outputs, resource.outputs).every(({ kind }) => kind === "sealed")
  );
}

/** The deployed state as a stack of its own, which the same policies can judge. */
const deployedStack = derived((stack: Stack) =>
  memoized((state: State) => auditOf(stack.name, state, stack.surroundings)),
);

/**
 * Whether a finding already held in the deployed state, on resources that this deployment leaves alone.
 * `faultedIn` gives the URNs that the same policy finds fault with in a stack.
 */
export async function wasDeployed(
  finding: Finding,
  stack: Stack,
  faultedIn: (stack: Stack) => Promise<ReadonlySet<string>>,
): Promise<boolean> {
  const parties = partiesTo(finding);
  for (const party of parties) if (!(await isLeftAlone(party, stack))) return false;
  const plain = await stack.surroundings.state();
  const deployed = parties.flatMap((party) => plain.counterpart(party) ?? []);
  const state = deployed.some(({ inputs }) => hasSealed(inputs)) ? await stack.surroundings.decryptedState() : plain;
  const faulted = await faultedIn(deployedStack(stack)(state));
  return deployed.length > 0 && deployed.every(({ urn }) => faulted.has(urn));
}

export const faultedBy = (findings: readonly Finding[]): Set<string> =>
  new Set(findings.flatMap(partiesTo).map(({ urn }) => urn));
