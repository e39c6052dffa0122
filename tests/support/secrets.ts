import * as aws from "@pulumi/aws";
import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import type { Sandbox } from "../../sandbox/sandbox";
import type { Namer } from "./scenarios";

/** It has characters that JSON and URLs escape. */
export const PASSWORD = 'planted "pa55/word" &more';
export const TOKEN = "planted-token-0f9e8d7c6b5a";
export const HOST = "db.internal.example.com";
export const CACHE_HOST = "cache.internal.example.com";
export const PLATFORM = "organization/platform/prod";

/** Deploys the stack that the cases refer to. */
export async function deployPlatform(sandbox: Sandbox) {
  const platform = await sandbox.stack("prod", { project: "platform" });
  await platform.deploy(() => {
    const assets = new aws.s3.Bucket("assets", { bucket: "acme-production-assets" });
    return {
      host: HOST,
      env: "prod",
      region: "eu-west-1",
      password: pulumi.secret(PASSWORD),
      pin: pulumi.secret("4711"),
      cache: { host: CACHE_HOST, token: pulumi.secret(TOKEN) },
      login: pulumi.secret({
        passwordKey: "postgres-password",
        secretNamespace: "external-secrets",
        existingSecret: "database-login",
        username: "application_reader",
        password: `${TOKEN}-login`.split("").reverse().join(""),
      }),
      // Marked only because it was computed together with a secret.
      assets: pulumi.all([assets.bucket, pulumi.secret(TOKEN)]).apply(([name]) => name),
    };
  });
  return platform;
}

export const platform = (n: Namer) => new pulumi.StackReference(n("platform"), { name: PLATFORM });

/** Makes the reference known to state, since its logical name is not the stack's. */
export const withReference = (after: (n: Namer, reference: pulumi.StackReference) => unknown) => ({
  before: platform,
  after: (n: Namer) => after(n, platform(n)),
});

export const deployment = (n: Namer, container: Partial<k8s.types.input.core.v1.Container>) =>
  new k8s.apps.v1.Deployment(n("web"), {
    spec: { selector: {}, template: { spec: { containers: [{ name: "web", image: "nginx", ...container }] } } },
  });

export const withEnv = (n: Namer, ...values: pulumi.Input<string>[]) =>
  deployment(n, { env: values.map((value, index) => ({ name: `VAR_${index}`, value })) });

export const parameter = (n: Namer, value: pulumi.Input<string>, type = "SecureString") =>
  new aws.ssm.Parameter(n("param"), { type, value });
