import { usage } from "../../base/errors";
import type { Report } from "../../fleet/types";
import { shellWord } from "../../report/words";
import type { Flags } from "./flags";
import { outputsFor } from "./outputs";
import { save, show } from "./show";
import { requestOf, work } from "./work";

/** The flags that decide what a scan finds, and that its migration must be given again. */
const CARRIED = [
  "schema",
  "to",
  "provider",
  "only",
  "exclude",
  "adoptChanged",
  "allowReplace",
  "verify",
  "repair",
  "pin",
  "config",
  "organization",
  "project",
  "stack",
  "stacksFrom",
] as const;

export async function scan(targets: string[], flags: Flags): Promise<number> {
  const { plan } = flags;
  if (plan !== undefined && targets.includes("-"))
    throw usage("a plan cannot be made for standard input: name a file");
  const { rules, tasks, found } = await requestOf(targets, flags);
  outputsFor(found, flags).claimFile("--plan", plan);
  const { report, ...scanned } = await work({ mode: "scan", rules, hash: plan !== undefined }, tasks, flags);
  if (plan !== undefined) {
    const { planFile } = await import("../../fleet/saved-plans/plan");
    const file = planFile({ report, tasks, ...scanned }, rules, (hash) => (report.planSha256 = hash));
    await save(plan, file);
  }
  const words = plan === undefined ? migrateArguments(targets, curing(report, flags)) : ["--plan", plan];
  const apply = `destale migrate ${words.map(shellWord).join(" ")}`;
  // Pasted bare, it would wait for input, and then print the state.
  const piped = `pulumi stack export | ${apply} --out migrated${targets.length === 1 ? ".json" : ""}`;
  return show(report, flags, { apply: targets.includes("-") ? piped : apply });
}

/** The flags of the migration that cures the most. Only one that repairs or pins asks a plugin. */
function curing({ stacks }: Report, flags: Flags): Flags {
  const isRepairable = stacks.some(({ rehearsal }) => rehearsal?.resources.some(({ repairs }) => repairs));
  return isRepairable || flags.pin
    ? { ...flags, repair: isRepairable || undefined }
    : { ...flags, repair: undefined, config: undefined };
}

function migrateArguments(targets: readonly string[], flags: Flags): string[] {
  const options = CARRIED.flatMap((name) => {
    const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    return [flags[name] ?? []].flat().flatMap((value) => (typeof value === "string" ? [flag, value] : flag));
  });
  if (flags.shard) options.push("--shard", `${flags.shard.index}/${flags.shard.count}`);
  return [...(targets.length > 5 ? ["TARGET..."] : targets), ...options];
}
