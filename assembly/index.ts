// The core's exports. docs/architecture.md describes the calls and their order.

import { Header, Policy, Status } from "../src/wasm/abi";
import { allocate as allocateInArena, keepAllocations, releaseAll, zero } from "./memory/arena";
import { items } from "./document/cursor";
import { diffResource } from "./diff/diff";
import { expectContainers, forgetEnds } from "./document/ends";
import { startFindings, subject } from "./strip/findings";
import { hashElements } from "./hash/codes";
import { clearFailure, currentStatus, fail, failed, HEADER, headerWord } from "./memory/header";
import { skipStrictly } from "./json/containers";
import { documentStart, expectDocumentEnd, skipValue } from "./json/scanner";
import { memberSlots } from "./document/members";
import { msgpack } from "./msgpack/cursor";
import { Tag } from "./msgpack/format";
import { checkMsgpack } from "./msgpack/scanner";
import { path } from "./pulumi/path";
import { Attribute } from "./schema/records";
import { usePlaintexts } from "./pulumi/ciphertexts";
import { openSecrets } from "./pulumi/special-values";
import { readDocument } from "./state/first-pass";
import { walkResources } from "./state/second-pass";
import { forgetNames } from "./state/resources";
import { byteAt } from "./memory/text";
import { buildAsItIs, buildForDiff } from "./values/build";
import { forgetNodes, startNodes } from "./values/pool";
import { walk } from "./strip/walk";

export function header(): usize {
  return HEADER;
}

/** Starts a job: forgets the last one, and frees all that was not kept. */
export function reset(): void {
  releaseAll();
  clearFailure();
  zero(HEADER, Header.Words * 4);
  items.forget();
  memberSlots.forget();
  path.forget();
  openSecrets.forget();
  usePlaintexts(0, 0);
  forgetNames();
  forgetNodes();
  forgetEnds();
}

/** Room for the host to write into, or 0. Every input must fill an allocation of its own. */
export function allocate(size: u32): usize {
  return allocateInArena(size);
}

export function keep(): void {
  keepAllocations();
}

/** Checks any JSON document, refusing duplicate keys at every depth. */
export function checkJson(at: usize, length: usize): Status {
  expectDocumentEnd(skipStrictly(documentStart(at), 0), at + length);
  return jsonStatus(at + length);
}

export function readState(at: usize, length: usize): Status {
  readDocument(at, at + length);
  return jsonStatus(at + length);
}

/** The address after the value at an address in a document that has been checked. */
export function endOfJson(at: usize): usize {
  return skipValue(at, 0);
}

export function walkState(policy: Policy, vetoes: usize, plaintexts: usize, count: u32): Status {
  usePlaintexts(plaintexts, count);
  startFindings(policy, vetoes);
  walkResources();
  return currentStatus();
}

export function walkMsgpack(
  type: Attribute,
  at: usize,
  length: usize,
  ignoreChanges: usize,
  replaceOnChanges: usize,
  policy: Policy,
): Status {
  startFindings(policy, 0);
  subject.ignoreChanges = ignoreChanges;
  subject.replaceOnChanges = replaceOnChanges;
  if (isMsgpack(at, length)) walk(msgpack, at, type.block!, 0, 0);
  return currentStatus();
}

/** The input is an array of two: the old values and the new. */
export function diffMsgpack(
  type: Attribute,
  at: usize,
  length: usize,
  ignoreChanges: usize,
  oldsAreOutputs: bool,
): Status {
  startFindings(0, 0);
  if (!isMsgpack(at, length)) return currentStatus();
  if (byteAt(at) != Tag.FixArray + 2) fail(Status.ExpectedValue, at);
  if (failed()) return currentStatus();
  const olds = at + 1;
  const news = msgpack.end(olds);
  startNodes();
  const before = buildForDiff(olds, type);
  const after = buildForDiff(news, type);
  if (!failed()) diffResource(before, after, type, ignoreChanges, oldsAreOutputs);
  return currentStatus();
}

export function hashSet(set: Attribute, at: usize, length: usize): Status {
  if (!isMsgpack(at, length)) return currentStatus();
  startNodes();
  const elements = buildAsItIs(msgpack, at, set);
  if (!failed()) hashElements(elements, set);
  return currentStatus();
}

function isMsgpack(at: usize, length: usize): bool {
  expectContainers(at, at + length);
  return !failed() && checkMsgpack(at, at + length) != 0;
}

/** The readers stumble on the zero after a document like on any wrong byte. */
function jsonStatus(end: usize): Status {
  return failed() && headerWord(Header.ErrorAt) == end ? Status.Truncated : currentStatus();
}
