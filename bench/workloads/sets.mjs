import { inputMakers } from "./inputs.mjs";
import { SCHEMA, tokenOf } from "./schema.mjs";

export const GROUP = tokenOf("Group");
export const GROUP_ATTRIBUTES = SCHEMA.resources[GROUP].attributes;

/** As a provider gets values: parsed from text, so that no two share an object or a string. */
const received = (value) => JSON.parse(JSON.stringify(value));

/** A group with a set of `size` rules, and the same with the rules shuffled and one of them edited. */
export function editedGroup(size, staleShare = 0.05) {
  const { makers, random } = inputMakers(size, staleShare);
  const olds = makers.Group("nodes", size);
  const ingresses = random.shuffled(olds.ingresses);
  const index = size >> 1;
  ingresses[index] = { ...ingresses[index], description: "Edited" };
  return {
    olds: received(olds),
    news: received({ ...olds, ingresses }),
    path: `ingresses[${index}].description`,
  };
}
