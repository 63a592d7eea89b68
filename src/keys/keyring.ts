// The key to a state's secrets. Each function takes a deployment's `secrets_providers`.

import { DestaleError } from "../base/errors";
import { structMember } from "../pulumi/member-names";
import type { Cipher } from "../pulumi/stored-secrets";
import { cipherWith } from "./cipher";
import { findPassphrase, hasPassphrases, passphraseForCli } from "./passphrases";

/** The cause and the cure where it is plain that there is no key, and undefined where `openKey` is worth trying. */
export function whyNoKey(secretsProvider: unknown): string | undefined {
  // Values look the same under every key, so only the type tells.
  const type = structMember(secretsProvider, "type");
  if (type === "cloud") return undefined;
  if (type === "passphrase")
    return hasPassphrases() ? undefined : "no passphrase was given: set PULUMI_CONFIG_PASSPHRASE";
  return type === "service"
    ? "Pulumi Cloud holds its key: log in, and use the target `pulumi:` without --out"
    : "the state names no secrets provider that destale knows: use the target `pulumi:`";
}

/** If the key cannot be had, it rejects with the cause and the cure. */
export async function openKey(secretsProvider: unknown): Promise<Cipher> {
  const lack = whyNoKey(secretsProvider);
  if (lack !== undefined) throw new DestaleError("unreadable", lack);
  const { type, state } = membersOf(secretsProvider);
  if (type === "passphrase") return cipherWith((await findPassphrase(state)).key);
  return cipherWith(await (await import("./cloud-keys")).cloudKey(state));
}

/** What a child `pulumi` needs in its environment for a `secrets_providers`. Rejects if it must not be run on that one. */
export async function keyVariables(secretsProvider: unknown): Promise<NodeJS.ProcessEnv> {
  const { type, state } = membersOf(secretsProvider);
  if (type === "cloud") await (await import("./cloud-keys")).checkForCli(state);
  return passphraseForCli(type === "passphrase" ? state : undefined);
}

function membersOf(secretsProvider: unknown): { type: unknown; state: unknown } {
  return { type: structMember(secretsProvider, "type"), state: structMember(secretsProvider, "state") };
}
