import { pulumiName } from "../../dist/schema/names.js";

/** For each resource type: `stale`, the former values of keys whose default is gone, and its `blocks`. */
export function rulesOf(schema) {
  const ofBlock = (attributes) => {
    const rules = { stale: {}, blocks: {} };
    for (const [terraformName, attribute] of Object.entries(attributes)) {
      const name = pulumiName(terraformName, attribute, attributes);
      if (attribute.default === "none") rules.stale[name] = attribute.formerDefaults;
      if (attribute.attributes) rules.blocks[name] = ofBlock(attribute.attributes);
    }
    return rules;
  };
  return Object.fromEntries(
    Object.entries(schema.resources).map(([type, { attributes }]) => [type, ofBlock(attributes)]),
  );
}
