import type { AnyResourceShape } from "../planning/builder/define";
import type { AttributeMap, InputsOf, PlannedOf, ResourceShape, StateOf } from "../planning/builder/types";
import type { Awaitable } from "../planning/types";

export interface Context<Client = unknown> {
  /** What the provider's `configure` returned, or else its config. */
  client: Client;
  /** The resource's name in the program. */
  name: string;
  /** Aborts when the deployment is cancelled, or the resource's custom timeout runs out. */
  signal: AbortSignal;
  warn: (message: string) => void;
}

export interface WriteContext<A, Client> extends Context<Client> {
  /** The checked inputs: the only place to find a write-only value. */
  inputs: InputsOf<A>;
}

/** The attributes that no plan can know before the resource exists. */
type Outputs<A> = Pick<StateOf<A>, Exclude<keyof StateOf<A>, keyof InputsOf<A> | Decided<PlannedOf<A>>>>;
type Decided<T> = { [K in keyof T]-?: undefined extends T[K] ? never : K }[keyof T];

/** Handlers get and give plain values: no secret envelopes and no unknowns. None runs in a preview. */
export interface Handlers<A, Client> {
  /** What it returns is laid over the plan. */
  create: (
    planned: PlannedOf<A>,
    context: WriteContext<A, Client>,
  ) => Awaitable<{ id: string } & Partial<StateOf<A>> & Outputs<A>>;
  /** Gives the whole state, or undefined if the resource is gone. `prior` is empty on import. */
  read?: (
    id: string,
    prior: Partial<StateOf<A>>,
    context: Context<Client>,
  ) => Awaitable<StateOf<A> | undefined>;
  /** A computed attribute that it does not return keeps its value. Without it, any change replaces. */
  update?: (
    id: string,
    planned: PlannedOf<A>,
    prior: StateOf<A>,
    context: WriteContext<A, Client>,
  ) => Awaitable<Partial<StateOf<A>> | undefined | void>;
  delete?: (id: string, state: StateOf<A>, context: Context<Client>) => Awaitable<unknown>;
}

export type ResourceDefinition<A extends AttributeMap, Client = unknown> = ResourceShape<A> &
  Handlers<NoInfer<A>, Client>;

/** A resource of any attributes, whose handlers can work with this client. */
export type AnyResource<Client = never> = AnyResourceShape & {
  create: (planned: never, context: Context<Client> & { inputs: never }) => unknown;
  read?: (id: string, prior: never, context: Context<Client>) => unknown;
  update?: (
    id: string,
    planned: never,
    prior: never,
    context: Context<Client> & { inputs: never },
  ) => unknown;
  delete?: (id: string, state: never, context: Context<Client>) => unknown;
};

export interface ProviderSettings {
  /** The package's name, and the first part of its type tokens. */
  name: string;
  version: string;
  description?: string;
  /** Records schema defaults in the inputs, as the bridge does today. A changed one then never arrives. */
  recordSchemaDefaults?: boolean;
  /** More fields for the package schema, such as `pluginDownloadURL` and `language`. */
  packageSchema?: Readonly<Record<string, unknown>>;
}

export interface ProviderDefinition<C extends AttributeMap, Client> extends ProviderSettings {
  config?: C;
  /** Runs once, before the first handler. */
  configure?: (config: PlannedOf<NoInfer<C>>) => Awaitable<Client>;
  /** By `Name`, `module:Name` or whole type token. */
  resources: Readonly<Record<string, AnyResource<Client>>>;
}

export interface Provider extends ProviderSettings {
  config?: AttributeMap;
  configure?: (config: never) => unknown;
  resources: Readonly<Record<string, AnyResource>>;
}
