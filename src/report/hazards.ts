import type { Hazard, HazardKind } from "../engine/types";
import { packageOf } from "../pulumi/urn";
import type { Answer } from "./answer";
import type { Concern, Topic } from "./concern";

const topic = (answer: Answer, title: string): Topic => ({ chapter: "Hazards", title, answer });
const possible = (answer: Answer, title: string): Topic => ({ ...topic(answer, title), possible: true });

const TOPICS: Record<HazardKind, Topic> = {
  replacement: topic("may-be-replaced", "The upgrade replaces these resources, stripped or not"),
  "type-removed": topic("needs-change", "The new version no longer has these resource types"),
  "input-removed": topic("needs-change", "The program sets inputs that the new version no longer has"),
  "newer-state": topic("needs-change", "The new version cannot read the stored state of these resources"),
  "ignored-default": possible("needs-change", "ignoreChanges may be holding on to defaults that are gone"),
  "shape-changed": possible(
    "unjudged",
    "These stored values have another shape now, which the provider may refuse",
  ),
};
const POSSIBLE_REPLACEMENT = possible(
  "may-be-replaced",
  "A default that is new or gone may replace these resources",
);
const INPUT_SHAPE = topic("needs-change", "The program sets inputs that have another shape now");
const REHEARSED = topic("ready", "The schemas left these in doubt, so the rehearsal decides");

/** `rehearsed` names the providers whose plugins were asked. Their own answer outranks a schema's doubt. */
export function hazardConcern(hazard: Hazard, rehearsed: readonly string[]): Concern {
  const { urn, type, path, kind, certain, inInputs, advice } = hazard;
  const place = { urn, type, path, attribute: withoutIndexes(path) };
  // A rehearsal cannot tell whether the program still compiles.
  if (kind === "shape-changed" && inInputs) return { topic: INPUT_SHAPE, ...place, detail: advice };
  if (!certain && rehearsed.includes(packageOf(type))) return { topic: REHEARSED, ...place };
  const isPossibleReplacement = kind === "replacement" && !certain;
  return { topic: isPossibleReplacement ? POSSIBLE_REPLACEMENT : TOPICS[kind], ...place, detail: advice };
}

function withoutIndexes(path: string): string {
  return path.replace(/\[(\d+|\*)]/g, "");
}
