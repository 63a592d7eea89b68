import type { Selection } from "../../engine/selection";
import { wrap } from "../../files/saved-form";
import { isProviderType } from "../../pulumi/urn";
import { type EditFilter, Rehearser } from "../../rehearsal/rehearser";
import { editsIn } from "../../rehearsal/edits";
import { spliced } from "../../rehearsal/state/json-text";
import type { RehearsalRules } from "../../rehearsal/types";
import type { Catalog } from "../../schema/catalog";
import type { Note } from "../modes/mode";
import type { Step } from "./step";

/** A large state takes minutes, in which the count of stacks would stand still. */
const RESOURCES_PER_NOTE = 1000;

/** Adds the rehearsal to a state's result, and the repairs and pins that it proves to the state's edits. */
export function rehearseStep(
  rules: RehearsalRules,
  catalog: Catalog,
  selection: Selection,
  note: Note,
): Step {
  const rehearser = new Rehearser(rules, catalog, note);
  return {
    async revise(draft, migration, visit) {
      const { planned, source } = visit.task;
      let allows: EditFilter = (edit) => isProviderType(edit.type) || selection.picks(edit);
      if (planned) {
        // A plan is a file that anyone can edit, so its repairs and pins are proved again, and no others tried.
        const approved = new Set(editsIn(planned.result.rehearsal).map((edit) => JSON.stringify(edit)));
        if (approved.size === 0) return draft;
        allows = (edit) => approved.has(JSON.stringify(edit));
      }
      const result = { ...draft.result };
      const texts = migration.texts();
      visit.leaveCore();

      const { rehearsal, splices, warnings } = await rehearser.rehearse(texts, allows, (done, total) => {
        if (done % RESOURCES_PER_NOTE === 0) note(`${source}: rehearsed ${done} of ${total} resources`);
      });
      result.warnings.push(...warnings);
      const changesAnything = texts.migrated !== texts.stored || splices.length > 0;
      return {
        result: Object.assign(result, { rehearsal }),
        changesAnything,
        checkWritable: () => draft.checkWritable(),
        // With no edits, a migration holds a compressed state's own bytes.
        output: () =>
          changesAnything || !texts.form.compression
            ? wrap(texts.form, spliced(texts.migrated, splices))
            : draft.output(),
      };
    },
    close: () => rehearser.close(),
  };
}
