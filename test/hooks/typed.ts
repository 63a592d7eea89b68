import type * as pulumi from "@pulumi/pulumi";
import { createEngine, type Inputs, type Schema } from "destale";
import { type Stripping, wrapDynamicProvider, wrapProvider } from "destale/hooks";
import imported from "../../examples/hooks/schema.json";

declare const schema: Schema;
declare const plugin: pulumi.provider.Provider;
declare const dynamic: pulumi.dynamic.ResourceProvider;

export const wrappedPlugin: pulumi.provider.Provider = wrapProvider(plugin, schema);
export const wrappedDynamic: pulumi.dynamic.ResourceProvider = wrapDynamicProvider(dynamic, schema);

export const withUnstripped: pulumi.provider.Provider = wrapProvider(
  {
    version: "2.0.0",
    update: async (_id: string, _urn: string, _olds: Inputs, _news: Inputs, { unstripped }: Stripping) => ({
      outs: unstripped,
    }),
  },
  schema,
);

export const update = wrapProvider(plugin, schema).update;
// @ts-expect-error A provider with no `update` gets none.
export const none = wrapProvider({}, schema).update;

export const fromJson = [
  wrapProvider(plugin, imported),
  wrapDynamicProvider(dynamic, imported),
  createEngine([imported]),
];
