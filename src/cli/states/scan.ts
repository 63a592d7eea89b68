import { usage } from "../../base/errors";
import { commandOf } from "../../report/words";
import { type Flags, wordsOf } from "./flags";
import { outputsFor } from "./outputs";
import { reviewerFor, save, show } from "./show";
import { requestOf, work } from "./work";

export async function scan(targets: string[], flags: Flags): Promise<number> {
  const { plan } = flags;
  if (plan !== undefined && targets.includes("-"))
    throw usage("a plan cannot be made for standard input: name a file");
  const review = await reviewerFor(flags);
  const { rules: asked, tasks, found, afterwards } = await requestOf(targets, flags);
  const rules = flags.program === undefined ? asked : (await import("../fix/stacks")).rulesWithProgram(asked);
  outputsFor(found, flags, flags.accept).claimFile("--plan", plan).claimFile("--sarif", flags.sarif);
  const { report, ...scanned } = await work({ mode: "scan", rules, hash: plan !== undefined }, tasks, flags);
  afterwards?.(report);
  await review?.(report);
  if (plan !== undefined) {
    const { planFile } = await import("../../fleet/saved-plans/plan");
    const file = planFile({ report, tasks, ...scanned }, rules, (hash) => (report.planSha256 = hash));
    await save(plan, file);
    return show(report, flags, { apply: commandOf("migrate", { targets: [] }, ["--plan", plan]) });
  }
  const words = [
    ...(report.flags ?? []),
    ...wordsOf(flags, ["organization", "project", "stack", "stacksFrom"]),
  ];
  if (flags.shard) words.push("--shard", `${flags.shard.index}/${flags.shard.count}`);
  // Without it, the command would print the state.
  if (targets.includes("-")) words.push("--out", "migrated");
  return show(report, flags, {
    apply: commandOf("migrate", { targets: targets.length > 5 ? ["TARGET..."] : targets }, words),
  });
}
