// The core's exports. docs/architecture.md describes the calls and their order.

import { Header, Policy, CoreStatus } from "../src/wasm/abi";
import "./abi/layouts";
import { diffValue } from "./diff/diff";
import { hashElements } from "./hash/codes";
import { startHazards } from "./hazards/records";
import { skipStrictly } from "./json/containers";
import { documentStart, expectDocumentEnd, skipValue } from "./json/scanner";
import { allocate as allocateInArena, keepAllocations, releaseAll, zero } from "./memory/arena";
import { fail, failed, HEADER, headerWord } from "./memory/header";
import { JOB, job, JOB_BYTES } from "./memory/job";
import { byteAt, textAt } from "./memory/text";
import { msgpack } from "./msgpack/cursor";
import { Tag } from "./msgpack/format";
import { checkMsgpack } from "./msgpack/scanner";
import { usePlaintexts } from "./pulumi/ciphertexts";
import { usePatterns } from "./pulumi/patterns";
import { Attribute } from "./schema/records";
import { addKeptCohort, Cohort, findCohortsAgain } from "./state/cohorts";
import { readDocument } from "./state/first-pass";
import { walkResources } from "./state/second-pass";
import { startFindings } from "./strip/findings";
import { walk } from "./strip/walk";
import { buildAsItIs, buildForDiff } from "./values/build";
import { startNodes } from "./values/pool";

export function header(): usize {
  return HEADER;
}

/** Starts a job: forgets the last one, and frees all that was not kept. */
export function reset(): void {
  releaseAll();
  zero(HEADER, Header.Words * 4);
  zero(JOB, JOB_BYTES);
}

/** Room for the host to write into, or 0. Every input must fill an allocation of its own. */
export function allocate(size: u32): usize {
  return allocateInArena(size);
}

export function keep(): void {
  keepAllocations();
}

/** Adds a cohort that outlives `reset`, and returns its record for the host to fill, or 0. Call it between jobs. */
export function keepCohort(key: usize, length: usize): Cohort | null {
  const cohort = addKeptCohort(textAt(key, length));
  keepAllocations();
  return cohort;
}

/** Checks any JSON document, refusing duplicate keys at every depth. */
export function checkJson(at: usize, length: usize): CoreStatus {
  expectDocumentEnd(skipStrictly(documentStart(at), 0), at + length);
  return jsonStatus(at + length);
}

export function readState(at: usize, length: usize, rulebook: u32): CoreStatus {
  job.rulebook = rulebook;
  readDocument(at, at + length);
  if (job.hasLateProvider) findCohortsAgain();
  return jsonStatus(at + length);
}

/** The address after the value at an address in a document that has been checked. */
export function endOfJson(at: usize): usize {
  return skipValue(at, 0);
}

export function walkState(policy: Policy, vetoes: usize, plaintexts: usize, count: u32): CoreStatus {
  usePlaintexts(plaintexts, count);
  startFindings(policy, vetoes);
  startHazards();
  walkResources();
  return job.status;
}

export function walkMsgpack(
  type: Attribute,
  at: usize,
  length: usize,
  ignoreChanges: usize,
  replaceOnChanges: usize,
  policy: Policy,
): CoreStatus {
  startFindings(policy, 0);
  usePatterns(ignoreChanges, replaceOnChanges);
  if (isMsgpack(at, length)) walk(msgpack, at, type.block!, 0, 0);
  return job.status;
}

/** The input is an array of two: the old values and the new. */
export function diffMsgpack(
  type: Attribute,
  at: usize,
  length: usize,
  ignoreChanges: usize,
  oldsAreOutputs: bool,
): CoreStatus {
  usePatterns(ignoreChanges, 0);
  job.oldsAreOutputs = oldsAreOutputs;
  if (!isMsgpack(at, length)) return job.status;
  if (byteAt(at) != Tag.FixArray + 2) fail(CoreStatus.ExpectedValue, at);
  if (failed()) return job.status;
  const olds = at + 1;
  const news = msgpack.end(olds);
  startNodes();
  const before = buildForDiff(olds, type);
  const after = buildForDiff(news, type);
  if (!failed()) diffValue(before, after, type, 0);
  return job.status;
}

export function hashSet(set: Attribute, at: usize, length: usize): CoreStatus {
  if (!isMsgpack(at, length)) return job.status;
  startNodes();
  const elements = buildAsItIs(msgpack, at, set);
  if (!failed()) hashElements(elements, set);
  return job.status;
}

function isMsgpack(at: usize, length: usize): bool {
  return !failed() && checkMsgpack(at, at + length) != 0;
}

/** The readers stumble on the zero after a document like on any wrong byte. */
function jsonStatus(end: usize): CoreStatus {
  return failed() && headerWord(Header.ErrorAt) == end ? CoreStatus.Truncated : job.status;
}
