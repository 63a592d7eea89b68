// A bridged plugin's answer to GetMapping("terraform"): Terraform's schema, and Pulumi's overlay on it.

import { own } from "../../base/objects";
import { pulumiName } from "../../schema/names";
import type { AttributeSchema, AttributeType } from "../../schema/types";
import type { SurveyedResource } from "../survey";

interface Shim {
  type: number;
  optional?: boolean;
  required?: boolean;
  computed?: boolean;
  forceNew?: boolean;
  sensitive?: boolean;
  maxItems?: number;
  deprecated?: string;
  element?: { schema?: Shim; resource?: Record<string, Shim> };
}

interface Overlay {
  name?: string;
  default?: object;
  maxItemsOne?: boolean;
  forceNew?: boolean;
  element?: Overlay;
  fields?: Overlays;
}

type Overlays = Record<string, Overlay | null> | null;

export interface Mapping {
  version?: string;
  provider?: { resources?: Record<string, Record<string, Shim>> };
  resources?: Record<string, { tok: string; fields?: Overlays }>;
}

/** By the bridge's number for each. */
const TYPES: AttributeType[] = ["dynamic", "bool", "int", "float", "string", "list", "map", "set"];

/** Terraform's own defaults are not in a mapping. */
export function resourcesOf(mapping: Mapping): Record<string, SurveyedResource> {
  const entries = Object.entries(mapping.resources ?? {}).flatMap(([name, { tok, fields }]) => {
    const shims = own(mapping.provider?.resources ?? {}, name);
    if (!shims || !tok) return [];
    const attributes = attributesOf(shims, fields);
    if (attributes.id?.computed && !attributes.id.name) delete attributes.id;
    return [[name, { token: tok, attributes }] as const];
  });
  return Object.fromEntries(entries);
}

function attributesOf(
  shims: Record<string, Shim>,
  given: Overlays | undefined,
): Record<string, AttributeSchema> {
  const overlays = given ?? {};
  const attributes: Record<string, AttributeSchema> = {};
  for (const [name, shim] of Object.entries(shims)) {
    attributes[name] = attributeOf(shim, own(overlays, name) ?? {});
  }
  for (const [name, overlay] of Object.entries(overlays)) {
    // Check supplies a bridge default even for a name that Terraform's schema lacks.
    if (overlay?.default) attributes[name] ??= { type: "dynamic", bridgeDefault: true };
    const attribute = own(attributes, name);
    if (attribute && overlay?.name && overlay.name !== pulumiName(name, attribute, attributes)) {
      attribute.name = overlay.name;
    }
  }
  return attributes;
}

function attributeOf(shim: Shim, overlay: Overlay): AttributeSchema {
  return {
    ...shapeOf(shim, overlay),
    ...(shim.required && { required: true }),
    ...(shim.computed && { computed: true, ...(shim.optional && { optional: true }) }),
    ...(shim.maxItems && { maxItems: shim.maxItems }),
    ...(overlay.maxItemsOne !== undefined && { maxItemsOne: overlay.maxItemsOne }),
    ...(shim.deprecated && { deprecated: true }),
    ...(shim.sensitive && { sensitive: true }),
    ...(overlay.default && { bridgeDefault: true }),
    forceNew: Boolean(shim.forceNew) || Boolean(overlay.forceNew),
  };
}

function shapeOf(shim: Shim, overlay: Overlay): AttributeSchema {
  const type = TYPES[shim.type] ?? "dynamic";
  const { schema, resource } = shim.element ?? {};
  if (type !== "list" && type !== "set" && type !== "map") return { type };
  if (schema) {
    const element = shapeOf(schema, overlay.element ?? {});
    return element.type === "object" ? { type, attributes: element.attributes } : { type, element };
  }
  if (!resource) return { type };
  // A map whose element is a resource is how the bridge spells one object.
  const attributes = attributesOf(resource, { ...overlay.fields, ...overlay.element?.fields });
  return { type: type === "map" ? "object" : type, attributes };
}
