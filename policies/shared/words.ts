import { quote } from "shlex";
import type { Resource } from "../../model/resource";

/** `RestApi "shop"` */
export function named({ type, name }: Resource): string {
  return `${type.slice(type.lastIndexOf(":") + 1)} ${JSON.stringify(name)}`;
}

export const code = (text: string): string => `\`${text}\``;

/** "a, b and c", cut off after `most`. */
export function list(items: readonly string[], most = 8): string {
  return listOf(items, String, most);
}

export function listOf<T>(items: readonly T[], describe: (item: T) => string, most = 8): string {
  const shown = items.slice(0, most).map(describe);
  const last = items.length > most ? `${items.length - most} more` : (shown.pop() ?? "");
  return shown.length > 0 ? `${shown.join(", ")} and ${last}` : last;
}

export const names = (resources: readonly Resource[]): string => listOf(resources, named);

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

/** The command that makes Pulumi forget a resource and leaves the cloud alone. */
export const stateDelete = (resource: Resource): string => code(`pulumi state delete ${quote(resource.urn)}`);

export const RESTORE = "Run `pulumi up --refresh`, which notices what is missing and writes it again.";
