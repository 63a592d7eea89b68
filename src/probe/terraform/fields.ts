// A resource's schema as a tree of fields. Each holds the attribute that the probe fills in.

import type { Decoded } from "../../pulumi/protocol/messages";
import { isOutputOnly } from "../../schema/resolve";
import type { Attributes, AttributeSchema, AttributeType } from "../../schema/types";
import { MAX_FIELDS } from "../survey";
import { Nesting, type Protocol } from "./protocol";

export interface Field {
  name: string;
  path: string[];
  schema: AttributeSchema;
  parent: Field | undefined;
  /** What one element holds, if the probe looks inside. */
  children?: Field[];
  /** A block of the configuration language, which is empty and not null when left out. */
  isBlock: boolean;
  /** It is, or lies in, something that is never probed. */
  skipped: boolean;
  /** The outermost set that it lies in. */
  set: Field | undefined;
}

export interface FieldTree {
  top: Field[];
  /** The fields that hold no others, and can be given a value. */
  leaves: Field[];
  /** The fields that hold others. */
  branches: Field[];
  attributes: Attributes;
  /** Its deepest blocks were left closed. */
  cut: boolean;
}

type WireAttribute = Decoded<Protocol["nestedType"]>["attributes"][number];
type CtyType = string | [kind: string, inner: CtyType | Record<string, CtyType>];

interface BlockMember {
  name: string;
  schema: AttributeSchema;
  isBlock?: boolean;
  open?: () => BlockMember[];
}

/** Opens blocks level by level, until there are too many fields. */
export function treeOf(protocol: Protocol, block: Uint8Array): FieldTree {
  const tree: FieldTree = { top: [], leaves: [], branches: [], attributes: {}, cut: false };
  const waiting: [Field | undefined, () => BlockMember[]][] = [[undefined, () => membersOf(protocol, block)]];
  let count = 0;
  for (const [parent, open] of waiting) {
    if (count > MAX_FIELDS && parent && !(parent.isBlock && parent.schema.required)) {
      tree.cut = true;
      continue;
    }
    const members = open().sort((a, b) => (a.name < b.name ? -1 : 1));
    const fields = members.map((member) => {
      const field = fieldOf(member, parent);
      if (member.open) waiting.push([field, member.open]);
      else if (!field.skipped) tree.leaves.push(field);
      return field;
    });
    count += fields.length;
    const listed = fields.filter((field) => !isImplicit(field));
    const attributes = Object.fromEntries(listed.map(({ name, schema }) => [name, schema]));
    if (!parent) Object.assign(tree, { top: fields, attributes });
    else {
      parent.children = fields;
      parent.schema.attributes = attributes;
      if (!parent.skipped) tree.branches.push(parent);
    }
  }
  return tree;
}

function fieldOf({ name, schema, isBlock = false }: BlockMember, parent: Field | undefined): Field {
  const set = parent?.set ?? (parent?.schema.type === "set" ? parent : undefined);
  const path = [...(parent?.path ?? []), name];
  const field = { name, path, schema, parent, isBlock, set, skipped: false };
  field.skipped = Boolean(parent?.skipped) || isOutputOnly(schema) || isImplicit(field);
  return field;
}

/** The SDK adds these two to every resource, and Pulumi has its own. */
function isImplicit({ name, parent, schema }: Field): boolean {
  return (
    !parent && (name === "id" ? Boolean(schema.computed) : name === "timeouts" && schema.type === "object")
  );
}

function membersOf(protocol: Protocol, block: Uint8Array): BlockMember[] {
  const { attributes, blocks } = protocol.block.decode(block);
  const nested = blocks.map(({ name, block, nesting, minItems, maxItems }): BlockMember => {
    const type = typeOfNesting(nesting);
    const required = minItems > 0 || nesting === Number(Nesting.Group);
    const schema = { type, ...flags({ required, ...protocol.blockFlags.decode(block) }) };
    const limit = maxItems > 0 && type !== "object" ? { maxItems } : {};
    return { name, schema: { ...schema, ...limit }, isBlock: true, open: () => membersOf(protocol, block) };
  });
  return [...attributes.map((attribute) => memberOf(protocol, attribute)), ...nested];
}

function memberOf(
  protocol: Protocol,
  { name, type, nested, optional, ...given }: WireAttribute,
): BlockMember {
  const own = flags({ ...given, optional: optional && given.computed });
  if (!nested) {
    const member = typed(name, JSON.parse(type) as CtyType);
    return { ...member, schema: { ...member.schema, ...own } };
  }
  const { attributes, nesting } = protocol.nestedType.decode(nested);
  const open = (): BlockMember[] => attributes.map((attribute) => memberOf(protocol, attribute));
  return { name, schema: { type: typeOfNesting(nesting), ...own }, open };
}

/** The SDK sends some blocks as attributes with an object type. Their defaults still apply. */
function typed(name: string, type: CtyType): BlockMember {
  const object = typeof type === "string" ? undefined : [type, type[1]].find(isObjectType);
  if (!object) return { name, schema: schemaOf(type) };
  const open = (): BlockMember[] => Object.entries(object[1]).map(([key, inner]) => typed(key, inner));
  return { name, schema: { type: schemaOf(type).type }, open };
}

function isObjectType(type: unknown): type is ["object", Record<string, CtyType>] {
  return Array.isArray(type) && type[0] === "object";
}

function schemaOf(type: CtyType): AttributeSchema {
  if (type === "string" || type === "bool") return { type };
  if (type === "number") return { type: "float" };
  if (typeof type === "string") return { type: "dynamic" };
  const [kind, inner] = type;
  if (kind === "list" || kind === "set" || kind === "map") {
    return { type: kind, element: schemaOf(inner as CtyType) };
  }
  return { type: kind === "object" ? kind : "dynamic" };
}

function typeOfNesting(nesting: Nesting): AttributeType {
  if (nesting === Nesting.List) return "list";
  if (nesting === Nesting.Set) return "set";
  return nesting === Nesting.Map ? "map" : "object";
}

function flags(given: Record<string, boolean>): Partial<AttributeSchema> {
  return Object.fromEntries(Object.entries(given).filter(([, value]) => value));
}
