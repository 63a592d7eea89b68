// What Check refuses or warns of, beyond a value's type.

import { usage } from "../../base/errors";
import type { Diagnostics } from "../../planning/diagnostics";
import { hasSecret, isSecret, opened, type Plain, type Wire } from "../../planning/forms";
import { read, reshaped } from "../../planning/read";
import type { Spec } from "../../planning/spec";
import type { Notice, Validator } from "../../planning/types";
import { childrenOf, isNull, type Path } from "../../planning/values";
import { holds, isUnknown } from "../../pulumi/special-values";
import { isOutputOnly } from "../../schema/resolve";

/** One object's values, by Pulumi name. */
export type MemberValues = Map<string, Wire>;

export function isSet(spec: Spec, values: MemberValues, name: string): boolean {
  const member = spec.members?.get(name);
  return member !== undefined && !isNull(member, opened(values.get(name)));
}

function isKnown(spec: Spec, values: MemberValues, name: string): boolean {
  return isSet(spec, values, name) && !isUnknown(opened(values.get(name)));
}

/** Checks what the program set. An unknown may turn out to be null, so it conflicts with nothing. */
export function checkGiven(spec: Spec, values: MemberValues, path: Path, diagnostics: Diagnostics): void {
  for (const [name, member] of spec.members ?? []) {
    if (!isSet(spec, values, name)) continue;
    const { schema, behaviour } = member;
    const place = [...path, name];
    const value = opened(values.get(name));
    if (schema.removed) diagnostics.error(place, "has been removed");
    else if (isOutputOnly(member.schema)) diagnostics.error(place, "is an output, and cannot be set");
    else if (schema.deprecated) {
      const detail = behaviour.deprecationMessage;
      diagnostics.add(place, { severity: "warning", summary: "deprecated", detail });
    }
    if (schema.maxItems && Array.isArray(value) && value.length > schema.maxItems) {
      diagnostics.error(place, `holds more than ${schema.maxItems} elements`);
    }
    const rival = rivalsOf(name, member).find((each) => isKnown(spec, values, each));
    if (rival && isKnown(spec, values, name)) diagnostics.error(place, `conflicts with "${rival}"`);
  }
}

/** Reports required attributes that are still missing, and that no schema default will supply. */
export function checkFilled(spec: Spec, values: MemberValues, path: Path, diagnostics: Diagnostics): void {
  const willBeSet = (name: string) => isSet(spec, values, name) || spec.members?.get(name)?.default;
  for (const [name, { schema, behaviour, oneOf }] of spec.members ?? []) {
    const { alsoRequires = [], atLeastOneOf } = behaviour;
    if (schema.required && !willBeSet(name)) diagnostics.error([...path, name], "is required");
    for (const group of [oneOf[0] === name && oneOf, atLeastOneOf && [...new Set([name, ...atLeastOneOf])]]) {
      if (!group || group.some(willBeSet)) continue;
      diagnostics.error([...path, name], `one of ${group.map((each) => `"${each}"`).join(", ")} is required`);
    }
    const missing = alsoRequires.find((each) => !willBeSet(each));
    if (missing && isKnown(spec, values, name))
      diagnostics.error([...path, name], `also requires "${missing}"`);
  }
}

export function rivalsOf(name: string, { conflicts, oneOf }: Spec): string[] {
  return [...conflicts, ...oneOf].filter((each) => each !== name);
}

/**
 * Runs validators from the inside out, and stops at a value's first error. One with an unknown inside waits
 * for the deployment's Check, which knows it.
 */
export async function runValidators(
  spec: Spec,
  wire: Wire,
  path: Path,
  diagnostics: Diagnostics,
  inSecret = false,
): Promise<void> {
  const errors = diagnostics.errors;
  for (const [step, child, each] of childrenOf(spec, reshaped(spec, opened(wire)))) {
    if (opened(each) != null)
      await runValidators(child, each, [...path, step], diagnostics, inSecret || isSecret(wire));
  }
  for (const validator of spec.behaviour.validators ?? []) {
    if (diagnostics.errors > errors || holds(wire, isUnknown)) return;
    const mayHoldSecret = inSecret || hasSecret(wire);
    await diagnostics.call("a validator", path, () => answerOf(validator, read(spec, wire)), mayHoldSecret);
  }
}

async function answerOf(validator: Validator, value: Plain): Promise<{ diagnostics: readonly Notice[] }> {
  const answer = await validator.validate(value);
  if (typeof answer === "string") return { diagnostics: [{ severity: "error", summary: answer }] };
  if (answer === undefined || Array.isArray(answer)) return { diagnostics: answer ?? [] };
  throw usage("it must return nothing, a text or an array of diagnostics");
}
