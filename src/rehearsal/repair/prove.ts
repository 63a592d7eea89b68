// A repair is made only on the plugin's word, and the plugin is asked about the very bytes that would be written.

import { formatPath } from "../../pulumi/property-paths";
import type { Answer } from "../asking/question";
import { type Splice, spliced } from "../state/json-text";
import { passes, type Repair } from "../types";
import type { Misfit } from "./misfits";
import { splicesFor } from "./splices";

export interface Proof {
  repairs: Repair[];
  /** To the resource's own text. */
  splices: Splice[];
  outcome: "same" | "update";
  paths: string[] | undefined;
}

/**
 * For a resource that the plugin refuses: the fewest of these edits with which it neither refuses nor replaces
 * it. An attribute's edits in the inputs, or in the outputs, stand or fall together.
 */
export async function prove(
  text: Buffer,
  misfits: readonly Misfit[],
  ask: (text: Buffer) => Promise<Answer>,
): Promise<Proof | undefined> {
  const attempt = async (chosen: readonly Misfit[]): Promise<Proof | undefined> => {
    if (chosen.length === 0) return undefined;
    const splices = splicesFor(text, chosen);
    const { outcome, paths } = await ask(Buffer.concat(spliced(text, splices)));
    return passes(outcome) ? { repairs: chosen.map(repairOf), splices, outcome, paths } : undefined;
  };

  // Dropping an output is the last resort.
  let chosen: readonly Misfit[] = misfits.filter(({ kind }) => kind !== "drop-output");
  let proof = await attempt(chosen);
  if (!proof && chosen.length < misfits.length) proof = await attempt((chosen = misfits));
  if (!proof) return undefined;

  for (const group of new Set(chosen.map(groupOf))) {
    const fewer = chosen.filter((misfit) => groupOf(misfit) !== group);
    const simpler = await attempt(fewer);
    if (simpler) [chosen, proof] = [fewer, simpler];
  }
  return proof;
}

export function repairOf({ in: side, steps, kind }: Misfit): Repair {
  return { in: side, path: formatPath(steps), kind };
}

function groupOf({ in: side, steps, kind }: Misfit): string {
  return `${side} ${kind} ${formatPath(steps.filter((step) => typeof step === "string"))}`;
}
