import type { Diagnostics } from "../../planning/diagnostics";
import type { Spec } from "../../planning/spec";
import { childrenOf, type Path } from "../../planning/values";
import { holds, isUnknown } from "../../pulumi/special-values";

/**
 * Runs validators from the inside out, and stops at a value's first error. One with an unknown inside waits
 * for the deployment's Check, which knows it.
 */
export async function runValidators(
  spec: Spec,
  plain: unknown,
  path: Path,
  diagnostics: Diagnostics,
): Promise<void> {
  const errors = diagnostics.errors;
  for (const [step, child, each] of childrenOf(spec, plain)) {
    if (each != null) await runValidators(child, each, [...path, step], diagnostics);
  }
  for (const validator of spec.behaviour.validators ?? []) {
    if (diagnostics.errors > errors || holds(plain, isUnknown)) return;
    await diagnostics.call("a validator", path, async () => {
      const answer = await validator.validate(plain);
      if (typeof answer === "string")
        return { diagnostics: [{ severity: "error" as const, summary: answer }] };
      if (answer === undefined || Array.isArray(answer)) return { diagnostics: answer ?? [] };
      throw new Error("it must return nothing, a text or an array of diagnostics");
    });
  }
}
