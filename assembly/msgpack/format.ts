import { Kind } from "../cursor";
import { byteAt } from "../text";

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
  NegativeFixInt = 0xe0,
}

@inline export function kindOf(tag: i32): Kind {
  if (tag < Tag.FixMap || tag >= Tag.NegativeFixInt) return Kind.Number;
  if (tag < Tag.FixArray) return Kind.Object;
  if (tag < Tag.FixString) return Kind.Array;
  if (tag < Tag.Nil) return Kind.String;
  if (tag <= Tag.True) return tag == Tag.Nil ? Kind.Null : Kind.Bool;
  if (tag >= Tag.Array16) return tag >= Tag.Map16 ? Kind.Object : Kind.Array;
  if (tag >= Tag.String8) return Kind.String;
  return tag >= Tag.Float32 && tag < Tag.FixExtension1 ? Kind.Number : Kind.Opaque;
}

/** For the tags from Nil to the last map: how many bytes after the tag hold a size. */
// prettier-ignore
const SIZE_WIDTHS = memory.data<u8>([
  0, 0, 0, 0, 1, 2, 4, 1, 2, 4, 0, 0, 0, 0, 0, 0,
  0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 2, 4, 2, 4,
]);

/** For the same tags: how many more bytes follow whatever the size. */
// prettier-ignore
const FIXED_BYTES = memory.data<u8>([
  0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 4, 8, 1, 2, 4, 8,
  1, 2, 4, 8, 2, 3, 5, 9, 17, 0, 0, 0, 0, 0, 0, 0,
]);

@inline function isWide(tag: i32): bool {
  return (tag & 0xe0) == Tag.Nil;
}

@inline export function sizeWidth(tag: i32): u32 {
  return isWide(tag) ? load<u8>(SIZE_WIDTHS + tag - Tag.Nil) : 0;
}

@inline export function fixedBytes(tag: i32): u32 {
  return isWide(tag) ? load<u8>(FIXED_BYTES + tag - Tag.Nil) : 0;
}

/** The first `width` bytes at an address, big-endian, for a width from 1 to 8. */
@inline export function loadBigEndian(at: usize, width: u32): u64 {
  return bswap(load<u64>(at)) >> (<u64>(64 - width * 8));
}

/** The bytes in a string, binary or extension, the elements in an array, the pairs in a map. */
@inline export function sizeAt(at: usize): u32 {
  const tag = byteAt(at);
  if (tag < Tag.FixMap) return 0;
  if (tag < Tag.Nil) return tag & (tag < Tag.FixString ? 0x0f : 0x1f);
  const width = sizeWidth(tag);
  return width ? <u32>loadBigEndian(at + 1, width) : 0;
}

@inline export function contentAt(at: usize): usize {
  return at + 1 + sizeWidth(byteAt(at));
}
