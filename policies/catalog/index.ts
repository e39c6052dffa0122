import { entry } from "../../model/collections";
import { aws } from "./aws";
import { azure } from "./azure";
import { azureNative } from "./azure-native";
import { cloudflare } from "./cloudflare";
import { gcp } from "./gcp";
import { gcpIam } from "./gcp-iam";
import { github } from "./github";
import { kubernetes } from "./kubernetes";
import type { LingeringRow, OverlapRow, ProviderCatalog, SlotRow } from "./rows";
import { tailscale } from "./tailscale";

export const catalogs: Readonly<Record<string, ProviderCatalog>> = {
  aws,
  azure,
  "azure-native": azureNative,
  cloudflare,
  gcp,
  "gcp-iam": gcpIam,
  github,
  kubernetes,
  tailscale,
};

/** Finds rows by type token. */
export function indexByType<Row>(
  rows: readonly Row[],
  typesOf: (row: Row) => readonly string[],
): (type: string) => readonly Row[] {
  const index = new Map<string, Row[]>();
  for (const row of rows) for (const type of typesOf(row)) entry(index, type, (): Row[] => []).push(row);
  const none: readonly Row[] = [];
  return (type) => index.get(type) ?? none;
}

const all = Object.values(catalogs);
const overlaps = all.flatMap((catalog) => catalog.overlaps);

export const lingeringRows: readonly LingeringRow[] = all.flatMap((catalog) => catalog.lingering);

export const slotRowsOf: (type: string) => readonly SlotRow[] = indexByType(
  all.flatMap((catalog) => catalog.slots),
  (row) => row.types,
);
export const listRowsOf: (type: string) => readonly OverlapRow[] = indexByType(overlaps, (row) => row.list.types);
export const memberRowsOf: (type: string) => readonly OverlapRow[] = indexByType(overlaps, (row) => row.member.types);

export const isCatalogued = (type: string): boolean =>
  [slotRowsOf, listRowsOf, memberRowsOf].some((rowsOf) => rowsOf(type).length > 0);
