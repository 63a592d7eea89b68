// Learns Terraform defaults from a Pulumi plugin's Check. With nothing set, Check gives every default except
// `false`, `0` and `""`. To find those, it is shown a stored default, which it keeps only if there is one still.

import { isDeepStrictEqual } from "node:util";
import { DestaleError } from "../../base/errors";
import { own, withMembers } from "../../base/objects";
import type { Path } from "../../pulumi/property-paths";
import { DEFAULTS_KEY } from "../../pulumi/special-values";
import { listOf, valueAt } from "../../pulumi/listed-defaults";
import { Check, GetMapping, GetPluginInfo, GetSchema } from "../../pulumi/protocol/provider";
import type { Struct } from "../../pulumi/protocol/struct";
import { isFlattened, isSequence, pulumiName } from "../../schema/names";
import { type Declarations, SCHEMA_MAPPING_KEY } from "../../schema/package/declarations";
import { readPackageSchema } from "../../schema/package/spec";
import { isOutputOnly } from "../../schema/resolve";
import type { Attributes, AttributeSchema, JsonValue, Schema } from "../../schema/types";
import { validateSchema } from "../../schema/validate";
import { bearsMark, MARK, MARK_NUMBER } from "../mark";
import { RpcCode, RpcError } from "../../plugins/grpc/status";
import type { Progress } from "../../plugins/sandbox/jobs";
import { shareOut, type Supervisor, whyFailed, supervisePlugin } from "../../plugins/supervisor";
import {
  CHECK_FAILED,
  everyAttribute,
  FRAMEWORK_GAP,
  GET_SCHEMA_FAILED,
  MAX_FIELDS,
  NO_TYPES,
} from "../survey";
import type { RunOptions, Survey, SurveyedResource } from "../survey";
import { type Mapping, resourcesOf } from "./mapping";
import { askAllowedValues, DiffAsker } from "./traits";

export async function surveyPlugin(path: string, options: RunOptions, progress: Progress): Promise<Survey> {
  const first = supervisePlugin(path, options.timeoutMs);
  const others = Array.from({ length: options.jobs - 1 }, () => supervisePlugin(path, options.timeoutMs));
  const timeoutMs = options.timeoutMs * 5;
  async function mappingFor(key: string): Promise<object> {
    try {
      const { data } = await first.call(GetMapping, { key }, { timeoutMs });
      return data.length > 0 ? (JSON.parse(data.toString()) as object) : {};
    } catch (error) {
      // A plugin that is not bridged has an empty mapping, or lacks the method. Any other failure says nothing of that.
      if (isUnimplemented(error)) return {};
      throw new DestaleError("unreadable", `${path} gave no Terraform mapping: ${whyFailed(error)}`);
    }
  }
  const mapping = (await mappingFor("terraform")) as Mapping;
  const ownSchema = mapping.resources ? {} : await mappingFor(SCHEMA_MAPPING_KEY);
  if ("format" in ownSchema) validateSchema(ownSchema);
  const info = await first.call(GetPluginInfo, {}).catch(whyFailed);
  const resources = withMembers(resourcesOf(mapping), (name) => options.only?.includes(name) ?? true);
  const all = Object.values(resources);
  const published = await declarationsOf(first, all, timeoutMs);
  const release = typeof published === "string" ? undefined : published;
  const asker = new DiffAsker();
  async function surveyOne(plugin: Supervisor, resource: SurveyedResource): Promise<boolean> {
    const isOnSdk = await surveyResource(plugin, resource);
    if (!release) return isOnSdk;
    const urn = urnOf(resource);
    resource.allowedValues = await askAllowedValues(plugin, urn, resource.attributes);
    if (isOnSdk) resource.schemaVersion = await asker.schemaVersion(plugin, urn);
    resource.mends = await asker.fills(plugin, urn, resource);
    return isOnSdk;
  }
  const answered = await shareOut([first, ...others], all, surveyOne, progress);
  return {
    resources,
    complete: all.length > 0 && answered.every(Boolean),
    provider: all[0]?.token?.split(":")[0] ?? release?.name,
    version: (typeof info === "string" ? "" : info.version) || (mapping.version ?? release?.version),
    release,
    ownSchema: "format" in ownSchema ? (ownSchema as Schema) : undefined,
    warnings: typeof published === "string" ? [published] : [],
  };
}

/**
 * The plugin's package schema, or else a warning. A schema that lacks one of the mapping's types is a
 * stand-in, and would make real types look removed.
 */
async function declarationsOf(
  plugin: Supervisor,
  mapped: readonly SurveyedResource[],
  timeoutMs: number,
): Promise<Declarations | string> {
  const answer = await plugin
    .call(GetSchema, {}, { timeoutMs })
    .catch((error: unknown) =>
      isUnimplemented(error) ? NO_TYPES : `${GET_SCHEMA_FAILED}: ${whyFailed(error)}`,
    );
  if (typeof answer === "string") return answer;
  try {
    const declarations = readPackageSchema(JSON.parse(answer.schema));
    return mapped.every(({ token = "" }) => own(declarations.resources, token)) ? declarations : NO_TYPES;
  } catch {
    return NO_TYPES;
  }
}

function isUnimplemented(error: unknown): boolean {
  return error instanceof RpcError && error.status === RpcCode.Unimplemented;
}

function urnOf({ token = "" }: SurveyedResource): string {
  return `urn:pulumi:${MARK}::${MARK}::${token}::${MARK}`;
}

/** An attribute that can hold a default, and where it lies in inputs. */
interface Spot {
  schema: AttributeSchema;
  block: Path;
  key: string;
}

interface TrialInputs {
  /** One element in each block, and nothing else. */
  empty: Struct;
  /** The same, with a marked value stored as the default of each attribute. */
  stored: Struct;
  spots: Spot[];
}

/** Whether Check answered as it does for a resource built on the SDK. */
async function surveyResource(plugin: Supervisor, resource: SurveyedResource): Promise<boolean> {
  const { attributes } = resource;
  const urn = urnOf(resource);
  async function check(olds: Struct, news: Struct): Promise<Struct | undefined> {
    const answer = await plugin
      .call(Check, { urn, olds, news, randomSeed: Buffer.alloc(32) })
      .catch(whyFailed);
    if (typeof answer === "string") resource.gap = `${CHECK_FAILED}: ${answer.slice(0, 200)}`;
    return typeof answer === "string" ? undefined : answer.inputs;
  }

  let recordsDefaults = false;
  // A block can conflict with an attribute beside it and so hide its default. So the first pass has no blocks.
  for (const depth of new Set([0, depthWithinLimit(attributes)])) {
    const { empty, stored, spots } = inputsFor(attributes, depth, []);
    const fresh = await check({}, empty);
    const replayed = fresh && listOf(fresh) && (await check(stored, empty));
    const again = replayed && (await check({}, empty));
    recordsDefaults ||= Boolean(replayed);
    for (const spot of spots) {
      if (spot.schema.default && spot.schema.default !== "unknown") continue;
      spot.schema.default = replayed && again ? defaultOf(spot, fresh, again, replayed) : "unknown";
    }
  }
  if (!recordsDefaults) {
    resource.gap ??= FRAMEWORK_GAP;
    // A mapping says that nothing in a Plugin Framework resource forces a replacement.
    for (const [, schema] of everyAttribute(attributes)) if (!schema.forceNew) delete schema.forceNew;
  }
  return recordsDefaults;
}

function defaultOf(
  { schema, block, key }: Spot,
  fresh: Struct,
  again: Struct,
  replayed: Struct,
): AttributeSchema["default"] {
  const lists = (inputs: Struct): boolean | undefined => listOf(valueAt(inputs, block))?.includes(key);
  // Check passes over a deprecated attribute, and gives a bridge default in place of Terraform's.
  if (lists(replayed) === undefined || schema.bridgeDefault || schema.deprecated) return "unknown";
  if (!lists(fresh)) {
    if (!lists(replayed)) return "none";
    const zero = ZEROS.get(schema.type);
    return zero === undefined ? "func" : { value: zero };
  }
  const [value, second] = [fresh, again].map((inputs) => valueAt(inputs, [...block, key]));
  if (value === undefined || bearsMark(value) || !isDeepStrictEqual(value, second)) return "func";
  return { value: value as JsonValue };
}

const ZEROS = new Map<string, JsonValue>(Object.entries({ string: "", bool: false, int: 0, float: 0 }));

function inputsFor(attributes: Attributes, depth: number, block: Path): TrialInputs {
  const listed: string[] = [];
  const inputs: TrialInputs = { empty: {}, stored: { [DEFAULTS_KEY]: listed }, spots: [] };
  for (const [name, schema] of Object.entries(attributes)) {
    if (isOutputOnly(schema)) continue;
    const key = pulumiName(name, schema, attributes);
    const isArray = isSequence(schema) && !isFlattened(schema);
    if (!schema.attributes) {
      const value = markedValue(isSequence(schema) ? schema.element : schema);
      inputs.stored[key] = isArray ? [value] : value;
      listed.push(key);
      inputs.spots.push({ schema, block, key });
    } else if (depth > 0 && schema.type !== "map") {
      const inner = inputsFor(schema.attributes, depth - 1, isArray ? [...block, key, 0] : [...block, key]);
      inputs.empty[key] = isArray ? [inner.empty] : inner.empty;
      inputs.stored[key] = isArray ? [inner.stored] : inner.stored;
      inputs.spots.push(...inner.spots);
    }
  }
  return inputs;
}

function markedValue(schema: AttributeSchema | undefined): unknown {
  const type = schema?.type ?? "string";
  if (type === "int" || type === "float") return MARK_NUMBER;
  if (type === "list" || type === "set") return [];
  if (type === "map" || type === "object") return {};
  return type === "bool" ? true : MARK;
}

function depthWithinLimit(attributes: Attributes): number {
  let level = Object.values(attributes);
  let count = level.length;
  for (let depth = 0; ; depth++) {
    level = level.flatMap((schema) => Object.values(schema.attributes ?? {}));
    if (level.length === 0 || count > MAX_FIELDS) return depth;
    count += level.length;
  }
}
