// A spec describes one place in a resource's values. Specs form a tree that mirrors those values: keys
// are Pulumi's names, and a list of at most one element appears as that element.

import type { Plain } from "./forms";
import { isFlattened, isSequence } from "../schema/names";
import {
  declaredDefault,
  resolve,
  type Resolved,
  type ResolvedBlock,
  resolveResource,
} from "../schema/resolve";
import type { AttributeSchema, AttributeType, ResourceSchema } from "../schema/types";
import type { Attribute, BlockOptions } from "./builder/types";
import { forceNew } from "./modifiers";
import type { BridgeDefault, Default, Kind, PlanModifier, ResourceModifier } from "./types";
import { UNKNOWN } from "../pulumi/special-values";

export interface Spec {
  readonly kind: Kind;
  readonly schema: AttributeSchema;
  readonly behaviour: Behaviour;
  /** An object's attributes. */
  readonly members?: ReadonlyMap<string, Spec>;
  /** What a list, set or map holds. */
  readonly element?: Spec;
  /** Whether it is an object with attributes, or a collection that holds such objects. */
  readonly nested: boolean;
  /** The schema may not list all of this object's attributes. */
  readonly open: boolean;
  /** A list or set of blocks, for which empty and null are the same. */
  readonly block: boolean;
  readonly default?: Default<Plain>;
  readonly modifiers: readonly PlanModifier[];
  /** The `conflictsWith` and `exactlyOneOf` siblings, by Pulumi name. `oneOf` includes this attribute. */
  readonly conflicts: string[];
  readonly oneOf: string[];
}

/** What the builder was given, functions and all. It is empty for a schema that came from a file. */
export interface Behaviour
  extends BlockOptions<unknown>, Partial<Pick<Attribute, "kind" | "block" | "choices" | "format">> {
  default?: Default;
  bridgeDefault?: BridgeDefault;
  /** In a collection of objects, the behaviour of each object. */
  element?: Behaviour;
  deprecationMessage?: string;
  modifyPlan?: ResourceModifier;
}

const BEHAVIOUR = Symbol.for("destale.behaviour");

/** Under a symbol key, so that the result is still a valid schema file, and `JSON.stringify` leaves it out. */
export function withBehaviour<T extends AttributeSchema | ResourceSchema>(schema: T, value: Behaviour): T {
  return Object.defineProperty(schema, BEHAVIOUR, { value });
}

function behaviourOf(schema: AttributeSchema | ResourceSchema): Behaviour | undefined {
  return (schema as { [BEHAVIOUR]?: Behaviour })[BEHAVIOUR];
}

const FILE_KINDS: Partial<Record<AttributeType, Kind>> = { int: "int64", float: "number" };

/** Stands for a default that a schema file declares without giving its value. It plans as unknown. */
export const UNKNOWABLE: Default<Plain> = { description: "", resolve: () => ({ value: UNKNOWN }) };

const ANYTHING = specOf({ type: "dynamic" });

/** A key that an open object's schema does not list. The provider may well compute it. */
export const UNLISTED = specOf({ type: "dynamic", optional: true, computed: true });

const compiled = new WeakMap<ResourceSchema, Spec>();

export function resourceSpec(resource: ResourceSchema, complete: boolean): Spec {
  const known = compiled.get(resource);
  if (known?.open === !complete) return known;
  const block = resolveResource(resource.attributes, complete);
  const spec = { ...objectSpec(block, []), behaviour: behaviourOf(resource) ?? {} };
  compiled.set(resource, spec);
  return spec;
}

/** Of an attribute by itself, in a complete schema. */
export function specOf(schema: AttributeSchema): Spec {
  return attributeSpec(resolve(schema, true), true, []);
}

/** Whether its value in a state may be other than in the config. */
export function isFilledIn({ schema, default: fallback }: Spec): boolean {
  return Boolean(schema.computed || schema.writeOnly || fallback);
}

/** `place` is the path of Terraform names that leads to the attribute. */
function attributeSpec(resolved: Resolved, complete: boolean, place: string[]): Spec {
  const { schema } = resolved;
  const built = behaviourOf(schema);
  const behaviour = built ?? {};
  const kind = behaviour.kind ?? FILE_KINDS[schema.type] ?? (schema.type as Kind);
  const block = built ? Boolean(built.block) : Boolean(schema.attributes && !schema.computed);
  const fallback = built ? built.default : fileDefault(schema, complete || block);
  const own = {
    schema,
    behaviour,
    default: schema.removed ? undefined : (fallback as Default<Plain> | undefined),
    modifiers: built ? (built.planModifiers ?? []) : schema.forceNew ? [forceNew] : [],
    conflicts: [],
    oneOf: [],
  };
  const object = resolved.block && objectSpec(resolved.block, place);
  if (kind === "object") return { ...(object ?? objectSpec(resolveResource({}, false), place)), ...own };
  if (!isSequence(schema) && kind !== "map")
    return { kind, nested: false, open: false, block: false, ...own };

  const element = object
    ? { ...object, behaviour: behaviour.element ?? {}, modifiers: behaviour.element?.planModifiers ?? [] }
    : resolved.element
      ? { ...attributeSpec(resolved.element, complete, place), default: undefined }
      : ANYTHING;
  if (isFlattened(schema)) return { ...element, ...own };
  return { kind, element, nested: element.nested, open: false, block: block && kind !== "map", ...own };
}

function fileDefault(schema: AttributeSchema, omittedIsNone: boolean): Default | undefined {
  const declared = declaredDefault(schema, omittedIsNone || Boolean(schema.required));
  if (typeof declared === "string") return declared === "none" ? undefined : UNKNOWABLE;
  const { value } = declared;
  return { description: "", value, resolve: () => ({ value }) };
}

function objectSpec({ attributes, complete }: ResolvedBlock, place: string[]): Spec {
  const members = new Map<string, Spec>();
  const names = new Map<string, string>();
  for (const [name, attribute] of attributes) {
    const { terraformName } = attribute;
    members.set(name, attributeSpec(attribute, complete, [...place, terraformName]));
    // SDKv2 spells a sibling inside a block from the root, as `block.0.name`.
    names.set(terraformName, name).set([...place, terraformName].join(".0."), name);
  }
  linkRivals(members, names);
  return {
    kind: "object",
    schema: { type: "object" },
    behaviour: {},
    members,
    nested: true,
    open: !complete,
    block: false,
    modifiers: [],
    conflicts: [],
    oneOf: [],
  };
}

/** Both relations hold both ways, whichever side declares them. */
function linkRivals(members: Map<string, Spec>, names: Map<string, string>): void {
  const link = (list: string[] | undefined, name: string) => list?.includes(name) || list?.push(name);
  for (const [name, { schema, conflicts }] of members) {
    for (const rival of schema.conflictsWith?.map((each) => names.get(each)) ?? []) {
      if (rival === undefined || rival === name) continue;
      link(conflicts, rival);
      link(members.get(rival)?.conflicts, name);
    }
    const group = schema.exactlyOneOf?.map((each) => names.get(each)) ?? [];
    // A group that reaches into another object cannot be judged from this one.
    if (group.length === 0 || !group.every((each) => each !== undefined)) continue;
    group.push(name);
    for (const member of group) for (const other of group) link(members.get(member)?.oneOf, other);
  }
}
