// Pulumi's special values: secrets and other signed objects, unknowns, and reserved keys.

import { Header, MAX_SECRET_DEPTH, CoreStatus } from "../../src/wasm/abi";
import { Cursor, items, DataKind } from "../document/cursor";
import { clearFailure, fail, failed, setHeaderWord } from "../memory/header";
import { json } from "../json/cursor";
import { moveEditsToSource, unescape } from "../json/escapes";
import { expectDocumentEnd, skipValue } from "../json/scanner";
import { skipSpace, skipString } from "../json/tokens";
import { indexMembers, memberValue } from "../document/members";
import { meetCiphertext } from "./ciphertexts";
import { edits } from "../document/edits";
import { endOf, lengthOf, spells, startOf, Text } from "../memory/text";
import { job, Scratch, scratch } from "../memory/job";
import { Vector } from "../memory/vector";

export const DEFAULTS_KEY = "__defaults";
/** How RESHAPED_MARK in src/pulumi/special-values.ts starts. */
export const MARK = "!destale";
const SIGNATURE_KEY = "4dabf18193072939515e22adb298388d";
const SECRET_SIGNATURE = "1b47061264138c4ac30d75fd1eb44270";
const OUTPUT_SIGNATURE = "d0e6a833031e9bbcd3f4e8bde6ca49a4";

export function isReservedKey(key: Text): bool {
  return spells(key, DEFAULTS_KEY) || spells(key, "__meta") || spells(key, "__pulumi_raw_state_delta");
}

/** State has one sentinel for an unknown value; the wire has six more, by type. */
export function isUnknownText(text: Text): bool {
  return (
    lengthOf(text) == 36 &&
    (spells(text, "04da6b54-80e4-46f7-96ec-b56ff0331ba9") ||
      spells(text, "1c4a061d-8072-4f0a-a4cb-0ff528b18fe7") ||
      spells(text, "3eeb2bf0-c639-47a8-9e75-3b44932eb421") ||
      spells(text, "6a19a0b0-7e62-4c92-b797-7f8e31da9cc2") ||
      spells(text, "030794c1-ac77-496b-92df-f27374a8bd58") ||
      spells(text, "e48ece36-62e2-4504-bad9-02848725956a") ||
      spells(text, "dd056dcd-154b-4c76-9bd3-c8f88648b5ff"))
  );
}

/** The signature of the object whose members are the items from `first` on; 0 for a plain one. */
@inline export function signatureOf(first: u32): usize {
  return memberValue(first, SIGNATURE_KEY);
}

@inline export function isSecretSignature<C extends Cursor>(cursor: C, signature: usize): bool {
  return isSignature(cursor, signature, SECRET_SIGNATURE);
}

/** An output value wraps a value with its dependencies, and has none while it is unknown. */
@inline export function isOutputSignature<C extends Cursor>(cursor: C, signature: usize): bool {
  return isSignature(cursor, signature, OUTPUT_SIGNATURE);
}

function isSignature<C extends Cursor>(cursor: C, signature: usize, expected: string): bool {
  return (
    signature != 0 && cursor.kind(signature) == DataKind.String && spells(cursor.text(signature), expected)
  );
}

@unmanaged
class OpenSecret {
  /** The string that holds the value as JSON or encrypted; 0 for a value in place. */
  source: usize;
  /** Its unescaped copy. The host's plaintext has none: edits in that are the host's to apply. */
  copy: usize;
  firstEdit: u32;
}

export const openSecrets = changetype<Vector<OpenSecret>>(scratch(Scratch.OpenSecrets));

/**
 * Returns the value of the secret whose members are the items from `first` on, or 0 if it is
 * encrypted. Either way `closeSecrets` must follow.
 */
export function openSecret<C extends Cursor>(cursor: C, first: u32): usize {
  meetCiphertext(0);
  if (!indexMembers(first, items.length)) return 0;
  if (openSecrets.length == <u32>MAX_SECRET_DEPTH) return fail(CoreStatus.TooDeep, items.at(first).start);
  const value = memberValue(first, "value");
  if (value || !cursor.hasTextSecrets) {
    remember(0, 0);
    return value;
  }
  const plaintext = memberValue(first, "plaintext");
  if (plaintext) return openText(plaintext, true);
  const ciphertext = memberValue(first, "ciphertext");
  if (!ciphertext) return 0;
  // A secret inside an opened one keeps the key `ciphertext`, but holds plain JSON.
  const isInDocument = ciphertext >= job.documentStart && ciphertext < job.documentEnd;
  if (openSecrets.length || !isInDocument) return openText(ciphertext, false);
  const opened = meetCiphertext(ciphertext);
  return opened ? openJson(opened, ciphertext, 0, true) : 0;
}

/** Opens a string that may hold JSON, as a provider's settings and `__meta` do, or returns 0. See `closeSecrets`. */
export function openEmbedded(source: usize): usize {
  return openText(source, false);
}

function openText(source: usize, mustBeJson: bool): usize {
  const isString = json.kind(source) == DataKind.String;
  const copy = isString ? unescape(source + 1, skipString(source) - 1) : 0;
  return openJson(copy, source, startOf(copy), mustBeJson);
}

/** The text's own nesting adds to that around the secret, or secrets in secrets could exhaust the stack. */
function openJson(text: Text, source: usize, copy: usize, mustBeJson: bool): usize {
  if (failed()) return 0;
  const value = skipSpace(startOf(text));
  expectDocumentEnd(skipValue(value, job.depth), endOf(text));
  if (!failed()) {
    remember(source, copy);
    return value;
  }
  if (job.status == CoreStatus.OutOfMemory) return 0;
  const isTooDeep = job.status == CoreStatus.TooDeep;
  clearFailure();
  return isTooDeep
    ? fail(CoreStatus.TooDeep, source)
    : mustBeJson
      ? fail(CoreStatus.BadPlaintext, source)
      : 0;
}

function remember(source: usize, copy: usize): void {
  const secret = openSecrets.push();
  secret.source = source;
  secret.copy = copy;
  secret.firstEdit = edits.length;
}

/** Closes secrets until `depth` are open, moving edits and errors from copies to their sources. */
export function closeSecrets(depth: u32): void {
  while (openSecrets.length > depth) {
    const secret = openSecrets.at(--openSecrets.length);
    if (!secret.source) continue;
    if (failed()) setHeaderWord(Header.ErrorAt, secret.source);
    else if (secret.copy) moveEditsToSource(secret.firstEdit, secret.copy, secret.source + 1);
  }
}

/** Opens secrets until it reaches another value, or 0 at an encrypted one. See `closeSecrets`. */
export function reveal<C extends Cursor>(cursor: C, at: usize): usize {
  const first = items.length;
  while (at && cursor.kind(at) == DataKind.Object) {
    cursor.read(at);
    const isSecret = isSecretSignature(cursor, signatureOf(first));
    if (isSecret) at = openSecret(cursor, first);
    items.length = first;
    if (!isSecret) break;
  }
  return at;
}

/** As `reveal`, for a caller that makes no edits. The value lasts as long as the job. */
export function peek(at: usize): usize {
  const depth = openSecrets.length;
  const value = reveal(json, at);
  closeSecrets(depth);
  return value;
}
