/** The AWS objects that slots and lists belong to. Names follow @pulumi/aws 7.48. */
import type { Kind } from "../rows";
import { tokens, withV2 } from "./tokens";

const arn = (service: string, resource: string): RegExp =>
  new RegExp(`^arn:[^:]+:${service}:(?<region>[^:]+):(?<account>\\d{12}):${resource}$`);

export const BUCKET: Kind = {
  noun: "bucket",
  types: withV2("s3.Bucket"),
  names: ["bucket", "id", "arn"],
  scope: "global",
  forms: [/^arn:[^:]+:s3:::(?<name>[^/]+)$/],
};
export const QUEUE: Kind = {
  noun: "queue",
  types: tokens("sqs.Queue"),
  names: ["name", "url", "id", "arn"],
  scope: "region",
  forms: [
    /^https:\/\/sqs\.(?<region>[^.]+)\.amazonaws\.com(?:\.cn)?\/(?<account>\d{12})\/(?<name>[^/]+)$/,
    /^https?:\/\/[^/]+\/(?<account>\d{12})\/(?<name>[^/]+)$/,
    arn("sqs", "(?<name>[^:]+)"),
  ],
};
export const TOPIC: Kind = {
  noun: "topic",
  types: tokens("sns.Topic"),
  names: ["name", "arn", "id"],
  scope: "region",
  forms: [arn("sns", "(?<name>[^:]+)")],
};
export const EVENT_BUS: Kind = {
  noun: "event bus",
  types: tokens("cloudwatch.EventBus"),
  names: ["name", "id", "arn"],
  scope: "region",
  forms: [arn("events", "event-bus/(?<name>.+)")],
};
export const REST_API: Kind = { noun: "REST API", types: tokens("apigateway.RestApi"), names: ["id"], scope: "region" };
export const HTTP_API: Kind = { noun: "API", types: tokens("apigatewayv2.Api"), names: ["id"], scope: "region" };
export const ROLE: Kind = {
  noun: "role",
  types: tokens("iam.Role"),
  names: ["name", "id", "arn"],
  scope: "account",
  forms: [/^arn:[^:]+:iam::(?<account>\d{12}):role\/(?:.*\/)?(?<name>[^/]+)$/],
  ignoresCase: true,
};
export const POLICY: Kind = { noun: "policy", types: tokens("iam.Policy"), names: ["arn", "id"], scope: "account" };
export const SECURITY_GROUP: Kind = {
  noun: "security group",
  types: tokens("ec2.SecurityGroup", "ec2.DefaultSecurityGroup"),
  names: ["id"],
  scope: "global",
};
export const ROUTE_TABLE: Kind = {
  noun: "route table",
  types: tokens("ec2.RouteTable"),
  names: ["id"],
  scope: "global",
};
