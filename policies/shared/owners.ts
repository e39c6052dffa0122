import { stackNameText, type StackName } from "../../model/stack";
import { hasSecret } from "../../model/value";
import { accountName, awsAccountOf, awsAccountSettings } from "./accounts";
import type { Holder } from "./slots";

/** From a type token, or `token#slot`, to the `org/project/stack` that may manage it. */
export type Owners = Readonly<Record<string, string>>;

/** A slot with no key of its own goes by its account and region, as far as its provider names them. */
function slotName({ resource, row, place }: Holder): string | undefined {
  if (place.label !== "") return place.label;
  const { inputs, provider } = resource;
  const awsAccount = provider && !hasSecret(awsAccountSettings(provider)) ? awsAccountOf(provider) : undefined;
  const region = row.scope === "region" ? (inputs.region ?? provider?.config.region) : undefined;
  // A value that is marked secret is not a string.
  return [accountName(resource) ?? awsAccount, region].filter((part) => typeof part === "string").join("/");
}

/** The key under which `owners` names this very slot. A slot whose name is secret or unknown has none. */
export function ownersKey(holder: Holder, token = holder.resource.type): string | undefined {
  const slot = slotName(holder);
  return slot === undefined ? undefined : [token, slot].filter(Boolean).join("#");
}

export function ownerOf(holder: Holder, owners: Owners): string | undefined {
  if (Object.keys(owners).length === 0) return undefined;
  const { types } = holder.row;
  const keys = [...types.flatMap((token) => ownersKey(holder, token) ?? []), ...types];
  return keys.map((key) => owners[key]).find(Boolean);
}

/** Where the organisation is unknown, the project and the stack decide. */
export function isStack(owner: string, name: StackName): boolean {
  return `/${owner}`.endsWith(`/${stackNameText(name)}`);
}

/** Whether programs that know nothing of each other may well write this slot. */
export function isShared({ row, place }: Holder): boolean {
  return !row.named && (row.create === "overwrites" || row.overwritesIf !== undefined) && !place.parent?.managed;
}
