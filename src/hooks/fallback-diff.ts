// The `diff` of a provider that has none. Node's interfaces give it old outputs, which cannot show every
// change: an input that the program dropped may look just like an output. Only `check` sees the old inputs.
// So it says "no changes" only when that is certain. Otherwise it gives no answer, and Pulumi compares the
// inputs itself, as it did before the provider was wrapped.

import { createHash } from "node:crypto";
import { withMembers } from "../base/objects";
import type { Engine, Inputs } from "../engine/types";
import { read } from "../planning/read";
import { UNLISTED } from "../planning/spec";
import { keyOf } from "../planning/values";
import { isSecret } from "../pulumi/special-values";
import type { ProviderDiff } from "./types";

export class FallbackDiff {
  /** Whether Check found some inputs unchanged. They go by their hash, since a dynamic provider hears no URN. */
  private readonly unchanged = new Map<string, boolean>();

  constructor(private readonly engine: Engine) {}

  noteCheck(type: string, olds: Inputs | undefined, news: Inputs): void {
    if (!this.engine.covers(type)) return;
    const [before, after] = [withoutCode(olds ?? {}), withoutCode(news)];
    const isSame =
      !this.engine.diff(type, before, after).changes && countSecrets(before) === countSecrets(after);
    const key = hashOf(type, after);
    this.unchanged.set(key, isSame && this.unchanged.get(key) !== false);
  }

  /** Takes unstripped inputs, so that the engine knows which changes come only from the strip. */
  diff(type: string, olds: Inputs, news: Inputs, isComplete: boolean): ProviderDiff {
    if (!this.engine.covers(type)) return {};
    const inputs = withoutCode(news);
    const found = this.engine.diff(type, olds, inputs, { oldsAreOutputs: true });
    // Where nothing has been checked, as in a refresh, the program has changed no input.
    const isCertain = this.unchanged.size === 0 ? isComplete : this.unchanged.get(hashOf(type, inputs));
    return found.changes || isCertain ? found : {};
  }
}

/** A change to a dynamic provider's own code is no change to the resource. */
function withoutCode(inputs: Inputs): Inputs {
  return withMembers(inputs, (key) => key !== "__provider");
}

function hashOf(type: string, inputs: Inputs): string {
  return createHash("sha256")
    .update(type + keyOf(UNLISTED, read(UNLISTED, inputs)))
    .digest("base64");
}

function countSecrets(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  return isSecret(value)
    ? 1
    : Object.values(value).reduce<number>((sum, each) => sum + countSecrets(each), 0);
}
