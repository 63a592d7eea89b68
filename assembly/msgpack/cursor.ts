import { Fate, items, DataKind } from "../document/cursor";
import { removeBytes, replaceBytes } from "../document/edits";
import { byteAt, Text, textAt } from "../memory/text";
import { contentAt, fixedBytes, isFixString, kindOf, loadBigEndian, sizeAt, sizeWidth, Tag } from "./format";
import { skipValue } from "./scanner";

/** The Cursor over msgpack bytes. */
@unmanaged
export class MsgpackCursor {
  @inline get hasTextSecrets(): bool {
    return false;
  }

  @inline kind(at: usize): DataKind {
    return kindOf(byteAt(at));
  }

  @inline isTrue(at: usize): bool {
    return byteAt(at) == Tag.True;
  }

  number(at: usize): f64 {
    const tag = byteAt(at);
    const width = fixedBytes(tag);
    if (!width) return <f64>load<i8>(at);
    const bits = loadBigEndian(at + 1, width);
    if (tag == Tag.Float32) return <f64>reinterpret<f32>(<u32>bits);
    if (tag == Tag.Float64) return reinterpret<f64>(bits);
    const unused = <i64>(64 - width * 8);
    return tag < Tag.Int8 ? <f64>bits : <f64>(((<i64>bits) << unused) >> unused);
  }

  @inline text(at: usize): Text {
    return textAt(contentAt(at), sizeAt(at));
  }

  end(at: usize): usize {
    return skipValue(at);
  }

  read(at: usize): void {
    const keyed = this.kind(at) == DataKind.Object;
    const count = sizeAt(at);
    const first = items.length;
    if (!items.grow(count)) return;
    at = contentAt(at);
    // Nothing here moves the items, so their address is worked out once.
    const end = items.at(first + count);
    for (let item = items.at(first); item != end; item = item.next) {
      item.start = at;
      item.key = keyed ? this.keyAt(at) : 0;
      item.value = at = keyed ? skipValue(at) : at;
      item.end = at = skipValue(at);
      item.fate = Fate.Open;
    }
  }

  @inline private keyAt(at: usize): Text {
    const tag = byteAt(at);
    if (isFixString(tag)) return textAt(at + 1, tag & 0x1f);
    return kindOf(tag) == DataKind.String ? this.text(at) : 0;
  }

  /** The count keeps its width, so that no other byte moves. */
  resize(container: usize, kept: u32): void {
    const tag = byteAt(container);
    const width = sizeWidth(tag);
    if (width) replaceBytes(container + 1, container + 1 + width, width, kept);
    else replaceBytes(container, container + 1, 1, (tag & 0xf0) | kept);
  }

  cut(_container: usize, index: u32, _first: u32, _tail: u32, _end: u32): void {
    removeBytes(items.at(index).start, items.at(index).end);
  }
}

export const msgpack = changetype<MsgpackCursor>(0);
