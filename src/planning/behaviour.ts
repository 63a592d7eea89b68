// The builder attaches functions, such as defaults and plan modifiers, to a schema under a symbol key.
// The result is still a valid schema file, and `JSON.stringify` leaves the functions out.

import type { AttributeSchema, ResourceSchema } from "../schema/types";
import type { BridgeDefault, Default, Kind, PlanModifier, ResourceModifier, Validator } from "./types";

export interface Behaviour {
  kind?: Kind;
  block?: boolean;
  default?: Default;
  bridgeDefault?: BridgeDefault;
  planModifiers?: readonly PlanModifier[];
  validators?: readonly Validator[];
  compareBy?: (value: unknown) => unknown;
  /** Siblings, by Pulumi name. */
  secretFrom?: readonly string[];
  alsoRequires?: readonly string[];
  atLeastOneOf?: readonly string[];
  /** An enum's values, by the names that SDKs give them. */
  choices?: Readonly<Record<string, string | number>>;
  format?: "asset" | "archive";
  /** In a collection of objects, the behaviour of each object. */
  element?: Behaviour;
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
