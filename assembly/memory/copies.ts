// Copies of the URNs and keys that results name, so that results stand without their input.

import { Header } from "../../src/wasm/abi";
import { HEADER } from "./header";
import { job } from "./job";
import { lengthOf, startOf, Text, textAt } from "./text";
import { Vector } from "./vector";

@unmanaged
class Byte {
  value: u8;
}

export const savedTexts = changetype<Vector<Byte>>(HEADER + Header.Texts * 4);

/** Returns the copy as a Text whose address is its offset in the table, plus one. */
export function saveText(text: Text): Text {
  const offset = savedTexts.length;
  if (savedTexts.grow(<u32>lengthOf(text)))
    memory.copy(savedTexts.data + offset, startOf(text), lengthOf(text));
  return textAt(offset + 1, lengthOf(text));
}

/** The copy of the current resource's URN, which all its results share. 0 outside a state. */
export function savedUrn(): Text {
  if (job.urn && !job.savedUrn) job.savedUrn = saveText(job.urn);
  return job.savedUrn;
}
