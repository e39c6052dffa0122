import type { ProviderCatalog } from "./rows";

export const azureNative: ProviderCatalog = { slots: [], overlaps: [], lingering: [] };
