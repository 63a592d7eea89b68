import type { Diagnostics } from "../../planning/diagnostics";
import { isOutputOnly, type Spec } from "../../planning/spec";
import { isNull, type Path } from "../../planning/values";
import { isUnknown, opened } from "../../planning/wire";

/** One object's values, by Pulumi name. */
export type Members = Map<string, unknown>;

export function isSet(spec: Spec, values: Members, name: string): boolean {
  const member = spec.members?.get(name);
  return member !== undefined && !isNull(member, opened(values.get(name)));
}

/** Checks what the program set. An unknown may turn out to be null, so it conflicts with nothing. */
export function checkGiven(spec: Spec, values: Members, path: Path, diagnostics: Diagnostics): void {
  const isKnown = (name: string) => isSet(spec, values, name) && !isUnknown(opened(values.get(name)));
  for (const [name, member] of spec.members ?? []) {
    if (!isSet(spec, values, name)) continue;
    const { schema, behaviour } = member;
    const place = [...path, name];
    const value = opened(values.get(name));
    if (schema.removed) diagnostics.error(place, "has been removed");
    else if (isOutputOnly(member)) diagnostics.error(place, "is an output, and cannot be set");
    else if (schema.deprecated) {
      diagnostics.add(place, {
        severity: "warning",
        summary: "deprecated",
        detail: behaviour.deprecationMessage,
      });
    }
    if (schema.maxItems && Array.isArray(value) && value.length > schema.maxItems) {
      diagnostics.error(place, `holds more than ${schema.maxItems} elements`);
    }
    const rival = rivalsOf(name, member).find(isKnown);
    if (rival && isKnown(name)) diagnostics.error(place, `conflicts with "${rival}"`);
  }
}

/** Reports required attributes that are still missing, and that no schema default will supply. */
export function checkFilled(spec: Spec, values: Members, path: Path, diagnostics: Diagnostics): void {
  const willBeSet = (name: string) => isSet(spec, values, name) || spec.members?.get(name)?.default;
  for (const [name, { schema, oneOf }] of spec.members ?? []) {
    if (schema.required && !willBeSet(name)) diagnostics.error([...path, name], "is required");
    if (oneOf[0] === name && !oneOf.some(willBeSet)) {
      diagnostics.error([...path, name], `one of ${oneOf.map((each) => `"${each}"`).join(", ")} is required`);
    }
  }
}

export function rivalsOf(name: string, { conflicts, oneOf }: Spec): string[] {
  return [...conflicts, ...oneOf].filter((each) => each !== name);
}
