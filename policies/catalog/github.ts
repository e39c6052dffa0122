import type { ProviderCatalog } from "./rows";

export const github: ProviderCatalog = { slots: [], overlaps: [], lingering: [] };
