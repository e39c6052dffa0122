import { harmless } from "../judge/message";
import { groupBy } from "../model/collections";
import { policies } from "../policies";
import { count } from "../policies/shared/words";
import { outcomeOf, type Report, type ReportedFinding, type Unreadable } from "./report";

/** A name or a path, which must not pass for a line of the report. */
export const oneLine = (text: string): string => harmless(text).replaceAll("\n", "\\n");

export const unreadableText = ({ source, reason, remedy }: Unreadable): string =>
  oneLine(`Not audited: ${source}. ${reason} ${remedy}`);

/** The message without the stack's own names, so that one program's fault in many stacks is one cause. */
function template({ message, urn, stack }: ReportedFinding): string {
  const general = urn ? message.replaceAll(urn, "<urn>") : message;
  const fullName = stack.split("/").length === 3 ? `"${stack}"` : `"organization/${stack}"`;
  return general.replaceAll(fullName, '"<org/project/stack>"');
}

function causeText(findings: readonly ReportedFinding[], general: string): string {
  const [first] = findings;
  const isUniform = findings.every(({ message }) => message === first?.message);
  const message = isUniform ? (first?.message ?? general) : general;
  const places = findings.flatMap(({ stack, source, urn, position }) => [
    `  * ${oneLine(stack)}${source === stack ? "" : ` (${oneLine(source)})`}${position ? ` at ${oneLine(position)}` : ""}`,
    ...(urn ? [`    ${oneLine(urn)}`] : []),
  ]);
  return [...message.split("\n"), ...places].map((line) => `  ${line}`).join("\n");
}

/** What blocks comes last, next to the totals. */
function sections(findings: readonly ReportedFinding[]): string[] {
  const groups = groupBy(findings, ({ level, policy }) => `[${level}] ${policy}`);
  return ["advisory", "mandatory"].flatMap((level) =>
    policies.flatMap(({ name, description }) => {
      const heading = `[${level}] ${name}`;
      const causes = [...groupBy(groups.get(heading) ?? [], template)].map(([general, same]) =>
        causeText(same, general),
      );
      return causes.length > 0 ? [`${heading}: ${description}`, ...causes] : [];
    }),
  );
}

function totalsText(report: Report): string {
  const { stacks, findings, unreadable } = report;
  const resources = stacks.reduce((sum, stack) => sum + stack.resources, 0);
  const blocking = findings.filter(({ level }) => level === "mandatory").length;
  const totals = `Audited ${count(stacks.length, "stack")} with ${count(resources, "resource")}: ${blocking} mandatory, ${findings.length - blocking} advisory.`;
  if (outcomeOf(report) !== "incomplete") return totals;
  return `${totals} The audit is incomplete${unreadable.length > 0 ? `: ${unreadable.length} could not be read` : ""}.`;
}

export function reportText(report: Report): string {
  const remarks = [...report.notes.map(oneLine), ...report.unreadable.map(unreadableText), totalsText(report)];
  return [...sections(report.findings), remarks.join("\n")].join("\n\n");
}

/** JSON itself leaves some characters that act on a terminal unescaped. */
export const jsonText = (value: object): string => harmless(JSON.stringify(value, undefined, 2));
