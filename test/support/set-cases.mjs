// Random sets within what terraform-plugin-sdk can express, each in Terraform's shape and Pulumi's.

import { seeded } from "./random.mjs";
import { secret } from "./values.mjs";

/** Terraform's name, then Pulumi's for one value and for many. Their orders differ. */
const NAMES = [
  ["a_b", "aB", "aBs"],
  ["aa", "aa", "aas"],
  ["port", "port", "ports"],
  ["port_range", "portRange", "portRanges"],
  ["port2", "port2", "port2s"],
  ["policy", "policy", "policies"],
  ["zone", "zone", "zones"],
];
const SCALARS = ["string", "bool", "int", "float"];
const FLOATS = [
  0,
  1,
  0.1,
  100000,
  999999,
  1e6,
  1234567,
  1e21,
  0.0001,
  0.00001234,
  5e-324,
  2 ** -44,
  2 ** 70,
  2 ** 53 + 2,
  Number.MAX_VALUE,
  1e23,
];

function scalarOf(random, type) {
  if (type === "bool") return random.chance(0.5);
  if (type === "string")
    return random.text(random.below(6), ["a", "B", "0", ";", ":", " ", "é", "😀", "\n", "\uffff"]);
  const sign = random.pick([1, 1, -1]);
  if (type === "int") return sign * random.below(random.pick([2, 100, 2 ** 31, 2 ** 53])) + 0;
  const anyBits = new Float64Array(Uint32Array.of(random.below(2 ** 32), random.below(0x7ff00000)).buffer)[0];
  return (
    sign *
      random.pick([
        random.pick(FLOATS),
        anyBits,
        2 ** (random.below(2000) - 1000),
        random.next(),
        random.below(1e7) / 100,
      ]) +
    0
  );
}

function collectionOf(random, type, depth) {
  if (depth === 0 || random.chance(0.35)) {
    const element =
      depth > 0 && random.chance(0.2) ? collectionOf(random, "list", 0) : { type: random.pick(SCALARS) };
    return { type, element };
  }
  const names = random.shuffled(NAMES).slice(0, 1 + random.below(5));
  const attributes = Object.fromEntries(names.map(([name]) => [name, attributeOf(random, depth - 1)]));
  // The SDK reads a block with nothing set as no value at all, so each has one attribute that is.
  attributes[names[0][0]] = { type: random.pick(SCALARS), required: true };
  if (random.chance(0.05))
    for (const name in attributes)
      attributes[name] = { type: attributes[name].element ? "string" : "int", computed: true };
  return { type, attributes };
}

function attributeOf(random, depth) {
  const type = random.pick([...SCALARS, "list", "set", "map"]);
  const role = random.pick([{}, {}, {}, { computed: true }, { computed: true, optional: true }]);
  if (type === "map") return { type, element: { type: random.pick(["string", "int", "float"]) }, ...role };
  if (!SCALARS.includes(type))
    return { ...collectionOf(random, type, depth), ...(random.chance(0.3) && { maxItems: 1 }), ...role };
  const hasDefault = !role.computed && random.chance(0.4);
  return {
    type,
    ...role,
    ...(hasDefault && { default: { value: scalarOf(random, type) }, deprecated: random.chance(0.2) }),
  };
}

/** Returns [Terraform's, Pulumi's]. */
function valuesOf(random, attribute) {
  const { type, maxItems, element } = attribute;
  let pair;
  if (SCALARS.includes(type)) {
    pair = Array(2).fill(scalarOf(random, type));
  } else if (type === "map") {
    const members = Object.fromEntries(
      random.list(0, 4, () => [`k${scalarOf(random, "string")}`, scalarOf(random, element.type)]),
    );
    pair = [members, { ...members, __defaults: [] }];
  } else {
    const elements = random.list(maxItems ?? 0, maxItems ?? 5, () => elementOf(random, attribute));
    pair = [
      elements.map(([first]) => first),
      maxItems ? elements[0][1] : elements.map(([, second]) => second),
    ];
    // A flattened list of lists cannot be told from the list inside it.
    if (maxItems && element?.element) pair[1] = [pair[1]];
  }
  return random.chance(0.05) ? [pair[0], secret(pair[1])] : pair;
}

function elementOf(random, { attributes, element }) {
  if (element) return valuesOf(random, element);
  const [terraform, pulumi] = [{}, { __defaults: [] }];
  Object.entries(attributes).forEach(([name, attribute], index) => {
    if (index > 0 && random.chance(0.35)) return;
    const isMany = (attribute.type === "list" || attribute.type === "set") && !attribute.maxItems;
    [terraform[name], pulumi[NAMES.find(([each]) => each === name)[isMany ? 2 : 1]]] = valuesOf(
      random,
      attribute,
    );
  });
  return [terraform, pulumi];
}

export const ELEMENTS_IN_A_CASE = 10;

export function setCase(seed) {
  const random = seeded(seed);
  const set = collectionOf(random, "set", 3);
  const pairs = random.list(ELEMENTS_IN_A_CASE, ELEMENTS_IN_A_CASE, () => elementOf(random, set));
  return { set, elements: pairs.map(([terraform]) => terraform), inputs: pairs.map(([, pulumi]) => pulumi) };
}
