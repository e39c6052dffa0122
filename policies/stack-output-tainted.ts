import { groupBy, memoized, unique } from "../model/collections";
import { sourcesOf, type Resource } from "../model/resource";
import { isList, isObject, pathText, unmarked } from "../model/value";
import { plainFields } from "./catalog/plain-fields";
import type { Finding, Policy } from "./policy";
import { fieldFinder } from "./secrets/fields";
import { explainedMarksOf, isAlwaysMarked, isMadeForSecrets, type ExplainedMark, type Mark } from "./secrets/marks";
import { hasSecretNeighbour, outputText, type Output } from "./secrets/outputs";
import type { Reference } from "./secrets/references";
import { code, list, listOf, named } from "./shared/words";

const BY_NAME =
  "Read the output by name with `getOutput` (`get_output` in Python, `GetOutput` in Go and .NET), not through the whole `outputs` map, and keep it out of any `all` or interpolation that holds a secret.";
const UNSECRET = "As a last resort, strip the mark from this one value with `unsecret` (`Unsecret` in Go and .NET).";

export const stackOutputTainted: Policy = {
  name: "stack-output-tainted",
  description: "A plain output of another stack arrives marked secret, so its diff is hidden.",
  level: "advisory",
  severity: "low",
  remediationSteps: "Read each output by name, and export plain values apart from secret ones.",
  async checkStack({ stack }) {
    const marks = (await explainedMarksOf(stack)).filter(
      ({ cause }) => cause.kind === "taint" || cause.kind === "unread",
    );
    if (marks.length === 0) return [];
    const fieldsAt = fieldFinder(plainFields);
    const isPlainField = (mark: Mark): boolean =>
      !isAlwaysMarked(mark) && fieldsAt(mark).some(({ row }) => !row.alwaysMarked);
    const taints = marks.flatMap((mark) =>
      mark.cause.kind === "taint" && (!isMadeForSecrets(mark) || isPlainField(mark))
        ? [{ ...mark, ...mark.cause }]
        : [],
    );
    const unread = groupBy(
      marks.filter((mark) => mark.cause.kind === "unread" && isPlainField(mark)),
      ({ resource }) => resource,
    );
    return [...[...byOrigin(taints)].map(describe), ...[...unread].map(describeDoubt)];
  },
};

interface Taint extends Mark {
  readonly outputs: readonly Output[];
  readonly trail: readonly Reference[];
  readonly certain: boolean;
}

/** Groups taints under the resource that first took the value from the reference, where the fix belongs. */
function byOrigin(taints: readonly Taint[]): Map<Resource, Taint[]> {
  const byUrn = groupBy(taints, ({ resource }) => resource.urn);
  const originOf = memoized((taint: Taint): Resource => {
    const sources = sourcesOf(taint.resource, String(taint.path[0])).toSorted();
    const isDirect = taint.trail.some(({ urn }) => sources.includes(urn));
    const upstream = sources
      .flatMap((urn) => byUrn.get(urn) ?? [])
      .find(({ outputs }) => outputs.some((output) => taint.outputs.includes(output)));
    return upstream && !isDirect ? originOf(upstream) : taint.resource;
  });
  return groupBy(taints, originOf);
}

function hiddenText({ path, value }: Mark): string {
  const plain = unmarked(value);
  return `${isList(plain) || isObject(plain) ? "all of " : ""}${code(pathText(path))}`;
}

function describe([resource, taints]: readonly [Resource, readonly Taint[]]): Finding {
  const own = taints.filter((taint) => taint.resource === resource);
  const downstream = taints.filter((taint) => taint.resource !== resource);
  const outputs = unique(own.flatMap((taint) => taint.outputs));
  const trail = own.flatMap((taint) => taint.trail);
  const described = outputs.map((output) =>
    outputText(output, trail.find(({ producer }) => producer === output.producer)?.title),
  );
  const isCertain = own.every(({ certain }) => certain);
  const nested = outputs.filter(hasSecretNeighbour);
  const spread =
    downstream.length > 0
      ? ` The mark spreads to ${listOf(downstream, (taint) => `${hiddenText(taint)} of ${named(taint.resource)}`)}.`
      : "";
  const exportApart = `Have the other stack export ${listOf(nested, ({ path }) => code(pathText(path)))} unmarked, as an output of its own: one secret in an output marks all of it.`;
  return {
    resource,
    related: unique(downstream.map((taint) => taint.resource)),
    loss: `The plain ${list(described.sort())} reaches ${named(resource)} marked secret. Every diff now hides ${list(own.map(hiddenText).sort())}.${spread}`,
    fixes: [
      [nested.length > 0 && exportApart, nested.length < outputs.length && BY_NAME].filter(Boolean).join(" "),
      UNSECRET,
    ],
    neverBlocks: !isCertain,
    note: isCertain
      ? undefined
      : "Not every secret could be compared, so the same value may hold a true secret too. If so, the mark is right.",
  };
}

function describeDoubt([resource, marks]: readonly [Resource, readonly ExplainedMark[]]): Finding {
  const references = unique(marks.flatMap(({ cause }) => (cause.kind === "unread" ? [cause.reference] : [])));
  const reasons = references.map(({ producer }) => producer.gap?.reason ?? "State does not show the values.");
  return {
    resource,
    loss: `A value from ${listOf(references, ({ title }) => title)} reaches ${named(resource)} marked secret, so every diff hides ${list(marks.map(hiddenText).sort())}. It may be a plain output that was tainted, or a true secret in a field that the cloud shows. ${unique(reasons).join(" ")}`,
    fixes: ["If it is a secret, move it to a field that is made for secrets.", `If it is plain: ${BY_NAME}`],
    neverBlocks: true,
  };
}
