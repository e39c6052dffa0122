import { groupBy, unique } from "../model/collections";
import { packageOf } from "../model/resource";
import { pathText, text } from "../model/value";
import { plainFields } from "./catalog/plain-fields";
import type { PlainFieldRow } from "./catalog/rows";
import type { Finding, Policy } from "./policy";
import { fieldFinder, hasSecretSibling, PATH_PATTERN, type Field } from "./secrets/fields";
import { explainedMarksOf, isAlwaysMarked, type ExplainedMark } from "./secrets/marks";
import { startsWith } from "./secrets/strings";
import { code, list, listOf, named } from "./shared/words";

interface FieldName {
  /** A type token, or a whole package as "aws:*". */
  readonly type: string;
  readonly path: string;
}

interface Options {
  readonly tierB: boolean;
  readonly fields: readonly (FieldName & { readonly instead?: string })[];
  readonly allow: readonly FieldName[];
}

const fieldList = (more: object): Record<string, unknown> => ({
  type: "array",
  items: {
    type: "object",
    required: ["type", "path"],
    additionalProperties: false,
    properties: { type: { type: "string", pattern: ":" }, path: { type: "string", pattern: PATH_PATTERN }, ...more },
  },
});

export const secretInPlainField: Policy<Options> = {
  name: "secret-in-plain-field",
  description: "A secret is put where the cloud shows it in the clear.",
  level: "advisory",
  severity: "high",
  remediationSteps: "Store the secret in the platform's secret store, and put only a reference to it in the field.",
  options: {
    tierB: { type: "boolean", default: false },
    fields: fieldList({ instead: { type: "string" } }),
    allow: fieldList({}),
  },
  async checkStack({ stack, options }) {
    const marks = (await explainedMarksOf(stack)).filter(({ cause }) => cause.kind === "secret");
    if (marks.length === 0) return [];
    const fieldsAt = fieldFinder(rowsFor(options));
    const exposures = marks.flatMap((mark) => {
      const fields = fieldsAt(mark).filter((field) => !isAllowed(field, mark.resource.type, options.allow));
      return exposuresOf(mark, fields);
    });
    return [...groupBy(exposures, ({ mark }) => mark.resource).values()].flatMap(describe);
  },
};

function rowsFor({ tierB, fields = [] }: Partial<Options>): PlainFieldRow[] {
  const added = fields.map(
    ({ type, path, instead = "Put a reference to the secret there instead." }): PlainFieldRow => ({
      types: [type],
      paths: [path],
      tier: "A",
      instead,
    }),
  );
  return [...plainFields.filter(({ tier }) => tier === "A" || tierB), ...added];
}

function isAllowed({ pattern, fullPath }: Field, type: string, allow: Options["allow"] = []): boolean {
  return allow.some(
    (entry) =>
      [type, `${packageOf(type)}:*`].includes(entry.type) && [pattern, fullPath.join(".")].includes(entry.path),
  );
}

interface Exposure {
  readonly mark: ExplainedMark;
  readonly fields: readonly Field[];
  readonly sentence: string;
}

/** What is derived from a secret and gives nothing away. */
function isDerived({ fullPath, value }: Field): boolean {
  return (
    /checksum|hash|digest|sha\d*$/i.test(String(fullPath.at(-1))) || /\bssh-(rsa|ed25519) /.test(text(value) ?? "")
  );
}

function exposuresOf(mark: ExplainedMark, candidates: readonly Field[]): Exposure[] {
  const found = mark.cause.kind === "secret" ? mark.cause.found : [];
  if (found.length > 0) {
    return candidates.flatMap((field) => {
      // Inside a JSON string, a match says nothing until it is in this very value.
      const inJson = field.fullPath.length > field.path.length;
      const proofs = found.filter(
        ({ path, secret }) => startsWith(path, field.path) && (!inJson || text(field.value)?.includes(secret.value)),
      );
      const sources = unique(proofs.map(({ secret }) => secret.source));
      return sources.length > 0
        ? [{ mark, fields: [field], sentence: `${fieldText(field)} holds ${list(sources)}.` }]
        : [];
    });
  }

  const fields = isAlwaysMarked(mark) ? [] : candidates.filter((field) => !field.row.alwaysMarked && !isDerived(field));
  const exact = fields.find(({ fullPath }) => fullPath.length <= mark.path.length);
  if (exact) return [{ mark, fields: [exact], sentence: `${code(pathText(mark.path))} holds a secret.` }];
  // A mark on more than the list, such as a whole `spec`, may come from the mere name of a Secret.
  const inside = fields.filter(({ containerDepth }) => containerDepth <= mark.path.length);
  if (inside.length === 0 || unique(inside.map(({ row }) => row)).some((row) => hasSecretSibling(row, mark))) return [];
  const patterns = unique(inside.map(({ pattern }) => pattern));
  const sentence = `${code(pathText(mark.path))} holds a secret somewhere, perhaps in ${listOf(patterns, code)}. It is marked as a whole, so the member cannot be named.`;
  return [{ mark, fields: inside, sentence }];
}

const fieldText = ({ fullPath }: Field): string => code(pathText(fullPath));

function describe(exposures: readonly Exposure[]): Finding[] {
  const resource = exposures[0]?.mark.resource;
  if (!resource) return [];
  const sentences = unique(exposures.map(({ sentence }) => sentence)).sort();
  const alternatives = unique(exposures.flatMap(({ fields }) => fields.map(({ row }) => row.instead)));
  return [
    {
      resource,
      loss: `Anyone who can read ${named(resource)} in the cloud sees what Pulumi hides. ${sentences.join(" ")}`,
      fixes: [alternatives.join(" ")],
    },
  ];
}
