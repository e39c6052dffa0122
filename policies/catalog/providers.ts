/** How each provider's configuration says which account, project, subscription, tailnet or cluster it writes to. */
export interface ProviderRow {
  /** What this provider calls an account. */
  readonly noun: string;
  /** Settings that name the account outright. A resource's input of the same name overrides them. */
  readonly namedBy: readonly string[];
  /** Settings that cannot change the account. Two providers that differ in any other may be two accounts. */
  readonly irrelevant: RegExp;
}

const AWS: ProviderRow = {
  noun: "account",
  namedBy: [],
  irrelevant:
    /^(region|defaultTags|ignoreTags|maxRetries|retryMode|skip.*|s3UsePathStyle|forbiddenAccountIds|autoNaming)$/,
};

const AZURE: ProviderRow = {
  noun: "subscription",
  namedBy: ["subscriptionId"],
  irrelevant: /^(features|location|partnerId|disable.*|skip.*|storageUseAzuread|resourceProvider.*)$/,
};

export const providers: Readonly<Record<string, ProviderRow>> = {
  aws: AWS,
  "aws-native": AWS,
  azure: AZURE,
  "azure-native": AZURE,
  cloudflare: { noun: "account", namedBy: [], irrelevant: /^(retries|rps|m..Backoff)$/ },
  gcp: {
    noun: "project",
    namedBy: ["project"],
    irrelevant: /^(region|zone|defaultLabels|.*Attribution.*|batching|request.*|billingProject|userProjectOverride)$/,
  },
  github: { noun: "owner", namedBy: ["owner"], irrelevant: /^(.*DelayMs|maxRetries|parallelRequests|maxPerPage)$/ },
  kubernetes: {
    noun: "cluster",
    namedBy: [],
    irrelevant: /^(namespace|(enable|suppress|skip|delete|upsert|always).*|helmReleaseSettings|kubeClientSettings)$/,
  },
  tailscale: { noun: "tailnet", namedBy: ["tailnet"], irrelevant: /^(userAgent|scopes)$/ },
};
