import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";
import { group, tcp } from "./ownership";
import { guardedApi, policyDocument, resource, V1, V2 } from "./resources";
import type { Namer } from "./scenarios";

/** Declares what one policy finds fault with. Deploying it again `edited` touches it, and leaves the fault. */
export type Hazard = (n: Namer, edited?: boolean) => unknown;

export const prefixed =
  (prefix: string): Namer =>
  (name) =>
    `${prefix}-${name}`;

export const twoBucketPolicies: Hazard = (n, edited) => {
  const { id: bucket } = new aws.s3.Bucket(n("logs"));
  new aws.s3.BucketPolicy(n("first"), { bucket, policy: policyDocument("First") });
  new aws.s3.BucketPolicy(n("second"), { bucket, policy: policyDocument(edited ? "Edited" : "Second") });
};

export const secretInTag: Hazard = (n, edited) =>
  new aws.lambda.Function(n("worker"), {
    role: "worker",
    tags: { token: pulumi.secret(edited ? "rotated-9f3a61c2d7" : "initial-4b8e05a7c1") },
  });

export const inlineAndSeparateRule: Hazard = (n, edited) =>
  new aws.ec2.SecurityGroupRule(n("ssh"), {
    ...tcp(edited ? 2222 : 22),
    type: "ingress",
    securityGroupId: group(n, { ingress: [tcp(443)] }).id,
  });

export const apiWithSeparatePolicy: Hazard = (n, edited) => guardedApi(n, { body: edited ? V2 : V1 });

export const tailnetAcl = (name: string, acl: string, options?: pulumi.CustomResourceOptions) =>
  resource("tailscale:index/acl:Acl", name, { acl, overwriteExistingContent: true }, options);
