import { isContainer, DataKind } from "../document/cursor";
import { byteAt } from "../memory/text";

export const enum Tag {
  FixMap = 0x80,
  FixArray = 0x90,
  FixString = 0xa0,
  Nil = 0xc0,
  Unused = 0xc1,
  False = 0xc2,
  True = 0xc3,
  Binary8 = 0xc4,
  Extension8 = 0xc7,
  Float32 = 0xca,
  Float64 = 0xcb,
  Uint8 = 0xcc,
  Int8 = 0xd0,
  FixExtension1 = 0xd4,
  String8 = 0xd9,
  Array16 = 0xdc,
  Map16 = 0xde,
}

@inline export function isFixString(tag: i32): bool {
  return (tag & 0xe0) == Tag.FixString;
}

/** What a tag says. The table of these spares every reader a run of comparisons. */
@unmanaged
class TagInfo {
  kind: u8;
  /** A size that the tag itself holds. */
  size: u8;
  /** How many bytes after the tag hold a size. */
  sizeWidth: u8;
  /** How many more bytes follow whatever the size. */
  fixedBytes: u8;
}

const TAGS = memory.data(256 * offsetof<TagInfo>(), 4);

@inline function infoOf(tag: i32): TagInfo {
  return changetype<TagInfo>(TAGS + tag * offsetof<TagInfo>());
}

function describe(tag: i32, kind: DataKind, size: i32, sizeWidth: i32, fixedBytes: i32): void {
  const info = infoOf(tag);
  info.kind = <u8>kind;
  info.size = <u8>size;
  info.sizeWidth = <u8>sizeWidth;
  info.fixedBytes = <u8>fixedBytes;
}

function describeTags(): void {
  for (let tag = 0; tag < 256; tag++) describe(tag, DataKind.Number, 0, 0, 0);
  for (let size = 0; size < 32; size++) describe(Tag.FixString + size, DataKind.String, size, 0, 0);
  for (let size = 0; size < 16; size++) {
    describe(Tag.FixMap + size, DataKind.Object, size, 0, 0);
    describe(Tag.FixArray + size, DataKind.Array, size, 0, 0);
  }
  describe(Tag.Nil, DataKind.Null, 0, 0, 0);
  for (let step = 0; step < 2; step++) {
    describe(Tag.False + step, DataKind.Bool, 0, 0, 0);
    describe(Tag.Float32 + step, DataKind.Number, 0, 0, 4 << step);
    describe(Tag.Array16 + step, DataKind.Array, 0, 2 << step, 0);
    describe(Tag.Map16 + step, DataKind.Object, 0, 2 << step, 0);
  }
  for (let step = 0; step < 3; step++) {
    describe(Tag.Binary8 + step, DataKind.Opaque, 0, 1 << step, 0);
    describe(Tag.Extension8 + step, DataKind.Opaque, 0, 1 << step, 1);
    describe(Tag.String8 + step, DataKind.String, 0, 1 << step, 0);
  }
  for (let step = 0; step < 4; step++) {
    describe(Tag.Uint8 + step, DataKind.Number, 0, 0, 1 << step);
    describe(Tag.Int8 + step, DataKind.Number, 0, 0, 1 << step);
  }
  for (let step = 0; step < 5; step++)
    describe(Tag.FixExtension1 + step, DataKind.Opaque, 0, 0, (1 << step) + 1);
}

describeTags();

/** For a tag that tells the length of its whole value: that length. Otherwise 0. */
const WHOLE_BYTES = memory.data(256);

for (let tag = 0; tag < 256; tag++) {
  const info = infoOf(tag);
  const isFixed = !info.sizeWidth && !isContainer(info.kind) && tag != Tag.Unused;
  store<u8>(WHOLE_BYTES + tag, isFixed ? 1 + info.fixedBytes + info.size : 0);
}

@inline export function wholeBytes(tag: i32): u32 {
  return load<u8>(tag, WHOLE_BYTES);
}

@inline export function kindOf(tag: i32): DataKind {
  return infoOf(tag).kind;
}

@inline export function sizeWidth(tag: i32): u32 {
  return infoOf(tag).sizeWidth;
}

@inline export function fixedBytes(tag: i32): u32 {
  return infoOf(tag).fixedBytes;
}

/** The first `width` bytes at an address, big-endian, for a width from 1 to 8. */
@inline export function loadBigEndian(at: usize, width: u32): u64 {
  return bswap(load<u64>(at)) >> (<u64>(64 - width * 8));
}

/** The bytes in a string, binary or extension, the elements in an array, the pairs in a map. */
@inline export function sizeAt(at: usize): u32 {
  const info = infoOf(byteAt(at));
  return info.sizeWidth ? <u32>loadBigEndian(at + 1, info.sizeWidth) : info.size;
}

@inline export function contentAt(at: usize): usize {
  return at + 1 + sizeWidth(byteAt(at));
}
