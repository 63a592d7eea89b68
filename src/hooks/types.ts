// The parts of Pulumi's provider interfaces that the hooks touch. They are spelt out here so that
// neither the hooks nor their types need @pulumi/pulumi.

import type { EngineOptions, Finding, Inputs } from "../engine/types";

export interface HookOptions extends EngineOptions {
  /** Lists in `__defaults` the defaults that the provider's `check` fills in, so that a later version can strip them. */
  recordDefaults?: boolean;
}

/** The last argument of a wrapped `diff` and `update`. */
export interface Stripping {
  /** The new inputs as they came. */
  unstripped: Inputs;
  findings: Finding[];
}

export interface ProviderDiff {
  changes?: boolean;
  replaces?: string[];
  stables?: string[];
  deleteBeforeReplace?: boolean;
}

/** Gives their parameters' types to the methods of a provider that is written in the call itself. */
export interface Hookable<Address extends unknown[], CheckAddress extends unknown[]> {
  check?(...args: [...CheckAddress, olds: Inputs, news: Inputs]): unknown;
  diff?(...args: [...Address, olds: Inputs, news: Inputs, stripping: Stripping]): unknown;
  update?(...args: [...Address, olds: Inputs, news: Inputs, stripping: Stripping]): unknown;
}

/** A provider whose `diff` and `update` take `Address`, then the old outputs and the new inputs. */
export type Hooked<P, Address extends unknown[]> = {
  [Key in keyof P as Exclude<Key, "diff">]: Key extends "update" ? Rewritten<P[Key], Address> : P[Key];
} & { diff: (...args: [...Address, olds: Inputs, news: Inputs]) => Promise<ProviderDiff> };

type Rewritten<Method, Address extends unknown[]> = Method extends (...args: never[]) => infer Result
  ? (...args: [...Address, olds: Inputs, news: Inputs]) => Result
  : Method;

export type HookName = "check" | "diff" | "update";
