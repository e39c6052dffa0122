import { createHash } from "node:crypto";
import { lstatSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Receipts } from "../judge/clearance";
import { Gap } from "../model/gap";

/** Long enough for a person to read a preview and confirm it. */
const LIFETIME_MS = 60 * 60 * 1000;

const user = process.getuid?.();
const folder = (): string => join(tmpdir(), `blindspot-${user ?? "receipts"}`);
const fileOf = (change: string): string => join(folder(), createHash("sha256").update(change).digest("hex"));

/** The temporary folder is shared, so someone else may have made this one first. On Windows it is the user's own. */
function isPrivate(): boolean {
  const stats = lstatSync(folder(), { throwIfNoEntry: false });
  return stats?.isDirectory() === true && (user === undefined || (stats.uid === user && (stats.mode & 0o077) === 0));
}

function isFresh(file: string): boolean {
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats !== undefined && Date.now() - stats.mtimeMs < LIFETIME_MS;
}

function write(change: string): void {
  mkdirSync(folder(), { recursive: true, mode: 0o700 });
  if (!isPrivate()) throw new Error("not private");
  const expired = readdirSync(folder())
    .map((name) => join(folder(), name))
    .filter((file) => !isFresh(file));
  for (const file of expired) rmSync(file, { force: true });
  writeFileSync(fileOf(change), "", { mode: 0o600 });
}

function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    // A folder that cannot be reached holds no receipt.
    return undefined;
  }
}

/** A receipt is an empty file, named by the hash of a change that a preview has found safe. */
export const fileReceipts: Receipts = {
  has: (change) => orNothing(() => isPrivate() && isFresh(fileOf(change))) ?? false,
  revoke(change) {
    if (orNothing(isPrivate)) rmSync(fileOf(change), { force: true });
  },
  issue(change) {
    try {
      write(change);
    } catch {
      throw new Gap(
        `This preview found a change safe but could not record that in ${folder()}, so the update will stop at it.`,
        "Point TMPDIR at a folder that only you can write.",
      );
    }
  },
};
