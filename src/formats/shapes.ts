// What reports, plans and run logs must hold. Other fields are let through, since a later release may add some.

import * as v from "valibot";
import { CODES } from "../judge/codes";
import { formatPath, type Path } from "../pulumi/property-paths";
import { CAUSES, OUTCOMES, REPAIR_KINDS } from "../rehearsal/types";
import { CODES_OF_KINDS } from "./older";
import { STATUSES } from "./report";

export type StoredShape = v.GenericSchema;

/** The message names the place and what belongs there, and never what was found. */
export function checkShape(value: unknown, shape: StoredShape, place: Path = []): void {
  const issue = v.safeParse(shape, value, { abortEarly: true }).issues?.[0];
  if (!issue) return;
  const steps = issue.path?.map(({ key }) => key as string | number) ?? [];
  const isMissing = issue.path?.at(-1)?.origin === "key";
  throw new Error(`${formatPath([...place, ...steps])}: ${isMissing ? "missing" : issue.message}`);
}

const { optional } = v;
const text = v.string("expected a string");
const number = v.number("expected a number");
const boolean = v.boolean("expected a boolean");
const listOf = (shape: StoredShape): StoredShape => v.array(shape, "expected an array");
const texts = listOf(text);
const oneOf = (allowed: readonly string[]): StoredShape =>
  v.picklist(allowed, `expected one of ${allowed.join(", ")}`);
const object = (entries: v.ObjectEntries) => v.object(entries, "expected an object");
const numbers = (names: readonly string[]): v.ObjectEntries =>
  Object.fromEntries(names.map((name) => [name, number]));
const isTrue = optional(v.literal(true, "expected true"));
const code = v.picklist(Object.keys(CODES), "expected a code that this release knows");

const FINDING = object({
  urn: text,
  type: text,
  path: text,
  attribute: text,
  reason: text,
  verdict: oneOf(["strip", "keep"]),
  replaceRisk: boolean,
  inSet: boolean,
  ignored: boolean,
  formerDefaults: optional(listOf(v.unknown())),
  advice: optional(text),
});

const HAZARD = {
  urn: text,
  type: text,
  path: text,
  certain: boolean,
  advice: text,
  kind: oneOf([...new Set(Object.values(CODES).flatMap(({ kind }) => kind ?? []))]),
};

const NOTE = object({
  code,
  name: optional(text),
  count: number,
  detail: optional(text),
  command: optional(text),
});

const REHEARSED = object({
  urn: text,
  type: text,
  stored: oneOf(OUTCOMES),
  migrated: oneOf(OUTCOMES),
  paths: optional(texts),
  message: optional(text),
  repaired: optional(oneOf(["same", "update"])),
  cause: optional(oneOf(CAUSES)),
  successor: optional(text),
  cured: optional(oneOf(OUTCOMES)),
  settled: isTrue,
  repairs: optional(
    listOf(object({ in: oneOf(["inputs", "outputs"]), path: text, kind: oneOf(REPAIR_KINDS) })),
  ),
});

const REHEARSAL = object({
  counts: object(numbers(OUTCOMES)),
  resources: listOf(REHEARSED),
  providers: optional(texts),
  withoutSchema: optional(texts),
  repairing: optional(boolean),
  pins: optional(listOf(object({ urn: text, type: text, from: text, to: text }))),
});

const PROVIDERS = listOf(object({ name: text, version: v.nullable(text), resources: number }));

const ADDRESS = v.variant(
  "kind",
  [
    v.object({ kind: v.literal("file"), path: text }),
    v.object({ kind: v.picklist(["backend", "pulumi"]), url: text, name: text }),
  ],
  "expected one of file, backend, pulumi",
);

/** What a stack has in every format. */
const ANY_STACK = {
  source: text,
  name: optional(text),
  status: oneOf(STATUSES),
  earlier: isTrue,
  copyOnly: isTrue,
  error: optional(text),
  out: optional(text),
  backup: optional(text),
  ...numbers(["resources", "sealedBlocks", "unknown", "excluded"]),
  warnings: texts,
  findings: listOf(FINDING),
  rehearsal: optional(REHEARSAL),
  state: optional(
    object({ address: ADDRESS, sha256: text, relative: text, size: optional(number), edits: optional(text) }),
  ),
};

export const STACK = object({
  ...ANY_STACK,
  affected: number,
  examined: object(numbers(["schema", "plugin", "outOfScope", "none"])),
  providers: PROVIDERS,
  unjudged: listOf(NOTE),
  notices: listOf(NOTE),
  hazards: listOf(
    object({
      ...HAZARD,
      code,
      source: optional(object({ file: text, line: number })),
      owner: optional(text),
    }),
  ),
});

export const STACK_OF_FORMAT_1 = object({
  ...ANY_STACK,
  uncovered: texts,
  uncoveredTypes: texts,
  notes: texts,
  unjudged: optional(texts),
  unjudgedCauses: optional(v.record(text, texts, "expected an object")),
  providers: optional(PROVIDERS),
  hazards: optional(listOf(object({ ...HAZARD, kind: oneOf(Object.keys(CODES_OF_KINDS)) }))),
});

export const REPORT = object({
  command: oneOf(["scan", "migrate", "rehearse"]),
  time: optional(text),
  destale: optional(text),
  planSha256: optional(text),
  flags: optional(texts),
  runs: optional(texts),
  onlyProviders: optional(texts),
  missingShards: optional(texts),
  backends: optional(texts),
  shard: optional(object(numbers(["index", "count"]))),
  schemas: listOf(object({ provider: text, version: optional(text), source: text })),
  remaining: optional(number),
  unreached: optional(texts),
  stacks: listOf(v.unknown()),
  untouched: optional(listOf(v.unknown())),
  plan: optional(
    object({
      options: object({
        adoptChanged: optional(boolean),
        allowReplace: optional(boolean),
        only: optional(texts),
        exclude: optional(texts),
        providers: optional(texts),
      }),
      schemas: listOf(object({})),
      bundles: optional(texts),
      rehearsal: optional(object({ to: texts, repair: optional(boolean), pin: optional(texts) })),
    }),
  ),
});

const REPORTED = { report: object({ source: text }), causes: optional(listOf(object({ code }))) };

/** By a record's `event`. */
export const LOG_RECORDS = new Map<unknown, StoredShape>([
  ["start", object({ command: oneOf(["migrate", "rollback"]), time: text, targets: texts })],
  ["writing", object({ address: ADDRESS, ...REPORTED, before: text, after: text, backup: text })],
  ["written", object({ address: ADDRESS })],
  ["abandoned", object({ address: ADDRESS })],
  ["outcome", object(REPORTED)],
  ["untouched", object(REPORTED)],
]);
