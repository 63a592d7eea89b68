import { remembered } from "../../base/remembered";
import { DEFAULTS_KEY } from "../../pulumi/special-values";
import { itemsOf, parse, removals, type Span, spanAt, type Splice } from "../state/json-text";
import { valuesIn } from "../state/resources";
import type { Misfit } from "./misfits";

/** The edits to a resource's own text that make these repairs, and change no other byte. */
export function splicesFor(text: Buffer, misfits: readonly Misfit[]): Splice[] {
  const splices: Splice[] = [];
  // Which comma goes with a member depends on whether its neighbours go too, so they are taken by block.
  const drops = new Map<number, { block: Span; keys: unknown[] }>();
  for (const { in: side, steps, kind } of misfits) {
    const isDrop = kind === "drop-empty" || kind === "drop-output";
    const span = spanAt(text, valuesIn(text, side), isDrop ? steps.slice(0, -1) : steps);
    if (!span) throw new Error("a value to repair is not in the state's text");
    if (isDrop) remembered(drops, span.start, () => ({ block: span, keys: [] })).keys.push(steps.at(-1));
    else splices.push(...reshapingSplices(text, span, kind));
  }
  for (const { block, keys } of drops.values()) {
    // As with a strip, a value and its entry in the list of defaults go together.
    const entries = itemsOf(text, spanAt(text, block, [DEFAULTS_KEY]));
    splices.push(...removals(entries, (entry) => keys.includes(parse(text, entry))));
    splices.push(...removals(itemsOf(text, block), ({ key }) => keys.includes(key)));
  }
  return splices;
}

function reshapingSplices(
  text: Buffer,
  { start, end }: Span,
  kind: Exclude<Misfit["kind"], `drop-${string}`>,
): Splice[] {
  switch (kind) {
    case "element-to-list":
      return [
        { start, end: start, text: "[" },
        { start: end, end, text: "]" },
      ];
    case "list-to-element":
      return itemsOf(text, { start, end }).flatMap((only) => [
        { start, end: only.start, text: "" },
        { start: only.end, end, text: "" },
      ]);
    // From the number's own digits, which a double may not hold.
    case "to-string":
      return [{ start, end, text: `"${text.toString("latin1", start, end)}"` }];
    case "from-string":
      return [{ start, end, text: parse(text, { start, end }) as string }];
  }
}
