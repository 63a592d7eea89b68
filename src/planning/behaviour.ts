// A built schema is a schema file that also carries what JSON cannot, under a hidden key. So every
// reader of schema files takes it as it is, and `JSON.stringify` exports it.

import type { AttributeSchema, ResourceSchema } from "../schema/types";
import type { BridgeDefault, Default, Kind, PlanModifier, ResourceModifier } from "./types";

export interface Behaviour {
  kind?: Kind;
  block?: boolean;
  default?: Default;
  bridgeDefault?: BridgeDefault;
  planModifiers?: readonly PlanModifier[];
  /** Those of each object in a collection of objects. */
  elementModifiers?: readonly PlanModifier[];
  markdownDescription?: string;
  deprecationMessage?: string;
  modifyPlan?: ResourceModifier;
}

const BEHAVIOUR = Symbol.for("destale.behaviour");

export function withBehaviour<T extends AttributeSchema | ResourceSchema>(
  schema: T,
  behaviour: Behaviour,
): T {
  return Object.defineProperty(schema, BEHAVIOUR, { value: behaviour });
}

/** Undefined for a schema that came from a file. */
export function behaviourOf(schema: AttributeSchema | ResourceSchema): Behaviour | undefined {
  return (schema as { [BEHAVIOUR]?: Behaviour })[BEHAVIOUR];
}
