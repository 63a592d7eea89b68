import { AttributeField, BlockField } from "../wasm/abi";

/** The offset of one of a block's attribute records. */
export function recordIn(block: number, index: number): number {
  return block + (BlockField.Words + index * AttributeField.Words) * 4;
}

/** A growing run of words and texts, addressed by byte offset. */
export class Layout {
  private bytes = Buffer.alloc(4096);
  private view = new DataView(this.bytes.buffer);
  private length = 0;

  /** Appends zeroed words, and returns their offset. */
  reserve(words: number): number {
    const at = this.length;
    this.length += words * 4;
    if (this.length > this.bytes.length) {
      const grown = Buffer.alloc(this.length * 2);
      grown.set(this.bytes);
      this.bytes = grown;
      this.view = new DataView(grown.buffer);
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
    this.view.setUint32(record + field * 4, value, true);
  }

  /** Points a field at something else in the layout. A link backwards wraps around, here and in the core. */
  link(record: number, field: number, target: number): void {
    this.set(record, field, target - record);
  }

  /** Appends UTF-8 and at least one zero, points a field at it, and returns its length. */
  linkText(record: number, field: number, text: string): number {
    const at = this.reserve(text.length + 1);
    const length = this.bytes.write(text, at);
    this.length = at + (length & ~3) + 4;
    this.link(record, field, at);
    return length;
  }

  setName(record: number, name: string): void {
    this.set(record, AttributeField.NameLength, this.linkText(record, AttributeField.Name, name));
  }

  finish(): Uint8Array {
    return this.bytes.subarray(0, this.length);
  }
}
