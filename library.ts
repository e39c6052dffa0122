import type { Policies } from "@pulumi/policy";
import { adaptPolicies } from "./engine/adapter";
import { launch } from "./engine/launch";

/**
 * Blindspot's policies, for a pack of your own. Call it once, before `new PolicyPack`, and keep their order. List them
 * ahead of any remediations of yours.
 */
export function blindspotPolicies(): Policies {
  return adaptPolicies(launch(), true);
}
