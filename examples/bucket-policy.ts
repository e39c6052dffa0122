import * as aws from "@pulumi/aws";
import type { Example } from "./example";

const allow = (service: string, action: string): object => ({
  Effect: "Allow",
  Principal: { Service: service },
  Action: action,
  Resource: "arn:aws:s3:::acme-logs/*",
});

const CDN = allow("cloudfront.amazonaws.com", "s3:GetObject");
const TRAIL = allow("cloudtrail.amazonaws.com", "s3:PutObject");

function bucketWith(policies: Record<string, object[]>): void {
  const bucket = new aws.s3.Bucket("logs", { bucket: "acme-logs" });
  for (const [name, Statement] of Object.entries(policies)) {
    new aws.s3.BucketPolicy(name, { bucket: bucket.id, policy: JSON.stringify({ Version: "2012-10-17", Statement }) });
  }
}

export const bucketPolicy: Example = {
  title: "A second bucket policy overwrites the first",
  policy: "singleton-conflict",
  deployed() {
    bucketWith({ cdn: [CDN] });
  },
  edit: "Let CloudTrail write to a bucket that CloudFront already reads.",
  edited() {
    bucketWith({ cdn: [CDN], trail: [TRAIL] });
  },
  fix: "Put both statements in one policy.",
  fixed() {
    bucketWith({ cdn: [CDN, TRAIL] });
  },
};
