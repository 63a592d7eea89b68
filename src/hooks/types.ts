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
export type Hooked<P, Address extends unknown[]> = Omit<P, "diff" | "update"> & {
  diff(...args: [...Address, olds: Inputs, news: Inputs]): Promise<ProviderDiff>;
} & (P extends { update(...args: never[]): infer Result }
    ? { update(...args: [...Address, olds: Inputs, news: Inputs]): Result }
    : unknown);

export type HookName = "diff" | "update";
