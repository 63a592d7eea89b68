// The public surface of `destale/provider`. What is not named here may change in any release.

export * from "../planning/builder";
export { assetOf, readAsset } from "./assets";
export { createCheck } from "./check/check";
export type * from "./check/types";
export { defineFunction, defineProvider, defineResource } from "./define";
export { type DocsOptions, referenceDocs } from "./docs";
export { dynamicArguments, type DynamicProvider, dynamicProvider, runStoredProvider } from "./dynamic";
export { PartialFailure } from "./failure";
export { packageSchema } from "./package-schema";
export { schemaOf } from "./schema-file";
export { listen, type RunningProvider, serve } from "./serve";
export type * from "./types";
export { rename, retype, rewrite, type UpgradeStep } from "./upgrades/steps";
