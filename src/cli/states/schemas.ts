// From `--schema` and `--to` to the schemas that judge a run.

import { openStore } from "../../backends/open";
import { messageOf } from "../../base/errors";
import type { ProviderUse } from "../../engine/types";
import { ownRoom } from "../../files/read";
import { chooseSchemas, type SchemaChoice } from "../../fleet/schemas";
import { dispatch } from "../../fleet/threads/dispatch";
import { paceFor } from "../../fleet/threads/pace";
import type { Job, Task } from "../../fleet/types";
import { type Target, targetsOf } from "../../learning/targets";
import type { InstalledPlugin } from "../../plugins/binaries";
import type { RehearsalRules } from "../../rehearsal/types";
import { Progress } from "../../report/progress";
import { say } from "../terminal";
import type { Flags } from "./flags";

const warn = (message: string): void => say(`warning: ${message}`);

/** Finds fault with the flags at once. The function that it returns learns what no file or bundle describes. */
export function schemasFor(
  flags: Flags,
  rehearsal: RehearsalRules | undefined,
): (tasks: readonly Task[]) => Promise<SchemaChoice> {
  const { schema: files = [], to = [] } = flags;
  const { given } = chooseSchemas(files, []);
  const covered = given.map(({ schema }) => schema.provider);
  // In a rehearsal `--to` names the plugin to ask, so it may go with a schema file.
  const rehearsed = rehearsal?.plugins.filter(({ name }) => !covered.includes(name));
  // The version goes as it was typed, so that `migrate` with the same `--to` makes the strips that were rehearsed.
  const wanted = rehearsed?.map(
    ({ name, version }) => to.find((each) => each.startsWith(`${name}@`)) ?? `${name}@${version}`,
  );
  const targets = targetsOf(wanted ?? to, covered, warn, flags.verify);

  return async (tasks) => {
    const choice = { given, to: [] as string[], without: undefined as string[] | undefined };
    const uses = targets.some(({ plugin }) => plugin) ? await providersIn(tasks, flags) : [];
    for (const target of targets) {
      const learnt = target.plugin && (await learn(target, target.plugin, uses, rehearsal !== undefined));
      if (learnt) given.push(learnt);
      else if (target.bundle) choice.to.push(target.wanted);
      else (choice.without ??= []).push(target.provider);
    }
    return choice;
  };
}

/** The versions that the states name, from a first pass with no schema. The real pass reports any failure. */
async function providersIn(tasks: readonly Task[], flags: Flags): Promise<ProviderUse[]> {
  for (const task of tasks) {
    const isPipe = task.size === undefined && !task.error && !("name" in task.address);
    if (!isPipe) continue;
    try {
      task.readAhead = await (await openStore(task)).read(ownRoom);
    } catch (error) {
      task.error = messageOf(error);
    }
  }
  const job: Job = { mode: "scan", rules: { schemas: { given: [] }, options: { hazards: true } } };
  const progress = tasks.length > 1 ? new Progress(tasks.length, process.stderr) : undefined;
  const outcomes = await dispatch(job, tasks, paceFor(job, tasks, flags), {
    onNote: say,
    onOutcome: () => progress?.advance(false),
  }).finally(() => progress?.stop());
  return outcomes.flatMap(({ report }) => report?.providers ?? []);
}

/** Gives nothing where there is a better way: the bundle, or in a rehearsal the answers of the plugin's own Check. */
async function learn(
  { bundle }: Target,
  plugin: InstalledPlugin,
  uses: readonly ProviderUse[],
  isRehearsal: boolean,
): Promise<SchemaChoice["given"][number] | undefined> {
  const versions = uses.filter(({ name }) => name === plugin.name).map(({ version }) => version);
  if (versions.length === 0) {
    if (!isRehearsal) warn(`no stack uses the provider ${plugin.name}, so nothing of it was judged`);
    return undefined;
  }
  const [{ Learner }, { progress }] = await Promise.all([
    import("../../learning/learn"),
    import("../probe-progress"),
  ]);
  const warnings = new Set<string>();
  try {
    const { schema, knowsThePast } = await new Learner({
      progress,
      warn: (each) => warnings.add(each),
    }).learn(plugin, versions);
    if (isRehearsal && !bundle && !knowsThePast) return undefined;
    warnings.forEach(warn);
    return { schema, source: "installed plugin", asked: plugin.version };
  } catch (error) {
    if (bundle)
      warn(`the bundled schema of ${plugin.name} ${bundle.version} judges, since ${messageOf(error)}`);
    else if (!isRehearsal) throw error;
    return undefined;
  }
}
