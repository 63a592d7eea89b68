import type { Unknown, Values } from "../pulumi/special-values";
import type { Scalars } from "./builder/types";

/** The twelve types of the Plugin Framework. */
export type Kind = keyof Scalars | "list" | "set" | "map" | "object";

export type Awaitable<T> = T | PromiseLike<T>;

export interface Diagnostic {
  severity: "error" | "warning";
  summary: string;
  detail?: string;
  /** A Pulumi property path, or `""` for the whole resource. */
  path: string;
}

/** A diagnostic as an author returns it: the path defaults to the attribute's own. */
export type Notice = Omit<Diagnostic, "path"> & { path?: string };

export interface Described {
  /** A sentence for reference docs. */
  readonly description: string;
  readonly markdownDescription?: string;
}

export interface DefaultResponse<T> {
  value?: T;
  diagnostics?: readonly Notice[];
}

/** A schema default. It is derived afresh on every plan, and never stored among the inputs. */
export interface Default<T = unknown, K extends Kind = Kind> extends Described {
  /** The type of attribute that it is for. */
  readonly type?: K;
  /** Present when the default is static. */
  readonly value?: T;
  resolve(request: { path: string }): Awaitable<DefaultResponse<T>>;
}

/** A value during a plan: it, or any part of it, may be `UNKNOWN`. Null is `undefined`. */
export type Pending<T> =
  | Unknown
  | undefined
  | (T extends readonly (infer E)[] ? readonly Pending<E>[] : T extends object ? PendingObject<T> : T);

export interface ModifierRequest<T = unknown> {
  path: string;
  configValue: Pending<T>;
  stateValue: T | undefined;
  planValue: Pending<T>;
  /** `planValue` differs from `stateValue`. Sets are compared without their order. */
  changed: boolean;
  /** The whole resource's, without secret envelopes. `state` is undefined on create. */
  config: Values;
  state: Values | undefined;
  plan: Values;
}

export interface ModifierResponse<T = unknown> {
  /** Leave it out to keep the planned value; `null` clears it. */
  planValue?: Pending<T> | null;
  requiresReplace?: boolean;
  diagnostics?: readonly Notice[];
}

export interface PlanModifier<T = unknown> extends Described {
  /** It asks for a replacement on any change, which a schema file records as `forceNew`. */
  readonly forceNew?: boolean;
  readonly modify: (request: ModifierRequest<T>) => Awaitable<ModifierResponse<T> | undefined | void>;
}

/** Judges a value during Check. It is called only for a value that is set and wholly known. */
export interface Validator<T = unknown> extends Described {
  /** Gives nothing for a good value. Otherwise it gives what is wrong: as a text, or as diagnostics. */
  readonly validate: (value: T) => Awaitable<string | readonly Notice[] | undefined | void>;
}

/** `config` and `plan` are undefined on destroy, `state` on create. */
export type ResourceModifier<Config = Values, State = Values> = (request: {
  config: PendingObject<Config> | undefined;
  state: State | undefined;
  plan: PendingObject<State> | undefined;
}) => Awaitable<ResourceModifierResponse<State> | undefined | void>;

export type PendingObject<T> = { [K in keyof T]?: Pending<T[K]> };

export interface ResourceModifierResponse<State = Values> {
  plan?: PendingObject<State>;
  /** Paths to add to those that the attributes' modifiers gave. */
  requiresReplace?: readonly string[];
  diagnostics?: readonly Notice[];
}

export interface PlanResult {
  /** Null attributes are left out. Undefined on destroy, and when the config does not fit the schema. */
  planned: Values | undefined;
  /** Sorted Pulumi property paths. */
  requiresReplace: string[];
  /** After an error, `planned` is the plan as far as it got. */
  diagnostics: Diagnostic[];
}

export interface AutoNameOptions {
  /** Between the resource's name and the random part. Default: `-`. */
  separator?: string;
  /** Default: 7. With 0, the name is the resource's own. */
  randomLength?: number;
  maxLength?: number;
  /** The characters of the random part. Default: hex digits. */
  charset?: string;
  /** Applied to the resource's name, or to the name that the stack's autonaming proposes. */
  transform?: (name: string) => string;
}

export interface ComputeRequest {
  urn: string;
  /** The resource's name in the program. */
  name: string;
  path: string;
  /** The resource's inputs and the provider's config, without secret envelopes. */
  inputs: Values;
  config: Values;
  randomSeed: Uint8Array | undefined;
}

/** A default that Check fills in once, records in `__defaults`, and replays from then on. */
export type BridgeDefault<T = unknown> = Described &
  (
    | { source: "autoName"; options: AutoNameOptions; value?: T }
    | { source: "env"; variables: readonly string[]; value?: T }
    | { source: "config"; key: string; value?: T }
    | { source: "fixed"; value: T }
    | { source: "computed"; compute: (request: ComputeRequest) => Awaitable<T | undefined> }
  );
