// The public surface of `destale/provider`. What is not named here may change in any release.

export * from "../planning/builder";
export { createCheck } from "./check/check";
export type * from "./check/types";
export { defineProvider, defineResource, schemaOf } from "./define";
export { type DocsOptions, referenceDocs } from "./docs";
export { dynamicArguments, type DynamicProvider, dynamicProvider, runStoredProvider } from "./dynamic";
export { PartialFailure } from "./failure";
export { packageSchema } from "./package-schema";
export { listen, type RunningProvider, serve } from "./serve";
export type { Context, Provider, ProviderDefinition, ResourceDefinition, WriteContext } from "./types";
