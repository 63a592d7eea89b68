// The parts of Pulumi's provider interfaces that the hooks touch. They are spelt out here so that
// neither the hooks nor their types need @pulumi/pulumi.

import type { Finding, Inputs } from "../engine/types";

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

/** A provider whose `diff` and `update` take `Address`, then the old outputs and the new inputs. */
export type Hooked<P, Address extends unknown[]> = {
  [Key in keyof P as Exclude<Key, "diff">]: Key extends "update" ? Rewritten<P[Key], Address> : P[Key];
} & { diff: (...args: [...Address, olds: Inputs, news: Inputs]) => Promise<ProviderDiff> };

type Rewritten<Method, Address extends unknown[]> = Method extends (...args: never[]) => infer Result
  ? (...args: [...Address, olds: Inputs, news: Inputs]) => Result
  : Method;

export type HookName = "diff" | "update";
