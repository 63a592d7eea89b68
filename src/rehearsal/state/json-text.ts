// Finds values in JSON text and edits them there, since parsing and printing again would change other bytes.
// jsonc-parser is given the bytes as Latin-1, so its offsets count bytes. The core has already checked the text.

import { type Node, parseTree } from "jsonc-parser";
import { remembered } from "../../base/remembered";
import { foldedName } from "../../pulumi/member-names";
import type { Path, Step } from "../../pulumi/property-paths";

interface ByteSpan {
  start: number;
  end: number;
}

export interface Splice extends ByteSpan {
  text: string;
}

/** One resource's text. */
export class JsonText {
  private readonly root: Node | undefined;
  private readonly members = new Map<Node, Map<Step, Node | undefined>>();

  constructor(private readonly bytes: Buffer) {
    this.root = parseTree(bytes.toString("latin1"));
  }

  /** One of the resource's own fields. Go reads their names in any letter case, and the last wins. */
  field(name: string): Node | undefined {
    return this.root?.children?.findLast((item) => foldedName(this.keyOf(item)) === name)?.children?.[1];
  }

  at(from: Node | undefined, steps: Path): Node | undefined {
    return steps.reduce((node, step) => node && this.membersOf(node).get(step), from);
  }

  keyOf(property: Node): string {
    return this.valueOf(property.children?.[0]) as string;
  }

  textOf({ offset, length }: Node): string {
    return this.bytes.toString("utf8", offset, offset + length);
  }

  valueOf(node: Node | undefined): unknown {
    return node && JSON.parse(this.textOf(node));
  }

  private membersOf(node: Node): Map<Step, Node | undefined> {
    const entryOf = (item: Node, index: number): [Step, Node | undefined] =>
      item.type === "property" ? [this.keyOf(item), item.children?.[1]] : [index, item];
    return remembered(this.members, node, () => new Map(node.children?.map(entryOf)));
  }
}

export function spanOf({ offset, length }: Node): ByteSpan {
  return { start: offset, end: offset + length };
}

/** Removes some of an object's members or an array's elements, each with one comma. */
export function removals(
  { children: items = [] }: Node,
  goes: (item: Node, index: number) => boolean,
): Splice[] {
  const firstKept = items.findIndex((item, index) => !goes(item, index));
  return items.flatMap((item, index) => {
    if (!goes(item, index)) return [];
    const [before, after, { end }] = [items[index - 1], items[index + 1], spanOf(item)];
    const takesCommaBefore = before && firstKept >= 0 && firstKept < index;
    if (takesCommaBefore) return { start: spanOf(before).end, end, text: "" };
    return { start: item.offset, end: after?.offset ?? end, text: "" };
  });
}

/** The splices must not overlap. An insertion comes before a replacement that starts at the same place. */
export function spliced(text: Buffer, splices: readonly Splice[]): Buffer[] {
  const slices: Buffer[] = [];
  let at = 0;
  for (const splice of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    slices.push(text.subarray(at, splice.start), Buffer.from(splice.text));
    at = splice.end;
  }
  return [...slices, text.subarray(at)];
}

/** The same splices, for a document in which their text starts at `offset`. */
export function shifted(splices: readonly Splice[], offset: number): Splice[] {
  return splices.map(({ start, end, text }) => ({ start: start + offset, end: end + offset, text }));
}
