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

const LEVELS: Level[] = ["advisory", "mandatory", "remediate", "disabled"];

export function optionSchemas(policy: Policy): Record<string, JsonSchema> {
  return { ...policy.options, exempt: EXEMPT_SCHEMA, newOnly: { type: "boolean" } };
}

/** The engine lets a misspelt option pass, and an audit has no engine at all. */
function problemsWith(policy: Policy, settings: object): string[] {
  const properties = { ...optionSchemas(policy), enforcementLevel: { enum: LEVELS } };
  const unknown = Object.keys(settings).filter((option) => !Object.hasOwn(properties, option));
  if (unknown.length > 0) {
    return unknown.map(
      (option) => `there is no option ${JSON.stringify(option)}, only ${Object.keys(properties).join(", ")}`,
    );
  }
  const { errors } = validate(settings, { properties }, "7");
  // The last error is the innermost, and the rest only lead to it.
  const error = errors.findLast(({ keyword }) => keyword !== "false");
  return error ? [`${error.instanceLocation.slice(2)}: ${error.error}`] : (policy.vetOptions?.(settings) ?? []);
}

/** The configuration of every policy. */
export class Settings {
  readonly #byPolicy = new Map<string, PolicySettings>();

  /**
   * Takes what a `--policy-pack-config` file holds, and throws a `ConfigError` that names each mistake. In a pack that
   * is `shared` with other policies, names that are not Blindspot's are left alone.
   */
  constructor(config: Readonly<Record<string, unknown>> = {}, shared = false) {
    const entry = (name: string): object => {
      const value = config[name] ?? {};
      return typeof value === "object" ? value : { enforcementLevel: value };
    };
    const known = ["all", ...policies.map(({ name }) => name)];
    const problems = Object.keys(config)
      .filter((name) => !shared && !known.includes(name))
      .map((name) => `there is no policy ${JSON.stringify(name)}`);
    const { enforcementLevel: common, ...misplaced } = entry("all") as Partial<PolicySettings>;
    problems.push(
      ...Object.keys(misplaced).map((option) => `all: only a level can be set here, not ${JSON.stringify(option)}`),
    );
    for (const policy of policies) {
      const settings = { enforcementLevel: common ?? policy.level, ...entry(policy.name) };
      problems.push(...problemsWith(policy, settings).map((problem) => `${policy.name}: ${problem}`));
      this.#byPolicy.set(policy.name, settings);
    }
    if (problems.length > 0)
      throw new ConfigError(harmless(`Blindspot's configuration is wrong. ${problems.join("; ")}`));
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
