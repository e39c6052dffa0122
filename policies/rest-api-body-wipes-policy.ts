import { Gap, orGap } from "../model/gap";
import type { Resource } from "../model/resource";
import type { Stack } from "../model/stack";
import { hasSealed, isSet } from "../model/value";
import { collect, type Finding, type Policy } from "./policy";
import { DO_NOT_MERGE, IMPORT_INPUTS, REST_API } from "./shared/api-gateway";
import { carriesPolicy, policiesOn, policyWipeOf, protections } from "./shared/api-policy";
import { code, listOf, named, names, RESTORE } from "./shared/words";

export const restApiBodyWipesPolicy: Policy = {
  name: "rest-api-body-wipes-policy",
  description: "Editing a RestApi's body drops the resource policy that a RestApiPolicy attached.",
  level: "mandatory",
  severity: "critical",
  remediationSteps: "Set `policy` on the RestApi itself, or replace the API on every edit with `replaceOnChanges`.",
  needsPlan: true,
  types: [REST_API],
  clearedByPreview: IMPORT_INPUTS,

  async checkResource(api, { stack, skip }) {
    const found = await orGap(findingsOn(api, stack));
    if (!(found instanceof Gap)) return found;
    if ((await orGap(carriesPolicy(api, stack))) === true) return [];
    skip(found);
    // After an update there is nothing left to stop.
    return stack.phase === "after" ? [] : [cannotRuleOut(api, stack, found)];
  },

  async remediate(api, { stack }) {
    const attached = (await policyWipeOf(api, stack))?.policies[0];
    const policy = attached && (await stack.deployed(attached, "policy"))?.inputs.policy;
    return isSet(policy) && !hasSealed(policy) ? { policy } : undefined;
  },

  checkStack: ({ stack, levelOf }) =>
    levelOf(restApiBodyWipesPolicy.name) === "remediate"
      ? collect(stack.resources.ofType(REST_API), (api) => staleCopy(api, stack))
      : [],
};

async function findingsOn(api: Resource, stack: Stack): Promise<Finding[]> {
  const wipe = await policyWipeOf(api, stack);
  if (!wipe) return [];
  const related = wipe.policies;
  const changed = listOf(wipe.changed, code);
  if (stack.phase === "after") {
    const loss = `This update changed ${changed} of ${named(api)} in place, and AWS has dropped the policy that ${names(related)} attached. State still lists it.`;
    return [{ resource: api, related, loss, fixes: [RESTORE] }];
  }
  const loss = `Changing ${changed} overwrites ${named(api)} in place, and AWS then drops the policy that ${names(related)} attached. The preview shows no change to that policy.`;
  return [{ resource: api, related, loss, fixes: protections(related, wipe.changed), note: DO_NOT_MERGE }];
}

function cannotRuleOut(api: Resource, stack: Stack, gap: Gap): Finding {
  const related = policiesOn(stack.resources, api);
  const attacher = related.length > 0 ? names(related) : "any RestApiPolicy";
  return {
    resource: api,
    related,
    loss: `Blindspot cannot rule out that this deployment changes the body of ${named(api)}, which would drop the policy that ${attacher} attached. ${gap.reason}`,
    fixes: [gap.remedy, ...protections(related).slice(0, 1)],
  };
}

/** A repair leaves a copy of the policy in the API's state, and some provider versions restore it at the next edit. */
async function staleCopy(api: Resource, stack: Stack): Promise<Finding[]> {
  const deployed = await stack.deployed(api);
  // A preview shows a repair that the update will not make, once it has seen that the policy is removed.
  const copy = (stack.phase === "preview" ? deployed : api)?.outputs.policy;
  if (!deployed || !isSet(copy) || policiesOn(stack.resources, api).length > 0) return [];
  const removed = policiesOn(await stack.surroundings.state(), deployed);
  if (removed.length === 0 || (await carriesPolicy(api, stack))) return [];
  const loss = `${names(removed)} is removed, but the state of ${named(api)} keeps a copy of its policy, which a later edit of the body could bring back.`;
  return [{ resource: api, loss, fixes: ["Run `pulumi refresh` once this deployment is done."], neverBlocks: true }];
}
