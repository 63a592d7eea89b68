import { shareOut } from "../../plugins/supervisor";
import { MAX_FIELDS, type Progress, type Survey, type SurveyedResource } from "../survey";
import { learnDefaults } from "./defaults";
import { explore } from "./explore";
import type { Provider, Resource } from "./provider";
import { learnForceNew, learnIntegers } from "./traits";

/** An earlier version is asked only for its defaults. The target is also asked what forces a replacement. */
export async function surveyProvider(
  provider: Provider,
  isTarget: boolean,
  progress: Progress,
): Promise<Survey> {
  const entries = await shareOut(
    provider.copies(),
    provider.resourceNames,
    async (copy, name) => [name, await surveyResource(provider.resource(name, copy), isTarget)] as const,
    progress,
  );
  return { resources: Object.fromEntries(entries), complete: false, warnings: [...provider.warnings] };
}

async function surveyResource(resource: Resource, isTarget: boolean): Promise<SurveyedResource> {
  const { attributes, leaves, cut } = resource.tree;
  const optional = leaves.filter(({ schema }) => !schema.required);
  if (!isTarget && optional.length === 0) return { attributes };
  const scenes = await explore(resource);
  const { failure = "its plans left some blocks out" } = resource;
  for (const scene of scenes) await learnDefaults(resource, scene);
  // A resource that was too large to open in full takes seconds for each dry run.
  if (isTarget && !cut) {
    for (const scene of scenes) await learnForceNew(resource, scene);
    await learnIntegers(resource);
  }

  const missed = optional.filter(({ schema }) => schema.default === undefined);
  for (const { schema } of missed) schema.default = "unknown";
  if (missed.length > 0) {
    return {
      attributes,
      gap: `no plan showed ${missed.length} of ${optional.length} optional attributes: ${failure}`,
    };
  }
  return cut
    ? { attributes, gap: `only its outermost ${MAX_FIELDS} attributes were probed` }
    : { attributes };
}
