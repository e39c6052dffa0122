import type { Policies, ReportViolation, ResourceValidationPolicy, StackValidationPolicy } from "@pulumi/policy";
import type { Verdict } from "../judge/judge";
import { optionSchemas } from "../judge/settings";
import { policies } from "../policies";
import type { Policy } from "../policies/policy";
import { count } from "../policies/shared/words";
import { encodeJson } from "./encoding";
import type { Launch } from "./launch";
import { listenToRequests } from "./requests";
import { MissedRequest, Run } from "./run";

/** The SDK's internal form of a violation, the only one that can set a level for each finding. */
type Report = (violation: { message: string; urn?: string | undefined; enforcementLevel: string }) => void;

/** The language host refuses a reply of more than 4 MB, which all policies share. */
const MAX_CHARACTERS_PER_POLICY = 200_000;

/** Blocking findings first, and one in place of all those that do not fit. */
function fitted(verdicts: readonly Verdict[]): readonly Verdict[] {
  const ordered = verdicts.toSorted((left, right) => right.level.localeCompare(left.level));
  let size = 0;
  const overflow = ordered.findIndex(({ message }) => (size += message.length) > MAX_CHARACTERS_PER_POLICY);
  const first = ordered[overflow];
  if (!first) return ordered;
  const message = `${count(ordered.length - overflow, "more finding")} did not fit. Fix or exempt those above to see them.`;
  return [...ordered.slice(0, overflow), { ...first, resource: undefined, message }];
}

async function tell(checking: Promise<readonly Verdict[]>, report: ReportViolation): Promise<void> {
  const verdicts = await checking.catch((error: unknown) => {
    if (!(error instanceof MissedRequest)) throw error;
    // The configuration may have been missed too, so the level is left to the SDK.
    report(error.message);
    return [];
  });
  for (const { policy, resource, message, level } of fitted(verdicts)) {
    (report as unknown as Report)({
      message: `${policy.description}\n${message}`,
      urn: resource?.urn,
      enforcementLevel: level,
    });
  }
}

function adapt(policy: Policy, run: Run, launch: Launch | undefined): Policies[number] {
  const adapted: StackValidationPolicy & ResourceValidationPolicy = {
    name: policy.name,
    description: policy.description,
    enforcementLevel: policy.level,
    severity: policy.severity,
    remediationSteps: policy.remediationSteps,
    configSchema: { properties: optionSchemas(policy) },
    validateStack: (_, report) => tell(run.checkStack(policy), report),
  };
  // A preview writes nothing, so its resources are judged at the end, and the engine never waits for state to be read.
  // In an update every policy waits, so that state is read in time whichever of them are enabled.
  if (launch ? !launch.isPreview : "checkResource" in policy) {
    adapted.validateResource = ({ urn }, report): Promise<void> => tell(run.checkResource(urn, policy), report);
  }
  if (policy.remediate) {
    // Without one, the SDK would say of every resource that this policy does not apply.
    adapted.validateResource ??= [];
    adapted.remediateResource = async ({ urn }): Promise<Record<string, unknown> | undefined> =>
      encodeJson(await run.repair(urn, policy)) as Record<string, unknown> | undefined;
  }
  return adapted;
}

/** Blindspot's policies as the SDK takes them. `shared` is for a pack that has other policies too. */
export function adaptPolicies(launch: Launch | undefined, shared: boolean): Policies {
  const run = new Run(launch, shared);
  listenToRequests(run, shared);
  return policies.map((policy) => adapt(policy, run, launch));
}
