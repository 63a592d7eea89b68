// Seeded random resource schemas, with configs and prior states for them. A schema is plain data that
// the Go oracle reads too: `{ kind, block, element, attributes, required, …, default, modifiers }`.

import * as builder from "destale/provider";
import { seeded } from "./random.mjs";

const { attr, block, UNKNOWN } = builder;

const SCALARS = {
  bool: [true, false],
  string: ["", "a", "b", "c"],
  int32: [0, 1, -7],
  int64: [0, 80, 2 ** 40],
  float32: [0, 0.5, -2.25],
  float64: [0, 0.125, 1e21],
  number: [0, 3, 1.5],
};
const DYNAMIC = ["text", 4, false, ["x", 1]];
const STOCK = [
  "requiresReplace",
  "requiresReplaceIfConfigured",
  "useStateForUnknown",
  "useNonNullStateForUnknown",
];

export const membersOf = (spec) => spec.attributes ?? spec.element?.attributes;
export const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));

export class Cases {
  constructor(seed) {
    ({ chance: this.chance, pick: this.pick } = seeded(seed));
  }

  times(counts, make) {
    return Array.from({ length: this.pick(counts) }, (_, index) => make(index));
  }

  /** Keeps to what the Framework allows. `around` says what the attributes lie inside. */
  attributes(around = { depth: 0, blocks: true }) {
    const counts = around.depth === 0 ? [3, 4, 5, 6] : [1, 2, 3];
    return Object.fromEntries(this.times(counts, (index) => [`k${index}`, this.attribute(around)]));
  }

  attribute(around) {
    const nested = around.depth < 3 && this.chance(0.4);
    const isBlock = nested && around.blocks && this.chance(0.4);
    const flags = isBlock
      ? { block: true }
      : this.pick([
          { required: true },
          { optional: true },
          { optional: true },
          { computed: true },
          { optional: true, computed: true },
          { optional: true, computed: true },
        ]);
    const spec = { ...flags, ...(nested ? this.nestedType(around, flags) : this.plainType(around)) };
    if (spec.computed && this.chance(spec.optional ? 0.6 : 0.1)) spec.default = this.value(spec, 0);
    const mayBeWriteOnly =
      !nested && !spec.computed && !around.computed && !around.set && spec.kind !== "set";
    if (mayBeWriteOnly && this.chance(0.15)) spec.writeOnly = true;
    // In a set the Framework hands a modifier the prior element at the same position, whichever it is.
    spec.modifiers = around.set ? [] : this.times([0, 0, 0, 1, 2], () => this.pick(STOCK));
    if (spec.kind === "string" && this.chance(0.15)) spec.modifiers.push("custom");
    return spec;
  }

  nestedType(around, flags) {
    const kind = this.pick(["object", "list", "set", "set", ...(flags.block ? [] : ["map"])]);
    const inside = {
      depth: around.depth + 1,
      blocks: flags.block,
      computed: around.computed || flags.computed,
      set: around.set || kind === "set",
      collection: around.collection || kind !== "object",
    };
    const object = { kind: "object", attributes: this.attributes(inside) };
    if (kind === "object") return object;
    return {
      kind,
      element: { ...object, modifiers: !inside.set && this.chance(0.2) ? [this.pick(STOCK)] : [] },
    };
  }

  plainType(around) {
    if (!around.collection && this.chance(0.08)) return { kind: "dynamic" };
    if (this.chance(0.75)) return { kind: this.pick([...Object.keys(SCALARS), "string", "string"]) };
    return { kind: this.pick(["list", "set", "map"]), element: this.plainType({ collection: true }) };
  }

  /** A value that is not null. `unknowns` is the share of its parts that are unknown. */
  value(spec, unknowns) {
    const { kind, element, attributes } = spec;
    if (attributes) return mapValues(attributes, (member) => this.configured(member, unknowns));
    if (!element) return this.pick(SCALARS[kind] ?? DYNAMIC);
    const elements = this.times([0, 1, 2, 2, 3], () =>
      this.chance(unknowns / 2) ? UNKNOWN : this.value(element, unknowns),
    );
    return kind === "map" ? Object.fromEntries(elements.map((each, at) => ["xyz"[at], each])) : elements;
  }

  configured(spec, unknowns) {
    if (spec.computed && !spec.optional) return null;
    if (!spec.required && this.chance(membersOf(spec) ? 0.25 : 0.5)) return null;
    return this.chance(unknowns) ? UNKNOWN : this.value(spec, unknowns);
  }

  /** The state that a config would have left, under this schema or one with other defaults. */
  applied(spec, config) {
    if (spec.writeOnly) return null;
    if (config == null && spec.default !== undefined && this.chance(0.9)) return spec.default;
    const value = config ?? (spec.computed && this.chance(0.95) ? this.value(spec, 0) : null);
    return this.inside(spec, value, (child, each) => this.applied(child, each));
  }

  /** The config after an edit to about this share of its attributes and collections. */
  edited(spec, config, share) {
    const kept = this.inside(spec, config, (child, each) =>
      spec.attributes && this.chance(share) ? this.configured(child, 0.15) : this.edited(child, each, share),
    );
    if (!spec.element || !Array.isArray(kept) || !this.chance(share * 2)) return kept;
    return this.chance(0.5) ? kept.slice(1) : [this.value(spec.element, 0.1), ...kept];
  }

  inside({ attributes, element }, value, change) {
    if (value == null || value === UNKNOWN) return value;
    if (attributes) return mapValues(attributes, (member, name) => change(member, value[name] ?? null));
    if (!element) return value;
    const each = (child) => change(element, child);
    return Array.isArray(value) ? value.map(each) : mapValues(value, each);
  }

  /** A create, a destroy, or an update: with no edit, a few, or another config altogether. */
  case(attributes) {
    const root = { kind: "object", attributes };
    if (this.chance(0.15)) return { config: this.value(root, 0.1), prior: null };
    const before = this.value(root, 0);
    const prior = this.applied(root, before);
    if (this.chance(0.02)) return { config: null, prior };
    return { config: this.edited(root, before, this.pick([0, 0.1, 0.2, 0.3, 1])), prior };
  }
}

const custom = {
  description: "Plans a word for an unknown.",
  modify: ({ planValue }) => (planValue === UNKNOWN ? { planValue: "custom" } : undefined),
};

/** The same attributes, made with the builder. */
export function build(attributes) {
  return mapValues(attributes, buildAttribute);
}

function buildAttribute({
  kind,
  block: isBlock,
  element,
  attributes,
  modifiers,
  default: value,
  ...options
}) {
  if (modifiers)
    options.planModifiers = modifiers.map((name) => (name === "custom" ? custom : builder[name]()));
  if (value !== undefined) options.default = builder[`${kind}Default`].static(value);
  if (isBlock && attributes) return block.single(build(attributes), options);
  if (isBlock) return { ...block[kind]({}, options), element: buildAttribute(element) };
  if (attributes) return attr.object(build(attributes), options);
  return element ? attr[kind](buildAttribute(element), options) : attr[kind](options);
}
