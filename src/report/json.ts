import { printableJson } from "../base/printable";
import { type Report, type StackReport, stackToJson } from "../formats/report";
import { ANSWERS } from "../judge/codes";
import { routeOf } from "./route";
import type { Totals } from "./summary";
import { outdatedIn } from "./versions";

/** A stack with more findings than this has a line for each. */
const FINDINGS_ON_A_LINE = 1000;

/** A report as JSON with a line for each stack, in parts, since a fleet's may not fit one string. */
export function* jsonParts(summary: Totals): Generator<string> {
  const { format, command, stacks, untouched = [], ...rest } = summary.report;
  // The summary leads, and takes the place of one that a saved report came with.
  const head = Object.assign({ format, command, summary: {} }, rest, { summary: totals(summary) });
  yield `${printableJson(head).slice(0, -1)},"stacks":[`;
  for (const [index, stack] of [...stacks, ...untouched].entries()) {
    yield index === stacks.length ? '\n],"untouched":[\n' : index > 0 ? ",\n" : "\n";
    yield* stackJson(stack, summary.report);
  }
  yield "\n]}\n";
}

function totals({ answers, providers, bundlesBehind }: Totals): object {
  return {
    answers: Object.fromEntries(ANSWERS.map((answer) => [answer, answers[answer].count])),
    providers: providers.flatMap(({ name, versions }) =>
      versions.map(({ version, stacks, resources, outdated }) => ({
        name,
        version,
        stacks: stacks.count,
        resources,
        outdated,
      })),
    ),
    notes: bundlesBehind,
  };
}

function* stackJson(stack: StackReport, report: Report): Generator<string, void, void> {
  const { findings, ...rest } = stackToJson(stack);
  const steps = routeOf(stack, report).map(({ text, command }) => ({ text, command }));
  const fields = { ...rest, outdated: outdatedIn(stack, report.schemas), steps };
  if (findings.length <= FINDINGS_ON_A_LINE) return yield printableJson({ ...fields, findings });
  yield `${printableJson(fields).slice(0, -1)},"findings":[`;
  for (const [index, finding] of findings.entries())
    yield `${index > 0 ? "," : ""}\n${printableJson(finding)}`;
  yield "\n]}";
}
