// Describes protobuf messages by just the fields in use, and infers their TypeScript types:
//
//   const Failure = message({ property: [1, string], reasons: [2, repeated(string)] });
//
// Decoding skips other fields, and gives an absent one its zero value (`undefined` for a message).
// Encoding writes every field that is not `undefined`.

import { Reader, util, Writer } from "protobufjs/minimal";

export enum Wire {
  Varint = 0,
  Fixed64 = 1,
  Delimited = 2,
}

/** What a field can hold: decoded as `Out`, encoded from `In`, and `Absent` when it was not sent. */
export interface Kind<Out, In = Out, Absent = Out> {
  wire: Wire;
  absent(): Absent;
  read(reader: Reader): Out;
  write(writer: Writer, value: In): void;
}

/** A repeated or map field. */
interface Collection<Out, In> {
  absent(): Out;
  readInto(collection: Out, reader: Reader, wire: Wire): void;
  writeAll(writer: Writer, id: number, collection: In): void;
}

export interface Message<Out, In = Out> extends Kind<Out, In, undefined> {
  decode(bytes: Uint8Array): Out;
  encode(value: In): Buffer;
}

type Field = Kind<unknown, unknown, unknown> | Collection<unknown, unknown>;
type Fields = Record<string, readonly [id: number, field: Field]>;

export type Decoded<F> =
  F extends Collection<infer Out, never> ? Out : F extends Kind<infer Out, never, unknown> ? Out : never;
export type Encodable<F> =
  F extends Collection<unknown, infer In> ? In : F extends Kind<unknown, infer In, unknown> ? In : never;
type DecodedFields<F extends Fields> = { [K in keyof F]: Decoded<F[K][1]> | ReturnType<F[K][1]["absent"]> };
type EncodableFields<F extends Fields> = { [K in keyof F]?: Encodable<F[K][1]> };

export const bytes: Kind<Buffer, Uint8Array> = {
  wire: Wire.Delimited,
  absent: () => Buffer.alloc(0),
  read: (reader) => asBuffer(reader.bytes()),
  write: (writer, value) => writer.bytes(value),
};

export const string: Kind<string> = {
  wire: Wire.Delimited,
  absent: () => "",
  read: (reader) => bytes.read(reader).toString(),
  // protobufjs writes a lone surrogate in a short string as bytes that are not UTF-8.
  write: (writer, value) => (/\p{Cs}/u.test(value) ? writer.bytes(Buffer.from(value)) : writer.string(value)),
};

export const bool: Kind<boolean> = {
  wire: Wire.Varint,
  absent: () => false,
  read: (reader) => int.read(reader) !== 0,
  write: (writer, value) => writer.bool(value),
};

/** An int32, an int64 or an enum. Exact up to 2^53. */
export const int: Kind<number> = {
  wire: Wire.Varint,
  absent: () => 0,
  read: (reader) => util.LongBits.from(reader.int64()).toNumber(),
  write: (writer, value) => writer.int64(value),
};

export const double: Kind<number> = {
  wire: Wire.Fixed64,
  absent: () => 0,
  read: (reader) => reader.double(),
  write: (writer, value) => writer.double(value),
};

/** For an `optional` field or a member of a `oneof`, where absent is not the same as zero. */
export function optional<Out, In>(kind: Kind<Out, In, unknown>): Kind<Out, In, undefined> {
  return { ...kind, absent: () => undefined };
}

/** For a message that holds itself. Its type then has to be written out. */
export function lazy<Out, In = Out>(get: () => Kind<Out, In, undefined>): Kind<Out, In, undefined> {
  return {
    wire: Wire.Delimited,
    absent: () => undefined,
    read: (reader) => get().read(reader),
    write: (writer, value) => get().write(writer, value),
  };
}

export function repeated<Out, In>(kind: Kind<Out, In, unknown>): Collection<Out[], readonly In[]> {
  return {
    absent: () => [],
    readInto(list, reader, wire) {
      if (wire === Wire.Delimited && kind.wire !== Wire.Delimited) {
        const packed = Reader.create(reader.bytes());
        while (packed.pos < packed.len) list.push(kind.read(packed));
      } else list.push(readValue(kind, reader, wire));
    },
    writeAll(writer, id, list) {
      for (const value of list) writeValue(kind, writer, id, value);
    },
  };
}

/** A map with string keys, as a plain object. Any key is safe, `__proto__` too. */
export function mapOf<Out, In>(
  kind: Kind<Out, In, unknown>,
): Collection<Record<string, Out>, Readonly<Record<string, In | undefined>>> {
  const entry = message({ key: [1, string], value: [2, optional<unknown, unknown>(kind)] });
  return {
    absent: () => ({}),
    readInto(map, reader, wire) {
      const { key, value = kind.read(Reader.create(Buffer.alloc(8))) } = readValue(entry, reader, wire);
      if (key !== "__proto__") map[key] = value as Out;
      else Object.defineProperty(map, key, { value, enumerable: true, writable: true, configurable: true });
    },
    writeAll(writer, id, map) {
      for (const [key, value] of Object.entries(map)) {
        if (value !== undefined) writeValue(entry, writer, id, { key, value });
      }
    },
  };
}

export function message<const F extends Fields>(fields: F): Message<DecodedFields<F>, EncodableFields<F>> {
  const all = Object.entries(fields).map(([name, [id, field]]) => ({
    name,
    id,
    field,
    isOnce: field.absent() === undefined,
  }));
  const byId = new Map(all.map((each) => [each.id, each]));
  return delimited(
    (reader, end) => {
      const value: Record<string, unknown> = {};
      for (const { name, field } of all) value[name] = field.absent();
      while (reader.pos < end) {
        const tag = reader.uint32();
        const known = byId.get(tag >>> 3);
        if (tag >>> 3 === 0) throw new RangeError("a field has the number 0");
        if (!known) reader.skipType(tag & 7);
        else if ("readInto" in known.field) known.field.readInto(value[known.name], reader, tag & 7);
        // Protobuf would merge the two. No encoder writes that, and taking either would lose data.
        else if (known.isOnce && value[known.name] !== undefined) throw new RangeError("a field comes twice");
        else value[known.name] = readValue(known.field, reader, tag & 7);
      }
      return value as DecodedFields<F>;
    },
    (writer, value) => {
      for (const { name, id, field } of all) {
        if (value[name] === undefined) continue;
        if ("writeAll" in field) field.writeAll(writer, id, value[name]);
        else writeValue(field, writer, id, value[name]);
      }
    },
  );
}

/** A message that the program holds in another form. */
export function converted<Out, In, InnerOut, InnerIn>(
  inner: Message<InnerOut, InnerIn>,
  from: (decoded: InnerOut) => Out,
  to: (value: In) => InnerIn,
): Message<Out, In> {
  return {
    ...inner,
    read: (reader) => from(inner.read(reader)),
    write: (writer, value) => inner.write(writer, to(value)),
    decode: (encoded) => from(inner.decode(encoded)),
    encode: (value) => inner.encode(to(value)),
  };
}

/** The same message with new contents in a length-delimited field, and every other byte as it was. */
export function replaceField(encoded: Uint8Array, id: number, contents: Uint8Array): Buffer {
  const reader = Reader.create(asBuffer(encoded));
  const pieces: Uint8Array[] = [];
  while (reader.pos < reader.len) {
    const start = reader.pos;
    const tag = reader.uint32();
    reader.skipType(tag & 7);
    if (tag >>> 3 !== id) pieces.push(encoded.subarray(start, reader.pos));
    else pieces.push(Writer.create().uint32(tag).uint32(contents.length).finish(), contents);
  }
  return Buffer.concat(pieces);
}

function delimited<Out, In>(
  readFields: (reader: Reader, end: number) => Out,
  writeFields: (writer: Writer, value: In) => void,
): Message<Out, In> {
  return {
    wire: Wire.Delimited,
    absent: () => undefined,
    read(reader) {
      const end = reader.uint32() + reader.pos;
      const value = readFields(reader, end);
      if (reader.pos !== end) throw new RangeError("a field runs past the end of its message");
      return value;
    },
    write(writer, value) {
      writeFields(writer.fork(), value);
      writer.ldelim();
    },
    decode: (encoded) => readFields(Reader.create(asBuffer(encoded)), encoded.length),
    encode(value) {
      const writer = Writer.create();
      writeFields(writer, value);
      return asBuffer(writer.finish());
    },
  };
}

function readValue<Out>(kind: Kind<Out, never, unknown>, reader: Reader, wire: Wire): Out {
  if (wire !== kind.wire) throw new RangeError(`a field has the wrong wire type at offset ${reader.pos}`);
  return kind.read(reader);
}

function writeValue<In>(kind: Kind<unknown, In, unknown>, writer: Writer, id: number, value: In): void {
  kind.write(writer.uint32((id << 3) | kind.wire), value);
}

function asBuffer(view: Uint8Array): Buffer {
  return Buffer.isBuffer(view) ? view : Buffer.from(view.buffer, view.byteOffset, view.length);
}
