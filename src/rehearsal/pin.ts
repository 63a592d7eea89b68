import { isProviderType, packageOf } from "../pulumi/urn";
import { parse, shifted, spanAt, type Splice } from "./state/json-text";
import { type Entry, valuesIn } from "./state/resources";
import type { Pin, TargetPlugin } from "./types";

/**
 * The edits that make a plugin's version the recorded one, in each of a state's providers of that name. A
 * default provider keeps its name, old version and all: the engine reads only the inputs.
 */
export function pinsOf(
  entries: readonly Entry[],
  { name, version: to }: TargetPlugin,
): { pin: Pin; splices: Splice[] }[] {
  return entries.flatMap(({ urn, type, text, offset }) => {
    if (!isProviderType(type) || packageOf(type) !== name) return [];
    const [input, output] = (["inputs", "outputs"] as const).map((side) =>
      spanAt(text, valuesIn(text, side), ["version"]),
    );
    const from = parse(text, input);
    if (typeof from !== "string" || from.replace(/^v/, "") === to) return [];
    const splices = [input, output].flatMap((span) =>
      span && parse(text, span) === from
        ? { start: span.start, end: span.end, text: JSON.stringify(to) }
        : [],
    );
    return { pin: { urn, type, from, to }, splices: shifted(splices, offset) };
  });
}
