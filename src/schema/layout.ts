/** A growing run of words and texts, addressed by byte offset. */
export class Layout {
  private buffer = Buffer.alloc(4096);
  private length = 0;

  /** Appends zeroed words, and returns their offset. */
  reserve(words: number): number {
    const at = this.length;
    this.length += words * 4;
    if (this.length > this.buffer.length) this.buffer = Buffer.concat([this.buffer], this.length * 2);
    return at;
  }

  set(record: number, field: number, value: number): void {
    this.buffer.writeUInt32LE(value, record + field * 4);
  }

  /** Points a field at something later in the layout. */
  link(record: number, field: number, target: number): void {
    this.set(record, field, target - record);
  }

  /** Appends UTF-8 and at least one zero, and returns its offset. */
  text(text: string): number {
    const at = this.reserve((Buffer.byteLength(text) >> 2) + 1);
    this.buffer.write(text, at);
    return at;
  }

  finish(): Uint8Array {
    return this.buffer.subarray(0, this.length);
  }
}
