import lessThan from "semver/functions/lt";
import validVersion from "semver/functions/valid";
import { derived } from "../../model/collections";
import { packageOf, parseUrn, sourcesOf, type Provider, type Resource } from "../../model/resource";
import { fingerprint, hasSealed, hasUnknown, isSet, text, type Value } from "../../model/value";
import { providers, type ProviderRow } from "../catalog/providers";

/** Text that is equal only for resources that surely live in one account. It may hold a credential: never print it. */
export type AccountOf = (resource: Resource) => string;

const ENGINE_SETTINGS = /^(version|pluginDownloadURL|pluginChecksums)$/;
/** Tailscale's way of saying "the tailnet of these credentials". */
const AMBIENT = "-";

export const providerRowOf = (resource: Resource): ProviderRow | undefined => providers[packageOf(resource.type)];

/** The setting or input that names the account outright. */
export function accountName(resource: Resource, provider = resource.provider): Value | undefined {
  const settings = providerRowOf(resource)?.namedBy ?? [];
  const values = settings.flatMap((setting) => [resource.inputs[setting], provider?.config[setting]]);
  return values.find((value) => isSet(value) && value !== AMBIENT);
}

/** The settings from which `awsAccountOf` reads. */
export const awsAccountSettings = ({ config }: Provider): readonly [Value, Value] => [
  config.assumeRoles ?? config.assumeRole ?? null,
  config.allowedAccountIds ?? null,
];

/** The account of the last role that an AWS provider assumes, or the only one that it allows. */
export function awsAccountOf(provider: Provider): string | undefined {
  const [roles, allowed] = awsAccountSettings(provider);
  const [only, another] = fingerprint(allowed).match(/\d{12}/g) ?? [];
  return [...fingerprint(roles).matchAll(/:iam::(\d{12}):role\//g)].at(-1)?.[1] ?? (another ? undefined : only);
}

const endpointsOf = derived(({ urn, config }: Provider): string => {
  const endpoints = fingerprint(config.endpoints);
  return hasUnknown(config.endpoints) ? urn : /\w/.test(endpoints) ? endpoints : "";
});

/** A global name is unique only within one AWS partition, and means something else again at a custom endpoint. */
export function realmOf({ type, inputs, provider }: Resource): string {
  if (!provider || packageOf(type) !== "aws") return "";
  const partition = /^(cn|us-gov|us-iso\w?|eu-iso\w|eusc)-/.exec(text(inputs.region ?? provider.config.region) ?? "");
  return (partition?.[1] ?? "") + endpointsOf(provider);
}

const accountOfProvider = derived((provider: Provider): string => {
  const irrelevant = providers[parseUrn(provider.urn).type.replace("pulumi:providers:", "")]?.irrelevant;
  const settings = Object.entries(provider.config).filter(
    ([key]) => !ENGINE_SETTINGS.test(key) && !irrelevant?.test(key),
  );
  const config = Object.fromEntries(settings);
  if (hasUnknown(config) || hasSealed(config)) return provider.urn;
  return awsAccountOf(provider) ?? fingerprint(config);
});

export function accountOf(resource: Resource, provider = resource.provider): string {
  const name = accountName(resource, provider);
  if (name === undefined) return provider ? accountOfProvider(provider) : resource.urn;
  return text(name) ?? originOf(resource, providerRowOf(resource)?.namedBy[0] ?? "", provider);
}

/** Stands for a setting that the preview does not know: equal only where it comes from the same place. */
export function originOf(resource: Resource, setting: string, provider = resource.provider): string {
  if (!isSet(resource.inputs[setting])) return provider?.urn ?? resource.urn;
  const sources = sourcesOf(resource, setting);
  return sources.length === 1 ? sources.join() : resource.urn;
}

/** Whether the resource's provider is known to be older than `version`. */
export function providerIsBefore({ provider }: Resource, version: string): boolean {
  const actual = validVersion(text(provider?.config.version));
  return actual !== null && lessThan(actual, version);
}
