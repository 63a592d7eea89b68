// Checks a definition at run time: for JavaScript users, and for the rules that types cannot express.

import { isRecord } from "../../base/objects";
import type { Plain } from "../forms";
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

/** The options that name siblings. */
export const RELATIONS = [
  "conflictsWith",
  "exactlyOneOf",
  "atLeastOneOf",
  "alsoRequires",
  "secretFrom",
] as const;

const BLOCK_OPTIONS = [
  "description",
  "markdownDescription",
  "deprecated",
  "planModifiers",
  "validators",
  "compareBy",
  ...RELATIONS,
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
  const allowed = ["validators", "compareBy", ...(element?.attributes ? ["planModifiers"] : [])];
  const stray = Object.keys(optionsOf(element, path)).find((key) => !allowed.includes(key));
  if (stray) throw schemaError([...path, stray], "belongs on the collection, not on its element");
  checkValidators(optionsOf(element, path).validators, path);
  if (element.block) throw schemaError(path, "a block cannot be an element: use attr.object");
}

export function checkValidators(validators: unknown = [], path: Path): void {
  if (Array.isArray(validators) && validators.every((each) => hasFunction(each, "validate"))) return;
  throw schemaError(path, "expected validators such as [validate.range({ min: 1 })]");
}

export function checkOptions(attribute: Attribute, around: Surroundings, path: Path): void {
  const { kind, choices } = attribute;
  const options = optionsOf(attribute, path);
  const { required, optional, computed, writeOnly, default: given, bridgeDefault: bridge } = options;
  const { planModifiers: modifiers = [] } = options;
  const example = `${kind}Default.static(…)`;
  const values = Object.values(choices ?? {});
  checkValidators(options.validators, path);
  const broken: [unknown, string][] = [
    [required && (optional || computed), "a required attribute cannot be optional or computed"],
    [given !== undefined && !hasFunction(given, "resolve"), `expected a default such as ${example}`],
    [given?.type && given.type !== kind, `its type is ${kind}, and its default is for ${given?.type}`],
    [given && !computed, "an attribute with a default must be computed: add `computed: true`"],
    [bridge !== undefined && !bridge?.source, "expected a bridgeDefault such as autoName() or fromEnv(…)"],
    [
      bridge?.source === "computed" && !hasFunction(bridge, "compute"),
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
      !Array.isArray(modifiers) || !modifiers.every((each) => hasFunction(each, "modify")),
      "expected planModifiers such as [requiresReplace()]",
    ],
    [
      options.compareBy !== undefined && !hasFunction(options, "compareBy"),
      "expected compareBy to be a function",
    ],
    [
      choices && (values.length === 0 || values.some((each) => typeof each !== kind)),
      "an enum needs values: all strings, or all numbers",
    ],
  ];
  const cause = broken.find(([holds]) => holds)?.[1];
  if (cause) throw schemaError(path, cause);
}

function hasFunction(value: unknown, key: string): boolean {
  return isRecord(value) && typeof value[key] === "function";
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
  const expectWhole = (parent: Spec, plain: Plain, inner: Path) => {
    const { choices } = parent.behaviour;
    if (choices && plain != null && !Object.values<unknown>(choices).includes(plain)) {
      fail(inner, "is none of the enum's values");
    }
    for (const [step, child, each] of childrenOf(parent, plain)) {
      if (each == null && child.schema.required) fail([...inner, step], "missing");
      expectWhole(child, each, [...inner, step]);
    }
  };
  expectWhole(spec, read(spec, value, fail), []);
}
