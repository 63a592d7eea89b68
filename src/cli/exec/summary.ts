import type { ExecResult } from "../../exec/exec";
import type { Judgeship } from "../../exec/schemas";
import type { Strip } from "../../exec/tally";
import { counted, number, someOf } from "../../report/words";

/** The warnings of a run, then what it stripped. */
export function summarize(result: ExecResult, judges: readonly Judgeship[]): string[] {
  const strips = [...result.tally.strips.values()];
  const resources = new Set(strips.map(({ urn }) => urn)).size;
  const total = `destale: stripped ${counted(strips.length, "stale default")}`;
  return [
    ...[...warningsOf(result, judges)].map((warning) => `destale: warning: ${warning}`),
    ...(resources > 0 ? [`${total} from ${counted(resources, "resource")}`, ...tableOf(strips)] : [total]),
  ];
}

function* warningsOf(result: ExecResult, judges: readonly Judgeship[]): Generator<string> {
  const { proxied, installed, problems, tally } = result;
  yield* problems;
  for (const { kind, name, version } of installed) {
    if (kind !== "resource") continue;
    yield `${name} ${version} was installed during the run, so it was not behind the proxy. It is kept, and will be next time.`;
  }
  if (proxied.length === 0) yield "no provider ran behind the proxy";
  for (const judge of proxied.length > 0 ? judges : []) {
    if (proxied.some((plugin) => judge.covers(plugin))) continue;
    const ran = proxied.map(({ name, version }) => `${name} ${version ?? "on PATH"}`);
    yield `${judge.source} was not used: it is not for the provider and major version of ${someOf(ran, 5)}`;
  }
  if (tally.unanswered.size > 0) {
    yield `the provider's Check failed, so nothing was stripped from ${someOf([...tally.unanswered], 3)}`;
  }
  if (tally.unread > 0) yield `${counted(tally.unread, "call")} could not be read, and passed unchanged`;
}

function tableOf(strips: readonly Strip[]): string[] {
  const counts = new Map<string, number>();
  for (const { type, attribute } of strips) {
    const row = `${type}  ${attribute}`;
    counts.set(row, (counts.get(row) ?? 0) + 1);
  }
  const width = number(Math.max(...counts.values())).length;
  return [...counts.keys()].sort().map((row) => `  ${number(counts.get(row) ?? 0).padStart(width)}  ${row}`);
}
