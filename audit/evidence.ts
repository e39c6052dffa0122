import { load } from "js-yaml";
import { entry, unique } from "../model/collections";
import { packageOf, type Provider, type Resource } from "../model/resource";
import type { State } from "../model/resources";
import { at, elements, isSet, jsonIn, text, type Value } from "../model/value";
import { accountName, accountOf, awsAccountOf, providerRowOf } from "../policies/shared/accounts";

/** How one provider's state gives away its account, where `accountName` does not. */
interface Clues {
  readonly inProvider?: (provider: Provider) => string | undefined;
  readonly inResource?: (resource: Resource) => string | undefined;
  /** What to set so that state names the account. */
  readonly setting: string;
}

/** The parts of the resource's own ARN. One that it was given may be in another account. */
function ownArn(resource: Resource): Partial<Record<string, string>> {
  const arn = isSet(resource.inputs.arn) ? undefined : text(resource.outputs.arn);
  return /^arn:[^:]+:[^:]+:(?<region>[^:]+)?:(?<account>\d{12})?:/.exec(arn ?? "")?.groups ?? {};
}

function parseKubeconfig(value: Value | undefined): Value | undefined {
  try {
    const content = text(value);
    // Most are JSON, which its own parser reads much faster.
    return content === undefined ? value : (jsonIn(content) ?? (load(content) as Value));
  } catch {
    return undefined;
  }
}

function clusterServer({ config }: Provider): string | undefined {
  const kubeconfig = parseKubeconfig(config.kubeconfig);
  const named = (list: string, name: Value | undefined): Value | undefined =>
    elements(at(kubeconfig, list)).find((item) => text(at(item, "name")) === text(name));
  const context = named("contexts", config.context ?? at(kubeconfig, "current-context"));
  const server = text(at(named("clusters", config.cluster ?? at(context, "context.cluster")), "cluster.server"));
  // These lead to another cluster on each machine.
  return /\/\/(localhost|127\.|0\.0\.0\.0|\[::1]|kubernetes\.default)/.test(server ?? "") ? undefined : server;
}

const AWS: Clues = {
  inProvider: awsAccountOf,
  inResource: (resource) => ownArn(resource).account,
  setting: "`allowedAccountIds` to that one account",
};

const AZURE: Clues = {
  inResource: ({ record }) => /^\/subscriptions\/([^/]+)/i.exec(record?.id ?? "")?.[1],
  setting: "`subscriptionId`",
};

const CLUES: Readonly<Record<string, Clues>> = {
  aws: AWS,
  "aws-native": AWS,
  azure: AZURE,
  "azure-native": AZURE,
  gcp: { inResource: ({ outputs }) => text(outputs.project), setting: "`project`" },
  github: {
    inResource: ({ outputs }) => /^([^/]+)\//.exec(text(outputs.fullName) ?? "")?.[1],
    setting: "`owner`",
  },
  kubernetes: { inProvider: clusterServer, setting: "`kubeconfig` to content that is not secret" },
  tailscale: { setting: "`tailnet` to a name that is not secret" },
};

export const isOnAws = ({ type }: Resource): boolean => CLUES[packageOf(type)] === AWS;

/** How to make state name the account or the region of a resource. */
export function remedyFor(resource: Resource, missing: "account" | "region"): string | undefined {
  const setting = missing === "region" ? "`region`" : CLUES[packageOf(resource.type)]?.setting;
  return setting && `set the provider's ${setting}, deploy, and audit again`;
}

export const accountNoun = (resource: Resource): string => providerRowOf(resource)?.noun ?? "account";

/** Enough to outvote the odd resource whose ARN is another account's, such as an accepted share. */
const WITNESSES = 5;

function commonest(resources: Iterable<Resource>, clue: (resource: Resource) => string | undefined): string {
  const seen: string[] = [];
  for (const resource of resources) {
    const value = clue(resource);
    if (value && seen.push(value) === WITNESSES) break;
  }
  const votes = (value: string): number => seen.filter((other) => other === value).length;
  return unique(seen).sort((left, right) => votes(right) - votes(left))[0] ?? "";
}

/** What one state shows of the accounts and regions that it writes to. Any of it may be secret: never print it. */
export class Evidence {
  readonly #accounts = new Map<Provider, string>();
  readonly #regions = new Map<Provider, string>();

  constructor(private readonly state: State) {}

  account(resource: Resource): string | undefined {
    const { provider } = resource;
    const clues = CLUES[packageOf(resource.type)];
    const stated = text(accountName(resource));
    if (stated !== undefined || !provider || !clues) return stated;
    const { inProvider, inResource } = clues;
    const find = (): string =>
      inProvider?.(provider) ?? (inResource ? commonest(this.#sharingAccount(resource), inResource) : "");
    return entry(this.#accounts, provider, find) || undefined;
  }

  /** Only AWS takes a region from its surroundings without recording it. */
  region(resource: Resource): string | undefined {
    const { provider, inputs } = resource;
    const stated = text(inputs.region) || text(provider?.config.region) || text(resource.outputs.region);
    if (stated || !provider) return stated;
    const find = (): string =>
      commonest(this.state.all, (other) =>
        other.provider !== provider || isSet(other.inputs.region) ? undefined : ownArn(other).region,
      );
    return entry(this.#regions, provider, find) || undefined;
  }

  /** The resources that leave their account to this one's provider, or to one configured like it. */
  *#sharingAccount(resource: Resource): Generator<Resource> {
    const account = accountOf(resource);
    const pkg = packageOf(resource.type);
    for (const other of this.state.all) {
      if (other.provider && packageOf(other.type) === pkg && accountOf(other) === account) yield other;
    }
  }
}
