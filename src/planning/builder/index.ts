// The builder's public surface, which both `destale` and `destale/provider` export.

export {
  requiresReplace,
  requiresReplaceIf,
  requiresReplaceIfConfigured,
  useNonNullStateForUnknown,
  useStateForUnknown,
} from "../modifiers";
export type * from "../types";
export { isUnknown, UNKNOWN, type Unknown, type Values } from "../../pulumi/special-values";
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
// Inferred types mention all of these, and a program that emits declarations must be able to name them.
export type * from "./types";
export { type Bounds, validate } from "./validators";
