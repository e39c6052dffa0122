import type { Resource } from "../model/resource";
import type { Resources } from "../model/resources";
import type { Stack } from "../model/stack";
import * as kinds from "./catalog/aws/kinds";
import { tokens } from "./catalog/aws/tokens";
import { ref } from "./catalog/rows";
import type { Policy } from "./policy";
import {
  DO_NOT_MERGE,
  hasChildren,
  HTTP_API,
  IMPORT_INPUTS,
  lastingChildren,
  overwritesOnImport,
  reimportOf,
  replaceOnChanges,
  REST_API,
} from "./shared/api-gateway";
import { childrenBy } from "./shared/places";
import { code, listOf, named, names, RESTORE } from "./shared/words";

const restChildren = childrenBy(
  tokens("apigateway.Resource", "apigateway.Method", "apigateway.Integration", "apigateway.Response"),
  ref(kinds.REST_API, "restApi", "restApiId"),
);
const httpChildren = childrenBy(tokens("apigatewayv2.Route", "apigatewayv2.Integration"), ref(kinds.HTTP_API, "apiId"));

const childrenOn = (resources: Resources, api: Resource): Resource[] =>
  (api.type === REST_API ? restChildren : httpChildren)(resources, api);

const isRecreated = async (child: Resource, api: Resource, stack: Stack): Promise<boolean> =>
  stack.phase !== "before" && child.dependencies.includes(api.urn) && stack.replaces(child);

export const restApiBodyWipesChildren: Policy = {
  name: "rest-api-body-wipes-children",
  description: "Editing an API's body deletes the routes and integrations that are managed separately.",
  level: "mandatory",
  severity: "high",
  remediationSteps: "Describe them in the body, or replace the API on every edit with `replaceOnChanges`.",
  needsPlan: true,
  types: [REST_API, HTTP_API],
  clearedByPreview: IMPORT_INPUTS,
  async checkResource(api, { stack }) {
    const isExposed = overwritesOnImport(api) && (await hasChildren(childrenOn, api, stack));
    const reimport = isExposed ? await reimportOf(api, stack) : undefined;
    const related: Resource[] = [];
    for (const child of reimport ? await lastingChildren(childrenOn, reimport, stack) : []) {
      if (!(await isRecreated(child, api, stack))) related.push(child);
    }
    if (!reimport || related.length === 0) return [];
    const changed = listOf(reimport.changed, code);
    if (stack.phase === "after") {
      const loss = `This update changed ${changed} of ${named(api)} in place, and AWS has deleted ${names(related)}. State still lists them.`;
      return [{ resource: api, related, loss, fixes: [RESTORE] }];
    }
    return [
      {
        resource: api,
        related,
        loss: `Changing ${changed} overwrites ${named(api)} in place, and AWS then deletes ${names(related)}. State keeps them, so no later update brings them back.`,
        fixes: [
          "Describe them in the body, and remove them from the program and, with `pulumi state delete`, from state.",
          replaceOnChanges(reimport.changed),
        ],
        note: api.type === REST_API ? DO_NOT_MERGE : undefined,
      },
    ];
  },
};
