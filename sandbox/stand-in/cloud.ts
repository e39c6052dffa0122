import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/**
 * The model cloud: values at addresses such as `bucket/logs/policy`. It is a folder with a file for each, since every
 * provider of a deployment is a process of its own.
 */
export class Cloud {
  constructor(private readonly folder: string) {
    mkdirSync(folder, { recursive: true });
  }

  /** Every address that starts with `prefix`, sorted. */
  list(prefix = ""): string[] {
    const addresses = readdirSync(this.folder)
      .filter((file) => !file.startsWith("."))
      .map(decodeURIComponent);
    return addresses.filter((address) => address.startsWith(prefix)).sort();
  }

  get(address: string): unknown {
    try {
      return JSON.parse(readFileSync(this.#file(address), "utf8"));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
      throw error;
    }
  }

  has(address: string): boolean {
    return this.get(address) !== undefined;
  }

  put(address: string, value: unknown): void {
    const draft = join(this.folder, `.${process.pid}`);
    writeFileSync(draft, JSON.stringify(value ?? true));
    renameSync(draft, this.#file(address));
  }

  /** Removes an address and all that lies under it. */
  remove(address: string): void {
    for (const gone of [address, ...this.list(`${address}/`)]) rmSync(this.#file(gone), { force: true });
  }

  #file(address: string): string {
    return join(this.folder, encodeURIComponent(address));
  }
}
