// The strip as a good engineer would write it in JavaScript for these workloads: the verdicts are
// worked out once per schema, and the walk enters only blocks.

import { pulumiName } from "../../dist/schema/names.js";

const SIGNATURE = "4dabf18193072939515e22adb298388d";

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

/** Copy on write, as the engine's. It reports nothing, which the engine must. */
export function plainStrip(value, rules) {
  if (typeof value !== "object" || value === null) return value;
  let result = value;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) {
      const stripped = plainStrip(value[index], rules);
      if (stripped === value[index]) continue;
      if (result === value) result = value.slice();
      result[index] = stripped;
    }
    return result;
  }
  if (value[SIGNATURE] !== undefined) {
    const stripped = plainStrip(value.value, rules);
    return stripped === value.value ? value : { ...value, value: stripped };
  }
  const isStale = (key) => Object.hasOwn(rules.stale, key) && rules.stale[key].includes(value[key]);
  if (Array.isArray(value.__defaults) && value.__defaults.some(isStale)) {
    const gone = value.__defaults.filter(isStale);
    result = {};
    for (const key in value) if (!gone.includes(key)) result[key] = value[key];
    result.__defaults = value.__defaults.filter((key) => !gone.includes(key));
  }
  for (const key in rules.blocks) {
    const stripped = plainStrip(result[key], rules.blocks[key]);
    if (stripped === result[key]) continue;
    if (result === value) result = { ...value };
    result[key] = stripped;
  }
  return result;
}

export function plainMigrate(bytes, rules, indent) {
  const state = JSON.parse(bytes.toString());
  for (const resource of (state.deployment ?? state.checkpoint.latest).resources) {
    if (rules[resource.type]) resource.inputs = plainStrip(resource.inputs, rules[resource.type]);
  }
  return Buffer.from(JSON.stringify(state, null, indent));
}
