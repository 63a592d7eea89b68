import type { CallRecord, Mishap } from "../../plugins/supervisor";
import type { PluginAnswer } from "./answer";

/** Ends a question without the plugin's answer, and says why. */
export class Unanswered extends Error {
  readonly answer: PluginAnswer;

  constructor(message: string, quoted?: Pick<PluginAnswer, "said" | "request">) {
    super(message);
    this.answer = { outcome: "unknown", message, ...quoted };
  }
}

const HANGS_OF_A_TYPE = 3;
export const HANGS_OF_A_PLUGIN = 5;
const MAX_PATIENCE = 20;

/**
 * How many more hangs a plugin, or one of its resource types, is allowed. Each costs a whole timeout. An answer
 * earns one back, so that a few resources which hang do not keep the others from being asked about.
 */
export class Patience implements CallRecord {
  isSuspect = false;

  constructor(
    private readonly ofPlugin?: Patience,
    private hangsLeft = HANGS_OF_A_TYPE,
  ) {}

  admit(): void {
    this.ofPlugin?.admit();
    if (this.hangsLeft <= 0)
      throw new Unanswered("it was not asked about, since the plugin kept hanging (see --timeout)");
  }

  blame(mishap: Mishap): void {
    this.ofPlugin?.blame(mishap);
    this.isSuspect = true;
    if (mishap.kind === "hung") this.hangsLeft--;
  }

  reward(): void {
    this.isSuspect = false;
    this.hangsLeft = Math.min(this.hangsLeft + 1, MAX_PATIENCE);
  }
}
