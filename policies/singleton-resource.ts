import type { Resource } from "../model/resource";
import { stackNameText, type StackName } from "../model/stack";
import { unmarked } from "../model/value";
import { slotRowsOf } from "./catalog";
import type { Finding, Policy } from "./policy";
import { isShared, isStack, ownerOf, ownersKey, type Owners } from "./shared/owners";
import { holdersOf, rowsIn, slotText, type Holder } from "./shared/slots";
import { code, named, stateDelete } from "./shared/words";

interface Options {
  readonly owners: Owners;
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
  checkStack({ stack, options: { owners = {} } }) {
    const rows = rowsIn(stack.resources).filter((row) => row.create !== "repeats" || Object.keys(owners).length > 0);
    return rows
      .flatMap((row) => holdersOf(stack.resources, row))
      .flatMap((holder) => {
        const owner = ownerOf(holder, owners);
        if (owner !== undefined) return isStack(owner, stack.name) ? [] : [trespass(holder, owner)];
        return isShared(holder) ? [unowned(holder, stack.name)] : [];
      });
  },
};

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
  const key = ownersKey(holder);
  const claim = key
    ? `say so in this policy's configuration: ${code(`"owners": ${JSON.stringify({ [key]: owner })}`)}`
    : "exempt the resource from this policy";
  const why = parent ? `, and this stack does not manage that ${parent.kind.noun}` : "";
  return {
    resource: holder.resource,
    loss: `${named(holder.resource)} writes the whole of ${slotText(holder)}${why}. Whatever another stack or a person puts there is lost, and no preview shows it.`,
    fixes: [
      `If this stack is the one that owns it, ${claim}.`,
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
