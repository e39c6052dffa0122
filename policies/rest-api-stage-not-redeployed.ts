import { differs } from "../model/compare";
import { isAboutToBeCreated, type Resource } from "../model/resource";
import type { Stack } from "../model/stack";
import { hasUnknown, isSet } from "../model/value";
import * as kinds from "./catalog/aws/kinds";
import { tokens } from "./catalog/aws/tokens";
import { ref } from "./catalog/rows";
import { collect, type Finding, type Policy } from "./policy";
import { reimportOf, REST_API } from "./shared/api-gateway";
import { isPolicyWritten, policiesOn, policyDiffers } from "./shared/api-policy";
import { childrenBy } from "./shared/places";
import { list, named, names } from "./shared/words";

const STAGE = "aws:apigateway/stage:Stage";
const stagesAndDeployments = childrenBy([STAGE, ...tokens("apigateway.Deployment")], ref(kinds.REST_API, "restApi"));

export const restApiStageNotRedeployed: Policy = {
  name: "rest-api-stage-not-redeployed",
  description: "A RestApi changes, but its stage keeps serving the old deployment.",
  level: "advisory",
  severity: "medium",
  remediationSteps: "Put a hash of the body and the policy in the `triggers` of the Deployment.",
  needsPlan: true,
  checkStack: ({ stack }) => collect(stack.resources.ofType(REST_API), (api) => staleStages(api, stack)),
};

async function staleStages(api: Resource, stack: Stack): Promise<Finding[]> {
  // Up to version 6 of the provider, a Deployment with a `stageName` is a stage too.
  const stages = stagesAndDeployments(stack.resources, api).filter((stage) => isSet(stage.inputs.stageName));
  const related: Resource[] = [];
  for (const stage of stages) if (await keepsDeployment(stage, stack)) related.push(stage);
  const changes = related.length > 0 ? await changesTo(api, stack) : [];
  if (changes.length === 0) return [];
  return [
    {
      resource: api,
      related,
      loss: `This deployment changes ${list(changes)} of ${named(api)}, but no new Deployment is made for ${names(related)}, so the old API keeps serving.`,
      fixes: [
        "Put a hash of the body and the policy in the `triggers` of the Deployment, and have it depend on any RestApiPolicy.",
      ],
    },
  ];
}

async function keepsDeployment(stage: Resource, stack: Stack): Promise<boolean> {
  const deployed = isAboutToBeCreated(stage) ? undefined : await stack.deployed(stage, "deployment");
  if (!deployed) return false;
  return stage.type === STAGE
    ? !differs(deployed.inputs.deployment, stage.inputs.deployment)
    : !(await stack.replaces(stage));
}

async function changesTo(api: Resource, stack: Stack): Promise<string[]> {
  const { policy } = api.inputs;
  const inline = isSet(policy) && !hasUnknown(policy) ? await stack.deployed(api, "policy") : undefined;
  const attached = policiesOn(await stack.surroundings.state(), (await stack.deployed(api)) ?? api);
  const planned = policiesOn(stack.resources, api);
  // A policy that only moves onto the API is the one that is being served already.
  const served = [inline, ...attached].map((holder) => holder?.inputs.policy);
  const isRemoved = attached.length > 0 && planned.length === 0 && !isSet(policy);
  let policyChanges = isRemoved || (inline !== undefined && served.every((old) => policyDiffers(old, policy)));
  for (const separate of planned) policyChanges ||= await isPolicyWritten(separate, stack);
  return [...((await reimportOf(api, stack)) ? ["the body"] : []), ...(policyChanges ? ["the resource policy"] : [])];
}
