// From a report to what src/program works with.

import { askedReleases, type Report, type StackReport } from "../../formats/report";
import { isReady } from "../../judge/answer";
import { CODES } from "../../judge/codes";
import type { Issue } from "../../judge/issue";
import type { ProgramHazard, ProgramStack, TargetRelease } from "../../program/types";
import type { Rules } from "../../fleet/types";
import { majorOf, parseRelease } from "../../schema/version";

/** What a run that has a program must also find out: all resources, and what a plugin says to the edits. */
export function rulesWithProgram(rules: Rules): Rules {
  return {
    ...rules,
    listsResources: true,
    rehearsal: rules.rehearsal && { ...rules.rehearsal, triesCures: true },
  };
}

/** Whether an issue is about one resource, and no migration ends it. */
export function isOpen({ urn, cause }: Issue): boolean {
  const { answer } = CODES[cause.code];
  return urn !== "" && !isReady(answer) && answer !== "needs-migrate";
}

/** Undefined for a stack that has nothing in scope. */
export function programStackOf(
  { issues, inScope = [], name }: StackReport,
  hazards: ProgramHazard[],
): ProgramStack | undefined {
  const urn = inScope[0]?.urn ?? issues.find((issue) => issue.urn !== "")?.urn;
  const [stack, project] = urn?.slice("urn:pulumi:".length).split("::") ?? name?.split("/").reverse() ?? [];
  const isEmpty = inScope.length + issues.length === 0;
  return stack && project && !isEmpty ? { project, stack, hazards, resources: inScope } : undefined;
}

export function upgradesOf(report: Report): TargetRelease[] {
  const asked = askedReleases(report).map(parseRelease);
  return report.schemas.flatMap(({ provider, version }) => {
    if (version === undefined) return [];
    const wanted = asked.find(({ name }) => name === provider)?.version ?? "";
    if (!wanted.includes(".")) return [{ provider, version, least: `${majorOf(version)}.0.0` }];
    const exact = /^\d+\.\d+$/.test(wanted) ? `${wanted}.0` : wanted;
    return [{ provider, version: exact, least: exact }];
  });
}
