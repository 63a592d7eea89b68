// Everything that the core remembers from one call to the next, or across the steps of one call, apart
// from the results in the header and the kept cohorts. It all lies in one region that `reset` zeroes, so nothing can leak
// from one job into the next. Zero must therefore be the right start for every field.
//
// A module's own `let` is only for scratch values that are always written before they are read.

import { HazardCheck, Doubt, Policy, CoreStatus } from "../../src/wasm/abi";
import { Text } from "./text";

@unmanaged
class Job {
  /** The URN of the resource being judged, or 0 outside a state. */
  urn: Text;
  resource: u32;
  /** The resource's options of these names: JSON arrays of property paths, or 0. */
  ignoreChanges: usize;
  replaceOnChanges: usize;
  /** The hazards to look for in it. */
  checks: HazardCheck;
  doubts: Doubt;

  status: CoreStatus;
  /** How many containers a recursion is inside, counted across secrets. */
  depth: u32;
  documentStart: usize;
  documentEnd: usize;
  hasDeployment: bool;
  /** The index of the provider that the last resource named. */
  lastProvider: u32;
  /** Whether a provider was declared after a resource had named it, or declared twice. */
  hasLateProvider: bool;
  /** Part of each cohort's key. */
  rulebook: u32;

  policy: Policy;
  /** 0, or a byte for each finding of an earlier walk: not 0 to leave it in place. */
  vetoes: usize;
  /** While this is set, entries are judged and leave no finding. */
  muted: bool;
  /** Rises with each finding that strips. */
  stripCount: u32;
  /** The ciphertext of the secret that was last opened, or that could not be. */
  lastCiphertext: usize;

  /** The bytes in which the ends of containers are noted. */
  notedStart: usize;
  notedLength: usize;
  /** The table that leads from a container to its place on the tape, or 0 if there is no tape. */
  tapeSlots: usize;

  /** Where the table of the ends of msgpack values would start, if the input were at address 0. */
  endsOrigin: usize;

  /** The chunk that value nodes are taken from. */
  poolStart: usize;
  poolNext: usize;
  poolEnd: usize;

  /** The old side of a diff is a resource's outputs. Only what the new inputs could set is compared. */
  oldsAreOutputs: bool;
  /** Rises with each change that is not harmless. */
  realChanges: u32;
}

/** The job's working vectors. Their records lie in the arena. */
export const enum Scratch {
  Items,
  MemberSlots,
  Path,
  OpenSecrets,
  Plaintexts,
  NotedEnds,
  Tape,
  NewCohortSlots,
  CohortKey,
  Urns,
  UrnSlots,
  Providers,
  ProviderSlots,
  PatternSteps,
  PatternSlots,
  Objects,
  Metas,
  MetaSlots,
  Count,
}

const VECTOR_BYTES = 12;
const VECTORS_AT = (offsetof<Job>() + 3) & ~3;

export const JOB_BYTES = (VECTORS_AT + Scratch.Count * VECTOR_BYTES + 15) & ~15;
export const JOB = memory.data(<i32>JOB_BYTES, 16);

export const job = changetype<Job>(JOB);

@inline export function scratch(vector: Scratch): usize {
  return JOB + VECTORS_AT + vector * VECTOR_BYTES;
}
