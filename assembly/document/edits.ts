import { Header } from "../../src/wasm/abi";
import { HEADER } from "../memory/header";
import { Vector } from "../memory/vector";

@unmanaged
export class Edit {
  start: usize;
  end: usize;
  width: u32;
  value: u32;
}

/** In document order, never overlapping. */
export const edits = changetype<Vector<Edit>>(HEADER + Header.Edits * 4);

export function replaceBytes(start: usize, end: usize, width: u32, value: u32): void {
  const edit = edits.push();
  edit.start = start;
  edit.end = end;
  edit.width = width;
  edit.value = value;
}

@inline export function removeBytes(start: usize, end: usize): void {
  replaceBytes(start, end, 0, 0);
}
