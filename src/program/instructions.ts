// A cure as an instruction for a person, in the spelling of the program's language.

import type { Shape } from "../judge/cure";
import type { JsonValue } from "../schema/types";
import { keysOf } from "./paths";
import type { Runtime } from "./project";
import { capitalized, pathOfToken, pythonName } from "./syntax/sdk";
import type { ProgramHazard } from "./types";

const SHAPES: Record<Shape, string> = {
  element: "the only element of its list, without the list",
  list: "a list, with its value as the only element",
  string: "a string",
  number: "a number",
  boolean: "a boolean",
};

export function speltIn(runtime: Runtime, key: string): string {
  if (runtime === "python") return pythonName(key);
  return runtime === "go" || runtime === "dotnet" ? capitalized(key) : key;
}

/** How a program calls a type's constructor. */
function classIn(runtime: Runtime, token: string): string {
  const path = pathOfToken(token);
  const [className = "", module = ""] = path.toReversed();
  if (runtime === "go") return `${module}.New${className}`;
  if (runtime === "dotnet") return path.map(capitalized).join(".");
  if (runtime === "java") return `com.pulumi.${path.join(".")}`;
  return runtime === "yaml" ? token : path.join(".");
}

function valueIn(runtime: Runtime, value: JsonValue): string {
  const json = JSON.stringify(value);
  if (runtime === "python" && typeof value === "boolean") return `\`${capitalized(json)}\``;
  if (runtime !== "go" || typeof value === "object") return `\`${json}\``;
  const number = Number.isInteger(value) ? "Int" : "Float64";
  return `\`pulumi.${typeof value === "string" ? "String" : typeof value === "boolean" ? "Bool" : number}(${json})\``;
}

/** `namespace` is given for a setting in a stack's configuration, which has Pulumi's own spelling. */
export function instructionFor(hazard: ProgramHazard, language: Runtime, namespace = ""): string {
  const runtime = namespace ? "yaml" : language;
  const named = (keys: string[]): string =>
    `\`${namespace}${keys.map((key) => speltIn(runtime, key)).join(".")}\``;
  const keys = keysOf(hazard.path);
  const name = named(keys);
  const { cure } = hazard;
  switch (cure?.edit) {
    case "rename": {
      const to = named([...keys.slice(0, -1), ...cure.to.split(".")]);
      const step = `${cure.to.includes(".") ? "Move" : "Rename"} ${name} to ${to}`;
      const pairs = cure.values?.map(
        ([old, now]) => `${valueIn(runtime, old)} becomes ${valueIn(runtime, now)}`,
      );
      if (pairs) return `${step}: ${pairs.join(", and ")}.`;
      return cure.reshape ? `${step}, and make it ${SHAPES[cure.reshape]}.` : `${step}.`;
    }
    case "reshape":
      return `Make ${hazard.path.endsWith("]") ? "each element of " : ""}${name} ${SHAPES[cure.to]}.`;
    case "respell":
      return `Give ${name} one of ${cure.allowed.map((value) => `\`${value}\``).join(", ")}, spelt exactly so.`;
    case "retype":
      return `Change \`${classIn(runtime, hazard.type)}\` to \`${classIn(runtime, cure.to)}\`, and keep the resource's name.`;
    case "set":
      return `Set ${name} to ${valueIn(runtime, cure.value)}.`;
    case "remove":
      return `Remove ${name}.`;
    case undefined:
      return hazard.advice;
  }
}
