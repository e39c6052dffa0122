import * as aws from "@pulumi/aws";
import { guardedApi, policyDocument, same, V1, V2 } from "../support/resources";
import { engineIsAtLeast, inSandbox, summary } from "../support/sandbox";
import { scenarios, type Namer } from "../support/scenarios";

const v1 = (n: Namer) => guardedApi(n, { body: V1 });

describe("in a preview", () => {
  scenarios({
    policy: "rest-api-policy-unprotected",
    fires: {
      "a first preview": { after: v1 },
      "a deployed pair that is left alone": { before: v1, after: v1 },
      "an edit that writes the policy again": {
        before: v1,
        after: (n) => guardedApi(n, { body: V2 }, {}, policyDocument("New")),
      },
      "replaceOnChanges covers only another input": {
        before: (n) => guardedApi(n, { body: V1 }, { replaceOnChanges: ["name"] }),
        after: (n) => guardedApi(n, { body: V1 }, { replaceOnChanges: ["name"] }),
      },
    },
    quiet: {
      "this deployment does the wipe": {
        before: v1,
        after: (n) => guardedApi(n, { body: V2 }),
        alsoBlockedBy: ["rest-api-body-wipes-policy"],
      },
      "fix: the policy is on the API": {
        after: (n) => new aws.apigateway.RestApi(n("shop"), { body: V1, policy: policyDocument() }),
      },
      "an API with no body": { after: (n) => guardedApi(n, {}) },
      "an API with no policy": { after: (n) => new aws.apigateway.RestApi(n("shop"), { body: V1 }) },
      "merge mode": { after: (n) => guardedApi(n, { body: V1, putRestApiMode: "merge" }) },
    },
  });
});

test(
  "fix: replaceOnChanges makes it quiet once state records it",
  inSandbox(async (sandbox) => {
    const stack = await sandbox.stack();
    const program = () => void guardedApi(same, { body: V1 }, { replaceOnChanges: ["body"] });
    await stack.deploy(() => void v1(same));
    await stack.deploy(program);
    const expected = engineIsAtLeast("3.163.0") ? [] : ["advisory rest-api-policy-unprotected"];
    expect(summary(await stack.preview(program))).toEqual(expected);
  }),
);
