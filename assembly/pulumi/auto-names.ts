import { byteAt, Char, endOf, hexValue, lengthOf, LOWER_CASE, startOf, Text } from "../memory/text";

const RANDOM_SUFFIX_LENGTH: usize = 7;
const PAST_ASCII = 0x80;

/** Whether a string could be a name that Pulumi made up for the resource with this URN. */
export function looksGenerated(value: Text, urn: Text): bool {
  return hasRandomSuffix(value) || isResourceName(value, urn);
}

function hasRandomSuffix(value: Text): bool {
  if (lengthOf(value) < RANDOM_SUFFIX_LENGTH) return false;
  for (let at = endOf(value) - RANDOM_SUFFIX_LENGTH; at < endOf(value); at++) {
    if (hexValue(byteAt(at)) < 0) return false;
  }
  return true;
}

/** A name may itself hold `::`, so this asks whether the URN ends in `::` and the value. */
function isResourceName(value: Text, urn: Text): bool {
  let inValue = endOf(value);
  let inUrn = endOf(urn);
  while (inValue > startOf(value)) {
    if (inUrn <= startOf(urn)) return false;
    inValue = previousCharacter(inValue);
    inUrn = previousCharacter(inUrn);
    if (fold(byteAt(inValue)) != fold(byteAt(inUrn))) return false;
  }
  const hasRoom = inUrn >= startOf(urn) + 2;
  return hasRoom && byteAt(inUrn - 1) == Char.Colon && byteAt(inUrn - 2) == Char.Colon;
}

function previousCharacter(at: usize): usize {
  do at--;
  while ((byteAt(at) & 0xc0) == 0x80);
  return at;
}

/** With no case tables, all characters past ASCII fold together, which errs towards keeping. */
function fold(char: i32): i32 {
  if (char >= PAST_ASCII) return PAST_ASCII;
  return <u32>((char | LOWER_CASE) - Char.A) < 26 ? char | LOWER_CASE : char;
}
