import type { Node } from "jsonc-parser";
import { remembered } from "../../base/remembered";
import { listOf, valueAt } from "../../pulumi/listed-defaults";
import { DEFAULTS_KEY, RESHAPED_MARK } from "../../pulumi/special-values";
import { type JsonText, removals, spanOf, type Splice } from "../state/json-text";
import type { Proposal } from "./proposal";

/** What goes from one object, and what is added to it. The commas depend on all of that together. */
interface BlockEdits {
  dropped: Set<unknown>;
  added: string[];
}

/** The edits to a resource's own text that make these repairs, and change no other byte. */
export function splicesFor(json: JsonText, proposals: readonly Proposal[]): Splice[] {
  const sides = { inputs: json.field("inputs"), outputs: json.field("outputs") };
  const blocks = new Map<Node, BlockEdits>();
  const inPlace = proposals.flatMap(({ in: side, steps, kind, value }): Splice[] => {
    const [block, key] = [json.at(sides[side], steps.slice(0, -1)), steps.at(-1) ?? ""];
    const node = json.at(block, [key]);
    if (!block) throw new Error("a value to repair is not in the state's text");
    const edits = (): BlockEdits => remembered(blocks, block, () => ({ dropped: new Set(), added: [] }));
    if (!node) edits().added.push(`${JSON.stringify(key)}:${JSON.stringify(value)}`);
    else if (kind === "drop-empty" || kind === "drop-output") edits().dropped.add(key);
    else if (kind === "add-zero") return [{ ...spanOf(node), text: JSON.stringify(value) }];
    else return reshaping(json, node, kind);
    return [];
  });
  const ofBlocks = [...blocks].flatMap(([block, edits]) =>
    blockSplices(json, block, edits, block === sides.inputs),
  );
  return [...inPlace, ...ofBlocks, ...markSplices(json, proposals)];
}

function blockSplices(
  json: JsonText,
  block: Node,
  { dropped, added }: BlockEdits,
  isTopLevel: boolean,
): Splice[] {
  const members = removals(block, (member) => dropped.has(json.keyOf(member)));
  const list = json.at(block, [DEFAULTS_KEY]);
  const names = json.valueOf(list);
  const listed: unknown[] = Array.isArray(names) ? names : [];
  // A refresh deletes a stored top-level list that is empty, so there the last name stays listed without its value.
  const staying = isTopLevel && listed.every((name) => dropped.has(name)) ? listed.length - 1 : -1;
  const entries = list ? removals(list, (_, index) => dropped.has(listed[index]) && index !== staying) : [];
  const isAnyKept = members.length < (block.children?.length ?? 0);
  const text = added.join(",") + (added.length > 0 && isAnyKept ? "," : "");
  return [{ start: block.offset + 1, end: block.offset + 1, text }, ...members, ...entries];
}

function reshaping(
  json: JsonText,
  node: Node,
  kind: Exclude<Proposal["kind"], `drop-${string}` | "add-zero">,
): Splice[] {
  const { start, end } = spanOf(node);
  switch (kind) {
    case "element-to-list":
      return [
        { start, end: start, text: "[" },
        { start: end, end, text: "]" },
      ];
    case "list-to-element":
      return (node.children ?? []).map(spanOf).flatMap((only) => [
        { start, end: only.start, text: "" },
        { start: only.end, end, text: "" },
      ]);
    // From the number's own digits, which a double may not hold.
    case "to-string":
      return [{ start, end, text: `"${json.textOf(node)}"` }];
    case "from-string":
      return [{ start, end, text: json.valueOf(node) as string }];
  }
}

/**
 * A repaired input stands for a change that the program still needs, and the state must say so until it is made.
 * A key of `propertyDependencies` can: the engine keeps it through a refresh, an export and an import, never
 * sends it to a provider, and drops it at the next deployment.
 */
function markSplices(json: JsonText, repairs: readonly Proposal[]): Splice[] {
  const [inputs, dependencies] = [json.field("inputs"), json.field("propertydependencies")];
  const stored = json.valueOf(inputs);
  const isPrograms = ({ in: side, steps }: Proposal): boolean =>
    side === "inputs" && !listOf(valueAt(stored, steps.slice(0, -1)))?.includes(steps.at(-1));
  const keys = new Set(repairs.filter(isPrograms).map(({ attribute }) => RESHAPED_MARK + attribute));
  // A refresh drops a key that has no dependency. One on the provider adds nothing to those that the resource has.
  const reference = json.valueOf(json.field("provider"));
  const provider =
    typeof reference === "string" && reference ? [reference.slice(0, reference.lastIndexOf("::"))] : [];
  const marks = [...keys]
    .filter((key) => !json.at(dependencies, [key]))
    .map((key) => `${JSON.stringify(key)}:${JSON.stringify(provider)}`);
  if (!inputs || marks.length === 0) return [];
  const text = marks.join(",");
  const inserted = (at: number, text: string): Splice[] => [{ start: at, end: at, text }];
  if (!dependencies) return inserted(spanOf(inputs).end, `,"propertyDependencies":{${text}}`);
  // The marks come first, which is where the core looks for them.
  if (dependencies.children?.length) return inserted(dependencies.offset + 1, `${text},`);
  return [{ ...spanOf(dependencies), text: `{${text}}` }];
}
