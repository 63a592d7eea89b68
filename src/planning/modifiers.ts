// The Plugin Framework's stock plan modifiers. Each is one object for all twelve types.

import type { Awaitable, Described, ModifierRequest, ModifierResponse, PlanModifier } from "./types";
import { UNKNOWN } from "../pulumi/special-values";

/** Replaces the resource when the value changes and the condition holds. */
export function requiresReplaceIf<T>(
  condition: (request: ModifierRequest<T>) => Awaitable<boolean>,
  described: string | Described = "Changing it may replace the resource.",
): PlanModifier<T> {
  return {
    ...(typeof described === "string" ? { description: described } : described),
    modify: async (request) => ({
      requiresReplace: request.state !== undefined && request.changed && (await condition(request)),
    }),
  };
}

/** Replaces the resource when the value changes. An unknown counts as a change. */
export function requiresReplace<T>(): PlanModifier<T> {
  return { ...requiresReplaceIf<T>(() => true, "Changing it replaces the resource."), forceNew: true };
}

/** As `requiresReplace`, unless the config leaves the attribute out. */
export function requiresReplaceIfConfigured<T>(): PlanModifier<T> {
  return requiresReplaceIf(
    ({ configValue }) => configValue !== undefined,
    "Setting it to another value replaces the resource.",
  );
}

/** Plans the prior value, null included, for a computed attribute that would be unknown. */
export function useStateForUnknown<T>(): PlanModifier<T> {
  return keepState<T>(UNKNOWN, true);
}

/** As `useStateForUnknown`, but a null stays unknown: the one to use inside a list, set or map. */
export function useNonNullStateForUnknown<T>(): PlanModifier<T> {
  return keepState<T>(UNKNOWN, false);
}

// The sentinel is a parameter so that the closure holds no module: dynamic providers serialise it.
function keepState<T>(unknown: string, nullToo: boolean): PlanModifier<T> {
  return {
    description: "It does not change once it is set.",
    modify: ({ state, stateValue, planValue, configValue }) => {
      if (!state || planValue !== unknown || configValue === unknown) return undefined;
      if (stateValue === undefined && !nullToo) return undefined;
      return { planValue: stateValue ?? null } as ModifierResponse<T>;
    },
  };
}

/** A schema file's `forceNew`. As in SDKv2, a value that the provider is left to compute is no change. */
export const forceNew = requiresReplaceIf(
  ({ configValue, planValue }) => configValue !== undefined || planValue !== UNKNOWN,
  "Changing it replaces the resource.",
);
