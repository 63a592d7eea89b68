import { MAX_FIELDS, type SurveyedResource } from "../survey";
import { learnDefaults } from "./defaults";
import { explore } from "./explore";
import type { ProbedResource } from "./provider";
import { learnForceNew, learnIntegers } from "./traits";

/** An earlier version is asked only for its defaults. The target is also asked what forces a replacement. */
export async function surveyResource(resource: ProbedResource, isTarget: boolean): Promise<SurveyedResource> {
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
  const gap = `no plan showed ${missed.length} of ${optional.length} optional attributes: ${failure}`;
  if (missed.length > 0) return { attributes, gap };
  return { attributes, ...(cut && { gap: `only its outermost ${MAX_FIELDS} attributes were probed` }) };
}
