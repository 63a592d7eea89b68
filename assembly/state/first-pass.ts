// The first pass over a state: it checks every byte and lists the resources, whatever the order
// of their members.

import { Header, Mark, Flaw } from "../../src/wasm/abi";
import { DataKind, items } from "../document/cursor";
import { headerWord, setHeaderWord } from "../memory/header";
import { job } from "../memory/job";
import { ItemReader, readContainer, readObject } from "../json/containers";
import { json } from "../json/cursor";
import { documentStart, expectDocumentEnd, skipValue } from "../json/scanner";
import { startTape } from "../json/tape";
import { skipSpace } from "../json/tokens";
import { byteAt, Char, spells, Text } from "../memory/text";
import { ResourceList } from "./resources";
import { isA, noteFlaw } from "./flaws";
import { folded, noteRepeatedNames } from "./member-names";

export function readDocument(start: usize, end: usize): void {
  job.documentStart = start;
  job.documentEnd = end;
  startTape();
  const root = documentStart(start);
  const isObject = json.kind(root) == DataKind.Object;
  expectDocumentEnd(isObject ? readStruct<Root>(root, 0) : skipValue(root, 0), end);
}

@unmanaged
class Root {
  readItem(key: Text, _start: usize, value: usize, depth: u32): usize {
    key = folded(key);
    if (spells(key, "version")) setHeaderWord(Header.VersionAt, value);
    if (spells(key, "features")) setHeaderWord(Header.FeaturesAt, value);
    if (spells(key, "deployment")) {
      mark(Mark.Wrapper);
      return readDeployment(value, depth);
    }
    if (spells(key, "checkpoint")) {
      mark(Mark.Wrapper);
      if (isA(DataKind.Object, value)) return readStruct<Checkpoint>(value, depth);
    }
    // The oldest checkpoints have no wrapper.
    if (spells(key, "latest")) {
      mark(Mark.Latest);
      return readDeployment(value, depth);
    }
    if (spells(key, "target") || spells(key, "stack")) mark(Mark.StackName);
    if (spells(key, "terraform_version") || spells(key, "lineage")) mark(Mark.Terraform);
    return skipValue(value, depth);
  }
}

@unmanaged
class Checkpoint {
  readItem(key: Text, _start: usize, value: usize, depth: u32): usize {
    return spells(folded(key), "latest") ? readDeployment(value, depth) : skipValue(value, depth);
  }
}

@unmanaged
class Deployment {
  readItem(key: Text, start: usize, value: usize, depth: u32): usize {
    key = folded(key);
    if (spells(key, "resources") && isA(DataKind.Array, value)) {
      return readContainer(changetype<ResourceList>(0), value, depth);
    }
    if (spells(key, "secrets_providers")) setHeaderWord(Header.SecretsProvidersAt, value);
    if (spells(key, "pending_operations") && isA(DataKind.Array, value)) {
      if (byteAt(skipSpace(value + 1)) != Char.CloseBracket) setHeaderWord(Header.PendingAt, start);
    }
    return skipValue(value, depth);
  }
}

/** Reads an object that Pulumi reads into a Go struct. */
function readStruct<R extends ItemReader>(at: usize, depth: u32): usize {
  const first = items.length;
  const end = readObject<R>(at, depth);
  if (end) noteRepeatedNames(first);
  items.length = first;
  return end;
}

function readDeployment(at: usize, depth: u32): usize {
  if (!isA(DataKind.Object, at)) return skipValue(at, depth);
  if (job.hasDeployment) noteFlaw(Flaw.SecondDeployment, at);
  job.hasDeployment = true;
  return readStruct<Deployment>(at, depth);
}

function mark(found: Mark): void {
  setHeaderWord(Header.Marks, headerWord(Header.Marks) | found);
}
