// The public surface of `destale/provider`. What is not named here may change in any release.

export * from "../plan/builder";
export { createCheck } from "./check/check";
export type * from "./check/types";
