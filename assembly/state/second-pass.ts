// The second pass over a state, once the host has given each type its schema.

import { Doubt, Policy } from "../../src/wasm/abi";
import { markListed } from "../hazards/listed";
import { findHazards } from "../hazards/resource";
import { DataKind, items } from "../document/cursor";
import { expectContainers } from "../json/ends";
import { job } from "../memory/job";
import { usePatterns } from "../pulumi/patterns";
import { failed } from "../memory/header";
import { json } from "../json/cursor";
import { hasTape } from "../json/tape";
import { skipPlain, skipSpace, skipString } from "../json/tokens";
import { DEFAULTS_KEY, signatureOf } from "../pulumi/special-values";
import { byteAt, Char, spells } from "../memory/text";
import { walk, walkObject } from "../strip/walk";
import { cohorts, providers, Resource, resources, types } from "./resources";

/** The longest spelling of the key, with its quotes: every character as `\uXXXX`. */
const LONGEST_DEFAULTS_KEY: usize = 62;

const WARMED_TOGETHER: u32 = 16;
const WARMED_BYTES: usize = 1024;
const CACHE_LINE_BYTES: usize = 64;
const DISCARD = memory.data(4, 4);

export function walkResources(): void {
  for (let index: u32 = 0; index < types.length; index++) {
    types.at(index).newer = types.at(index).doubts = 0;
  }
  for (let index: u32 = 0; index < resources.length && !failed(); index++) {
    if (!hasTape() && index % WARMED_TOGETHER == 0) warmInputs(index);
    walkResource(resources.at(index), index);
  }
}

/**
 * By now a large state has left the caches. WebAssembly has no prefetch, but loads that do not
 * depend on one another wait for memory together.
 */
function warmInputs(first: u32): void {
  let sum = 0;
  for (let index = first; index < min(first + WARMED_TOGETHER, resources.length); index++) {
    const resource = resources.at(index);
    const end = min(resource.inputsEnd, resource.inputs + WARMED_BYTES);
    for (let at = resource.inputs; at < end; at += CACHE_LINE_BYTES) sum += byteAt(at);
  }
  store<i32>(DISCARD, sum);
}

function walkResource(resource: Resource, index: u32): void {
  const type = types.at(resource.type);
  const schema = resource.inputs ? type.schema : null;
  const isNewer = providers.at(resource.provider).major > type.major;
  if (schema && isNewer) type.newer++;
  if (!type.schema && !type.hasEntries)
    type.hasEntries = <u32>listsDefaults(resource.inputs, resource.inputsEnd);
  job.checks = job.policy & Policy.Hazards ? cohorts.at(resource.cohort).checks : 0;
  if (!job.checks && (!schema || isNewer)) return;

  job.resource = index;
  job.type = resource.type;
  job.urn = resource.urn;
  job.savedUrn = 0;
  job.doubts = 0;
  usePatterns(resource.ignoreChanges, resource.replaceOnChanges);
  if (!hasTape()) expectContainers(resource.inputs, resource.inputsEnd);
  const block = schema && !isNewer ? schema.block : null;
  const first = items.length;
  if (resource.inputs) json.read(resource.inputs);
  const end = items.length;
  if (signatureOf(first)) {
    // Pulumi never makes all of a resource's inputs one secret, so hazards do not look inside.
    if (block) walk(json, resource.inputs, block, 0, 0);
    if (job.checks) job.doubts |= Doubt.Sealed;
  } else {
    // The walk marks the listed members as it judges them, and hazards go on from the same items.
    if (block) walkObject(json, resource.inputs, first, block, 0);
    else markListed(first);
    items.length = end;
    if (job.checks && !failed()) findHazards(resource, type, first);
  }
  items.length = first;
  type.doubts |= job.doubts;
}

/** Whether any object in this range has a `__defaults` with entries. It hops from string to string. */
function listsDefaults(at: usize, end: usize): bool {
  if (!at) return false;
  for (at = skipPlain(at); at < end; at = skipPlain(at)) {
    const start = at++;
    if (byteAt(start) != Char.Quote) continue;
    at = skipString(start);
    if (at - start > LONGEST_DEFAULTS_KEY || !spells(json.text(start), DEFAULTS_KEY)) continue;
    const colon = skipSpace(at);
    if (byteAt(colon) != Char.Colon) continue;
    const list = skipSpace(colon + 1);
    if (json.kind(list) == DataKind.Array && byteAt(skipSpace(list + 1)) != Char.CloseBracket) return true;
  }
  return false;
}
