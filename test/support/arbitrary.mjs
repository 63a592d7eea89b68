// Random schemas, and values that mostly fit them. The pools are small, so that values often meet.

import { isObject, isSecret, secret, UNKNOWN } from "./values.mjs";

const NAMES = ["a", "b", "mode", "port", "rules", "aMuchLongerAttributeName", "x1"];
const SCALARS = {
  string: ["", "old", "new", "Orders", "db-0a1b2c3", 'é"\\\n😀'],
  int: [0, 1, -1, 80, 70000, 2 ** 40],
  float: [0, 0.1, 1e21, -2.5e-7],
  bool: [true, false],
};
const FLAGS = {
  required: 0.1,
  computed: 0.15,
  forceNew: 0.2,
  deprecated: 0.1,
  removed: 0.05,
  bridgeDefault: 0.1,
  customHash: 0.1,
};

export function arbitraryAttributes(random, depth = 3) {
  const names = random.shuffled(NAMES).slice(0, 1 + random.below(5));
  return Object.fromEntries(names.map((name) => [name, { name, ...arbitraryAttribute(random, depth) }]));
}

function arbitraryType(random, depth) {
  if (depth === 0 || random.chance(0.5)) return { type: random.pick(Object.keys(SCALARS)) };
  const type = random.pick(["list", "set", "set", "map", "object", "dynamic"]);
  if (type === "dynamic") return { type };
  if (type === "object" || random.chance(0.7))
    return { type, attributes: arbitraryAttributes(random, depth - 1) };
  return { type, element: arbitraryType(random, depth - 1) };
}

function arbitraryAttribute(random, depth) {
  const attribute = arbitraryType(random, depth);
  const plain = () => arbitraryValue(random, attribute, 0);
  if (random.chance(0.6))
    attribute.default = random.chance(0.6) ? { value: plain() } : random.pick(["none", "func", "unknown"]);
  if (random.chance(0.3)) attribute.formerDefaults = random.list(0, 2, plain);
  for (const [flag, share] of Object.entries(FLAGS)) if (random.chance(share)) attribute[flag] = true;
  return attribute;
}

/** `oddity` is the share of values that are secret, unknown, null or of the wrong shape. At 0 there are no lists. */
export function arbitraryValue(random, type, oddity) {
  if (random.chance(oddity)) {
    const value = arbitraryValue(random, type, oddity);
    return random.pick([secret(value), secret(value), UNKNOWN, null, [value], "old", { a: value }]);
  }
  if (SCALARS[type.type]) return random.pick(SCALARS[type.type]);
  if (type.type === "dynamic") return arbitraryValue(random, arbitraryType(random, 1), oddity);
  const element = () =>
    type.attributes
      ? arbitraryObject(random, type.attributes, oddity)
      : arbitraryValue(random, type.element, oddity);
  if (type.type === "map")
    return Object.fromEntries(random.list(0, 2, () => [random.pick(["k", "a.b", ""]), element()]));
  return type.type === "object" || (oddity > 0 && random.chance(0.15))
    ? element()
    : random.list(0, 4, element);
}

export function arbitraryObject(random, attributes, oddity = 0.1) {
  const present = Object.values(attributes).filter(() => random.chance(0.7));
  const members = present.map((attribute) => [attribute.name, arbitraryValue(random, attribute, oddity)]);
  if (oddity > 0 && random.chance(0.2)) members.push(["gone", random.pick(SCALARS.string)]);
  if (oddity > 0 && random.chance(0.85)) {
    const candidates = [...Object.keys(attributes), ...members.map(([key]) => key), "gone", 7];
    members.push(["__defaults", random.list(0, 4, () => random.pick(candidates))]);
  }
  return Object.fromEntries(random.shuffled(members));
}

/** The same value with the elements of its sets, and the members of its objects, in another order. */
export function reordered(random, type, value) {
  if (isSecret(value)) return secret(reordered(random, type, value.value));
  // An array in the place of one block is no list of blocks.
  const block = type?.attributes ?? (type?.element?.type === "object" && type.element.attributes);
  const element = block ? { type: "element", attributes: block } : type?.element;
  if (Array.isArray(value)) {
    const isSequence = ["list", "set", "object"].includes(type?.type);
    const elements = value.map((each) => reordered(random, isSequence ? element : undefined, each));
    return type?.type === "set" ? random.shuffled(elements) : elements;
  }
  if (!isObject(value)) return value;
  if (["list", "set"].includes(type?.type)) return reordered(random, element, value);
  const typeOf = (key) => (type?.type === "map" ? element : type?.attributes?.[key]);
  const members = Object.entries(value).map(([key, member]) => [key, reordered(random, typeOf(key), member)]);
  return Object.fromEntries(random.shuffled(members));
}

/** The same value with one thing inside it changed, which may or may not make a difference. */
export function edited(random, value) {
  if (isSecret(value)) return random.chance(0.2) ? value.value : secret(edited(random, value.value));
  const keys = typeof value === "object" && value !== null ? Object.keys(value) : [];
  if (keys.length === 0) return random.pick(random.pick(Object.values(SCALARS)));
  const key = random.pick(keys);
  const copy = Array.isArray(value) ? [...value] : { ...value };
  if (random.chance(0.75)) copy[key] = edited(random, value[key]);
  else if (!Array.isArray(copy)) delete copy[key];
  else if (random.chance(0.5)) copy.splice(key, 1);
  else copy.push(copy[key]);
  return copy;
}

/** The bytes with a few of them flipped, dropped, repeated or replaced by one of `tokens`. */
export function mutated(random, bytes, tokens) {
  for (let count = 1 + random.below(3); count > 0; count--) {
    const at = random.below(bytes.length + 1);
    const from = random.below(bytes.length);
    const inserted = random.pick([
      [],
      [random.below(256)],
      random.pick(tokens),
      random.pick(tokens),
      bytes.subarray(from, from + random.below(24)),
    ]);
    const dropped = random.chance(0.03) ? bytes.length : random.pick([0, 0, 1, 1, random.below(12)]);
    bytes = Buffer.concat([bytes.subarray(0, at), Buffer.from(inserted), bytes.subarray(at + dropped)]);
  }
  return bytes;
}
