import { entry } from "../model/collections";
import { Gap } from "../model/gap";
import { parseUrn } from "../model/resource";
import type { State } from "../model/resources";
import { stackNameText, type StackName } from "../model/stack";
import { exportState, type Cli } from "./cli";
import type { Invocation } from "./invocation";

/** The `pulumi` that reaches the same backend as the running one. It never guesses. */
function cliOf(invocation: Invocation | undefined): Cli {
  if (invocation) return invocation;
  // Both outrank a project's `backend.url`. Current engines set the second on a Pulumi Cloud login.
  const url = process.env.PULUMI_BACKEND_URL ?? process.env.PULUMI_API;
  if (url) return { binary: "pulumi", env: { PULUMI_BACKEND_URL: url } };
  throw new Gap("The project's backend cannot be told from inside the pack here.", "Set PULUMI_BACKEND_URL.");
}

/** Reads states from the backend of the running deployment, each at most once. */
export class Backend {
  readonly #reads = new Map<string, Promise<State>>();

  constructor(
    private readonly name: StackName,
    private readonly invocation: Invocation | undefined,
  ) {}

  own(purpose: "plain" | "decrypted" | "after"): Promise<State> {
    const subject = `This stack's state could not be ${purpose === "decrypted" ? "decrypted" : "read"}.`;
    return this.#once(purpose, subject, async () => {
      const { organization, project, stack } = this.name;
      // A legacy DIY backend has no organisation, and takes no qualified name.
      const qualified = organization ? stackNameText(this.name) : stack;
      const state = await exportState(cliOf(this.invocation), qualified, purpose === "decrypted");
      const first = state.entries[0] && parseUrn(state.entries[0].urn);
      if (!first || (first.project === project && first.stack === stack)) return state;
      throw new Gap("The backend holds another project's state under this name.", "Rename one of the two stacks.");
    });
  }

  other(name: string, decrypt: boolean): Promise<State> {
    const subject = `The referenced stack ${JSON.stringify(name)} could not be ${decrypt ? "decrypted" : "read"}.`;
    return this.#once(subject, subject, () => exportState(cliOf(this.invocation), name, decrypt));
  }

  #once(key: string, subject: string, read: () => Promise<State>): Promise<State> {
    return entry(this.#reads, key, async () => {
      try {
        return await read();
      } catch (error) {
        throw error instanceof Gap ? new Gap(`${subject} ${error.reason}`, error.remedy) : error;
      }
    });
  }
}
