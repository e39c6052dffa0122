import type { Resource } from "../model/resource";
import { stackNameText, type StackName } from "../model/stack";
import { text, unmarked } from "../model/value";
import { slotRowsOf } from "./catalog";
import type { Finding, Policy } from "./policy";
import { accountName } from "./shared/accounts";
import { holdersOf, slotText, type Holder } from "./shared/slots";
import { code, named, stateDelete } from "./shared/words";

interface Options {
  /** From a type token, or `token#slot`, to the `org/project/stack` that may manage it. */
  readonly owners: Readonly<Record<string, string>>;
}

const TAILSCALE_ACL = "tailscale:index/acl:Acl";

export const singletonResource: Policy<Options> = {
  name: "singleton-resource",
  description: "A resource overwrites a whole document that others may also write.",
  level: "advisory",
  severity: "medium",
  remediationSteps: "Let one stack manage the document, and name that stack in this policy's `owners`.",
  options: {
    owners: { type: "object", additionalProperties: { type: "string", pattern: "^[^/]+/[^/]+/[^/]+$" } },
  },
  vetOptions: ({ owners = {} }) =>
    Object.keys(owners)
      .filter((key) => slotRowsOf(key.replace(/#.*/s, "")).length === 0)
      .map((key) => `owners names ${JSON.stringify(key)}, which is not a type in the catalogue`),
  checkStack: ({ stack, options: { owners = {} } }) =>
    holdersOf(stack.resources).flatMap((holder) => {
      const owner = ownerOf(holder, owners);
      if (owner !== undefined) return isStack(owner, stack.name) ? [] : [trespass(holder, owner)];
      return isShared(holder) ? [unowned(holder, stack.name)] : [];
    }),
};

/** The key under which `owners` names this very slot. */
export function ownersKey({ resource, place }: Holder, token = resource.type): string {
  const account = accountName(resource);
  const slot = place.label === "" && typeof account === "string" ? text(account) : place.label;
  return slot ? `${token}#${slot}` : token;
}

export function ownerOf(holder: Holder, owners: Options["owners"]): string | undefined {
  const { types } = holder.row;
  return [...types.map((token) => ownersKey(holder, token)), ...types].map((key) => owners[key]).find(Boolean);
}

/** Where the organisation is unknown, the project and the stack decide. */
export function isStack(owner: string, name: StackName): boolean {
  return `/${owner}`.endsWith(`/${stackNameText(name)}`);
}

export function isShared({ row, place }: Holder): boolean {
  return !row.named && (row.create === "overwrites" || row.overwritesIf !== undefined) && !place.parent?.managed;
}

function trespass(holder: Holder, owner: string): Finding {
  return {
    resource: holder.resource,
    loss: `${named(holder.resource)} writes ${slotText(holder)}, which belongs to the stack ${owner}. Each deployment of one stack undoes the other's.`,
    fixes: [
      `Move what it says to ${owner}. If it is deployed, take it out of this stack with ${stateDelete(holder.resource)}, since deleting it could wipe the owner's.`,
    ],
    note: aclNote(holder.resource),
  };
}

function unowned(holder: Holder, stack: StackName): Finding {
  const { parent } = holder.place;
  const owner = stackNameText({ ...stack, organization: stack.organization ?? "organization" });
  const why = parent ? `, and this stack does not manage that ${parent.kind.noun}` : "";
  return {
    resource: holder.resource,
    loss: `${named(holder.resource)} writes the whole of ${slotText(holder)}${why}. Whatever another stack or a person puts there is lost, and no preview shows it.`,
    fixes: [
      `If this stack is the one that owns it, say so in this policy's configuration: ${code(`"owners": ${JSON.stringify({ [ownersKey(holder)]: owner })}`)}.`,
      `Otherwise move what it says to the stack that does, and take it out of this one with ${stateDelete(holder.resource)}.`,
    ],
    note: aclNote(holder.resource),
  };
}

function aclNote({ type, inputs }: Resource): string | undefined {
  if (type !== TAILSCALE_ACL) return undefined;
  const onCreate =
    unmarked(inputs.overwriteExistingContent) === true
      ? "With `overwriteExistingContent`, creating it replaces the existing policy without a check."
      : "Without `overwriteExistingContent`, creating it fails if the policy was ever edited, but every later update overwrites.";
  const onDelete =
    unmarked(inputs.resetAclOnDestroy) === true
      ? "With `resetAclOnDestroy`, deleting it resets the tailnet to the default policy, which allows all traffic."
      : "Without `resetAclOnDestroy`, deleting it leaves the policy as it is.";
  return `${onCreate} ${onDelete}`;
}
