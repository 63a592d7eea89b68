// The first pass over a state: it checks every byte and lists the resources, whatever the order
// of their members.

import { Header, Mark, Shape } from "../../src/wasm/abi";
import { Kind } from "../cursor";
import { headerWord, setHeaderWord } from "../header";
import { readContainer, readObject } from "../json/containers";
import { json } from "../json/cursor";
import { documentStart, expectDocumentEnd, skipValue } from "../json/scanner";
import { skipSpace } from "../json/tokens";
import { byteAt, Char, spells, Text } from "../text";
import { ResourceList } from "./resources";
import { isA, noteShape } from "./shape";

let hasDeployment = false;

export function readDocument(start: usize, end: usize): void {
  hasDeployment = false;
  const root = documentStart(start);
  const isObject = json.kind(root) == Kind.Object;
  expectDocumentEnd(isObject ? readObject<Root>(root, 0) : skipValue(root, 0), end);
}

@unmanaged
class Root {
  readItem(key: Text, _start: usize, value: usize, depth: u32): usize {
    if (spells(key, "version")) setHeaderWord(Header.VersionAt, value);
    if (spells(key, "features")) setHeaderWord(Header.FeaturesAt, value);
    if (spells(key, "deployment")) {
      mark(Mark.Wrapper);
      return readDeployment(value, depth);
    }
    if (spells(key, "checkpoint")) {
      mark(Mark.Wrapper);
      if (isA(Kind.Object, value)) return readObject<Checkpoint>(value, depth);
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
    return spells(key, "latest") ? readDeployment(value, depth) : skipValue(value, depth);
  }
}

@unmanaged
class Deployment {
  readItem(key: Text, start: usize, value: usize, depth: u32): usize {
    if (spells(key, "resources") && isA(Kind.Array, value)) {
      return readContainer(changetype<ResourceList>(0), value, depth);
    }
    if (spells(key, "secrets_providers")) setHeaderWord(Header.SecretsProvidersAt, value);
    if (spells(key, "pending_operations") && isA(Kind.Array, value)) {
      if (byteAt(skipSpace(value + 1)) != Char.CloseBracket) setHeaderWord(Header.PendingAt, start);
    }
    return skipValue(value, depth);
  }
}

function readDeployment(at: usize, depth: u32): usize {
  if (!isA(Kind.Object, at)) return skipValue(at, depth);
  if (hasDeployment) noteShape(Shape.SecondDeployment, at);
  hasDeployment = true;
  return readObject<Deployment>(at, depth);
}

function mark(found: Mark): void {
  setHeaderWord(Header.Marks, headerWord(Header.Marks) | found);
}
