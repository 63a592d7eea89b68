// What scan, migrate and rollback share: choosing stacks, and working through them in the user's sight.

import { isInOrganization, type Stack } from "../../backends/store";
import { findStacks } from "../../backends/targets";
import { usage } from "../../base/errors";
import { packageVersion } from "../../base/package";
import { FORMAT, noteStrayProviders, type Report } from "../../formats/report";
import { dispatch } from "../../fleet/threads/dispatch";
import { describeSchemas } from "../../fleet/schemas";
import { inShard, missingStacks, readNames, select } from "../../fleet/select";
import type { Job, Outcome, Rules, Task } from "../../fleet/types";
import { packageOf } from "../../pulumi/urn";
import { ProgressBar } from "../../report/progress";
import { counted } from "../../report/words";
import { say } from "../terminal";
import { type Flags, RULE_FLAGS, stateOptions, wordsOf } from "./flags";
import { schemasFor } from "./schemas";
import { unchosenVersions } from "./unchosen";

const NO_STATE =
  "no Pulumi state found there. A project's folder holds none: use `pulumi:`, or a file from `pulumi stack export`";

export interface Work {
  /** For the first of the tasks, in their order. */
  outcomes: Outcome[];
  report: Report;
  /** The resource types that the states have. */
  types: Set<string>;
  interrupted: boolean;
}

export interface Request {
  rules: Rules;
  tasks: Task[];
  /** Also those that the flags did not pick. */
  found: Stack[];
  /** Has its say once the report is made. */
  afterwards?: (report: Report) => void;
}

/** What a command line asks for: the stacks, and the rules to judge them by. */
export async function requestOf(targets: readonly string[], flags: Flags): Promise<Request> {
  const rehearsing =
    (flags.rehearse ?? flags.repair ?? flags.pin) ? await import("../rehearse/rules") : undefined;
  if (!rehearsing && (flags.config ?? flags.timeout) !== undefined)
    throw usage("--config and --timeout go with --repair or --pin");
  const rehearsal = rehearsing?.rehearsalRules(flags);
  const schemasOf = schemasFor(flags, rehearsal);
  const { tasks, found } = await stacksFor(targets, flags);
  const { schemas, scope, afterwards } = await schemasOf();
  const rules = { schemas, options: stateOptions(flags, scope), verify: flags.verify, rehearsal };
  return { rules, tasks, found, afterwards };
}

async function stacksFor(targets: readonly string[], flags: Flags): Promise<Omit<Request, "rules">> {
  const names = listedNames(flags);
  const found = await findStacks(targets, names, { organization: flags.organization, note: say });
  if (found.length === 0 && !names) throw usage(NO_STATE);
  return { found, tasks: narrow([...found, ...missingStacks(found, names ?? [])], flags, names) };
}

export function narrow<T extends Stack>(stacks: readonly T[], flags: Flags, names = listedNames(flags)): T[] {
  const { organization, project, stack, shard } = flags;
  const chosen = select(stacks, { project, stack, names }).filter(
    ({ address, error }) => organization === undefined || error || isInOrganization(address, organization),
  );
  if (chosen.length === 0 && (names ?? stacks.length > 0)) {
    const example = stacks[0] ? `, such as ${stacks[0].source}` : "";
    throw usage(`the selection matches none of the ${counted(stacks.length, "stack")} there${example}`);
  }
  return shard ? chosen.filter((each) => inShard(each, shard)) : chosen;
}

export function listedNames({ stacksFrom }: Flags): string[] | undefined {
  return stacksFrom === undefined ? undefined : readNames(stacksFrom);
}

/** The `spared` stacks are left for a later wave. */
export async function work(
  job: Job,
  tasks: readonly Task[],
  flags: Flags,
  spared: readonly Task[] = [],
): Promise<Work> {
  const time = new Date().toISOString();
  const rules = "rules" in job ? job.rules : undefined;
  const writes = job.mode === "copy" || job.mode === "migrate";
  const unchosen = rules && writes ? unchosenVersions(rules.schemas) : undefined;
  const progress = tasks.length > 1 ? new ProgressBar(tasks.length, process.stderr) : undefined;
  const tell = (message: string): void => {
    progress?.clear();
    say(message);
  };
  const stopping = new AbortController();
  const stop = (): void => {
    stopping.abort();
    for (const signal of signals) process.off(signal, stop);
    tell("stopping once the stacks in flight are done. A second interrupt stops at once");
  };
  // Only writing is worth finishing. A scan, or a read from a pipe that may never end, stops at once.
  const writesFiles = job.mode === "copy" && tasks.every(({ size }) => size !== undefined);
  const signals = "log" in job || writesFiles ? ["SIGINT", "SIGTERM", "SIGHUP"] : [];
  for (const signal of signals) process.on(signal, stop);

  const types = new Set<string>();
  let unmatched = undefined as string[] | undefined;
  let outcomes: Outcome[];
  try {
    outcomes = await dispatch(job, tasks, flags, {
      limit: flags.limit,
      maxFailures: flags.maxFailures,
      signal: stopping.signal,
      onNote: tell,
      onOutcome({ report, usage }, { source, planned }) {
        if (usage) {
          for (const type of usage.types) types.add(type);
          unmatched = (unmatched ?? usage.unmatched).filter((glob) => usage.unmatched.includes(glob));
        }
        progress?.advance(report?.status === "failed");
        if (!report) tell(`${source}: passed over, since it is not a Pulumi state`);
        if (report?.error) tell(`${source}: ${report.error}`);
        for (const warning of report?.warnings ?? []) tell(`warning: ${source}: ${warning}`);
        if (report && !planned) unchosen?.(report).forEach(tell);
      },
    });
  } finally {
    progress?.stop();
    for (const signal of signals) process.off(signal, stop);
  }

  const stacks = outcomes.flatMap(({ report }) => report ?? []);
  const unreached = [...tasks.slice(outcomes.length), ...spared].map(({ source }) => source);
  const remaining = unreached.length;
  if (stacks.length + remaining === 0 && tasks.length > 0 && !flags.shard) throw usage(NO_STATE);
  if (remaining > spared.length) say(`stopped with ${counted(remaining, "stack")} not reached`);
  const resumed = tasks.flatMap(({ writes = [] }) => writes.flatMap(({ report }) => report.providers));
  const providers = new Set([...[...types].map(packageOf), ...resumed.map(({ name }) => name)]);
  // What a name or a glob is for may lie in stacks that were not reached, or that were judged earlier.
  const sawAll = remaining === 0 && !tasks.some(({ planned, writes }) => planned ?? writes);
  if (sawAll) for (const glob of unmatched ?? []) say(`warning: no finding matches ${glob}`);
  const onlyProviders = rules?.options.providers?.slice();
  if (sawAll && !flags.shard && stacks.some(({ error }) => error === undefined)) {
    for (const name of onlyProviders?.filter((each) => !providers.has(each)) ?? [])
      say(`warning: no stack uses the provider ${name}, so nothing of it was judged`);
  }
  const urls = new Set(
    tasks.flatMap(({ address }) => ("url" in address && address.url.includes("?") ? address.url : [])),
  );
  const report: Report = {
    format: FORMAT,
    command: job.mode !== "scan" ? "migrate" : flags.rehearse ? "rehearse" : "scan",
    time,
    destale: packageVersion(),
    onlyProviders,
    flags: curingFlags(stacks, flags, rules),
    backends: urls.size > 0 ? [...urls] : undefined,
    shard: flags.shard,
    schemas: rules
      ? describeSchemas(rules.schemas, (name) => onlyProviders?.includes(name) ?? providers.has(name))
      : [],
    unreached: remaining > 0 ? unreached : undefined,
    stacks,
  };
  noteStrayProviders(report);
  return { outcomes, report, types, interrupted: stopping.signal.aborted && outcomes.length < tasks.length };
}

/** The flags of the migration that cures the most. Only one that repairs or pins asks a plugin. */
function curingFlags(stacks: Report["stacks"], flags: Flags, rules: Rules | undefined): string[] {
  const repair =
    stacks.some(({ rehearsal }) => rehearsal?.resources.some(({ repairs }) => repairs)) || undefined;
  if (repair ?? flags.pin) return wordsOf({ ...flags, repair }, RULE_FLAGS);
  // Beside a schema file, `--to` only names the plugin to ask.
  const files = rules?.schemas.given.filter(({ source }) => flags.schema?.includes(source)) ?? [];
  const to = flags.to?.filter((each) => !files.some(({ schema }) => each.split("@")[0] === schema.provider));
  return wordsOf({ ...flags, to, repair, config: undefined }, RULE_FLAGS);
}
