// `destale/hooks`: Diff and Update hooks for providers on Node's own interfaces.

export { runStoredHook, wrapDynamicProvider } from "./dynamic";
export { wrapProvider } from "./provider";
export type { Hookable, Hooked, HookOptions, ProviderDiff, Stripping } from "./types";
