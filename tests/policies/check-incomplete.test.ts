import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";
import type { SandboxStack } from "../../sandbox/stack";
import { alarms, bucketPolicy, deployedShop, hasApiPolicy, shop, WIPE } from "../support/shop";
import { guardedApi, policyDocument, same, V1, V2 } from "../support/resources";
import { messagesOf, summary } from "../support/sandbox";
import { useWrappedCli } from "../support/wrapped-cli";

const POLICY = "check-incomplete";
const EXPORT = "stack export --stack=organization/app/dev --non-interactive";
const FAIL = 'echo "error: cannot reach https://user:hunter2@example.invalid" >&2; exit 255';

const { sandbox, wrap } = useWrappedCli();
let stack: SandboxStack;

beforeAll(async () => {
  stack = await deployedShop(sandbox);
});

describe("state is read", () => {
  test.each(["preview", "update"])("once in a %s, with nothing to say", async (command) => {
    const { env, calls } = wrap();
    expect(alarms(await stack[command](shop(V1), { env }))).toEqual([]);
    expect(calls()).toEqual([EXPORT]);
  });

  test("with its secrets only when a check needs one, and then once for all", async () => {
    const secretive = await sandbox.stack("secretive");
    const program = (body: pulumi.Input<string>) => () => {
      for (const prefix of ["a-", "b-"]) guardedApi((name) => prefix + name, { body });
      new aws.ssm.Parameter("password", { type: "SecureString", value: pulumi.secret("correct horse battery") });
    };
    const decryptions = async (body: pulumi.Input<string>) => {
      await secretive.deploy(program(body));
      const { env, calls } = wrap();
      expect(alarms(await secretive.preview(program(body), { env }))).toEqual([]);
      return calls().map((call) => call.includes("--show-secrets"));
    };

    expect(await decryptions(V1)).toEqual([false]);
    expect(await decryptions(pulumi.secret(`${V1} `))).toEqual([false, true]);
  });

  test("with nothing to answer a prompt", async () => {
    const { env } = wrap("read answer && exit 1");
    expect(alarms(await stack.preview(shop(V1), { env }))).toEqual([]);
  });
});

describe("when state cannot be read", () => {
  test("one finding names the cause and the checks, and the wipe cannot be ruled out", async () => {
    const { env, calls } = wrap(FAIL);
    const preview = await stack.preview(() => void [shop(V1)(), bucketPolicy("logs")], { env });

    expect(alarms(preview)).toEqual([POLICY, WIPE]);
    expect([...messagesOf(preview, POLICY), ...messagesOf(preview, WIPE)]).toMatchSnapshot();
    expect(preview.output).not.toContain("hunter2");
    expect(calls()).toEqual([EXPORT]);
  });

  test("an update stops before the API is touched", async () => {
    const update = await stack.update(shop(V2), { env: wrap(FAIL).env });
    expect(messagesOf(update, WIPE)).toEqual([expect.stringContaining("cannot rule out")]);
    expect([update.ok, update.steps]).toEqual([false, []]);
  });

  test("nothing blocks where no API is exposed", async () => {
    const carrying = JSON.stringify({ ...JSON.parse(V2), "x-amazon-apigateway-policy": JSON.parse(policyDocument()) });
    const program = () => {
      new aws.apigateway.RestApi("unguarded", { body: V2 });
      guardedApi(same, { body: V2, putRestApiMode: "merge" });
      guardedApi((name) => `bodiless-${name}`, {});
      guardedApi((name) => `inline-${name}`, { body: V2, policy: policyDocument() });
      guardedApi((name) => `carrying-${name}`, { body: carrying });
    };
    expect(alarms(await stack.preview(program, { env: wrap(FAIL).env }))).toEqual([POLICY]);
  });

  test("nothing is said where no enabled check needs it", async () => {
    const config = { all: "disabled", "singleton-conflict": "mandatory", [POLICY]: "advisory" };
    expect(alarms(await stack.preview(shop(V1), { env: wrap(FAIL).env, config }))).toEqual([]);
  });

  test("it blocks if it is made mandatory", async () => {
    const options = { env: wrap(FAIL).env, config: { all: "advisory", [POLICY]: "mandatory" } };
    const preview = await stack.preview(shop(V1), options);
    expect([preview.ok, summary(preview)]).toEqual([false, expect.arrayContaining([`mandatory ${POLICY}`])]);
  });

  test("nothing blocks when everything is advisory", async () => {
    const up = await stack.up(shop(V1), { env: wrap(FAIL).env, config: { all: "advisory" } });
    expect([up.ok, hasApiPolicy(sandbox)]).toEqual([true, true]);
    expect(summary(up)).toEqual(expect.arrayContaining([`advisory ${POLICY}`, `advisory ${WIPE}`]));
  });
});
