/** AWS lists that own their whole content, and the separate types that write into them. */
import { ref, self, type OverlapRow } from "../rows";
import { BUCKET, QUEUE, REST_API, ROLE, ROUTE_TABLE, SECURITY_GROUP } from "./kinds";
import { tokens, withV2 } from "./tokens";

const group = (input: string): OverlapRow["list"] => ({
  types: SECURITY_GROUP.types,
  key: [self(SECURITY_GROUP)],
  input,
});
const inGroup = [ref(SECURITY_GROUP, "securityGroupId")];
const rule = {
  protocol: "protocol",
  fromPort: "fromPort",
  toPort: "toPort",
  cidrBlocks: "cidrBlocks",
  ipv6CidrBlocks: "ipv6CidrBlocks",
  prefixListIds: "prefixListIds",
  sourceSecurityGroupId: "securityGroups",
  self: "self",
};
const vpcRule = {
  ipProtocol: "protocol",
  fromPort: "fromPort",
  toPort: "toPort",
  cidrIpv4: "cidrBlocks",
  cidrIpv6: "ipv6CidrBlocks",
  prefixListId: "prefixListIds",
  referencedSecurityGroupId: "securityGroups",
};
const attachment = { types: tokens("iam.RolePolicyAttachment"), key: [ref(ROLE, "role")] };
const rolePolicy = { types: tokens("iam.RolePolicy"), key: [ref(ROLE, "role")] };

export const overlaps: readonly OverlapRow[] = [
  ...["ingress", "egress"].map((type): OverlapRow => ({
    holds: `${type} rules`,
    list: group(type),
    member: { types: tokens("ec2.SecurityGroupRule"), key: inGroup, when: { type: [type] } },
    match: rule,
    duplicateRefused: true,
  })),
  {
    holds: "ingress rules",
    list: group("ingress"),
    member: { types: tokens("vpc.SecurityGroupIngressRule"), key: inGroup },
    match: vpcRule,
    duplicateRefused: true,
  },
  {
    holds: "egress rules",
    list: group("egress"),
    member: { types: tokens("vpc.SecurityGroupEgressRule"), key: inGroup },
    match: vpcRule,
    duplicateRefused: true,
  },
  {
    holds: "routes",
    list: { types: ROUTE_TABLE.types, key: [self(ROUTE_TABLE)], input: "routes" },
    member: { types: tokens("ec2.Route"), key: [ref(ROUTE_TABLE, "routeTableId")] },
    match: {
      destinationCidrBlock: "cidrBlock",
      destinationIpv6CidrBlock: "ipv6CidrBlock",
      destinationPrefixListId: "destinationPrefixListId",
    },
    duplicateRefused: true,
  },
  {
    holds: "attached policies",
    list: { types: ROLE.types, key: [self(ROLE)], input: "managedPolicyArns" },
    member: attachment,
    match: { policyArn: "" },
    cooperates: true,
  },
  {
    holds: "inline policies",
    list: { types: ROLE.types, key: [self(ROLE)], input: "inlinePolicies", emptyIsUnmanaged: true },
    member: rolePolicy,
    match: { name: "name" },
  },
  {
    holds: "attached policies",
    list: { types: tokens("iam.RolePolicyAttachmentsExclusive"), key: [ref(ROLE, "roleName")], input: "policyArns" },
    member: attachment,
    match: { policyArn: "" },
    cooperates: true,
  },
  {
    holds: "inline policies",
    list: { types: tokens("iam.RolePoliciesExclusive"), key: [ref(ROLE, "roleName")], input: "policyNames" },
    member: rolePolicy,
    match: { name: "" },
    cooperates: true,
  },
  {
    holds: "bucket policy",
    list: { types: BUCKET.types, key: [self(BUCKET)], input: "policy" },
    member: { types: tokens("s3.BucketPolicy"), key: [ref(BUCKET, "bucket")] },
    match: "whole",
  },
  {
    holds: "lifecycle configuration",
    list: { types: BUCKET.types, key: [self(BUCKET)], input: "lifecycleRules" },
    member: { types: withV2("s3.BucketLifecycleConfiguration"), key: [ref(BUCKET, "bucket")] },
    match: "whole",
  },
  {
    holds: "queue policy",
    list: { types: QUEUE.types, key: [self(QUEUE)], input: "policy" },
    member: { types: tokens("sqs.QueuePolicy"), key: [ref(QUEUE, "queueUrl")] },
    match: "whole",
  },
  {
    holds: "resource policy",
    list: { types: REST_API.types, key: [self(REST_API)], input: "policy" },
    member: { types: tokens("apigateway.RestApiPolicy"), key: [ref(REST_API, "restApiId")] },
    match: "whole",
  },
];
