import type { Hazard, HazardKind } from "../engine/types";
import { withoutIndexes } from "../pulumi/property-paths";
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
/** For the kinds that are mostly certain, where one is not. */
const IF_UNCERTAIN: Partial<Record<HazardKind, Topic>> = {
  replacement: possible("may-be-replaced", "A default that is new or gone may replace these resources"),
  "input-removed": possible(
    "unjudged",
    "The schema lacks these inputs, which may need no change of the program",
  ),
  "type-removed": possible("unjudged", "The schema lacks these resource types, which may be newer than it"),
  "newer-state": possible("unjudged", "The stored state of these resources may be newer than the schema"),
};
const INPUT_SHAPE = topic("needs-change", "The program sets inputs that have another shape now");
const REHEARSED = topic("ready", "The schemas left these in doubt, and they passed the rehearsal");

/** `passed` tells that its resource passed a rehearsal. The plugin's own answer outranks a schema's doubt. */
export function hazardConcern(hazard: Hazard, passed: boolean): Concern {
  const { urn, type, path, kind, certain, inInputs, advice } = hazard;
  const attribute = withoutIndexes(path);
  const concern = (topic: Topic, detail?: string): Concern => ({ topic, urn, type, path, attribute, detail });
  // A rehearsal cannot tell whether the program still compiles.
  if (kind === "shape-changed" && inInputs) return concern(INPUT_SHAPE, advice);
  if (!certain && passed && !inInputs) return concern(REHEARSED);
  return concern((certain ? undefined : IF_UNCERTAIN[kind]) ?? TOPICS[kind], advice);
}
