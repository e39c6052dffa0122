/** AWS inputs that grant access or route traffic, and stay in force when a program drops them. */
import type { LingeringRow } from "../rows";
import { tokens } from "./tokens";

export const lingering: readonly LingeringRow[] = [
  { types: tokens("ec2.SecurityGroup"), input: "ingress", holds: "ingress rules", removal: "Set `ingress: []`." },
  { types: tokens("ec2.SecurityGroup"), input: "egress", holds: "egress rules", removal: "Set `egress: []`." },
  { types: tokens("ec2.RouteTable"), input: "routes", holds: "routes", removal: "Set `routes: []`." },
  {
    types: tokens("iam.Role"),
    input: "managedPolicyArns",
    holds: "attached policies",
    removal: "Set `managedPolicyArns: []`.",
  },
  {
    types: tokens("iam.Role"),
    input: "inlinePolicies",
    holds: "inline policies",
    removal: "Set `inlinePolicies: [{}]`.",
    emptyIsUnmanaged: true,
  },
  {
    types: tokens("sqs.Queue"),
    input: "policy",
    holds: "queue policy",
    removal: "Move the policy to a QueuePolicy, deploy, then delete that resource.",
  },
  {
    types: tokens("s3.BucketV2"),
    input: "policy",
    holds: "bucket policy",
    removal: "Move the policy to a BucketPolicy, deploy, then delete that resource.",
  },
  {
    types: tokens("s3.Bucket"),
    input: "policy",
    holds: "bucket policy",
    removal: "Move the policy to a BucketPolicy, deploy, then delete that resource.",
    fromMajor: 7,
  },
];
