import type { ProviderCatalog } from "./rows";

export const azure: ProviderCatalog = { slots: [], overlaps: [], lingering: [] };
