import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";
import { bucketPolicy } from "../support/ownership";
import { guardedApi, same, V1 } from "../support/resources";
import { inSandbox, messagesOf, summary } from "../support/sandbox";
import { scenarios, type Namer } from "../support/scenarios";
import {
  deployPlatform,
  parameter,
  PASSWORD,
  platform,
  PLATFORM,
  TOKEN,
  withEnv,
  withReference,
} from "../support/secrets";

const POLICY = "secret-leaked-as-plaintext";

const topic = (n: Namer, displayName: pulumi.Input<string>) => new aws.sns.Topic(n("alerts"), { displayName });
const bare = async (reference: pulumi.StackReference, output = "password") =>
  (await reference.getOutputDetails(output)).secretValue;
const leakedAs = (spell: (password: string) => string) =>
  withReference(async (n, reference) => topic(n, spell(await bare(reference))));

describe("in a preview", () => {
  scenarios({
    policy: POLICY,
    setUp: async (sandbox) => deployPlatform(sandbox),
    fires: {
      unsecret: withReference((n, reference) => topic(n, pulumi.unsecret(reference.getOutput("password")))),
      "the secret value of getOutputDetails": leakedAs((password) => password),
      "a value carried out of apply": withReference(async (n, reference) =>
        topic(n, await new Promise<string>((resolve) => reference.getOutput("password").apply(resolve))),
      ),
      "a resource made inside apply": withReference((n, reference) =>
        reference.getOutput("password").apply((password) => withEnv(n, password)),
      ),
      "inside a longer string": leakedAs((password) => `user=admin password=${password};`),
      "in base64, at any offset": leakedAs((password) => btoa(`a${password}bc`)),
      "JSON-escaped": leakedAs((password) => JSON.stringify({ password })),
      "URL-encoded": leakedAs((password) => `postgres://app:${encodeURIComponent(password)}@db`),
      "the secret member of an object": withReference(async (n, reference) =>
        topic(n, (await bare(reference, "cache")).token),
      ),
      "the password in a secret object": withReference(async (n, reference) =>
        topic(n, (await bare(reference, "login")).password),
      ),
      "a key of a map": withReference(
        async (n, reference) => new aws.sqs.Queue(n("jobs"), { tags: { [await bare(reference)]: "yes" } }),
      ),
      "a logical name": withReference(
        async (n, reference) => new aws.sns.Topic(n((await bare(reference, "cache")).token), { name: "alerts" }),
      ),
    },
    quiet: {
      "fix: the output itself": withReference((n, reference) => topic(n, reference.getOutput("password"))),
      "fix: the value is marked again": withReference(async (n, reference) =>
        topic(n, pulumi.secret(await bare(reference))),
      ),
      "a field that the SDK marks": withReference(async (n, reference) => parameter(n, await bare(reference))),
      "a plain output, stripped of its taint": withReference((n, reference) =>
        topic(n, pulumi.unsecret(reference.outputs.apply(({ host }) => host))),
      ),
      "a value that the other stack had only tainted": withReference(async (n, reference) =>
        topic(n, await bare(reference, "assets")),
      ),
      "the plain member of an object": withReference(async (n, reference) =>
        topic(n, (await bare(reference, "cache")).host),
      ),
      "the user name in a secret object": withReference(async (n, reference) =>
        topic(n, (await bare(reference, "login")).username),
      ),
      "the names of a secret, in a secret object": withReference((n) =>
        topic(n, "external-secrets/database-login/postgres-password"),
      ),
      "a secret too short to tell": withReference(async (n, reference) => topic(n, await bare(reference, "pin"))),
    },
  });
});

const deployed = (test: (stack, sandbox) => Promise<void>) =>
  inSandbox(async (sandbox) => {
    await deployPlatform(sandbox);
    const stack = await sandbox.stack();
    await stack.deploy(() => void platform(same));
    await test(stack, sandbox);
  });

const leak = async () => void topic(same, await bare(platform(same)));

test(
  "stops an update before the secret is written, which it is without the pack",
  deployed(async (stack) => {
    expect(summary(await stack.update(leak))).toEqual([`mandatory ${POLICY}`]);
    expect(await stack.pulumi("stack", "export")).not.toContain("planted");
    await stack.deploy(leak);
    expect(await stack.pulumi("stack", "export")).toContain("planted");
  }),
);

test(
  "finds a secret in this stack's outputs, and in a reference that only the plan knows",
  inSandbox(async (sandbox) => {
    await deployPlatform(sandbox);
    const stack = await sandbox.stack();
    const password = () => pulumi.unsecret(new pulumi.StackReference(PLATFORM).getOutput("password"));
    const program = () => ({ connection: { password: topic(same, password()).displayName } });

    expect(messagesOf(await stack.preview(program), POLICY).sort()).toMatchSnapshot();
    // No state knows the reference yet, so an update can only tell afterwards.
    expect(summary(await stack.update(program))).toEqual([`mandatory ${POLICY}`, `mandatory ${POLICY}`]);
  }),
);

test(
  "decrypts nothing when that is turned off",
  deployed(async (stack) => {
    const result = await stack.preview(leak, { config: { [POLICY]: { decryptReferences: false } } });
    expect([result.ok, result.findings]).toEqual([true, []]);
  }),
);

test(
  "no planted secret reaches anything that the pack prints or writes",
  deployed(async (stack, sandbox) => {
    const program = (edit: string) => async () => {
      const reference = platform(same);
      const [password, { token }] = [await bare(reference), await bare(reference, "cache")];
      // Other policies quote names, paths, rules and routes, so the secrets are put in all of those.
      for (const name of ["a", "b"]) bucketPolicy(same, `${name}-${edit}-${token}`, token);
      new aws.ec2.SecurityGroup(
        "web",
        edit === "old" ? { ingress: [{ protocol: "tcp", fromPort: 1, toPort: 1, description: password }] } : {},
      );
      const paths = edit === "old" ? { [`/${token}`]: { get: {} } } : {};
      new aws.apigateway.RestApi("merged", { putRestApiMode: "merge", body: JSON.stringify({ paths }) });
      guardedApi(same, { body: pulumi.secret(edit === "old" ? V1 : `x-amazon-apigateway-policy: [${token}`) });
      new aws.sqs.Queue("jobs", { tags: { [token]: reference.getOutput("password"), encoded: btoa(password) } });
      withEnv(
        same,
        reference.getOutput("password"),
        reference.outputs.apply(({ host }) => host),
      );
    };
    await stack.deploy(program("old"));
    const config = { all: "advisory" };
    const results = [await stack.preview(program("new"), { config }), await stack.update(program("new"), { config })];
    const [preview] = results;

    const policies = [
      "singleton-conflict",
      "delete-wipes-survivor",
      "removed-rule-stays-live",
      "rest-api-merge-keeps-routes",
      "secret-in-plain-field",
      POLICY,
    ];
    expect(preview.findings.map(({ policy }) => policy)).toEqual(expect.arrayContaining(policies));
    const written = readdirSync(sandbox.env.TMPDIR, { recursive: true })
      .map((name) => join(sandbox.env.TMPDIR, String(name)))
      .map((path) => path + (statSync(path).isFile() ? readFileSync(path, "latin1") : ""));
    const told = [
      ...results.flatMap(({ findings }) => findings.map(({ message }) => message)),
      ...preview.findings.map(({ urn }) => urn),
      ...written,
    ];
    for (const spelling of ["planted", TOKEN, btoa(PASSWORD).slice(0, 20)])
      expect(told.join("\n")).not.toContain(spelling);
  }),
);
