import { Gap } from "../model/gap";
import type { Resource } from "../model/resource";
import { hasSecret, hasUnknown } from "../model/value";
import type { Policy } from "./policy";
import { isMerged, reimportOf, replaceOnChanges, REST_API } from "./shared/api-gateway";
import { routesOf } from "./shared/openapi";
import { code, count, listOf, named } from "./shared/words";

/** API Gateway's default quota is 300 paths. */
const MOST_LISTED = 500;

export const restApiMergeKeepsRoutes: Policy = {
  name: "rest-api-merge-keeps-routes",
  description: "Routes removed from a merged OpenAPI body stay live.",
  level: "mandatory",
  severity: "high",
  remediationSteps: 'Use `putRestApiMode` "overwrite" with the policy set on the RestApi, or `replaceOnChanges`.',
  needsPlan: true,
  types: [REST_API],
  clearedByPreview: ["body"],
  async checkResource(api, { stack }) {
    const reimport = isMerged(api) ? await reimportOf(api, stack) : undefined;
    if (!reimport?.changed.includes("body")) return [];
    if (hasUnknown(api.inputs.body)) {
      throw new Gap(
        `The body of ${named(api)} is not known in this preview.`,
        "The update checks it before it is written.",
      );
    }
    const kept = await removedOperations(reimport.deployed, api);
    if (kept.length === 0) return [];
    const isSecret = hasSecret(api.inputs.body) || hasSecret(reimport.deployed.inputs.body);
    const operations = isSecret ? count(kept.length, "operation") : listOf(kept, code, MOST_LISTED);
    return [
      {
        resource: api,
        loss: `${operations} left the body of ${named(api)} but will stay live, because a merge removes nothing.`,
        fixes:
          stack.phase === "after"
            ? ['Set `putRestApiMode` to "overwrite" with the next edit of the body, or delete them with the AWS CLI.']
            : [
                'Set `putRestApiMode` to "overwrite". Move a RestApiPolicy into `policy` on the RestApi first, and separate routes into the body.',
                replaceOnChanges(),
              ],
      },
    ];
  },
};

async function removedOperations(deployed: Resource, planned: Resource): Promise<string[]> {
  const [before, after] = [await routesOf(deployed), await routesOf(planned)];
  return [...before].flatMap(([path, methods = []]) => {
    const remaining = after.has(path) ? (after.get(path) ?? methods) : [];
    return methods.filter((method) => !remaining.includes(method)).map((method) => `${method} ${path}`);
  });
}
