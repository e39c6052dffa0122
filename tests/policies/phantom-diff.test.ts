import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";
import { provider, resource, same } from "../support/resources";
import { inSandbox, messagesOf } from "../support/sandbox";
import { scenarios, type Case, type Namer } from "../support/scenarios";

const POLICY = "phantom-diff";

const unchanged = (program: Case["after"]): Case => ({ before: program, after: program });

const identityProvider = (n: Namer, details: object = {}, more: object = {}, options?: pulumi.CustomResourceOptions) =>
  resource(
    "aws:cognito/identityProvider:IdentityProvider",
    n("google"),
    { providerDetails: { client_id: "a", ...details }, ...more },
    options,
  );
const record = (
  n: Namer,
  settings: object,
  options?: pulumi.CustomResourceOptions,
  content: pulumi.Input<string> = "192.0.2.1",
) =>
  resource(
    "cloudflare:index/dnsRecord:DnsRecord",
    n("www"),
    { content, settings: { ipv4Only: true, ...settings } },
    options,
  );
const cluster = (n: Namer, nodeConfig: object = {}, options?: pulumi.CustomResourceOptions) =>
  resource(
    "gcp:container/cluster:Cluster",
    n("autopilot"),
    { nodeConfig: { oauthScopes: ["all"], ...nodeConfig } },
    options,
  );
const withCode = (text: string) => (n: Namer) =>
  resource("aws:lambda/function:Function", n("handler"), {
    code: new pulumi.asset.AssetArchive({ "index.js": new pulumi.asset.StringAsset(text) }),
  });

describe("in a preview", () => {
  scenarios({
    policy: POLICY,
    fires: {
      "the cloud adds members to a map (pulumi-aws 679)": unchanged((n) => identityProvider(n)),
      "computed outputs turn unknown (terraform-provider-cloudflare 5517)": unchanged((n) => record(n, {})),
      "a partly configured object forces a replacement (pulumi-gcp 2247)": unchanged((n) => cluster(n)),
      "a secret input that is the same": unchanged((n) => identityProvider(n, {}, { token: pulumi.secret("same") })),
      "the churn is inside a secret, whose keys stay hidden": unchanged((n) =>
        resource("gcp:container/cluster:Cluster", n("autopilot"), { nodeConfig: pulumi.secret({ hush: 1 }) }),
      ),
      "the resource is renamed with an alias": {
        before: (n) => record((name) => n(`old-${name}`), {}),
        after: (n) => record(n, {}, { aliases: [{ name: n("old-www") }] }),
      },
    },
    quiet: {
      "fix: the members are spelt out": unchanged((n) => [
        identityProvider(n, { token_url: "https://example.com/token" }),
        record(n, { flattenCname: false }),
        cluster(n, { diskSizeGb: 100 }),
      ]),
      "a first deployment": { after: (n) => cluster(n) },
      "an input changes": { before: (n) => record(n, {}), after: (n) => record(n, { ipv4Only: false }) },
      "an input is unknown": {
        before: (n) => record(n, {}),
        after: (n) =>
          record(
            n,
            {},
            {},
            new aws.s3.Bucket(n("new")).arn.apply(() => "192.0.2.1"),
          ),
      },
      "only a secret input changes": {
        before: (n) => identityProvider(n, {}, { token: pulumi.secret("old") }),
        after: (n) => identityProvider(n, {}, { token: pulumi.secret("new") }),
      },
      "an input only becomes secret": {
        before: (n) => new aws.s3.Bucket(n("logs"), { tags: { a: "b" } }),
        after: (n) => new aws.s3.Bucket(n("logs"), { tags: pulumi.secret({ a: "b" }) }),
      },
      "an asset stays the same": unchanged(withCode("one")),
      "only an asset's content changes": { before: withCode("one"), after: withCode("two") },
      "an input is a resource": unchanged((n) =>
        resource("aws:sns/topic:Topic", n("alerts"), { about: new aws.s3.Bucket(n("logs")) }),
      ),
      "the provider's configuration changes": {
        before: (n) => record(n, {}, { provider: provider("cloudflare", n("cf"), { retries: 1 }) }),
        after: (n) => record(n, {}, { provider: provider("cloudflare", n("cf"), { retries: 2 }) }),
      },
      "the provider's version changes": {
        before: (n) => identityProvider(n, {}, {}, { version: "6.9.0" }),
        after: (n) => identityProvider(n),
      },
      "a dependency is replaced": {
        before: (n) => record(n, {}, { dependsOn: new aws.ec2.SecurityGroup(n("web"), { description: "old" }) }),
        after: (n) => record(n, {}, { dependsOn: new aws.ec2.SecurityGroup(n("web"), { description: "new" }) }),
      },
      "it is deleted with another resource": unchanged((n) =>
        record(n, {}, { deletedWith: new aws.s3.Bucket(n("logs")) }),
      ),
      "a component's outputs change": unchanged((n) =>
        new pulumi.ComponentResource("acme:index:Site", n("site"))["registerOutputs"]({ at: Math.random() }),
      ),
    },
  });
});

test(
  "without the pack the diff never ends, and spelling the member out ends it",
  inSandbox(async (sandbox) => {
    const stack = await sandbox.stack();
    await stack.deploy(() => void cluster(same));
    expect((await stack.deploy(() => void cluster(same))).steps).toContain("replace autopilot");
    const fixed = await stack.preview(() => void cluster(same, { diskSizeGb: 100 }));
    expect([fixed.steps, fixed.findings]).toEqual([[], []]);
  }),
);

test(
  "it is silent about what a flag or state accounts for",
  inSandbox(async (sandbox) => {
    const stack = await sandbox.stack();
    const program = () => void [identityProvider(same), record(same, {}), new aws.s3.Bucket("logs")];
    const reported = async (...args: string[]) =>
      messagesOf(await stack.preview(program, { args }), POLICY).map((message) => message.split(" ")[0]);
    await stack.deploy(program);

    expect((await reported()).sort()).toEqual(["DnsRecord", "IdentityProvider"]);
    expect(await reported("--refresh")).not.toContain("IdentityProvider");
    expect(await reported("--replace", stack.urn("aws:s3/bucket:Bucket", "logs"))).toEqual([]);

    await editState(stack, (entry) => {
      if (entry.type.endsWith("DnsRecord")) entry.initErrors = ["never became ready"];
      if (entry.type.endsWith("IdentityProvider")) entry.pendingReplacement = true;
    });
    expect(await reported()).toEqual([]);
  }),
);

async function editState(stack, edit: (entry) => void) {
  const state = JSON.parse(await stack.pulumi("stack", "export"));
  state.deployment.resources.forEach(edit);
  const file = join(stack.directory, "edited.json");
  writeFileSync(file, JSON.stringify(state));
  await stack.pulumi("stack", "import", "--file", file);
}
