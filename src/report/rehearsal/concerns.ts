import type { StackReport } from "../../fleet/types";
import type { Concern, Topic } from "../concern";

const topic = (answer: Topic["answer"], title: string): Topic => ({ chapter: "Rehearsal", title, answer });

const OUTCOMES = {
  replace: topic("may-be-replaced", "The new plugin would replace these resources"),
  error: topic("needs-change", "The new plugin refuses these resources"),
  unknown: topic("unjudged", "The new plugin could not say what it would do"),
  update: topic("ready", "The new plugin would update these resources"),
  same: topic("needs-migrate", "The new plugin leaves these resources alone once they are migrated"),
};

/** What the target plugin would do to a stack's resources, once they are migrated. */
export function rehearsalConcerns({ rehearsal }: StackReport): Concern[] {
  return (rehearsal?.resources ?? []).flatMap(({ urn, type, migrated, paths = [], message }) =>
    (paths.length > 0 ? paths : [""]).map((path) => ({
      topic: OUTCOMES[migrated],
      urn,
      type,
      path,
      attribute: path,
      detail: message,
    })),
  );
}
