// A plan's file has a line for each finding, so that a person can delete one and two plans can be compared.

import { inPieces } from "../base/pieces";
import { printableJson } from "../base/printable";

/** An object as JSON. Its `stacks` may be any iterable, and are read one at a time. */
export function planPieces(plan: object): Generator<Buffer> {
  return inPieces(objectText(plan, ""));
}

function* objectText(object: object, indent: string): Generator<string> {
  let before = "{";
  for (const [key, value] of Object.entries(object) as [string, unknown][]) {
    if (value === undefined) continue;
    yield `${before}\n${indent}  ${printableJson(key)}: `;
    before = ",";
    if (key === "stacks" || key === "findings" || key === "hazards")
      yield* listText(value as Iterable<object>, `${indent}  `, key === "stacks");
    // The schemas are large, and are not for reading.
    else yield key === "plan" ? printableJson(value) : oneLine(value);
  }
  yield indent ? `\n${indent}}` : "\n}\n";
}

function* listText(items: Iterable<object>, indent: string, opened: boolean): Generator<string> {
  let before = "[";
  for (const item of items) {
    yield `${before}\n${indent}  ${opened ? "" : oneLine(item)}`;
    if (opened) yield* objectText(item, `${indent}  `);
    before = ",";
  }
  yield before === "[" ? "[]" : `\n${indent}]`;
}

function oneLine(value: unknown): string {
  return printableJson(value, 1).replace(/\n */g, " ");
}
