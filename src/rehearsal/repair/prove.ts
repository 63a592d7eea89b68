// A repair is made only on the plugin's word, and the plugin is asked about the very bytes that would be written.

import { coversPath } from "../../pulumi/property-paths";
import type { PluginAnswer } from "../asking/answer";
import { JsonText, type Splice, spliced } from "../state/json-text";
import { passes, type Repair } from "../types";
import { type Proposal, repairOf } from "./proposal";
import { splicesFor } from "./splices";

export interface Proof {
  repairs: Repair[];
  /** To the resource's own text. */
  splices: Splice[];
  outcome: "same" | "update";
  paths: string[] | undefined;
}

export interface Proposals {
  misfits: readonly Proposal[];
  /** Against a replacement for these paths. */
  zeros: (paths: readonly string[]) => Proposal[];
}

/**
 * For a resource that the plugin refuses or replaces: the fewest edits with which it does neither. The answer
 * is "unsteady" if the plugin then takes the resource without them too.
 */
export async function prove(
  text: Buffer,
  failure: PluginAnswer,
  { misfits, zeros }: Proposals,
  ask: (text: Buffer) => Promise<PluginAnswer>,
): Promise<Proof | "unsteady" | undefined> {
  const json = new JsonText(text);
  const askWith = (proposals: readonly Proposal[]): Promise<PluginAnswer> =>
    ask(Buffer.concat(spliced(text, splicesFor(json, proposals))));

  let chosen: Proposal[] = [];
  let answer = failure;
  const add = async (more: readonly Proposal[]): Promise<void> => {
    if (more.length > 0) answer = await askWith((chosen = [...chosen, ...more]));
  };
  await add(misfits.filter(({ kind }) => kind !== "drop-output"));
  // Dropping an output is the last resort.
  if (answer.outcome === "error") await add(misfits.filter(({ kind }) => kind === "drop-output"));
  if (answer.outcome === "replace") await add(apartFrom(chosen, zeros(answer.paths ?? [])));
  if (!passes(answer.outcome)) return undefined;

  const groups = new Set(chosen.map(groupOf));
  for (const group of groups) {
    const fewer = chosen.filter((proposal) => groupOf(proposal) !== group);
    if (fewer.length === 0) break;
    // One failure may be a passing one, so it takes two to show that the group is needed.
    let without = await askWith(fewer);
    if (!passes(without.outcome)) without = await askWith(fewer);
    if (passes(without.outcome)) [chosen, answer] = [fewer, without];
    else if (without.outcome === "unknown") return undefined;
  }
  for (const proposal of chosen.filter(({ control }) => control !== undefined)) {
    const withControl = chosen.map((each) => (each === proposal ? { ...each, value: each.control } : each));
    if ((await askWith(withControl)).outcome !== "replace") return undefined;
  }
  if ((await ask(text)).outcome !== failure.outcome) return "unsteady";
  const outcome = answer.outcome === "same" ? "same" : "update";
  return { repairs: chosen.map(repairOf), splices: splicesFor(json, chosen), outcome, paths: answer.paths };
}

/** Leaves out what lies in a value that is already dropped or reshaped, so that no two splices overlap. */
function apartFrom(chosen: readonly Proposal[], more: readonly Proposal[]): Proposal[] {
  const taken = chosen.filter(({ in: side, kind }) => side === "outputs" && kind !== "list-to-element");
  return more.filter(({ steps }) => !taken.some((each) => coversPath(each.steps, steps)));
}

function groupOf({ in: side, attribute, kind }: Proposal): string {
  return `${side} ${kind} ${attribute}`;
}
