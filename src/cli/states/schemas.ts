// From `--schema` and `--to` to the schemas that judge a run.

import { messageOf } from "../../base/errors";
import type { ProviderUse } from "../../engine/types";
import { chooseSchemas, type SchemaChoice } from "../../fleet/schemas";
import { type Target, targetsOf } from "../../learning/targets";
import type { InstalledPlugin } from "../../plugins/binaries";
import type { RehearsalRules } from "../../rehearsal/types";
import { say } from "../terminal";
import type { Flags } from "./flags";

const warn = (message: string): void => say(`warning: ${message}`);

/** Finds fault with the flags at once. The function that it returns learns what no file or bundle describes. */
export function schemasFor(
  { schema: files = [], to = [] }: Flags,
  rehearsal: RehearsalRules | undefined,
): (providersInUse: () => Promise<ProviderUse[]>) => Promise<SchemaChoice> {
  const { given } = chooseSchemas(files, []);
  const covered = given.map(({ schema }) => schema.provider);
  // In a rehearsal `--to` names the plugin to ask, so it may go with a schema file.
  const rehearsed = rehearsal?.plugins.filter(({ name }) => !covered.includes(name));
  const targets = targetsOf(rehearsed?.map(({ name, version }) => `${name}@${version}`) ?? to, covered, warn);

  return async (providersInUse) => {
    const choice = { given, to: [] as string[], without: undefined as string[] | undefined };
    const uses = targets.some(({ plugin }) => plugin) ? await providersInUse() : [];
    for (const target of targets) {
      const learnt = target.plugin && (await learn(target, target.plugin, uses, rehearsal !== undefined));
      if (learnt) given.push(learnt);
      else if (target.bundle) choice.to.push(target.wanted);
      else (choice.without ??= []).push(target.provider);
    }
    return choice;
  };
}

/** Gives nothing where there is a better way: the bundle, or in a rehearsal the answers of the plugin's own Check. */
async function learn(
  { bundle }: Target,
  plugin: InstalledPlugin,
  uses: readonly ProviderUse[],
  isRehearsal: boolean,
): Promise<SchemaChoice["given"][number] | undefined> {
  const [{ Learner }, { progress }] = await Promise.all([
    import("../../learning/learn"),
    import("../probe-progress"),
  ]);
  const versions = uses.filter(({ name }) => name === plugin.name).map(({ version }) => version);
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
