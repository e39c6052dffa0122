import { Gap, orGap } from "../model/gap";
import type { Resource } from "../model/resource";
import { stackNameText, type Stack } from "../model/stack";
import { fingerprint, hasUnknown } from "../model/value";
import type { Policy } from "../policies/policy";

/** How a preview tells the update after it that a change is safe. Only a hash of `change` may be kept. */
export interface Receipts {
  issue(change: string): void;
  revoke(change: string): void;
  has(change: string): boolean;
}

const NOT_YET_KNOWN = "?";

/** One change to one resource, as one policy sees it. */
export class Change {
  private constructor(
    private readonly subject: readonly unknown[],
    private readonly values: readonly string[],
  ) {}

  static async of(policy: Policy, resource: Resource, stack: Stack): Promise<Change> {
    const deployed = await orGap(stack.deployed(resource));
    // Any later write voids the receipt, and the timestamp salts its hash.
    const { id, modified } = (deployed instanceof Gap ? undefined : deployed?.record) ?? {};
    const values = (policy.clearedByPreview ?? []).map((input) => resource.inputs[input]);
    return new Change(
      [stackNameText(stack.name), policy.name, resource.urn, id, modified],
      values.map((value) => (hasUnknown(value) ? NOT_YET_KNOWN : fingerprint(value))),
    );
  }

  get text(): string {
    return JSON.stringify([this.subject, this.values]);
  }

  /** Each way that a preview can have seen it, since it may not have known every value. */
  get textsInPreview(): string[] {
    const views = this.values.reduce<string[][]>(
      (sofar, value) =>
        sofar.flatMap((view) => [
          [...view, value],
          [...view, NOT_YET_KNOWN],
        ]),
      [[]],
    );
    return views.map((view) => new Change(this.subject, view).text);
  }
}
