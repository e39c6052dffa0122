import type { ProviderCatalog } from "./rows";

/** Type tokens from the names that programs use: "pubsub.Topic" gives "gcp:pubsub/topic:Topic". */
export const gcpTokens = (...names: readonly string[]): string[] =>
  names.map((name) => {
    const [module = "", type = ""] = name.split(".");
    return `gcp:${module}/${type.charAt(0).toLowerCase()}${type.slice(1)}:${type}`;
  });

export const gcp: ProviderCatalog = { slots: [], overlaps: [], lingering: [] };
