// Pulumi's passphrase secrets: AES-256-GCM, under a key from PBKDF2 with a salt for each stack.

import { readFileSync, realpathSync, statSync } from "node:fs";
import { getEnvironmentData, setEnvironmentData } from "node:worker_threads";
import { DestaleError, messageOf } from "../base/errors";
import { remembered } from "../base/remembered";
import { structMember } from "../pulumi/member-names";
import type { Cipher } from "../pulumi/stored-secrets";
import { crypto } from "./crypto";

const ALGORITHM = "aes-256-gcm";
const ROUNDS = 1_000_000;
const KEY_BYTES = 32;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

const SHARED_NAME = "destale: the text of PULUMI_CONFIG_PASSPHRASE_FILE";

const keys = new Map<string, Buffer>();

/** A cipher for a deployment's `secrets_providers`, if that is a passphrase and we have one. */
export function passphraseCipher(provider: unknown): Cipher | undefined {
  // A KMS's values look the same, so only the type tells.
  if (structMember(provider, "type") !== "passphrase") return undefined;
  const given = passphrase();
  if (!given) return undefined;
  const stored = String(structMember(structMember(provider, "state"), "salt"));
  const [, salt, check] = /^v1:([^:]+):(v1:.+)$/.exec(stored) ?? [];
  if (!salt || !check)
    throw new DestaleError("invalid-state", "invalid state: the passphrase's salt is damaged");

  const key = keyFor(given.text, salt);
  if (decrypt(key, check)?.toString() !== "pulumi") {
    const cause = `wrong passphrase: the one in ${given.variable} does not open this stack's secrets`;
    throw new DestaleError("unreadable", cause);
  }
  return {
    open(ciphertext) {
      const plaintext = decrypt(key, ciphertext);
      if (plaintext) return plaintext;
      throw new DestaleError(
        "invalid-state",
        "invalid state: a secret is damaged, or was sealed with another key",
      );
    },
    seal: (plaintext) => encrypt(key, plaintext),
  };
}

/** Call this before starting a thread, which then gets the passphrase without reading a pipe again. */
export function sharePassphrase(): void {
  try {
    passphrase();
  } catch {
    // The error belongs to the stacks that turn out to need a passphrase.
  }
}

/** What a child `pulumi` needs in its environment. It cannot read our pipes or descriptors a second time. */
export function passphraseVariables(): NodeJS.ProcessEnv {
  const { PULUMI_CONFIG_PASSPHRASE: text, PULUMI_CONFIG_PASSPHRASE_FILE: file } = process.env;
  if (text !== undefined || !file) return {};
  const stats = statSync(file, { throwIfNoEntry: false });
  // A shell's here-document is a file that has no name any more.
  if (stats?.isFile() && stats.nlink > 0) return { PULUMI_CONFIG_PASSPHRASE_FILE: realpathSync.native(file) };
  return stats
    ? { PULUMI_CONFIG_PASSPHRASE: passphrase()?.text, PULUMI_CONFIG_PASSPHRASE_FILE: undefined }
    : {};
}

/** As Pulumi has it: the variable wins even when it is empty, and the file's text is trimmed. */
function passphrase(): { text: string; variable: string } | undefined {
  const { PULUMI_CONFIG_PASSPHRASE: text, PULUMI_CONFIG_PASSPHRASE_FILE: file } = process.env;
  if (text !== undefined) return { text, variable: "PULUMI_CONFIG_PASSPHRASE" };
  if (!file) return undefined;
  const variable = "PULUMI_CONFIG_PASSPHRASE_FILE";
  try {
    // The file may be a pipe, which can be read only once.
    const saved = (getEnvironmentData(SHARED_NAME) as string | undefined) ?? readFileSync(file, "utf8");
    setEnvironmentData(SHARED_NAME, saved);
    // Go does not count a byte-order mark as space, so to Pulumi it is part of the passphrase.
    return { text: saved.replace(/^\p{White_Space}+|\p{White_Space}+$/gu, ""), variable };
  } catch (error) {
    throw new DestaleError("unreadable", `${variable}: ${file}: ${messageOf(error)}`);
  }
}

/** A key takes half a second to derive, and a stack is read twice when the user is asked first. */
function keyFor(text: string, salt: string): Buffer {
  const derive = () => crypto().pbkdf2Sync(text, Buffer.from(salt, "base64"), ROUNDS, KEY_BYTES, "sha256");
  return remembered(keys, `${salt}:${text}`, derive);
}

function decrypt(key: Buffer, value: string): Buffer | undefined {
  const [version, nonce = "", text = ""] = value.split(":");
  const sealed = Buffer.from(text, "base64");
  if (version !== "v1") return undefined;
  try {
    const decipher = crypto().createDecipheriv(ALGORITHM, key, Buffer.from(nonce, "base64"), {
      authTagLength: TAG_BYTES,
    });
    decipher.setAuthTag(sealed.subarray(-TAG_BYTES));
    return Buffer.concat([decipher.update(sealed.subarray(0, -TAG_BYTES)), decipher.final()]);
  } catch {
    return undefined;
  }
}

function encrypt(key: Buffer, plaintext: Uint8Array): string {
  const nonce = crypto().randomBytes(NONCE_BYTES);
  const cipher = crypto().createCipheriv(ALGORITHM, key, nonce);
  const sealed = Buffer.concat([cipher.update(plaintext), cipher.final(), cipher.getAuthTag()]);
  return `v1:${nonce.toString("base64")}:${sealed.toString("base64")}`;
}
