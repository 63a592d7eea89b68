// What the core needs to know about one attribute, as bits.

import { isDeepStrictEqual } from "node:util";
import { AttributeFlag } from "../wasm/abi";
import {
  isRetired,
  declaredDefault,
  innermostBlock,
  isOutputOnly,
  type Resolved,
  type ResolvedBlock,
} from "./resolve";
import type { AttributeSchema } from "./types";

export function flagsOf(resolved: Resolved, complete: boolean): number {
  const attribute = resolved.schema;
  const declared = declaredDefault(attribute, complete);
  const block = innermostBlock(resolved);
  const hazardFlags = hazardFlagsOf(attribute, declared === "none");
  return (
    (isRetired(attribute) ? AttributeFlag.Retired : 0) |
    (attribute.computed ? AttributeFlag.Computed : 0) |
    (isOutputOnly(attribute) ? AttributeFlag.OutputOnly : 0) |
    (attribute.removed ? AttributeFlag.Removed : 0) |
    (attribute.bridgeDefault ? AttributeFlag.BridgeDefault : 0) |
    (declared === "none" ? AttributeFlag.NoDefault : 0) |
    (declared === "func" ? AttributeFlag.DefaultFunction : 0) |
    (attribute.forceNew ? AttributeFlag.ForceNew : 0) |
    (attribute.forceNew === undefined && !complete ? AttributeFlag.ForceNewUnknown : 0) |
    (attribute.customHash ? AttributeFlag.CustomHash : 0) |
    (attribute.writeOnly ? AttributeFlag.WriteOnly : 0) |
    (hasVariedDefault(attribute) ? AttributeFlag.DefaultVaried : 0) |
    (block ? mergeFlagOf(attribute, block) | (hazardFlags & AttributeFlag.MayReplace) : hazardFlags)
  );
}

/** `replaces` says that the attribute, or a block around it, forces a replacement. */
export function frameworkFlagsOf(attribute: AttributeSchema, replaces: boolean): number {
  const { type, computed, required, removed, bridgeDefault } = attribute;
  if (type === "map" && !removed) return AttributeFlag.RefusesList;
  const staysNull = !computed && !required && !removed && !bridgeDefault;
  return type === "string" && replaces && staysNull ? AttributeFlag.EmptyReplaces : 0;
}

function mergeFlagOf({ type }: AttributeSchema, { attributes }: ResolvedBlock): number {
  const hasLostDefault = ({ schema }: Resolved): boolean =>
    Boolean(schema.formerDefaults?.length) && (schema.default === "none" || isRetired(schema));
  return type === "set" && [...attributes.values()].some(hasLostDefault) ? AttributeFlag.MayMerge : 0;
}

/** docs/schema.md asks that advice which holds only for some resources begin with "If". */
export function holdsForAll(advice: string | undefined): boolean {
  return advice !== undefined && !advice.startsWith("If ");
}

/** A retired attribute's present default counts too, since it was filled in before the attribute retired. */
function hasVariedDefault(attribute: AttributeSchema): boolean {
  const { formerDefaults, default: now } = attribute;
  if (!formerDefaults?.length) return false;
  const values =
    isRetired(attribute) && typeof now === "object" ? [...formerDefaults, now.value] : formerDefaults;
  return values.some((value) => !isDeepStrictEqual(value, values[0]));
}

function hazardFlagsOf(attribute: AttributeSchema, hasNoDefault: boolean): number {
  const { forceNew, formerDefaults, default: now } = attribute;
  const retired = isRetired(attribute);
  if (isOutputOnly(attribute) || (attribute.bridgeDefault && !retired)) return 0;
  const isScalar = ["string", "bool", "int", "float"].includes(attribute.type);
  const hasValue = typeof now === "object";
  // With no history, any scalar may have had a default. A required one is the program's, if it still deploys.
  const hadDefault = formerDefaults ? formerDefaults.length > 0 : isScalar && !attribute.required;
  const isGone = retired ? hadDefault || hasValue : hadDefault && hasNoDefault;
  // Terraform keeps the prior value of a computed attribute. Without history, only ForceNew is worth a word.
  const lossReplaces =
    hasNoDefault && !attribute.computed && (formerDefaults ? hadDefault : forceNew === true);
  const gainReplaces = hasValue && isScalar && forceNew === true;
  const mayReplace = (lossReplaces || gainReplaces) && !attribute.removed && !attribute.writeOnly;
  const isAdvised = holdsForAll(attribute.advice) && hadDefault && !attribute.removed;
  return (
    (isGone ? AttributeFlag.DefaultGone : 0) |
    (mayReplace ? AttributeFlag.MayReplace : 0) |
    (isAdvised ? AttributeFlag.Advised : 0)
  );
}
