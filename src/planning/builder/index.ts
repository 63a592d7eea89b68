// The builder's public surface, which both `destale` and `destale/provider` export.

export {
  requiresReplace,
  requiresReplaceIf,
  requiresReplaceIfConfigured,
  useNonNullStateForUnknown,
  useStateForUnknown,
} from "../modifiers";
export type * from "../types";
export { isUnknown, UNKNOWN, type Unknown } from "../wire";
export { attr, block } from "./attributes";
export {
  autoName,
  boolDefault,
  computedDefault,
  dynamicDefault,
  fixedDefault,
  float32Default,
  float64Default,
  fromConfig,
  fromEnv,
  int32Default,
  int64Default,
  listDefault,
  mapDefault,
  numberDefault,
  objectDefault,
  setDefault,
  stringDefault,
} from "./defaults";
export { defineSchema, type SchemaDefinition } from "./define";
export type { Attribute, AttributeMap, ConfigOf, InputsOf, PlannedOf, ResourceShape, StateOf } from "./types";
