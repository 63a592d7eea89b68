// A resource's inputs as its program would send them once its hazards are cured, so that a rehearsal can try the edits.

import { isRecord, mapMembers, withMembers } from "../base/objects";
import type { Cure, Shape } from "../judge/cure";
import type { Cause } from "../judge/issue";
import { parsePath, type Step } from "../pulumi/property-paths";
import { isSecret, type Values } from "../pulumi/special-values";
import { splitPath } from "./paths";

/** The same object if no hazard has an edit. A removed input that has no cure is left out. */
export function curedInputs(inputs: Values, hazards: readonly Cause[]): Values {
  const edits = hazards.flatMap(({ path, code, hazard }) => {
    const cure = hazard?.cure ?? (code === "input-removed" ? ({ edit: "remove" } as const) : undefined);
    return cure ? [{ ...splitPath(path), depth: parsePath(path).length, cure }] : [];
  });
  // The deepest go first, while their parents still have the old names.
  edits.sort((a, b) => b.depth - a.depth);
  return edits.reduce((result, { parents, key, indexes, cure }) => {
    const change = (holder: unknown) => (isRecord(holder) ? cured(holder, key, indexes, cure) : holder);
    return key === "" ? { ...result } : (changedAt(result, parents, change) as Values);
  }, inputs);
}

function changedAt(value: unknown, steps: readonly Step[], change: (value: unknown) => unknown): unknown {
  if (isSecret(value)) return { ...value, value: changedAt(value.value, steps, change) };
  const [step, ...rest] = steps;
  if (step === undefined) return value === undefined ? value : change(value);
  const member = (each: unknown, key: Step): unknown =>
    step === "*" || step === key ? changedAt(each, rest, change) : each;
  if (Array.isArray(value)) return value.map(member);
  return isRecord(value) ? mapMembers(value, member) : value;
}

function cured(holder: Values, key: string, indexes: readonly Step[], cure: Cure): Values {
  const others = withMembers(holder, (name) => name !== key);
  const changed = (change: (value: unknown) => unknown): unknown => changedAt(holder[key], indexes, change);
  switch (cure.edit) {
    case "rename": {
      const { to, reshape, values } = cure;
      if (!(key in holder)) return holder;
      const value = changed(
        (old) => values?.find(([from]) => from === old)?.[1] ?? (reshape ? reshaped(old, reshape) : old),
      );
      const [parent = "", inner] = to.split(".");
      return {
        ...others,
        [parent]: inner ? { ...(isRecord(holder[parent]) && holder[parent]), [inner]: value } : value,
      };
    }
    case "reshape":
      return key in holder ? { ...holder, [key]: changed((old) => reshaped(old, cure.to)) } : holder;
    case "respell": {
      const twin = (old: unknown): unknown =>
        cure.allowed.find((each) => each.toLowerCase() === String(old).toLowerCase()) ?? old;
      return key in holder ? { ...holder, [key]: changed(twin) } : holder;
    }
    case "set": {
      const listed: unknown[] = Array.isArray(holder.__defaults) ? holder.__defaults : [];
      if (key in holder && !listed.includes(key)) return holder;
      return {
        ...holder,
        [key]: cure.value,
        ...(listed.length > 0 && { __defaults: listed.filter((name) => name !== key) }),
      };
    }
    default:
      return others;
  }
}

function reshaped(value: unknown, to: Shape): unknown {
  if (to === "element") return Array.isArray(value) ? value[0] : value;
  if (to === "list") return Array.isArray(value) ? value : [value];
  return to === "string" ? String(value) : to === "number" ? Number(value) : String(value) === "true";
}
