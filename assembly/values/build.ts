// Reads a value of either encoding into nodes. What is stale is for the walk's own judge to say.

import { AttributeFlag, FindingFlag, ValueType } from "../../src/wasm/abi";
import { Cursor, isContainer, items, Kind } from "../cursor";
import { judgeEntries, readEntries } from "../entries";
import { scopeInside, setRecording } from "../findings";
import { failed } from "../header";
import { indexMembers, memberValue } from "../members";
import { msgpack } from "../msgpack/cursor";
import { enterIndex, enterKey, leave } from "../path";
import { Attribute, Block, UNTYPED } from "../schema";
import {
  closeSecrets,
  DEFAULTS_KEY,
  isOutputSignature,
  isReservedKey,
  isSecretSignature,
  isUnknownText,
  openSecret,
  openSecrets,
  signatureOf,
} from "../special";
import { longHashOf, spells, startOf, textAt } from "../text";
import { finishBlock, finishList, finishMap, finishSet } from "./collections";
import { Form, newContainer, newNode, Node, wrap } from "./node";

/** In place of a scope, where the walk would not go. */
const NO_STRIPS: FindingFlag = -1;
/** In a scope, beside the flags of findings. */
const DEFERS: FindingFlag = 1 << 16;

export function buildStripped<C extends Cursor>(
  cursor: C,
  at: usize,
  type: Attribute,
  scope: FindingFlag,
): Node {
  setRecording(false);
  const node = build(cursor, at, type, scope);
  setRecording(true);
  return node;
}

/** Leaves the block elements of its outermost sets deferred, so that equal values may seem to differ. */
export function buildForDiff(at: usize, type: Attribute): Node {
  return buildStripped(msgpack, at, type, DEFERS);
}

export function readDeferred(node: Node, type: Attribute): Node {
  return node.form == Form.Deferred ? buildStripped(msgpack, startOf(node.content), type, 0) : node;
}

export function buildAsItIs<C extends Cursor>(cursor: C, at: usize, type: Attribute): Node {
  return build(cursor, at, type, NO_STRIPS);
}

function build<C extends Cursor>(cursor: C, at: usize, type: Attribute, scope: FindingFlag): Node {
  const kind = cursor.kind(at);
  if (!isContainer(kind)) {
    const scalar = buildScalar(cursor, at, kind);
    return isSequence(type) ? asSequence(scalar, type) : scalar;
  }
  const first = items.length;
  cursor.read(at);
  const node =
    kind == Kind.Array ? buildArray(cursor, first, type, scope) : buildObject(cursor, at, first, type, scope);
  items.length = first;
  return node;
}

@inline function buildScalar<C extends Cursor>(cursor: C, at: usize, kind: Kind): Node {
  if (kind == Kind.String) {
    const text = cursor.text(at);
    return isUnknownText(text) ? newNode(Form.Unknown, 0, 0) : newNode(Form.String, text, longHashOf(text));
  }
  if (kind == Kind.Number) {
    // Adding zero turns -0 into 0.
    const bits = reinterpret<u64>(cursor.number(at) + 0.0);
    return newNode(Form.Number, bits, rotr(bits, 32));
  }
  if (kind == Kind.Opaque) return buildOpaque(cursor, at);
  const truth = <u64>cursor.isTrue(at);
  return newNode(kind == Kind.Bool ? Form.Bool : Form.Absent, truth, truth);
}

@inline function buildOpaque<C extends Cursor>(cursor: C, at: usize): Node {
  return newBytes(Form.Opaque, at, cursor.end(at));
}

function newBytes(form: Form, start: usize, end: usize): Node {
  const bytes = textAt(start, end - start);
  return newNode(form, bytes, longHashOf(bytes));
}

@inline function isSequence(type: Attribute): bool {
  return type.type == ValueType.List || type.type == ValueType.Set;
}

function newSequence(type: Attribute, count: u32): Node {
  return newContainer(type.type == ValueType.Set ? Form.Set : Form.List, count);
}

function finishSequence(node: Node, type: Attribute): Node {
  if (node.form == Form.Set) finishSet(node, type.element);
  else finishList(node);
  return node;
}

/** A flattened list or set is the same as one with that one element. */
function asSequence(element: Node, type: Attribute): Node {
  if (element.isAbsent || element.form == Form.Unknown) return element;
  const node = newSequence(type, 1);
  if (node.count) node.setChild(0, element);
  node.flat = true;
  return finishSequence(node, type);
}

/** An element's hash must be exact, so nothing inside one is deferred. */
@inline function scopeOfElements(type: Attribute, scope: FindingFlag): FindingFlag {
  return type.type == ValueType.Set && scope != NO_STRIPS ? scope & ~DEFERS : scope;
}

function buildArray<C extends Cursor>(cursor: C, first: u32, type: Attribute, scope: FindingFlag): Node {
  if (!isSequence(type)) type = UNTYPED;
  // Terraform has no null block: no blocks and an empty list of them are one thing.
  if (items.length == first && type.element.type == ValueType.Object) return newNode(Form.Absent, 0, 0);
  const node = newSequence(type, items.length - first);
  const inner = scopeOfElements(type, scope);
  const defers = inner != scope && type.element.type == ValueType.Object;
  for (let index: u32 = 0; index < node.count && !failed(); index++) {
    const item = items.at(first + index);
    if (defers) {
      node.setChild(index, newBytes(Form.Deferred, item.value, item.end));
      continue;
    }
    enterIndex(index);
    node.setChild(index, build(cursor, item.value, type.element, inner));
    leave();
  }
  return finishSequence(node, type);
}

function buildObject<C extends Cursor>(
  cursor: C,
  at: usize,
  first: u32,
  type: Attribute,
  scope: FindingFlag,
): Node {
  const signature = signatureOf(first);
  if (!signature) return buildMembers(cursor, first, type, scope);
  if (isSecretSignature(cursor, signature)) {
    const depth = openSecrets.length;
    const value = openSecret(cursor, first);
    const node = value ? build(cursor, value, type, scope) : buildOpaque(cursor, at);
    closeSecrets(depth);
    node.secret = true;
    return node;
  }
  if (isOutputSignature(cursor, signature)) {
    const value = memberValue(first, "value");
    const secret = memberValue(first, "secret");
    const node = value ? build(cursor, value, type, NO_STRIPS) : newNode(Form.Unknown, 0, 0);
    if (secret && cursor.isTrue(secret)) node.secret = true;
    return node;
  }
  // Pulumi knows an asset or an archive by the hash of its contents, wherever they came from.
  const hash = memberValue(first, "hash");
  const identity = hash
    ? build(cursor, hash, UNTYPED, NO_STRIPS)
    : buildMembers(cursor, first, UNTYPED, NO_STRIPS);
  return isSequence(type) ? asSequence(wrap(Form.Signed, identity), type) : wrap(Form.Signed, identity);
}

function buildMembers<C extends Cursor>(cursor: C, first: u32, type: Attribute, scope: FindingFlag): Node {
  if (isSequence(type))
    return asSequence(buildMembers(cursor, first, type.element, scopeOfElements(type, scope)), type);
  if (type.type == ValueType.Object) return buildBlock(cursor, first, type.block!, scope);
  indexMembers(first, items.length);
  return buildMap(cursor, first, items.length, type.element);
}

/** Leaves out null members, and those whose key is 0. */
function buildMap<C extends Cursor>(cursor: C, first: u32, end: u32, element: Attribute): Node {
  const map = newContainer(Form.Map, end - first);
  let count: u32 = 0;
  for (let index = first; index < end && !failed(); index++) {
    const key = items.at(index).key;
    if (!key || spells(key, DEFAULTS_KEY)) continue;
    const member = build(cursor, items.at(index).value, element, NO_STRIPS);
    member.key = key;
    if (!member.isAbsent) map.setChild(count++, member);
  }
  map.count = count;
  finishMap(map);
  return map;
}

function buildBlock<C extends Cursor>(cursor: C, first: u32, block: Block, scope: FindingFlag): Node {
  const end = items.length;
  readEntries(cursor, first);
  if (scope != NO_STRIPS && !failed()) judgeEntries(cursor, end, block, scope);
  const node = newContainer(Form.Block, block.count + 1);
  let anyUnnamed = false;
  for (let index = first; index < end && !failed(); index++) {
    const member = items.at(index);
    const attribute = member.key ? block.find(member.key, member.hash) : null;
    if (!attribute && member.key && !member.removed && !isReservedKey(member.key)) {
      anyUnnamed = true;
      continue;
    }
    // That leaves keys only on the members that the schema does not name.
    member.key = 0;
    if (attribute) setAttribute(cursor, node, block, attribute, member.value, member.removed, scope);
  }
  if (anyUnnamed) {
    const unnamed = buildMap(cursor, first, end, UNTYPED);
    if (unnamed.count && !failed()) node.setChild(block.count, unnamed);
  }
  if (!failed()) finishBlock(node, block);
  return node;
}

@inline function setAttribute<C extends Cursor>(
  cursor: C,
  node: Node,
  block: Block,
  attribute: Attribute,
  value: usize,
  stale: bool,
  scope: FindingFlag,
): void {
  const isAlias = attribute.has(AttributeFlag.Alias);
  if (isAlias) attribute = block.attribute(attribute.index);
  const walked = attribute.arrayDepth != 0 && scope != NO_STRIPS;
  if (walked) enterKey(attribute.name, attribute);
  const child = build(cursor, value, attribute, walked ? scopeInside(attribute, scope) : NO_STRIPS);
  if (walked) leave();
  if (child.isAbsent || (isAlias && !node.child(attribute.index).isAbsent)) return;
  node.setChild(attribute.index, stale ? wrap(Form.Stale, child) : child);
}
