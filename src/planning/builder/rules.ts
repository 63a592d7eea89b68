// Checks a definition at run time: for JavaScript users, and for the rules that types cannot express.

import { isRecord } from "../../base/objects";
import { formatPath } from "../../pulumi/property-paths";
import { didYouMean } from "../../base/spelling";
import { schemaError } from "../../schema/validate";
import type { Spec } from "../spec";
import { read } from "../read";
import type { Kind } from "../types";
import { childrenOf, type Path } from "../values";
import type { Attribute, Options } from "./types";

export type AnyOptions = Options<unknown, Kind>;

/** What an attribute lies inside. */
export interface Surroundings {
  set?: boolean;
  map?: boolean;
  computed?: boolean;
}

const BLOCK_OPTIONS = [
  "description",
  "markdownDescription",
  "deprecated",
  "planModifiers",
  "conflictsWith",
  "exactlyOneOf",
  "terraformName",
];
const FLAGS = ["required", "optional", "computed", "sensitive", "writeOnly"];
const ALL_OPTIONS = [...BLOCK_OPTIONS, ...FLAGS, "default", "bridgeDefault"];

export function expectFields(value: unknown, known: readonly string[], path: Path, noun = "field"): void {
  if (!isRecord(value)) throw schemaError(path, "expected an object");
  const stray = Object.keys(value).find((key) => !known.includes(key));
  if (stray === undefined) return;
  throw schemaError([...path, stray], `unknown ${noun}${didYouMean(stray, known)}`);
}

export function optionsOf(attribute: Attribute, path: Path): AnyOptions {
  if (!isRecord(attribute) || typeof attribute.kind !== "string") {
    throw schemaError(path, "expected an attribute, such as attr.string()");
  }
  expectFields(attribute.options, attribute.block ? BLOCK_OPTIONS : ALL_OPTIONS, path, "option");
  return attribute.options;
}

export function checkElement(element: Attribute, path: Path): void {
  const allowed = element?.attributes ? ["planModifiers"] : [];
  const stray = Object.keys(optionsOf(element, path)).find((key) => !allowed.includes(key));
  if (stray) throw schemaError([...path, stray], "belongs on the collection, not on its element");
  if (element.block) throw schemaError(path, "a block cannot be an element: use attr.object");
}

export function checkOptions(
  { kind }: Attribute,
  options: AnyOptions,
  around: Surroundings,
  path: Path,
): void {
  const { required, optional, computed, writeOnly, default: given, bridgeDefault: bridge } = options;
  const { planModifiers: modifiers = [] } = options;
  const example = `${kind}Default.static(…)`;
  const isFunction = (value: unknown) => typeof value === "function";
  const broken: [unknown, string][] = [
    [required && (optional || computed), "a required attribute cannot be optional or computed"],
    [given !== undefined && !isFunction(memberOf(given, "resolve")), `expected a default such as ${example}`],
    [given?.type && given.type !== kind, `its type is ${kind}, and its default is for ${given?.type}`],
    [given && !computed, "an attribute with a default must be computed: add `computed: true`"],
    [bridge !== undefined && !bridge?.source, "expected a bridgeDefault such as autoName() or fromEnv(…)"],
    [
      bridge?.source === "computed" && !isFunction(bridge.compute),
      "its computedDefault has no compute function",
    ],
    [bridge?.source === "autoName" && kind !== "string", "only a string can be auto-named"],
    [bridge?.source === "env" && !isScalar(kind), "an environment variable gives a string, number or bool"],
    [bridge && computed && !optional, "a bridgeDefault fills in an input, and this is only an output"],
    [bridge && around.map, "a bridgeDefault cannot lie inside a map, which has no __defaults"],
    [
      writeOnly && (computed || around.computed),
      "a write-only attribute cannot be, or lie inside, a computed one",
    ],
    [writeOnly && (around.set || kind === "set"), "a write-only attribute cannot be, or lie inside, a set"],
    [
      !Array.isArray(modifiers) || !modifiers.every((each) => isFunction(memberOf(each, "modify"))),
      "expected planModifiers such as [requiresReplace()]",
    ],
  ];
  const cause = broken.find(([holds]) => holds)?.[1];
  if (cause) throw schemaError(path, cause);
}

function memberOf(value: unknown, key: string): unknown {
  return isRecord(value) ? value[key] : undefined;
}

function isScalar(kind: string): boolean {
  return !["list", "set", "map", "object"].includes(kind);
}

/** Checks that a static default has the attribute's type. */
export function checkValue(spec: Spec, value: unknown, path: Path): void {
  if (value == null) throw schemaError(path, "a static default needs a value");
  const fail = (inner: Path, cause: string) => {
    throw schemaError(path, inner.length > 0 ? `${formatPath(inner)}: ${cause}` : cause);
  };
  const expectWhole = (parent: Spec, plain: unknown, inner: Path) => {
    for (const [step, child, each] of childrenOf(parent, plain)) {
      if (each == null && child.schema.required) fail([...inner, step], "missing");
      expectWhole(child, each, [...inner, step]);
    }
  };
  expectWhole(spec, read(spec, value, fail), []);
}
