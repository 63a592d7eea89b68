// Resources that have one type, one version of their provider and the same flags are judged alike, and the stacks
// of a fleet have nearly all such cohorts in common. So the host is asked about each only once.
//
// The kept table changes only between jobs, at the host's call. No state can leave anything in it for the next.

import { HazardCheck, Header, KeyField } from "../../src/wasm/abi";
import { allocate } from "../memory/arena";
import { failed, HEADER } from "../memory/header";
import { job, Scratch, scratch } from "../memory/job";
import { lengthOf, startOf, Text, textAt } from "../memory/text";
import { Vector, Word } from "../memory/vector";
import { Attribute, Block } from "../schema/records";
import { indexOf, intern } from "./intern";
import { providers } from "./providers";
import { Resource, resources } from "./resources";

@unmanaged
export class Cohort {
  /** Its key. */
  name: Text;
  schema: Attribute | null;
  shapes: Block | null;
  schemaVersion: u32;
  checks: HazardCheck;
}

const kept = changetype<Vector<Cohort>>(memory.data(12, 4));
const keptSlots = changetype<Vector<Word>>(memory.data(12, 4));
const added = changetype<Vector<Cohort>>(HEADER + Header.NewCohorts * 4);
const addedSlots = changetype<Vector<Word>>(scratch(Scratch.NewCohortSlots));
const keyRoom = changetype<Vector<Word>>(scratch(Scratch.CohortKey));

export function addKeptCohort(key: Text): Cohort | null {
  const index = intern(kept, keptSlots, key);
  return failed() ? null : kept.at(index);
}

@inline export function cohortOf(resource: Resource): Cohort {
  return resource.cohort < kept.length ? kept.at(resource.cohort) : added.at(resource.cohort - kept.length);
}

/** Call it as soon as the resource has been read, while its type is still in the cache. */
export function findCohort(resource: Resource): void {
  const key = keyOf(resource);
  const known = key ? indexOf(kept, keptSlots, key) : 0;
  resource.cohort = known >= 0 ? known : kept.length + indexAmongAdded(key);
}

/** For a state in which a provider was declared after its name had been met. */
export function findCohortsAgain(): void {
  added.length = addedSlots.length = 0;
  for (let index: u32 = 0; index < resources.length && !failed(); index++) findCohort(resources.at(index));
}

function indexAmongAdded(key: Text): u32 {
  const found = indexOf(added, addedSlots, key);
  const copy = found < 0 ? allocate(lengthOf(key)) : 0;
  if (!copy) return found;
  memory.copy(copy, startOf(key), lengthOf(key));
  return intern(added, addedSlots, textAt(copy, lengthOf(key)));
}

/** It lasts until the next call. 0 if memory has run out. */
function keyOf(resource: Resource): Text {
  const provider = providers.at(resource.provider);
  const length = <usize>(KeyField.Words * 4) + lengthOf(provider.version) + lengthOf(resource.type);
  keyRoom.length = 0;
  if (!keyRoom.grow(<u32>length / 4 + 1)) return 0;
  keyRoom.at(KeyField.Rulebook).value = job.rulebook;
  keyRoom.at(KeyField.Flags).value = resource.flags | provider.flags;
  keyRoom.at(KeyField.VersionLength).value = <u32>lengthOf(provider.version);
  append(append(keyRoom.data + KeyField.Words * 4, provider.version), resource.type);
  return textAt(keyRoom.data, length);
}

/** Copies sixteen bytes at a time, since `memory.copy` is slow for so few. It may write into the padding. */
@inline function append(to: usize, text: Text): usize {
  for (let offset: usize = 0; offset < lengthOf(text); offset += 16) {
    v128.store(to + offset, v128.load(startOf(text) + offset));
  }
  return to + lengthOf(text);
}
