import { dirname } from "node:path";
import { messageOf, usage } from "../../base/errors";
import { printable, printableJson } from "../../base/printable";
import { print } from "../../files/standard-streams";
import { type RunChoice, chooseCopies, removeCopies } from "../../fleet/prune/choose";
import type { Copy } from "../../fleet/prune/copies";
import { counted, someOf } from "../../report/words";
import { checkCanAsk, confirm, say } from "../terminal";
import type { PruneFlags } from "./command";

const PLACES_SHOWN = 5;

export async function prune(targets: string[], flags: PruneFlags): Promise<number> {
  if (flags.olderThan === undefined && !flags.run && !flags.gone)
    throw usage("say what to remove: --older-than AGE, --run NAME or --gone");
  if (flags.giveUp && !flags.run) throw usage("--give-up needs --run, with the name of the run to give up");

  let choices = await chooseCopies(targets, flags, say);
  if (!flags.yes && !flags.dryRun && copiesOf(choices).length > 0)
    choices = await agreeOn(choices, targets, flags);
  for (const choice of flags.dryRun ? [] : choices) {
    await removeCopies(choice).catch((error: unknown) => {
      choice.error = `only some of its files were removed: ${messageOf(error)}`;
      choice.copies = [];
    });
  }
  const removed = !flags.dryRun;
  const json = { format: 1, command: "prune", removed, runs: choices.map(outline) };
  await print(
    flags.json ? `${printableJson(json)}\n` : describe(choices, removed ? "Removed" : "Would remove"),
  );
  return choices.some(({ error }) => error !== undefined) ? 1 : 0;
}

async function agreeOn(shown: RunChoice[], targets: string[], flags: PruneFlags): Promise<RunChoice[]> {
  await print(describe(shown, "Would remove"), process.stderr);
  checkCanAsk("pass --yes to remove these");
  if (!(await confirm("Their stacks can then no longer be rolled back. Remove them?")))
    throw usage("nothing was removed");
  // A run may have gone on while the question stood, and a yes covers only what was shown.
  const agreed = new Set(copiesOf(shown).map(({ place }) => place));
  return (await chooseCopies(targets, flags, () => undefined)).map((choice) =>
    choice.copies.every(({ place }) => agreed.has(place))
      ? choice
      : { ...choice, copies: [], kept: "it changed while the question stood" },
  );
}

function describe(choices: readonly RunChoice[], verb: string): string {
  const lines = choices.flatMap(({ name, run, time = "", copies, kept, error }) => {
    const heading = `${name}${run?.logs.length || error ? "" : " (its run has no record here)"}  ${time}`;
    if (copies.length === 0)
      return `${heading}  ${error === undefined ? `kept: ${kept}` : `failed: ${error}`}`;
    const folders = [...new Set(copies.map(folderOf))];
    return [`${heading}  ${amountOf(copies)}`, `  in ${someOf(folders, PLACES_SHOWN)}`];
  });
  const all = copiesOf(choices);
  lines.push(all.length === 0 ? `${verb} nothing.` : `${verb} ${amountOf(all)}.`);
  return `${lines.map(printable).join("\n")}\n`;
}

/** What lies in one backend or in one run's folder is shown as one place. */
function folderOf({ place }: Copy): string {
  return dirname(place).replace(/[/\\](backups|runs)-v1([/\\].*)?$/, "");
}

function amountOf(copies: readonly Copy[]): string {
  const backups = copies.filter(({ kind }) => kind === "backup").length;
  const bytes = copies.reduce((sum, copy) => sum + copy.bytes, 0);
  const size = bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
  return `${counted(backups, "backup")} and ${counted(copies.length - backups, "record")} (${size})`;
}

function copiesOf(choices: readonly RunChoice[]): Copy[] {
  return choices.flatMap(({ copies }) => copies);
}

function outline({ name, time, copies, kept, error }: RunChoice) {
  return { name, time, files: copies.map(({ kind, place, bytes }) => ({ kind, place, bytes })), kept, error };
}
