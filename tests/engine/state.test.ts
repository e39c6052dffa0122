import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { gunzipSync } from "node:zlib";
import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";
import { alarms, BUCKET_POLICY, bucketPolicy, deployedShop, REST_API, shop, WIPE } from "../support/shop";
import { editState, hasApiPolicy } from "../support/shop";
import { guardedApi, openApi, V1, V2 } from "../support/resources";
import { engineIsAtLeast, inSandbox, messagesOf } from "../support/sandbox";

/** Only the right state lets the first body pass and stops the second. */
async function expectStateIsRead(stack, options = {}) {
  expect(alarms(await stack.preview(shop(V1), options))).toEqual([]);
  expect(alarms(await stack.update(shop(V2), options))).toEqual([WIPE]);
}

describe("the right state is read", () => {
  test(
    "from the project's backend.url, while the login points at another stack of the same name",
    inSandbox(async (sandbox) => {
      await (await sandbox.stack()).deploy(shop(V2));
      const env = { PULUMI_BACKEND_URL: undefined };
      const url = `file://${sandbox.directory("own-backend")}`;
      const stack = await deployedShop(sandbox, "dev", { settings: { backend: { url } }, env });
      const login = () => sandbox.pulumi(["login", sandbox.env.PULUMI_BACKEND_URL!], { env });

      await login();
      expect(alarms(await stack.preview(shop(V1)))).toEqual([]);
      await login();
      expect(alarms(await stack.update(shop(V2)))).toEqual([WIPE]);
    }),
  );

  test(
    "from a relative backend.url, with the program in a folder of its own",
    inSandbox(async (sandbox) => {
      const settings = { backend: { url: "file://." }, main: "program/" };
      const stack = await sandbox.stack("dev", { settings, env: { PULUMI_BACKEND_URL: undefined } });
      sandbox.directory(relative(sandbox.folder, stack.directory), "program");
      await stack.deploy(shop(V1));
      await expectStateIsRead(stack);
    }),
  );

  test(
    "from a legacy DIY backend, on the engines that still take one",
    inSandbox(async (sandbox) => {
      writeFileSync(join(sandbox.directory("backend", ".pulumi"), "meta.yaml"), "version: 0\n");
      const deploying = deployedShop(sandbox, "dev", { env: { PULUMI_DIY_BACKEND_IGNORE_DEPRECATION_ERROR: "true" } });
      if (engineIsAtLeast("3.275.0"))
        return expect(deploying).rejects.toThrow("Legacy DIY state is no longer supported");

      const stack = await deploying;
      expect(readdirSync(sandbox.directory("backend", ".pulumi", "stacks"))).toContain("dev.json");
      await expectStateIsRead(stack);
    }),
  );

  test(
    "when `pulumi` is not on PATH and the home folder cannot be written",
    inSandbox(async (sandbox) => {
      const stack = await deployedShop(sandbox);
      // Permissions do not bind root, but no one can write under a file.
      const HOME = join(stack.directory, "Pulumi.yaml");
      await expectStateIsRead(stack, { env: { PATH: dirname(process.execPath), HOME } });
    }),
  );

  test(
    "by several previews at once",
    inSandbox(async (sandbox) => {
      const [dev, prod] = [await deployedShop(sandbox), await sandbox.stack("prod")];
      await prod.deploy(shop(V2));
      const previews = await Promise.all([dev, prod].flatMap((stack) => [V1, V2].map((v) => stack.preview(shop(v)))));
      expect(previews.map(alarms)).toEqual([[], [WIPE], [WIPE], []]);
    }),
  );
});

test(
  "a stack that was never deployed has nothing to lose",
  inSandbox(async (sandbox) => {
    const stack = await sandbox.stack();
    expect(alarms(await stack.preview(shop(V1)))).toEqual([]);
    expect(alarms(await stack.update(shop(V1)))).toEqual([]);
  }),
);

test(
  "an update that decrypts late still compares with the secrets from before it began",
  inSandbox(async (sandbox) => {
    const program = (description: string, body: string) => () => {
      const first = new aws.ec2.SecurityGroup("first", { tags: { description } });
      shop(pulumi.secret(body), { dependsOn: first })();
    };
    const stack = await sandbox.stack();
    await stack.deploy(program("one", V1));

    expect(alarms(await stack.update(program("two", V1)))).toEqual([]);
    expect(alarms(await stack.update(program("three", V2)))).toEqual([WIPE]);
    expect(hasApiPolicy(sandbox)).toBe(true);
  }),
);

describe("after an interrupted update", () => {
  test(
    "neither a pending operation nor an API that is due to be deleted is taken for the deployed API",
    inSandbox(async (sandbox) => {
      const stack = await deployedShop(sandbox);
      await editState(stack, (deployment) => {
        const api = deployment.resources.find(({ type }) => type === REST_API);
        const edited = { ...api, inputs: { ...api.inputs, body: V2 } };
        deployment.resources.push({ ...edited, id: "left-over", delete: true });
        deployment.pending_operations = [{ type: "creating", resource: { ...edited, id: undefined } }];
      });
      expect(JSON.parse(await stack.pulumi("stack", "export")).deployment.resources.at(-1).delete).toBe(true);
      await expectStateIsRead(stack);
    }),
  );

  test(
    "a pending delete is seen to wipe its replacement",
    inSandbox(async (sandbox) => {
      const stack = await sandbox.stack();
      const program = () => void bucketPolicy("logs");
      await stack.deploy(program);
      await editState(stack, ({ resources }) =>
        resources.push({ ...resources.find(({ type }) => type === BUCKET_POLICY), delete: true }),
      );

      const preview = await stack.preview(program);
      expect(messagesOf(preview, "delete-wipes-survivor")).toEqual([expect.stringContaining("failed replacement")]);
      await stack.deploy(program);
      expect(sandbox.cloud.has("bucket/logs/policy")).toBe(false);
    }),
  );
});

test(
  "large, endless and malformed bodies are each judged",
  inSandbox(async (sandbox) => {
    const mention = "info: x-amazon-apigateway-policy";
    const levels = (line: (previous: string) => string) =>
      ["l0: &l0 {a: 1}", ...Array.from({ length: 60 }, (_, i) => `l${i + 1}: &l${i + 1} ${line(`*l${i}`)}`)].join("\n");
    const paths = Array.from({ length: 30_000 }, (_, index) => `/${String(index).padStart(200, "x")}`);
    const bodies = {
      large: openApi(...paths),
      aliases: `${mention}\n${levels((previous) => `[${Array(9).fill(previous)}]`)}\npaths: {/a: *l60}`,
      merges: `${mention}\n${levels((previous) => `{<<: [${Array(9).fill(previous)}]}`)}\npaths: {/a: *l60}`,
      cycle: `${mention}\npaths: &paths {/a: *paths}`,
      deep: `${mention}\npaths: ${"[".repeat(50_000)}`,
      malformed: `${mention}\npaths: {"hunter2`,
    };
    const program = (bodyOf: (body: string) => string) => () => {
      for (const [name, body] of Object.entries(bodies)) {
        guardedApi((part) => `${name}-${part}`, { body: bodyOf(body) });
        guardedApi((part) => `${name}-merged-${part}`, { body: bodyOf(body), putRestApiMode: "merge" });
      }
    };
    const stack = await sandbox.stack();
    await stack.deploy(program(() => V1));
    const preview = await stack.preview(program((body) => body));
    const blocked = (policy: string) =>
      preview.findings.filter((finding) => finding.policy === policy).map(({ urn }) => /::(\w+)-[^:]*$/.exec(urn)![1]);

    expect(bodies.large.length).toBeGreaterThan(6 * 2 ** 20);
    expect(blocked(WIPE).sort()).toEqual(Object.keys(bodies).sort());
    expect(blocked("rest-api-merge-keeps-routes").sort()).toEqual(["aliases", "cycle", "large", "merges"]);
    expect(messagesOf(preview, "check-incomplete")).toEqual([
      expect.stringMatching(/"deep-merged-shop" is not valid[^]*"malformed-merged-shop" is not valid/),
    ]);
    expect(JSON.stringify(preview.findings)).not.toContain("hunter2");
  }),
);

test(
  "reading and decrypting state changes none of the user's files, and leaves no secret in any",
  inSandbox(async (sandbox) => {
    const files = () =>
      readdirSync(sandbox.folder, { recursive: true, withFileTypes: true })
        .filter((file) => file.isFile())
        .map((file) => relative(sandbox.folder, join(file.parentPath, file.name)))
        .filter((path) => !path.startsWith("runs"));
    const read = (path: string) => readFileSync(join(sandbox.folder, path));
    // Current engines keep a log of every command, which cannot be turned off.
    const isLog = (path: string) => path.startsWith(join("home", ".pulumi", "logs"));
    const contents = () =>
      files()
        .filter((path) => !isLog(path))
        .map((path) => `${path} ${createHash("sha256").update(read(path)).digest("hex")}`);

    const env = { PULUMI_BACKEND_URL: undefined };
    await sandbox.pulumi(["login", sandbox.env.PULUMI_BACKEND_URL!], { env });
    const network = await sandbox.stack("network", { env });
    await network.deploy(() => ({ password: pulumi.secret("hunter2-of-the-network") }));
    const stack = await sandbox.stack("dev", { env });
    const program = (path: string) => () => {
      new pulumi.StackReference(network.fullName);
      shop(pulumi.secret(openApi(path)))();
    };
    await stack.deploy(program("/hunter2"));
    await stack.preview(program("/hunter2"), { pack: false });
    const [before, earlier] = [contents(), files()];

    expect(alarms(await stack.preview(program("/hunter2")))).toEqual([]);
    expect(contents()).toEqual(before);
    const logs = files().filter((path) => !earlier.includes(path) && path.includes("stack_export"));
    expect(logs.map((path) => gunzipSync(read(path))).join()).not.toContain("hunter2");
    expect(logs.length > 0).toBe(earlier.some(isLog));
  }),
);
