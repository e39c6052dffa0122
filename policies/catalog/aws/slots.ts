/** Places in AWS with room for one value. */
import { ref, type Part, type SlotRow } from "../rows";
import { BUCKET, EVENT_BUS, POLICY, QUEUE, REST_API, ROLE, TOPIC } from "./kinds";
import { tokens, withV2 } from "./tokens";

const slot = (types: string[], holds: string, key: Part[], rest: Partial<SlotRow> = {}): SlotRow => ({
  types,
  holds,
  key,
  create: "overwrites",
  delete: "wipes",
  ...rest,
});
const bucket = [ref(BUCKET, "bucket")];

export const slots: readonly SlotRow[] = [
  slot(tokens("s3.BucketPolicy"), "bucket policy", bucket),
  slot(tokens("s3.BucketNotification"), "notification configuration", bucket),
  slot(tokens("s3.BucketPublicAccessBlock"), "public access block", bucket, {
    delete: { wipesUnless: { skipDestroy: [true] } },
  }),
  slot(withV2("s3.BucketLifecycleConfiguration"), "lifecycle configuration", bucket),
  slot(withV2("s3.BucketServerSideEncryptionConfiguration"), "encryption configuration", bucket),
  slot(withV2("s3.BucketVersioning"), "versioning configuration", bucket),
  slot(withV2("s3.BucketAcl"), "ACL", bucket, { delete: "nothing" }),
  slot(tokens("sqs.QueuePolicy"), "queue policy", [ref(QUEUE, "queueUrl")]),
  slot(tokens("sns.TopicPolicy"), "topic policy", [ref(TOPIC, "arn")]),
  slot(tokens("cloudwatch.EventBusPolicy"), "event bus policy", [
    { ...ref(EVENT_BUS, "eventBusName"), fallback: "default" },
  ]),
  slot(tokens("apigateway.RestApiPolicy"), "resource policy", [ref(REST_API, "restApiId")]),
  slot(tokens("iam.AccountPasswordPolicy"), "password policy", [], { scope: "account" }),
  slot(tokens("ebs.EncryptionByDefault"), "default EBS encryption setting", [], { scope: "region" }),
  slot(tokens("guardduty.Detector"), "GuardDuty detector", [], { scope: "region", create: "refused" }),
  slot(tokens("iam.RolePolicyAttachment"), "policy attachment", [ref(ROLE, "role"), ref(POLICY, "policyArn")], {
    create: "repeats",
  }),
  slot(tokens("iam.RolePolicy"), "inline policy", [ref(ROLE, "role"), "name"]),
  slot(tokens("iam.RolePoliciesExclusive"), "list of inline policies", [ref(ROLE, "roleName")], {
    delete: "nothing",
    replacement: "unseen",
  }),
  slot(tokens("iam.RolePolicyAttachmentsExclusive"), "list of attached policies", [ref(ROLE, "roleName")], {
    delete: "nothing",
    replacement: "unseen",
  }),
];
