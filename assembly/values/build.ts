// Reads a value of either encoding into nodes. It asks the one verdict (strip/verdict.ts) what is stale.

import { AttributeFlag, FindingFlag, ValueType } from "../../src/wasm/abi";
import { Cursor, isContainer, items, DataKind } from "../document/cursor";
import { judgeEntries, readEntries } from "../strip/entries";
import { scopeInside } from "../strip/findings";
import { failed } from "../memory/header";
import { job } from "../memory/job";
import { indexMembers, memberValue } from "../document/members";
import { msgpack } from "../msgpack/cursor";
import { enterIndex, enterKey, leave } from "../pulumi/path";
import { Attribute, Block, UNTYPED } from "../schema/records";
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
} from "../pulumi/special-values";
import { longHashOf, spells, startOf, textAt } from "../memory/text";
import { finishBlock, finishList, finishMap, finishSet } from "./collections";
import { Variant, newContainer, newNode, ValueNode, wrap } from "./node";

/** Stands for the scope in places that the strip never enters, such as maps. */
const NO_STRIPS: FindingFlag = -1;
/** A flag in a scope: the blocks in the next set stay as bytes. See diff/deferred.ts. */
const DEFERS: FindingFlag = 1 << 16;

export function buildStripped<C extends Cursor>(
  cursor: C,
  at: usize,
  type: Attribute,
  scope: FindingFlag,
): ValueNode {
  job.muted = true;
  const node = build(cursor, at, type, scope);
  job.muted = false;
  return node;
}

/** Leaves the block elements of its outermost sets deferred, so that equal values may seem to differ. */
export function buildForDiff(at: usize, type: Attribute): ValueNode {
  return buildStripped(msgpack, at, type, DEFERS);
}

export function readDeferred(node: ValueNode, type: Attribute): ValueNode {
  return node.variant == Variant.Deferred ? buildStripped(msgpack, startOf(node.content), type, 0) : node;
}

export function buildAsItIs<C extends Cursor>(cursor: C, at: usize, type: Attribute): ValueNode {
  return build(cursor, at, type, NO_STRIPS);
}

function build<C extends Cursor>(cursor: C, at: usize, type: Attribute, scope: FindingFlag): ValueNode {
  const kind = cursor.kind(at);
  if (!isContainer(kind)) {
    const scalar = buildScalar(cursor, at, kind);
    return isSequence(type) ? asSequence(scalar, type) : scalar;
  }
  const first = items.length;
  cursor.read(at);
  job.depth++;
  const node =
    kind == DataKind.Array
      ? buildArray(cursor, first, type, scope)
      : buildObject(cursor, at, first, type, scope);
  job.depth--;
  items.length = first;
  return node;
}

@inline function buildScalar<C extends Cursor>(cursor: C, at: usize, kind: DataKind): ValueNode {
  if (kind == DataKind.String) {
    const text = cursor.text(at);
    return isUnknownText(text)
      ? newNode(Variant.Unknown, 0, 0)
      : newNode(Variant.String, text, longHashOf(text));
  }
  if (kind == DataKind.Number) {
    // Adding zero turns -0 into 0.
    const bits = reinterpret<u64>(cursor.number(at) + 0.0);
    return newNode(Variant.Number, bits, rotr(bits, 32));
  }
  if (kind == DataKind.Opaque) return buildOpaque(cursor, at);
  const truth = <u64>cursor.isTrue(at);
  return newNode(kind == DataKind.Bool ? Variant.Bool : Variant.Absent, truth, truth);
}

@inline function buildOpaque<C extends Cursor>(cursor: C, at: usize): ValueNode {
  return newBytes(Variant.Opaque, at, cursor.end(at));
}

function newBytes(variant: Variant, start: usize, end: usize): ValueNode {
  const bytes = textAt(start, end - start);
  return newNode(variant, bytes, longHashOf(bytes));
}

@inline function isSequence(type: Attribute): bool {
  return type.type == ValueType.List || type.type == ValueType.Set;
}

function newSequence(type: Attribute, count: u32): ValueNode {
  return newContainer(type.type == ValueType.Set ? Variant.Set : Variant.List, count);
}

function finishSequence(node: ValueNode, type: Attribute): ValueNode {
  if (node.variant == Variant.Set) finishSet(node, type.element);
  else finishList(node);
  return node;
}

/** A flattened list or set is the same as one with that one element. */
function asSequence(element: ValueNode, type: Attribute): ValueNode {
  if (element.isAbsent || element.variant == Variant.Unknown) return element;
  const node = newSequence(type, 1);
  if (node.count) node.setChild(0, element);
  node.flat = true;
  return finishSequence(node, type);
}

/** An element's hash must be exact, so nothing inside one is deferred. */
@inline function scopeOfElements(type: Attribute, scope: FindingFlag): FindingFlag {
  return type.type == ValueType.Set && scope != NO_STRIPS ? scope & ~DEFERS : scope;
}

function buildArray<C extends Cursor>(cursor: C, first: u32, type: Attribute, scope: FindingFlag): ValueNode {
  if (!isSequence(type)) type = UNTYPED;
  // Terraform has no null block: no blocks and an empty list of them are one thing.
  if (items.length == first && type.element.type == ValueType.Object) return newNode(Variant.Absent, 0, 0);
  const node = newSequence(type, items.length - first);
  const inner = scopeOfElements(type, scope);
  const defers = inner != scope && type.element.type == ValueType.Object;
  for (let index: u32 = 0; index < node.count && !failed(); index++) {
    const item = items.at(first + index);
    if (defers) {
      node.setChild(index, newBytes(Variant.Deferred, item.value, item.end));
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
): ValueNode {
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
    const node = value ? build(cursor, value, type, NO_STRIPS) : newNode(Variant.Unknown, 0, 0);
    if (secret && cursor.isTrue(secret)) node.secret = true;
    return node;
  }
  // Pulumi knows an asset or an archive by the hash of its contents, wherever they came from.
  const hash = memberValue(first, "hash");
  const identity = hash
    ? build(cursor, hash, UNTYPED, NO_STRIPS)
    : buildMembers(cursor, first, UNTYPED, NO_STRIPS);
  return isSequence(type) ? asSequence(wrap(Variant.Signed, identity), type) : wrap(Variant.Signed, identity);
}

function buildMembers<C extends Cursor>(
  cursor: C,
  first: u32,
  type: Attribute,
  scope: FindingFlag,
): ValueNode {
  if (isSequence(type))
    return asSequence(buildMembers(cursor, first, type.element, scopeOfElements(type, scope)), type);
  if (type.type == ValueType.Object) return buildBlock(cursor, first, type.block!, scope);
  indexMembers(first, items.length);
  return buildMap(cursor, first, items.length, type.element);
}

/** Leaves out null members, and those whose key is 0. */
function buildMap<C extends Cursor>(cursor: C, first: u32, end: u32, element: Attribute): ValueNode {
  const map = newContainer(Variant.Map, end - first);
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

function buildBlock<C extends Cursor>(cursor: C, first: u32, block: Block, scope: FindingFlag): ValueNode {
  const end = items.length;
  readEntries(cursor, first);
  if (scope != NO_STRIPS && !failed()) judgeEntries(cursor, end, block, scope);
  const node = newContainer(Variant.Block, block.count + 1);
  let anyUnnamed = false;
  for (let index = first; index < end && !failed(); index++) {
    const member = items.at(index);
    const attribute = member.key ? block.find(member.key, member.hash) : null;
    if (!attribute && member.key && !member.removed && !isReservedKey(member.key)) {
      anyUnnamed = true;
      continue;
    }
    // Clearing the key hides this member from `buildMap` below, which collects those that the schema lacks.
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
  node: ValueNode,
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
  node.setChild(attribute.index, stale ? wrap(Variant.Stale, child) : child);
}
