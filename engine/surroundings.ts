import { State } from "../model/resources";
import type { Flags, Surroundings } from "../model/stack";
import { isObject, jsonIn, type Properties } from "../model/value";
import { namesCredential } from "../policies/secrets/strings";
import { flagsOf } from "./flags";
import type { Launch } from "./launch";

/** What is only learnt as the engine's requests arrive. */
export interface Progress {
  mayDecryptReferences(): boolean;
  /** The keys of the stack's secret configuration. Engines as old as 3.125 do not send them. */
  secretConfigKeys(): readonly string[] | undefined;
  /** Whether an update may have written the resource by now. */
  mayHaveWritten(urn: string): boolean;
}

function configSecrets(secretKeys: readonly string[] | undefined): Properties {
  const config = jsonIn(process.env.PULUMI_CONFIG);
  const entries = Object.entries(isObject(config) ? config : {});
  return Object.fromEntries(entries.filter(([key]) => secretKeys?.includes(key) ?? namesCredential(key)));
}

/** The surroundings of a running preview or update. */
export function surroundingsOf({ backend, invocation }: Launch, progress: Progress): Surroundings {
  let flags: Flags | undefined;
  let decrypted: Promise<State> | undefined;

  /** State is decrypted on demand, by when an update may have moved on. What it has changed stays encrypted. */
  const decrypt = async (): Promise<State> => {
    const [original, latest] = await Promise.all([backend.own("plain"), backend.own("decrypted")]);
    const readable = original.entries.map((resource) => {
      const twin = resource.record.delete ? undefined : latest.get(resource.urn);
      const isIntact = twin?.record.modified === resource.record.modified || !progress.mayHaveWritten(resource.urn);
      return twin && isIntact ? twin : resource;
    });
    return new State(readable);
  };

  return {
    state: () => backend.own("plain"),
    decryptedState: () => (decrypted ??= decrypt()),
    stateAfterUpdate: () => backend.own("after"),
    referencedState: (name, decrypt) => backend.other(name, decrypt),
    mayDecryptReferences: () => progress.mayDecryptReferences(),
    flags: () => (flags ??= flagsOf(invocation)),
    configSecrets: () => configSecrets(progress.secretConfigKeys()),
  };
}
