import { derived, entry, groupBy, memoized } from "../../model/collections";
import { sourcesOf, type Resource } from "../../model/resource";
import type { Resources } from "../../model/resources";
import {
  at,
  fingerprint,
  hasSealed,
  hasSecret,
  hasUnknown,
  isSet,
  text,
  unmarked,
  type Value,
} from "../../model/value";
import type { Condition, InputPart, Kind, Part, Scope } from "../catalog/rows";
import { accountOf, originOf, realmOf, type AccountOf } from "./accounts";

/** Where in the cloud a resource writes. */
export interface Place {
  /** Equal for one place, however it was named. It may hold a secret: never print it. */
  readonly id: string;
  /** The account and region that an ARN or URL spelt out. Places that disagree here are different. */
  readonly stated: string | undefined;
  /** The parts of the key, fit to print. Absent if one is secret or unknown. */
  readonly label: string | undefined;
  readonly parent?: Parent | undefined;
}

export interface Parent {
  readonly kind: Kind;
  readonly label: string | undefined;
  /** The resource of this stack that creates it. */
  readonly resource?: Resource | undefined;
  /** Also true when some other resource of this stack supplies its name. */
  readonly managed: boolean;
}

/** Providers fill these from their own configuration when a resource leaves them out. */
const PROVIDER_DEFAULTS: Readonly<Record<string, string>> = {
  project: "project",
  region: "region",
  location: "region",
  zone: "zone",
  "metadata.namespace": "namespace",
};

const SEPARATOR = "\0";
const NO_GROUPS: Partial<Record<string, string>> = {};

const moduleOf = (type: string): string => type.replace(/\/.*/, "");
const topInput = (path: string): string => path.replace(/\..*/, "");

export function meets(holder: Value | undefined, condition: Condition | undefined): boolean {
  return (
    !condition ||
    Object.entries(condition).every(([input, values]) => values.some((value) => value === unmarked(at(holder, input))))
  );
}

const agree = (left: Place, right: Place): boolean =>
  left.stated === undefined || right.stated === undefined || left.stated === right.stated;

/** Works out the places that the resources of one plan or one state write to. */
export class Places {
  /** Whether some key could not be read because it is encrypted. */
  metSealedKey = false;
  readonly #objects = new Map<Kind, Map<string, Place>>();

  constructor(
    readonly resources: Resources,
    private readonly account: AccountOf = accountOf,
    /** Better evidence of a resource's region than its settings. */
    private readonly region?: (resource: Resource) => string | undefined,
  ) {}

  /** `undefined` where the key is incomplete, or not known well enough to compare. */
  of(resource: Resource, key: readonly Part[], scope?: Scope): Place | undefined {
    let id = "";
    let label: string | undefined = "";
    let anchor: Place | undefined;
    for (const part of key) {
      const place = this.#part(resource, typeof part === "string" ? { inputs: [part] } : part);
      if (!place) return undefined;
      id += SEPARATOR + place.id;
      if (label === undefined || place.label === undefined) label = undefined;
      else label += label && place.label ? `/${place.label}` : place.label;
      if (place.parent) anchor ??= place;
    }
    if (!anchor) id = this.#scope(resource, scope ?? "account") + id;
    return { id, stated: anchor?.stated, label, parent: anchor?.parent };
  }

  #part(resource: Resource, part: Exclude<Part, string>): Place | undefined {
    if ("self" in part) return this.#object(resource, part.self);
    const input = part.inputs.find((path) => isSet(at(resource.inputs, path))) ?? part.inputs[0] ?? "";
    const value = this.#setting(resource, input) ?? part.fallback;
    if (value === undefined) return undefined;
    if (part.kind) return this.#reference(resource, part.kind, input, value);
    if (!this.#isKnown(value)) return undefined;
    return {
      id: fingerprint(value),
      stated: undefined,
      label: hasSecret(value) ? undefined : (text(value) ?? fingerprint(value)),
    };
  }

  #reference(resource: Resource, kind: Kind, input: string, value: Value): Place | undefined {
    const urns = sourcesOf(resource, topInput(input));
    const sources = urns.flatMap((urn) => this.resources.get(urn) ?? []);
    const candidates = sources.filter(({ type }) =>
      kind.types.length > 0 ? kind.types.includes(type) : moduleOf(type) === moduleOf(resource.type),
    );
    const only = candidates.length === 1 ? candidates[0] : undefined;
    const name = text(value);
    if (!only || urns.length > 1) this.metSealedKey ||= hasSealed(value);
    // What is computed from the parent and something else may be another name altogether.
    if (name === undefined) return only && urns.length === 1 ? this.#object(only, kind) : undefined;

    const named = this.#named(resource, kind, name, hasSecret(value));
    // A dependency settles it even where the two sides' providers leave the account open.
    const own = only ? this.#namesOf(only, kind) : [];
    if (only && own.some((other) => other.short === named.short && agree(other, named)))
      return this.#object(only, kind);
    const found = this.#objectsOf(kind).get(named.id);
    if (found && agree(found, named)) return found;
    // A parent whose provider was not asked to preview it shows no name to compare.
    const nameless = own.length === 0 && urns.length === 1 && kind.names.length > 0 ? only : undefined;
    const { id, stated, label } = named;
    return { id, stated, label, parent: { kind, label, resource: nameless, managed: sources.length > 0 } };
  }

  /** An object of this stack goes by the first name that is known, so that it is the same in plan and state. */
  #object(resource: Resource, kind: Kind): Place {
    const names = this.#namesOf(resource, kind);
    const label = names[0]?.label;
    const stated = names.find((name) => name.stated)?.stated;
    return { id: names[0]?.id ?? resource.urn, stated, label, parent: { kind, label, resource, managed: true } };
  }

  readonly #namesByKind = memoized((kind: Kind) =>
    memoized((resource: Resource) => {
      const names = new Map<string, Place & { short: string }>();
      for (const property of kind.names) {
        const input = at(resource.inputs, property);
        const value = text(input) ? input : at(resource.outputs, property);
        const name = text(value);
        if (name && !names.has(name)) names.set(name, this.#named(resource, kind, name, hasSecret(value)));
      }
      return [...names.values()];
    }),
  );

  #namesOf(resource: Resource, kind: Kind): (Place & { short: string })[] {
    return this.#namesByKind(kind)(resource);
  }

  #objectsOf(kind: Kind): Map<string, Place> {
    return entry(this.#objects, kind, () => {
      const objects = this.resources.ofType(...kind.types).flatMap((resource) => {
        const object = this.#object(resource, kind);
        return this.#namesOf(resource, kind).map(({ id }) => [id, object] as const);
      });
      return new Map(objects);
    });
  }

  /** The place of the object that `holder` calls `name`, in short or long form. */
  #named(holder: Resource, kind: Kind, name: string, secret: boolean): Place & { short: string } {
    const groups = kind.forms?.find((form) => form.test(name))?.exec(name)?.groups ?? NO_GROUPS;
    const label = groups.name ?? name;
    const within = (kind.within ?? []).map((input) => groups[input] ?? this.#settingText(holder, input));
    const scope = this.#scope(holder, kind.scope, groups);
    // An empty name is a default that only the provider's credentials settle.
    const id = [label === "" ? this.account(holder) : scope, ...within, label].join(SEPARATOR);
    return {
      id: kind.ignoresCase ? id.toLowerCase() : id,
      short: kind.ignoresCase ? label.toLowerCase() : label,
      stated: groups.account && `${groups.account} ${groups.region ?? ""}`,
      label: secret ? undefined : label,
    };
  }

  /** A GCP path overrides the provider's project and region. An ARN does not, and goes into `stated`. */
  #scope(resource: Resource, scope: Scope, groups = NO_GROUPS): string {
    if (scope === "global") return realmOf(resource);
    const account = groups.project ?? this.account(resource);
    if (scope === "account") return account;
    return `${account} ${(groups.project && groups.region) ?? this.region?.(resource) ?? this.#settingText(resource, "region")}`;
  }

  #setting(resource: Resource, input: string): Value | undefined {
    const setting = PROVIDER_DEFAULTS[input];
    const own = at(resource.inputs, input);
    const value = isSet(own) || setting === undefined ? own : resource.provider?.config[setting];
    return isSet(value) ? value : undefined;
  }

  #settingText(resource: Resource, input: string): string {
    const value = this.#setting(resource, input) ?? "";
    return this.#isKnown(value) ? (text(value) ?? fingerprint(value)) : originOf(resource, input);
  }

  #isKnown(value: Value): boolean {
    const sealed = hasSealed(value);
    this.metSealedKey ||= sealed;
    return !sealed && !hasUnknown(value);
  }
}

export const placesIn = derived((resources: Resources) => new Places(resources));

/** The resources of `types` whose `part` names `parent`. */
export const childrenBy = (
  types: readonly string[],
  part: InputPart,
): ((resources: Resources, parent: Resource) => Resource[]) => {
  const index = derived((resources: Resources) =>
    groupBy(resources.ofType(...types), (child) => placesIn(resources).of(child, [part])?.parent?.resource?.urn),
  );
  return (resources, parent) => index(resources).get(parent.urn) ?? [];
};
