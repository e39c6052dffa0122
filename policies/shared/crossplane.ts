import coerceVersion from "semver/functions/coerce";
import lessThan from "semver/functions/lt";
import { differs } from "../../model/compare";
import type { Resource } from "../../model/resource";
import type { Stack } from "../../model/stack";
import { at, elements, fingerprint, hasUnknown, text, type Value } from "../../model/value";
import type { Finding } from "../policy";
import { entriesOf, entriesText } from "./entries";
import { named } from "./words";

export const CROSSPLANE_GROUP = "kubernetes:ec2.aws.crossplane.io/v1beta1:SecurityGroup";

const FIRST_TO_REVOKE = "0.21.2";
const INSTALLERS = ["v1", "v1beta1", "v1alpha1"].map((version) => `kubernetes:pkg.crossplane.io/${version}:Provider`);
const PACKAGE = /(?:^|\/)crossplane(?:-contrib)?\/provider-aws:(v?\d+\.\d+\.\d+)/;

/** Each list of peers in a rule, and the member that identifies a peer. */
const PEERS = {
  ipRanges: "cidrIp",
  ipv6Ranges: "cidrIpv6",
  prefixListIds: "prefixListId",
  userIdGroupPairs: "groupId",
};

/** What a rule permits, one peer at a time, so that regrouping or describing rules removes nothing. */
function permissionsOf(rule: Value): string[] {
  const ports = fingerprint(["ipProtocol", "fromPort", "toPort"].map((member) => at(rule, member) ?? null));
  return Object.entries(PEERS).flatMap(([list, id]) =>
    elements(at(rule, list)).map((peer) => `${ports} ${fingerprint(at(peer, id) ?? peer)}`),
  );
}

/** The version of the controller in the group's cluster, if this stack installs it. */
async function installedVersion(group: Resource, stack: Stack): Promise<string | undefined> {
  const resources = stack.phase === "before" ? await stack.surroundings.state() : stack.resources;
  const installers = resources.ofType(...INSTALLERS).filter(({ provider }) => provider?.urn === group.provider?.urn);
  return installers.map(({ inputs }) => PACKAGE.exec(text(at(inputs, "spec.package")) ?? "")?.[1]).find(Boolean);
}

/** Rules that leave a SecurityGroup object whose controller only ever authorises. */
export async function unrevokedRules(
  group: Resource,
  stack: Stack,
  configured: string | undefined,
): Promise<Finding[]> {
  const version = coerceVersion((await installedVersion(group, stack)) ?? configured);
  if (!version || !lessThan(version, FIRST_TO_REVOKE)) return [];
  const deployed = await stack.deployed(group, "spec");
  // A new name makes a new group.
  if (!deployed || differs(at(deployed.inputs, "metadata.name"), at(group.inputs, "metadata.name"))) return [];
  return ["ingress", "egress"].flatMap((direction) => {
    const [before, after] = [deployed, group].map(({ inputs }) => at(inputs, `spec.forProvider.${direction}`));
    const permitted = new Set(elements(after).flatMap(permissionsOf));
    const dropped = entriesOf(before).filter((rule) => permissionsOf(rule).some((one) => !permitted.has(one)));
    if (dropped.length === 0 || hasUnknown(after)) return [];
    return {
      resource: group,
      loss: `The program drops or narrows ${direction} rules of ${named(group)}, but Crossplane's provider-aws ${version.version} never revokes one. This stays live: ${entriesText(dropped, before)}.`,
      fixes: [
        `Upgrade provider-aws to v${FIRST_TO_REVOKE} or later, which revokes every rule that the object does not list.`,
      ],
    };
  });
}
