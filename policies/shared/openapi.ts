import { Gap } from "../../model/gap";
import type { Resource } from "../../model/resource";
import { text } from "../../model/value";
import { named } from "./words";

/** API Gateway itself takes 6 MB. */
const MAX_BODY_MEGABYTES = 16;
/** Above any real document, and low enough that merge keys cannot make one expand for long. */
const MAX_MERGED_KEYS = 1_000_000;

const POLICY_KEY = "x-amazon-apigateway-policy";
const METHODS = ["get", "head", "post", "put", "patch", "delete", "options"];
const OPERATIONS: readonly (readonly [string, string])[] = [
  ...METHODS.map((method) => [method, method.toUpperCase()] as const),
  ["x-amazon-apigateway-any-method", "ANY"],
];

type Mapping = Partial<Record<string, unknown>>;

const asMapping = (node: unknown): Mapping => (typeof node === "object" && node !== null ? node : {});

/** JSON is YAML too. Aliases stay shared and only the top levels are read, so no document expands. */
async function parseBody(api: Resource, body: string): Promise<Mapping> {
  if (body.length > MAX_BODY_MEGABYTES * 2 ** 20) {
    throw new Gap(
      `The body of ${named(api)} is larger than ${MAX_BODY_MEGABYTES} MB.`,
      "API Gateway takes at most 6 MB.",
    );
  }
  const { load } = await import("js-yaml");
  try {
    const options = { json: true, maxTotalMergeKeys: MAX_MERGED_KEYS };
    return asMapping(load(body, options));
  } catch (error) {
    // The parser's own message quotes the body, which may be secret.
    const line = (error as { mark?: { line: number } }).mark?.line;
    const where = line === undefined ? "" : ` (line ${line + 1})`;
    throw new Gap(
      `The body of ${named(api)} is not valid JSON or YAML, or merges too many keys${where}.`,
      "Correct the document.",
    );
  }
}

export async function bodyCarriesPolicy(api: Resource): Promise<boolean> {
  const body = text(api.inputs.body);
  return body?.includes(POLICY_KEY) === true && Boolean((await parseBody(api, body))[POLICY_KEY]);
}

/** The operations of each path. A path that refers elsewhere has `undefined`, since it may hold any. */
export async function routesOf(api: Resource): Promise<Map<string, string[] | undefined>> {
  const { paths } = await parseBody(api, text(api.inputs.body) ?? "");
  const routes = Object.entries(asMapping(paths)).filter(([path]) => path.startsWith("/"));
  return new Map(
    routes.map(([path, node]) => {
      const item = asMapping(node);
      const methods = OPERATIONS.filter(([key]) => key in item).map(([, method]) => method);
      return [path, "$ref" in item ? undefined : methods];
    }),
  );
}
