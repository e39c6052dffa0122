"""A Pulumi program: a RestApi behind a resource policy. Its arguments are a way to attach the policy, and the body."""

import json
import sys

import pulumi
import pulumi_aws as aws

way, body = sys.argv[1:]
policy = json.dumps({"Version": "2012-10-17", "Statement": [{"Sid": "OfficeOnly"}]})

if way == "on-the-api":
    aws.apigateway.RestApi("shop", body=body, policy=policy)
else:
    options = pulumi.ResourceOptions(replace_on_changes=["body"] if way == "replaced" else None)
    api = aws.apigateway.RestApi("shop", body=body, opts=options)
    aws.apigateway.RestApiPolicy("office-only", rest_api_id=api.id, policy=policy)
