import { mergeReports } from "../../fleet/saved-plans/merge";
import { readReport } from "../../fleet/saved-plans/read";
import type { Report } from "../../fleet/types";
import { say } from "../terminal";
import type { Flags } from "./flags";
import { show } from "./show";

export async function report(files: string[], flags: Flags): Promise<number> {
  const saved = [...new Set(files)].map((file) => readReport(file, (each): [string, Report] => [file, each]));
  const merged = mergeReports(saved);
  for (const { source, error } of merged.stacks) if (error) say(`${source}: ${error}`);
  const status = await show(merged, flags, {});
  if (!merged.missingShards) return status;
  say(`the report is incomplete: there is none for shard ${merged.missingShards.join(", ")}`);
  return 1;
}
