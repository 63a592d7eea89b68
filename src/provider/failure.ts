import { isRecord } from "../base/objects";

/** Throw it from `create` or `update` when the resource exists but is not ready: Pulumi records it, and retries. */
export class PartialFailure extends Error {
  /** `outputs` are laid over the plan after `create`, which must give the `id`, and over the prior state after `update`. */
  constructor(
    message: string,
    readonly outputs: Readonly<Record<string, unknown>> = {},
    { cause }: { cause?: unknown } = {},
  ) {
    super(message);
    // Pulumi copies a class that a dynamic provider captures, and in the copy `super` does nothing.
    this.message = message;
    if (cause !== undefined) this.cause = cause;
    this.name = "PartialFailure";
  }
}

/** By name, so that such a copy counts too. */
export function isPartialFailure(error: unknown): error is PartialFailure {
  return isRecord(error) && error.name === "PartialFailure";
}

/** A failure with the state to record, in the shape that Pulumi's Node hosts look for. */
export class InitFailure extends Error {
  readonly reasons: string[];

  constructor(
    message: string,
    readonly id: string,
    public properties: Record<string, unknown>,
  ) {
    super(message);
    this.reasons = [message];
  }
}
