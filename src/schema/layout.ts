// Lays records and texts out for the core. A layout is first made unlinked: its records hold marks in place of
// what follows from the order of things, and so it compresses to a third. The bundles ship in that form.

import { AttributeField, BlockField } from "../wasm/abi";
import type { CompiledType } from "../wasm/compiled";

/** The offset of one of a block's attribute records. */
export function recordIn(block: number, index: number): number {
  return block + (BlockField.Words + index * AttributeField.Words) * 4;
}

/** No flag, count or link has such a value. A text's mark also holds the number of its field. */
const enum Placeholder {
  Text = 0x7fff0000,
  Length = 0x7fffff00,
  Id,
}

/** No UTF-8 has this byte. It becomes the zero that ends the text. */
const TEXT_END = 0xff;

/** A growing run of words, addressed by byte offset, and the texts that they point at. */
export class Layout {
  private words = new Int32Array(1024);
  private length = 0;
  /** By the index of the word that points at each. */
  private readonly texts: [word: number, text: string][] = [];

  /** Appends zeroed words, and returns their offset. */
  reserve(count: number): number {
    const at = this.length * 4;
    this.length += count;
    if (this.length > this.words.length) {
      const grown = new Int32Array(this.length * 2);
      grown.set(this.words);
      this.words = grown;
    }
    return at;
  }

  /** Appends a block with room for its attributes' records, and for a hash table at most half full. */
  reserveBlock(count: number, complete: boolean): number {
    const slotCount = 4 << (31 - Math.clz32(count | 1));
    const at = this.reserve(BlockField.Words + count * AttributeField.Words + slotCount);
    this.set(at, BlockField.Count, count);
    this.set(at, BlockField.SlotCount, slotCount);
    this.set(at, BlockField.Complete, Number(complete));
    return at;
  }

  set(record: number, field: number, value: number): void {
    this.words[record / 4 + field] = value;
  }

  /** Points a field at something else in the layout. A link backwards wraps around, here and in the core. */
  link(record: number, field: number, target: number): void {
    this.set(record, field, target - record);
  }

  /** Points a field at a text, which will be UTF-8 and a zero. */
  linkText(record: number, field: number, text: string): void {
    this.set(record, field, Placeholder.Text + field);
    this.texts.push([record / 4 + field, text]);
  }

  /** As `linkText`, where the next field holds the text's length in bytes. */
  linkName(record: number, field: number, name: string): void {
    this.linkText(record, field, name);
    this.set(record, field + 1, Placeholder.Length);
  }

  /** Records are numbered from 1, in the order in which they lie. */
  setId(record: number): void {
    this.set(record, AttributeField.Id, Placeholder.Id);
  }

  /** The number of words, the words, and then the texts in the order of the words that point at them. */
  unlinked(): Uint8Array {
    const texts = this.texts.sort(([a], [b]) => a - b).map(([, text]) => text);
    const start = 4 + this.length * 4;
    const bytes = Buffer.alloc(texts.reduce((size, text) => size + Buffer.byteLength(text) + 1, start));
    bytes.writeInt32LE(this.length);
    bytes.set(new Uint8Array(this.words.buffer, 0, this.length * 4), 4);
    let at = start;
    for (const text of texts) {
      at += bytes.write(text, at);
      bytes[at++] = TEXT_END;
    }
    return bytes;
  }
}

/** What the core reads: a copy of an unlinked layout with every mark resolved. */
export function linked(unlinked: Uint8Array): CompiledType {
  const bytes = new Uint8Array(unlinked.length & ~3);
  bytes.set(unlinked.subarray(4));
  const count = new DataView(unlinked.buffer, unlinked.byteOffset).getInt32(0, true);
  const words = new Int32Array(bytes.buffer, 0, count);
  let id = 0;
  let length = 0;
  for (let index = 0, text = count * 4; index < count; index++) {
    const word = words[index] as Placeholder;
    if (word < Placeholder.Text) continue;
    if (word === Placeholder.Id) words[index] = ++id;
    else if (word === Placeholder.Length) words[index] = length;
    else {
      words[index] = text - (index - (word - Placeholder.Text)) * 4;
      length = bytes.indexOf(TEXT_END, text) - text;
      text += length;
      bytes[text++] = 0;
    }
  }
  return { bytes, names: [] };
}
