import { Verifier } from "../../plugins/verifier";
import type { Note } from "../modes/mode";
import { schemasOf } from "../schemas";
import type { Finding, Rules } from "../types";
import type { Step } from "./step";

/** Calls off each strip that the target version's own plugin does not confirm. */
export function verifyStep({ schemas }: Rules, note: Note): Step {
  const learnt = schemas.given.flatMap(({ schema, asked }) =>
    asked ? { provider: schema.provider, asked } : [],
  );
  const verifier = new Verifier([...learnt, ...schemasOf(schemas)], note);
  return {
    async revise(draft, migration, { task }) {
      // What was planned was verified then.
      if (task.planned || !migration.changesAnything) return draft;
      const { supplied, unanswered } = await verifier.verify<Finding>(migration.strippedResources());
      migration.keep([...supplied, ...unanswered]);
      for (const finding of supplied) finding.stillSupplied = true;
      for (const finding of unanswered) finding.unverified = true;
      return draft;
    },
    close: () => verifier.close(),
  };
}
