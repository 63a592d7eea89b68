// A stack's route: what to do, in order, from today to a finished upgrade.

import { isWritten, type Report, type StackReport } from "../formats/report";
import { answerOf, byAnswer, isReady, needsPerson } from "../judge/answer";
import { type Answer, type Code, CODES } from "../judge/codes";
import { hasEdits, type Issue } from "../judge/issue";
import { enclosingPackages } from "../judge/packages";
import { packageOf } from "../pulumi/urn";
import { isOlder, majorOf } from "../schema/version";
import { Commands, type Goal } from "./commands";
import { detailOf, type Group, Groups, largest, type ReportNotice, subjectOf } from "./groups";
import { outdatedIn } from "./versions";
import { allOf, counted, inCode, number, resourcesIn, shellWord, someOf } from "./words";

const STEPS_FOR_A_CODE = 25;
const COME_BACK = "This command lists the steps for that. Come back once they are deployed.";

export interface RouteStep {
  /** Backticks mark code. */
  text: string;
  command?: string | undefined;
  /** What the stack's answer is at best until this is done. */
  answer: Answer;
  /** What to say in a report that has given the advice already. Empty for nothing. */
  short?: string;
}

/** The upgrade of the component package with this name. */
type Bump = RouteStep & { name: string };

/** Troubles of the state itself, with what clears each. That has to happen while the project is on the old version. */
const TROUBLES: Partial<Record<Code, string>> = {
  "pending-operations": "pulumi refresh",
  "broken-reference": "pulumi state repair",
  "pending-delete": "pulumi up",
};

/** The new version may not read what is stored. A version in between often can, and stores it anew. */
const OLD_OUTPUTS: readonly Code[] = ["output-reshaped", "refused"];

type RouteStage =
  "trouble" | "pass" | "bump" | "doubt" | "read" | "edit" | "rehearse" | "refresh" | "expect" | "deploy";

function stageOf(code: Code): RouteStage | undefined {
  const { step, answer, table, advice = "" } = CODES[code];
  if (step) return step;
  if (code in TROUBLES) return "trouble";
  // Its advice is to refresh with the new version, which a stale default would fail.
  if (code === "possible-replacement") return "refresh";
  if (needsPerson(answer) || code === "guide-advice") return "edit";
  if (answer === "unjudged") return advice.includes("`destale rehearse`") ? "rehearse" : "doubt";
  if (answer !== "ready" || table === "HAZARDS") return undefined;
  return advice ? "expect" : table === "NOTES" ? "read" : undefined;
}

export function routeOf(stack: StackReport, report: Report): RouteStep[] {
  const answer = answerOf(stack);
  if (answer === "unaffected") return [];
  if (stack.error !== undefined)
    return [{ answer, text: `Deal with this error, and run again: ${stack.error}` }];

  const commands = new Commands(stack, report);
  const notices = new Groups().add(withOwners(stack.issues), stack.source).notices();
  const at = (stage: RouteStage): ReportNotice[] => notices.filter(({ code }) => stageOf(code) === stage);
  const has = (wanted: Code): boolean => notices.some(({ code }) => code === wanted);
  const ownSteps = (stage: RouteStage): RouteStep[] =>
    at(stage).flatMap((notice) => stepsOf(notice, notices, commands));

  const bumps = bumpsOf(at("bump"), [...at("edit"), ...at("refresh")]);
  const moves = commands.goals.filter((goal) => isBelow(goal, stack, report));
  const detours = detoursOf(notices, stack, commands);
  const [edits, migration, refreshes] = [ownSteps("edit"), migrationOf(stack, commands), ownSteps("refresh")];
  const isToDeploy =
    [bumps, moves, edits, migration, refreshes].some(({ length }) => length > 0) || isEdited(stack);
  // Where the plugin has been asked, what it said has steps of its own.
  const toRehearse = at("rehearse").filter(({ groups }) =>
    groups.some(({ cause }) => !stack.rehearsal?.providers?.includes(packageOf(cause.type))),
  );
  const guided = ownSteps("deploy");
  const troubles = at("trouble").map((notice) => ({
    ...summaryOf(notice),
    command: commands.onStack(TROUBLES[notice.code] ?? ""),
  }));
  const passes = [...passesOf(at("pass"), stack, commands), ...(stack.rehearsal ? detours : [])];

  const steps: (RouteStep | RouteStep[] | false)[] = [
    troubles,
    passes.length > 0 && bumps.length > 0 && postponementOf(bumps),
    passes,
    troubles.length + passes.length > 0 && restartOf(stack, commands),
    bumps,
    at("doubt").map(summaryOf),
    ownSteps("read"),
    fixOf(moves, notices, commands),
    edits,
    bumps.length + moves.length > 0 && {
      answer: "ready",
      text: "Install the new versions, with their plugins.",
      command: "pulumi install",
    },
    toRehearse.length > 0 && [rehearsalOf(toRehearse, commands), ...(stack.rehearsal ? [] : detours)],
    migration,
    refreshes,
    at("expect").map((notice) => ({ ...summaryOf(notice), short: "" })),
    guided,
    has("ignored-default") && {
      answer: "ready",
      text: "Deploy once without a refresh, so that the values which `ignoreChanges` held leave the state.",
      command: commands.onStack("pulumi up"),
    },
    isToDeploy &&
      !guided.some(({ command }) => command) && {
        answer: "ready",
        text: "Deploy, and read the preview before you confirm it.",
        command: commands.onStack(
          `${has("curable-by-exec") ? "destale exec -- " : ""}pulumi up --refresh --run-program`,
        ),
      },
  ];
  return steps.flatMap((step) => step || []);
}

/** Only hazards come with their owner. For a risk or a plugin's refusal, the URN tells which component is around it. */
function withOwners(issues: readonly Issue[]): readonly Issue[] {
  const named = issues.flatMap(({ cause }) => (CODES[cause.code].step === "bump" ? cause.type : []));
  if (named.length === 0) return issues;
  return issues.map((issue) => {
    const { cause, urn } = issue;
    if (cause.hazard || cause.finding || stageOf(cause.code) !== "edit") return issue;
    return { ...issue, owner: enclosingPackages(urn).find((name) => named.includes(name)) };
  });
}

/** A bundle that nobody chose asks for no move within its major version. */
function isBelow({ provider, version: goal, schema }: Goal, stack: StackReport, report: Report): boolean {
  const isOld = ({ name, version }: StackReport["providers"][number]): boolean =>
    name === provider && goal !== undefined && (version === null || isOlder(version, goal));
  return (
    outdatedIn(stack, report.schemas).includes(provider) || (!schema?.assumed && stack.providers.some(isOld))
  );
}

/** The user cannot edit what a package makes, so the step for all of that is the package's upgrade. */
function bumpsOf(notices: readonly ReportNotice[], edits: readonly ReportNotice[]): Bump[] {
  const named = notices.flatMap(({ groups }) => groups.map(({ cause }) => cause));
  const owned = edits.flatMap(({ groups }) => groups.filter(({ owner }) => owner));
  const names = new Set([...named.map(({ type }) => type), ...owned.map(({ owner = "" }) => owner)]);
  return [...names].map((name) => {
    const notes = named.filter(({ type }) => type === name);
    const made = owned.filter(({ owner, cause }) => owner === name && !isReady(CODES[cause.code].answer));
    const [answer = "ready"] = [...notes, ...made.map(({ cause }) => cause)]
      .map(({ code }) => CODES[code].answer)
      .sort(byAnswer);
    const replaced = made.filter(({ cause }) => CODES[cause.code].answer === "may-be-replaced");
    const others = made.filter((group) => !replaced.includes(group));
    const sentences = [
      notes.length === 0 &&
        `Upgrade the component package ${inCode(name)} to a release that takes the new provider.`,
      ...notes.map(({ detail }) => detail),
      others.length > 0 &&
        `That release has to deal with ${subjectsIn(others)}, which your program does not set.`,
      replaced.length > 0 &&
        `The package makes resources that the upgrade may replace, because of ${subjectsIn(replaced)}. Do not confirm a preview that replaces them.`,
    ];
    return { answer, text: sentences.filter(Boolean).join(" "), command: notes[0]?.command, name };
  });
}

/** A route first names the packages that hold the provider back, even where their upgrade has to wait. */
function postponementOf(bumps: readonly Bump[]): RouteStep {
  const names = allOf(bumps.map(({ name }) => inCode(name)));
  return {
    answer: bumps.map(({ answer }) => answer).sort(byAnswer)[0] ?? "ready",
    text: `A later step upgrades ${names} along with the provider. Do not start there, since a deployment on an older version comes first.`,
  };
}

/** What the guides ask for on an older version. A step with no command of its own is a move to that version, so it leads. */
function passesOf(notices: readonly ReportNotice[], stack: StackReport, commands: Commands): RouteStep[] {
  const causes = notices.flatMap(({ groups }) => groups.map(({ cause }) => cause));
  return causes
    .toSorted((a, b) => Number(a.command !== undefined) - Number(b.command !== undefined))
    .map(({ type: provider, detail: text = "", command }) => {
      if (command) return { answer: "ready", text, command: commands.onStack(command) };
      const last = majorOf(commands.goals.find((goal) => goal.provider === provider)?.version ?? "") - 1;
      return oldestMajor(stack, provider) < last
        ? { answer: "ready", text: `${text} ${COME_BACK}`, command: commands.scanFor(provider, last) }
        : { answer: "ready", text };
    });
}

/** The steps on an older version write the state. That outdates an export, and undoes a migration. */
function restartOf(stack: StackReport, commands: Commands): RouteStep | false {
  if (isEdited(stack))
    return {
      answer: "ready",
      text: "The steps above belong before the migration. If you take them only now, scan and migrate the state that they leave.",
    };
  return (
    stack.name === undefined &&
    stack.source !== "-" && {
      answer: "ready",
      text: "Export the state again, since the steps above have changed it.",
      command: commands.export(),
    }
  );
}

/** It is infinite where the state records no version. */
function oldestMajor({ providers }: StackReport, provider: string): number {
  return Math.min(
    ...providers.flatMap(({ name, version }) => (name === provider && version ? majorOf(version) : [])),
  );
}

/** Most stacks can skip a major version. It takes a sign of trouble to send one the long way. */
function detoursOf(notices: readonly ReportNotice[], stack: StackReport, commands: Commands): RouteStep[] {
  const troubled = notices.filter(({ code }) => OLD_OUTPUTS.includes(code)).flatMap(({ groups }) => groups);
  return commands.goals.flatMap(({ provider, version: goal = "" }) => {
    const next = oldestMajor(stack, provider) + 1;
    const isToldByGuide = notices.some(
      ({ code, groups }) =>
        CODES[code].step === "pass" && groups.some(({ cause }) => cause.type === provider),
    );
    if (
      isToldByGuide ||
      !(next < majorOf(goal)) ||
      !troubled.some(({ cause }) => packageOf(cause.type) === provider)
    )
      return [];
    const condition = stack.rehearsal
      ? "If it is the stored state that the plugin refuses, and not the program,"
      : "If the plugin refuses a stored output and no repair is found,";
    return {
      answer: "unjudged",
      text: `${condition} upgrade to ${provider} ${next} first, since this stack would skip that version. ${COME_BACK}`,
      command: commands.scanFor(provider, next),
    };
  });
}

function fixOf(
  moves: readonly Goal[],
  notices: readonly ReportNotice[],
  commands: Commands,
): RouteStep | false {
  const isCurable = ({ cause, owner }: Group): boolean =>
    cause.hazard?.cure !== undefined && !owner && !isReady(CODES[cause.code].answer);
  const hasCures = notices.some(({ groups }) => groups.some(isCurable));
  if (moves.length === 0 && !hasCures) return false;
  const move = `Move the project to ${allOf(moves.map(({ provider, version }) => `${provider} ${version}`))}.`;
  const sentences = [
    moves.length > 0 ? move : "Edit the program.",
    hasCures
      ? `This command ${moves.length > 0 ? "changes the version, " : ""}makes those of the edits below that are safe, and lists the rest.`
      : "This command changes the version, or says how to.",
    "Give --program the project's folder.",
  ];
  return { answer: hasCures ? "needs-change" : "ready", text: sentences.join(" "), command: commands.fix() };
}

/** One for each group that is the user's own to deal with. */
function stepsOf(
  { code, advice, groups }: ReportNotice,
  all: readonly ReportNotice[],
  commands: Commands,
): RouteStep[] {
  const { answer, title, table } = CODES[code];
  const isToldByHazard = ({ cause: { type, attribute } }: Group): boolean =>
    code === "guide-advice" &&
    all.some(({ groups }) =>
      groups.some(({ cause }) => cause.hazard && cause.type === type && cause.attribute === attribute),
    );
  const own = groups.filter((group) => !group.owner && !isToldByHazard(group));
  const short = table === "NOTES" ? undefined : `${title}: see above.`;
  const steps = largest(own, STEPS_FOR_A_CODE).map((group): RouteStep => {
    const { type, attribute, detail, command: given } = group.cause;
    const command = given?.startsWith("pulumi ") ? commands.onStack(given) : given;
    if (table === "NOTES") return { answer, text: detail ?? `${title}. ${advice}`, command };
    // A hazard's own advice names the attribute, and says what is wrong.
    const place = table === "HAZARDS" || !attribute ? "" : `, at ${inCode(attribute)}`;
    const sentences = table === "HAZARDS" ? [detail] : [`${title}.`, detail, advice];
    const about = `${resourcesIn(group, inCode)}, of type ${inCode(type)}${place}`;
    return { answer, text: `${about}: ${sentences.filter(Boolean).join(" ")}`, command, short };
  });
  const rest = own.length - steps.length;
  if (rest > 0)
    steps.push({
      answer,
      text: `There are ${number(rest)} more like these, which the JSON report lists.`,
      short,
    });
  return steps;
}

/** One step for all the groups of a code. */
function summaryOf({ code, groups }: ReportNotice): RouteStep {
  const { answer, title, advice, table } = CODES[code];
  const details = table === "HAZARDS" ? [] : [...new Set(groups.map(detailOf))].slice(0, 3);
  const subjects = subjectsIn(groups);
  return {
    answer,
    text: [`${title}${subjects && `: ${subjects}`}.`, ...details, advice].filter(Boolean).join(" "),
  };
}

function rehearsalOf(doubts: readonly ReportNotice[], commands: Commands): RouteStep {
  const lead =
    "Ask the new plugin about what the schemas leave open, and go on with the steps that it gives.";
  const open = doubts.map(({ code, groups }) => `${CODES[code].title}: ${subjectsIn(groups)}.`);
  return { answer: "unjudged", text: [lead, ...open].join(" "), command: commands.rehearse(), short: lead };
}

function subjectsIn(groups: readonly Group[]): string {
  const subjects = new Set(groups.map(({ cause }) => subjectOf(cause)));
  return someOf([...subjects].filter(Boolean).map(inCode), 5);
}

function isEdited(stack: StackReport): boolean {
  return isWritten(stack) && hasEdits(stack);
}

function migrationOf(stack: StackReport, commands: Commands): RouteStep[] {
  const { issues, source, name, out } = stack;
  const isOpen = ({ cause: { code, action } }: Issue): boolean =>
    CODES[code].answer === "needs-migrate" || (code === "input-repair" && !(action && isEdited(stack)));
  if (!issues.some(isOpen))
    return isEdited(stack) && (name === undefined || out !== undefined)
      ? [importOf(out ?? source, commands)]
      : [];
  const strips = issues.filter(({ cause }) => cause.code === "stale").length;
  const purpose = strips > 0 ? `, to strip ${counted(strips, "stale default")}` : "";
  const migrate: RouteStep = {
    answer: "needs-migrate",
    text: `Migrate the state${purpose}. Do that right before you deploy, since a deployment with the old provider undoes it.`,
    command: commands.migrate(),
  };
  return name === undefined
    ? [migrate, importOf(source === "-" ? "migrated.json" : source, commands)]
    : [migrate];
}

function importOf(file: string, commands: Commands): RouteStep {
  return {
    answer: "ready",
    text: "Import the migrated state. That erases any deployment made since the export: if there may have been one, migrate the stack in its backend instead, with the target `pulumi:`.",
    command: file === "-" ? undefined : commands.onStack(`pulumi stack import --file ${shellWord(file)}`),
  };
}
