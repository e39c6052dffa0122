import type { ProviderCatalog } from "./rows";

export const cloudflare: ProviderCatalog = { slots: [], overlaps: [], lingering: [] };
