import { Gap, orGap } from "../model/gap";
import type { Deployed, Resource } from "../model/resource";
import type { Surroundings } from "../model/stack";

function leftover(deployed: Deployed): Resource {
  const { urn, type, name, inputs, outputs, provider, dependencies, propertyDependencies } = deployed;
  const { aliases, ignoreChanges, additionalSecretOutputs } = deployed;
  const options = { aliases, ignoreChanges, additionalSecretOutputs };
  return {
    urn,
    type,
    name,
    inputs,
    outputs,
    provider,
    dependencies,
    propertyDependencies,
    ...options,
    unsent: "leftover",
  };
}

/**
 * Fills in what engines leave out of the plan. A resource that has left the program, but that `--target` spares, is
 * sent without inputs by current engines and not at all by older ones, which send no inputs for an import either.
 */
export async function completePlan(
  sent: readonly Resource[],
  surroundings: Surroundings,
): Promise<readonly Resource[]> {
  const { spares } = surroundings.flags();
  if (!spares && !sent.some(({ unsent }) => unsent)) return sent;
  const state = await orGap(surroundings.state());
  if (state instanceof Gap) return sent;
  const claimed = new Set(sent.flatMap(({ urn, aliases }) => [urn, ...aliases]));
  const spared = state.all.filter(({ urn }) => !claimed.has(urn) && spares?.(urn));
  const completed = sent.map((resource) => {
    if (!resource.unsent) return resource;
    const deployed = state.get(resource.urn);
    return deployed ? leftover(deployed) : { ...resource, inputs: resource.outputs };
  });
  return [...completed, ...spared.map(leftover)];
}
