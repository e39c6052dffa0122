import { covers, packageOf, type Deployed, type Resource } from "../model/resource";
import type { State } from "../model/resources";
import { at, text } from "../model/value";
import { isCatalogued, listRowsOf, memberRowsOf, slotRowsOf } from "../policies/catalog";
import type { OverlapRow, SlotRow } from "../policies/catalog/rows";
import { managesList, placeOn } from "../policies/shared/overlaps";
import { Places, type Place } from "../policies/shared/places";
import { holderOf, slotText, type Holder } from "../policies/shared/slots";
import { isShared, ownerOf, ownersKey, type Owners } from "../policies/shared/owners";
import { Evidence, isOnAws } from "./evidence";

/** What is kept of one resource's write once its state is gone. Only `resource` is fit to print. */
export interface Claim<Row> {
  readonly row: Row;
  /** Without its properties. */
  readonly resource: Deployed;
  /** The place, whatever its account and region. */
  readonly id: string;
  /** Each is empty where the place does not depend on it, and `undefined` where state does not show it. */
  readonly account: string | undefined;
  readonly region: string | undefined;
  /** The id that a cluster gave the object, which settles whether two are the same. */
  readonly uid: string | undefined;
}

export interface SlotClaim extends Claim<SlotRow> {
  /** `the bucket policy of bucket "logs"` */
  readonly what: string;
  /** Its key in `owners`. A slot with a secret name has none. */
  readonly key: string | undefined;
  readonly owner: string | undefined;
  /** Whether singleton-resource asks for an owner even when no other stack writes it. */
  readonly wantsOwner: boolean;
}

export interface Claims {
  readonly slots: readonly SlotClaim[];
  readonly lists: readonly Claim<OverlapRow>[];
  readonly members: readonly Claim<OverlapRow>[];
  /** Whether some place is missing because its name is encrypted. */
  readonly hasSealedNames: boolean;
}

/** Stand in a place's id for the account and the region, which are compared apart since they may be unknown. */
const ACCOUNT = "\ue000";
const REGION = "\ue001";

const NO_PROPERTIES = {};
const NONE: readonly string[] = [];

function bare({ urn, type, name, record }: Resource): Deployed {
  return {
    urn,
    type,
    name,
    record: { created: record?.created, sourcePosition: record?.sourcePosition },
    inputs: NO_PROPERTIES,
    outputs: NO_PROPERTIES,
    provider: undefined,
    dependencies: NONE,
    propertyDependencies: NO_PROPERTIES,
    aliases: NONE,
    ignoreChanges: NONE,
    additionalSecretOutputs: NONE,
  };
}

/** Logical names mean nothing in another stack, so a parent goes by its name in the cloud. */
function cloudText({ resource, row, place }: Holder): string {
  const { id, stated, label, parent } = place;
  const unmanaged = parent && { kind: parent.kind, label: parent.label, managed: false };
  return slotText({ resource, row, place: { id, stated, label, parent: unmanaged } });
}

/** All that a state writes which another stack could write too. */
export function claimsIn(state: State, owners: Owners): Claims {
  const evidence = new Evidence(state);
  const places = new Places(
    state,
    // A GCP path spells out its project, so the short form of the same name must hold it too.
    (resource) => (packageOf(resource.type) === "gcp" ? evidence.account(resource) : undefined) ?? ACCOUNT,
    (resource) => (isOnAws(resource) ? REGION : undefined),
  );

  const claim = <Row>(row: Row, resource: Resource, place: Place | undefined): Claim<Row> | undefined => {
    // A URN stands for a name that is encrypted, and says nothing outside its stack.
    if (!place || place.id.includes("urn:pulumi:")) return undefined;
    const { id, stated, parent } = place;
    const [account, region] = (parent?.resource ? undefined : stated?.split(" ")) ?? [];
    return {
      row,
      resource: bare(resource),
      id,
      account: id.includes(ACCOUNT) ? (account ?? evidence.account(resource))?.toLowerCase() : "",
      region: id.includes(REGION) ? region || evidence.region(resource) : "",
      uid: packageOf(resource.type) === "kubernetes" ? text(at(resource.outputs, "metadata.uid")) : undefined,
    };
  };

  const slots: SlotClaim[] = [];
  const lists: Claim<OverlapRow>[] = [];
  const members: Claim<OverlapRow>[] = [];
  for (const resource of state.ofType(...state.types.filter(isCatalogued))) {
    // Granting the same thing twice loses nothing.
    const holder = slotRowsOf(resource.type).some((row) => row.create !== "repeats") && holderOf(resource, places);
    const slot = holder && holder.row.create !== "repeats" && claim(holder.row, resource, holder.place);
    if (slot) {
      slots.push(
        Object.assign(slot, {
          what: cloudText(holder),
          key: ownersKey(holder, holder.row.types[0]),
          owner: ownerOf(holder, owners),
          wantsOwner: isShared(holder),
        }),
      );
    }
    // Whether a list that cooperates names a member takes both states to tell.
    for (const row of listRowsOf(resource.type)) {
      const { input } = row.list;
      if (row.cooperates || !managesList(row, resource) || (input && covers(resource.ignoreChanges, input))) continue;
      const list = claim(row, resource, placeOn(row.list, resource, places));
      if (list) lists.push(list);
    }
    for (const row of memberRowsOf(resource.type)) {
      // An inline list is part of the parent, and so in this very stack if the parent is.
      const isLocal = (place: Place | undefined): boolean =>
        row.list.types.includes(place?.parent?.resource?.type ?? "");
      if (row.cooperates || (holder && isLocal(holder.place))) continue;
      const place = placeOn(row.member, resource, places);
      const member = !isLocal(place) && claim(row, resource, place);
      if (member) members.push(member);
    }
  }
  return { slots, lists, members, hasSealedNames: places.metSealedKey };
}
