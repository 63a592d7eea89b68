import type { Values } from "../../pulumi/special-values";

export interface CheckOptions {
  /**
   * Does as the bridge does today: schema defaults go into the inputs and `__defaults` too, and a
   * stored one is replayed, so that a changed default never arrives.
   */
  recordSchemaDefaults?: boolean;
  /** Default: `process.env`. */
  env?: Readonly<Record<string, string | undefined>>;
}

/** What the stack's `pulumi:autonaming` asks for. */
export interface Autonaming {
  mode: "propose" | "enforce" | "disable";
  proposedName?: string;
}

export interface CheckContext {
  /** The resource's name in the program. Default: the last part of the URN. */
  name?: string;
  /** The same seed gives the same auto-name. Without one, the name is random. */
  randomSeed?: Uint8Array;
  autonaming?: Autonaming;
  /** The provider's config, in wire form. */
  config?: Values;
}

export interface CheckFailure {
  property: string;
  reason: string;
}

export interface CheckResult {
  inputs: Values;
  failures: CheckFailure[];
  warnings: CheckFailure[];
}

/** Takes a URN or a type token, and inputs in wire form. It fits `check` of a Node provider. */
export type Check = (
  urn: string,
  olds: object | null | undefined,
  news: object,
  context?: CheckContext,
) => Promise<CheckResult>;
