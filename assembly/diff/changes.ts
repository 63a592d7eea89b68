// The entries of a detailed diff.

import { ChangeKind, Header } from "../../src/wasm/abi";
import { HEADER } from "../memory/header";
import { path, savedSteps, savePath } from "../pulumi/path";
import { Vector } from "../memory/vector";

@unmanaged
export class Change {
  firstStep: u32;
  stepCount: u32;
  kind: ChangeKind;
  replaces: u32;
}

export const changes = changetype<Vector<Change>>(HEADER + Header.Changes * 4);

/** Adds an entry at the current path. */
export function addChange(kind: ChangeKind, replaces: bool): void {
  const firstStep = savePath();
  const change = changes.push();
  change.firstStep = firstStep;
  change.stepCount = path.length;
  change.kind = kind;
  change.replaces = <u32>replaces;
}

export function dropChanges(first: u32): void {
  if (changes.length == first) return;
  savedSteps.length = changes.at(first).firstStep;
  changes.length = first;
}

export function markReplacing(first: u32): void {
  for (let index = first; index < changes.length; index++) changes.at(index).replaces = 1;
}

/** Turns the entries from `first` on, if there are any, into one update at the current path. */
export function foldChanges(first: u32): void {
  if (changes.length == first) return;
  let replaces = false;
  for (let index = first; index < changes.length; index++) if (changes.at(index).replaces) replaces = true;
  dropChanges(first);
  addChange(ChangeKind.Update, replaces);
}
