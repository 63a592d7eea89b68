// Finds values in JSON text and edits them there, since parsing and printing again would change other
// bytes. The core has checked the text before, so nothing here checks it again.

import { foldedName } from "../../pulumi/member-names";
import type { Path } from "../../pulumi/property-paths";

export interface Span {
  start: number;
  end: number;
}

/** A member or an element. The span is its value's, and `from` is where its key starts. */
export interface Item extends Span {
  key: string | number;
  from: number;
}

export interface Splice extends Span {
  text: string;
}

const [QUOTE, BACKSLASH, COMMA, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');
const SPACE = 0x20;

/** The document's own value, past any byte-order mark. */
export function rootOf(text: Buffer): Span {
  return { start: text.indexOf("{"), end: text.lastIndexOf("}") + 1 };
}

/** The members of an object or the elements of an array. Any other value has none. */
export function itemsOf(text: Buffer, container: Span | undefined): Item[] {
  const opening = container && text[container.start];
  if (!container || (opening !== OPEN_OBJECT && opening !== OPEN_ARRAY)) return [];
  const items: Item[] = [];
  for (let from = pastSpace(text, container.start + 1); from < container.end - 1;) {
    let key: string | number = items.length;
    let start = from;
    if (opening === OPEN_OBJECT) {
      const end = endOfString(text, from);
      key = parse(text, { start, end }) as string;
      start = pastSpace(text, pastSpace(text, end) + 1);
    }
    const end = endOfValue(text, start);
    items.push({ key, from, start, end });
    from = pastSpace(text, pastSpace(text, end) + 1);
  }
  return items;
}

/** A field of one of Pulumi's own structures. Go reads their names in any letter case, and the last wins. */
export function field(items: readonly Item[], name: string): Item | undefined {
  return items.findLast(({ key }) => foldedName(String(key)) === name);
}

export function spanAt(text: Buffer, root: Span | undefined, steps: Path): Span | undefined {
  return steps.reduce((span, step) => itemsOf(text, span).findLast(({ key }) => key === step), root);
}

export function parse(text: Buffer, span: Span | undefined): unknown {
  return span && JSON.parse(text.toString("utf8", span.start, span.end));
}

/** Removes some of a container's items, each with one comma. */
export function removals(items: readonly Item[], goes: (item: Item) => boolean): Splice[] {
  const firstKept = items.findIndex((item) => !goes(item));
  return items.flatMap((item, index) => {
    if (!goes(item)) return [];
    const [before, after] = [items[index - 1], items[index + 1]];
    const takesCommaBefore = before && firstKept >= 0 && firstKept < index;
    if (takesCommaBefore) return { start: before.end, end: item.end, text: "" };
    return { start: item.from, end: after?.from ?? item.end, text: "" };
  });
}

/** The splices must not overlap. An insertion comes before a replacement that starts at the same place. */
export function spliced(text: Buffer, splices: readonly Splice[]): Buffer[] {
  const slices: Buffer[] = [];
  let at = 0;
  for (const splice of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    slices.push(text.subarray(at, splice.start), Buffer.from(splice.text));
    at = splice.end;
  }
  return [...slices, text.subarray(at)];
}

/** The same splices, for a document in which their text starts at `offset`. */
export function shifted(splices: readonly Splice[], offset: number): Splice[] {
  return splices.map(({ start, end, text }) => ({ start: start + offset, end: end + offset, text }));
}

function pastSpace(text: Buffer, at: number): number {
  while ((text[at] ?? Infinity) <= SPACE) at++;
  return at;
}

function endOfString(text: Buffer, at: number): number {
  for (at++; at < text.length && text[at] !== QUOTE; at++) if (text[at] === BACKSLASH) at++;
  return at + 1;
}

function endOfValue(text: Buffer, at: number): number {
  for (let depth = 0; at < text.length; at++) {
    const byte = text[at] ?? 0;
    if (byte === QUOTE) at = endOfString(text, at) - 1;
    else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) depth++;
    else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) {
      if (depth-- === 0) break;
    } else if (depth === 0 && (byte === COMMA || byte <= SPACE)) break;
  }
  return at;
}
