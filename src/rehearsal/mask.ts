// Providers quote values in their errors: whole, escaped, cut short or in pieces. No report may hold one.

import { isRecord } from "../base/objects";
import { isSecret, RESERVED_KEYS, SIGNATURE_KEY } from "../pulumi/special-values";
import { valueAt } from "../pulumi/listed-defaults";
import { formatPath, parsePath } from "../pulumi/property-paths";
import type { Struct } from "../pulumi/protocol/struct";
import type { Resource } from "./state/resources";

const MASK = "[value]";
const MAX_READ = 4000;
const MAX_SHOWN = 600;

/** A stretch this long that a message shares with a value is taken for a quotation of it. */
const STRETCH = { plain: 12, secret: 5 };

const WORD = /[\p{L}\p{N}]/u;

interface Texts {
  plain: Set<string>;
  secret: Set<string>;
  /** The keys outside secrets. */
  names: Set<string>;
}

/** One line, without the values of this resource or of its provider's settings. */
export function masked(message: string, resource: Resource, settings: Struct = {}): string {
  const { urn, type, id, inputs, outputs } = resource;
  const texts: Texts = { plain: new Set(), secret: new Set(), names: new Set() };
  collect([id, inputs, outputs, settings], texts, false);

  const text = oneLine(
    message
      .replaceAll(urn, "the resource")
      .replaceAll(type, "this type")
      .replace(/\d+ errors? occurred:\s*\*?/g, ""),
  ).slice(0, MAX_READ);
  const lower = folded(text);
  const hidden = new Uint8Array(text.length);
  // A value that was cut off here may be too short to recognise.
  if (text.length === MAX_READ) hidden.fill(1, -STRETCH.plain);
  for (const kind of ["plain", "secret"] as const) {
    for (const value of texts[kind])
      hideOccurrences(lower, value, hidden, kind === "plain" || value.length < 3);
    const all = [...texts[kind]].join("\0");
    for (let at = 0; at + STRETCH[kind] <= text.length; at++) {
      const stretch = lower.slice(at, at + STRETCH[kind]);
      if (stretch.trim() === stretch && all.includes(stretch)) hidden.fill(1, at, at + stretch.length);
    }
    // What stands in quotes may be a short piece of a value, such as one member of a policy.
    for (const { 2: quoted = "", index } of lower.matchAll(/(["'`])([^"'`]{3,}?)\\?\1/g)) {
      const isName = kind === "plain" && texts.names.has(quoted.replaceAll("_", ""));
      if (!isName && all.includes(quoted)) hidden.fill(1, index + 1, index + 1 + quoted.length);
    }
  }
  // The rest of a word would give away the part that is hidden.
  for (const { 0: word, index } of text.matchAll(/[\p{L}\p{N}]+/gu)) {
    if (hidden.subarray(index, index + word.length).includes(1)) hidden.fill(1, index, index + word.length);
  }
  const shown = text.replace(/[^]/g, (unit, at: number) => (!hidden[at] ? unit : hidden[at - 1] ? "" : MASK));
  return shown.length > MAX_SHOWN ? `${shown.slice(0, MAX_SHOWN)}…` : shown;
}

/** Sorted, and each cut off where it enters a secret, whose keys are secret too. */
export function safePaths(paths: readonly string[], { inputs, outputs }: Resource): string[] {
  const cut = paths.map((path) => {
    const steps = parsePath(path);
    const entersSecret = (step: string | number, depth: number): boolean =>
      [inputs, outputs].some((values) =>
        isSecret((valueAt(values, steps.slice(0, depth)) as Struct | null)?.[step]),
      );
    return formatPath(steps.slice(0, steps.findIndex(entersSecret) + 1 || undefined));
  });
  return [...new Set(cut)].sort();
}

function collect(value: unknown, texts: Texts, inSecret: boolean): void {
  if (isSecret(value)) collect(value.value, texts, true);
  else if (Array.isArray(value)) for (const element of value) collect(element, texts, inSecret);
  else if (isRecord(value)) {
    for (const [key, member] of Object.entries(value)) {
      if (!inSecret) texts.names.add(folded(key));
      if (key !== SIGNATURE_KEY && !RESERVED_KEYS.has(key))
        collect(inSecret ? [key, member] : member, texts, inSecret);
    }
  } else if (
    typeof value === "string" ||
    typeof value === "number" ||
    (inSecret && typeof value === "boolean")
  ) {
    for (const form of formsOf(String(value), inSecret))
      texts[inSecret ? "secret" : "plain"].add(folded(oneLine(form)));
  }
}

/** The ways in which a provider may print a value. */
function formsOf(value: string, isHidden: boolean): string[] {
  const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);
  const forms = [value, escaped(value), escaped(escaped(value))];
  if (!isHidden) return forms;
  const bytes = Buffer.from(value);
  const encoded = [encodeURIComponent(bytes.toString()), bytes.toString("base64"), bytes.toString("hex")];
  // A short word of a longer secret would be missed as a stretch.
  const words = value.split(/[^\p{L}\p{N}]+/u).filter(({ length }) => length >= 3 && length < STRETCH.secret);
  return [...forms, ...encoded, ...words];
}

function hideOccurrences(text: string, value: string, hidden: Uint8Array, asWord: boolean): void {
  if (value === "") return;
  const splitsWord = (at: number): boolean => WORD.test(text.charAt(at - 1)) && WORD.test(text.charAt(at));
  for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + 1)) {
    if (!asWord || !(splitsWord(at) || splitsWord(at + value.length))) hidden.fill(1, at, at + value.length);
  }
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** In lower case, and of the same length. */
function folded(text: string): string {
  return text.replaceAll("İ", "i").toLowerCase();
}
