// The forms that Pulumi gives one deployment: the service's answer, the CLI's export, and a checkpoint.

import { DestaleError } from "../../base/errors";
import { parsedOr } from "../../base/json";
import { isRecord } from "../../base/objects";
import { byText } from "../../base/order";
import { sha256 } from "../../files/crypto";
import type { Slices } from "../../files/write";
import { structMember } from "../../pulumi/member-names";
import { SIGNATURE_KEY } from "../../pulumi/special-values";

const code = (character: string): number => character.charCodeAt(0);
const [QUOTE, BACKSLASH, COMMA, COLON] = [code('"'), code("\\"), code(","), code(":")];
const [SPACE, NEWLINE] = [code(" "), code("\n")];
const [OPEN_OBJECT, CLOSE_OBJECT, OPEN_ARRAY, CLOSE_ARRAY] = [code("{"), code("}"), code("["), code("]")];
const INDENT = 4;
const DEPLOYMENT_KEY = '"deployment":';

/** The deployment in an export. The parser's own message is dropped, since it quotes the text. */
export function deploymentIn(slices: Slices): unknown {
  const parsed = parsedOr(Buffer.concat(slices).toString());
  if (parsed === undefined) throw new DestaleError("invalid-json", "the stack's export is not JSON");
  return structMember(parsed, "deployment");
}

/** A digest of what an import keeps. It encrypts secrets afresh and prints everything anew. */
export function likenessOf(deployment: unknown): string {
  const resources = structMember(deployment, "resources") as unknown[] | null | undefined;
  const values = resources?.map((resource) => [
    structMember(resource, "urn"),
    structMember(resource, "id"),
    structMember(resource, "inputs") ?? {},
    structMember(resource, "outputs") ?? {},
  ]);
  const text = JSON.stringify(values ?? [], (_, value: unknown) => {
    if (!isRecord(value)) return value;
    return value[SIGNATURE_KEY] ?? Object.fromEntries(Object.entries(value).sort(([a], [b]) => byText(a, b)));
  });
  return sha256([Buffer.from(text)]);
}

/** What a self-managed backend stores for an export. The CLI prints `deployment` as the last member. */
export function checkpointOf(exported: Slices, stack: string): Buffer[] {
  const text = minified(Buffer.concat(exported));
  const at = text.indexOf(DEPLOYMENT_KEY);
  if (at < 0) throw new DestaleError("not-a-state", "the stack's export has no deployment");
  const keys = Buffer.from(`"checkpoint":{"stack":${JSON.stringify(stack)},"latest":`);
  return [text.subarray(0, at), keys, text.subarray(at + DEPLOYMENT_KEY.length), Buffer.from("}")];
}

/**
 * The bytes that `pulumi stack export` prints for the service's answer, so that a plan's hash holds either
 * way. Like the CLI it changes only white space: parsing would change escapes and round large numbers.
 */
export function exportOf(answer: Buffer): Buffer {
  const text = minified(answer);
  let out = Buffer.allocUnsafe(3 * text.length + 1);
  let length = 0;
  let depth = 0;
  const breakLine = (): void => {
    out[length++] = NEWLINE;
    for (const end = length + depth * INDENT; length < end;) out[length++] = SPACE;
  };
  for (let at = 0; at < text.length;) {
    const byte = text[at];
    const end = tokenEnd(text, at);
    const needed = length + (end - at) + (depth + 1) * INDENT + 3;
    if (needed > out.length) out = Buffer.concat([out], 2 * needed);
    if (isClosing(byte) && !isOpening(text[at - 1])) {
      depth = Math.max(0, depth - 1);
      breakLine();
    }
    while (at < end) out[length++] = text[at++] as number;
    if (byte === COLON) out[length++] = SPACE;
    else if (byte === COMMA) breakLine();
    else if (isOpening(byte) && !isClosing(text[at])) {
      depth++;
      breakLine();
    }
  }
  out[length++] = NEWLINE;
  return out.subarray(0, length);
}

function minified(text: Buffer): Buffer {
  const out = Buffer.allocUnsafe(text.length);
  let length = 0;
  for (let at = 0; at < text.length;) {
    if ((text[at] as number) <= SPACE) at++;
    else for (const end = tokenEnd(text, at); at < end;) out[length++] = text[at++] as number;
  }
  return out.subarray(0, length);
}

/** A string counts as one token, and so does any other single byte. */
function tokenEnd(text: Buffer, start: number): number {
  if (text[start] !== QUOTE) return start + 1;
  let at = start + 1;
  while (at < text.length && text[at] !== QUOTE) at += text[at] === BACKSLASH ? 2 : 1;
  return Math.min(at + 1, text.length);
}

function isOpening(byte: number | undefined): boolean {
  return byte === OPEN_OBJECT || byte === OPEN_ARRAY;
}

function isClosing(byte: number | undefined): boolean {
  return byte === CLOSE_OBJECT || byte === CLOSE_ARRAY;
}
