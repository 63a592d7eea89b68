import { wrap } from "../../files/saved-form";
import { CODES } from "../../judge/codes";
import type { Standard } from "../../judge/examination";
import { type Edit, editsOf } from "../../judge/issue";
import { isProviderType } from "../../pulumi/urn";
import type { EditFilter } from "../../rehearsal/one-resource";
import { Rehearser } from "../../rehearsal/rehearser";
import { spliced } from "../../rehearsal/state/json-text";
import type { RehearsalRules } from "../../rehearsal/types";
import type { ExaminerStep } from "../examiner";
import type { Notify } from "../modes/mode";

/** A large state takes minutes, in which the count of stacks would stand still. */
const RESOURCES_PER_NOTE = 1000;

/** Adds the rehearsal to a state's judgement, and the repairs and pins that it proves to the state's edits. */
export function rehearseStep(
  rules: RehearsalRules,
  { cohorts, selection }: Standard,
  note: Notify,
): ExaminerStep {
  const rehearser = new Rehearser(rules, cohorts.catalog, note);
  return {
    async revise(examination, visit) {
      const { planned, source } = visit.task;
      let allows: EditFilter = (edit) => isProviderType(edit.type) || selection.picks(edit);
      if (planned) {
        // A plan is a file that anyone can edit, so its repairs and pins are proved again, and no others tried.
        const issues = planned.result.issues.filter(({ cause }) => CODES[cause.code].table === "REHEARSAL");
        const approved = new Set(editsOf({ issues }).map(keyOf));
        if (approved.size === 0) return examination;
        allows = (edit) => approved.has(keyOf(edit));
      }
      const judge = examination.judgeLater();
      const texts = examination.texts();
      // Compressing a state again need not give the same bytes.
      const unchanged = texts.form.compression && examination.copyAsSaved();
      visit.leaveCore();

      const progress = (done: number, total: number): void => {
        if (done % RESOURCES_PER_NOTE === 0) note(`${source}: rehearsed ${done} of ${total} resources`);
      };
      const { judgement, splices } = await rehearser.rehearse(texts, judge, allows, progress);
      const changesAnything = texts.migrated !== texts.stored || splices.length > 0;
      return {
        judge: () => judgement,
        changesAnything,
        checkWritable: () => examination.checkWritable(),
        output: () =>
          unchanged && !changesAnything
            ? [unchanged]
            : wrap(texts.form, spliced(texts.migrated.bytes, splices)),
      };
    },
    close: () => rehearser.close(),
  };
}

function keyOf({ urn, path, action }: Edit): string {
  return `${urn}\n${path}\n${action}`;
}
