import { covers, type Resource } from "../model/resource";
import type { Stack } from "../model/stack";
import { collect, type Finding, type Policy } from "./policy";
import { restApiBodyWipesPolicy } from "./rest-api-body-wipes-policy";
import { overwritesOnImport, REST_API } from "./shared/api-gateway";
import { carriesPolicy, policiesOn, policyWipeOf, protections } from "./shared/api-policy";
import { named, names } from "./shared/words";

export const restApiPolicyUnprotected: Policy = {
  name: "rest-api-policy-unprotected",
  description: "The next edit of a RestApi's body will drop its resource policy.",
  level: "advisory",
  severity: "medium",
  remediationSteps: restApiBodyWipesPolicy.remediationSteps,
  checkStack: ({ stack, levelOf }) =>
    levelOf(restApiBodyWipesPolicy.name) === "remediate"
      ? []
      : collect(stack.resources.ofType(REST_API), (api) => exposure(api, stack)),
};

async function exposure(api: Resource, stack: Stack): Promise<Finding[]> {
  const related = policiesOn(stack.resources, api);
  if (related.length === 0 || !overwritesOnImport(api) || (await carriesPolicy(api, stack))) return [];
  if (covers((await stack.deployed(api))?.record.replaceOnChanges, "body")) return [];
  if (stack.phase !== "audit" && (await policyWipeOf(api, stack))) return [];
  return [
    {
      resource: api,
      related,
      loss: `The next edit of the body of ${named(api)} will overwrite it in place, and AWS will then drop the policy that ${names(related)} attaches.`,
      fixes: protections(related),
      note: "A policy cannot see `replaceOnChanges` until state records it, which takes an update by Pulumi 3.163 or later. If it is set, the API is safe.",
    },
  ];
}
