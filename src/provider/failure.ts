/** Throw it from `create` or `update` when the resource exists but is not ready: Pulumi records it, and retries. */
export class PartialFailure extends Error {
  /** `outputs` are laid over the plan after `create`, which must give the `id`, and over the prior state after `update`. */
  constructor(
    message: string,
    readonly outputs: Readonly<Record<string, unknown>> = {},
  ) {
    super(message);
    this.name = "PartialFailure";
  }
}

/** A dynamic provider may throw a copy of the class, which Pulumi made from its source. */
export function isPartialFailure(error: unknown): error is PartialFailure {
  return error instanceof Error && error.name === "PartialFailure";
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
