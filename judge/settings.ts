import { validate } from "@cfworker/json-schema";
import { policies } from "../policies";
import type { JsonSchema, Level, Policy } from "../policies/policy";
import { secretLeakedAsPlaintext } from "../policies/secret-leaked-as-plaintext";
import { EXEMPT_SCHEMA, type Exemption } from "./exemptions";
import { harmless } from "./message";

/** How one policy is configured. */
export interface PolicySettings {
  readonly enforcementLevel: Level;
  readonly exempt?: readonly Exemption[];
  /** Whether a finding that was already deployed, on resources that are left alone, only warns. */
  readonly newOnly?: boolean;
}

export class ConfigError extends Error {}

const LEVELS: readonly Level[] = ["advisory", "mandatory", "remediate", "disabled"];

export function optionSchemas(policy: Policy): Record<string, JsonSchema> {
  return { ...policy.options, exempt: EXEMPT_SCHEMA, newOnly: { type: "boolean" } };
}

/** The engine lets a misspelt option pass, and an audit has no engine at all. `all` has no policy, and so no options. */
function problemsWith({ enforcementLevel, ...options }: Partial<PolicySettings>, policy: Policy | undefined): string[] {
  if (enforcementLevel !== undefined && !LEVELS.includes(enforcementLevel)) {
    return [`enforcementLevel: ${JSON.stringify(enforcementLevel)} is not one of ${LEVELS.join(", ")}`];
  }
  if (Object.keys(options).length === 0) return [];
  const properties = policy ? optionSchemas(policy) : {};
  const known = [...Object.keys(properties), "enforcementLevel"];
  const unknown = Object.keys(options).filter((option) => !known.includes(option));
  if (unknown.length > 0)
    return unknown.map((option) => `there is no option ${JSON.stringify(option)}, only ${known.join(", ")}`);
  // The last error is the innermost, and the rest only lead to it.
  const error = validate(options, { properties }, "7").errors.findLast(({ keyword }) => keyword !== "false");
  return error ? [`${error.instanceLocation.slice(2)}: ${error.error}`] : (policy?.vetOptions?.(options) ?? []);
}

/** The configuration of every policy. */
export class Settings {
  readonly #byPolicy = new Map<string, PolicySettings>();

  /**
   * Takes what a `--policy-pack-config` file holds, and throws a `ConfigError` that names each mistake. In a pack that
   * is `shared` with other policies, names that are not Blindspot's are left alone.
   */
  constructor(config: Readonly<Record<string, unknown>> = {}, shared = false) {
    const given = (name: string): Partial<PolicySettings> => {
      const value = config[name] ?? {};
      return typeof value === "object" ? value : { enforcementLevel: value as Level };
    };
    const problems = Object.keys(config).flatMap((name) => {
      const policy = policies.find((candidate) => candidate.name === name);
      if (!policy && name !== "all") return shared ? [] : [`there is no policy ${JSON.stringify(name)}`];
      return problemsWith(given(name), policy).map((problem) => `${name}: ${problem}`);
    });
    if (problems.length > 0) {
      throw new ConfigError(harmless(`Blindspot's configuration is wrong. ${problems.sort().join("; ")}`));
    }
    for (const { name, level } of policies)
      this.#byPolicy.set(name, { enforcementLevel: level, ...given("all"), ...given(name) });
  }

  of<Options>({ name, level }: Pick<Policy<Options>, "name" | "level" | "options">): PolicySettings & Partial<Options> {
    return (this.#byPolicy.get(name) ?? { enforcementLevel: level }) as PolicySettings & Partial<Options>;
  }

  levelOf(name: string): Level {
    return this.#byPolicy.get(name)?.enforcementLevel ?? "disabled";
  }

  /** Only the search for leaks needs the secrets of other stacks. */
  get mayDecryptReferences(): boolean {
    const { enforcementLevel, decryptReferences } = this.of(secretLeakedAsPlaintext);
    return enforcementLevel !== "disabled" && decryptReferences !== false;
  }
}
