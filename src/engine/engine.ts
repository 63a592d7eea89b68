import { isUint8Array } from "node:util/types";
import { DestaleError } from "../base/errors";
import { isRecord } from "../base/objects";
import { Policy } from "../wasm/abi";
import { Core, type Walked } from "../wasm/core";
import { joined } from "../wasm/edits";
import { planResource } from "../planning/plan";
import { Catalog } from "../schema/catalog";
import { type CompiledResource, compileResource } from "../schema/compile";
import { offsetOfSet } from "../schema/lookup";
import { sketchOf } from "../schema/sketch";
import type { Schema, SchemaJson } from "../schema/types";
import { validateSchema } from "../schema/validate";
import { withoutStrips } from "./copy-on-write";
import { defaultDebug, logStrips } from "./debug";
import { describeDiff } from "./diff";
import { describeFinding, isStripped } from "./findings";
import { Migration } from "./migration";
import { pack } from "./pack";
import { packPlain } from "./pack-plain";
import { judgedPart } from "./judged-part";
import { Selection } from "./selection";
import type { Engine, EngineOptions, Finding, StateOptions, StripOptions } from "./types";

/** With no schema, values are compared as they are, and nothing is stripped or replaced. */
const UNCOVERED = compileResource("", {}, false);

/** Checks the schemas now, and compiles each resource type on first use: do not change them after. */
export function createEngine(
  schema: SchemaJson | readonly SchemaJson[],
  options: EngineOptions = {},
): Engine {
  const schemas = [schema].flat() as Schema[];
  for (const each of schemas) validateSchema(each);
  const catalog = new Catalog(schemas);
  const core = new Core();
  const debug = options.debug ?? defaultDebug();

  function walk(type: CompiledResource, bytes: Uint8Array, given: StripOptions): Walked {
    return core.walkMsgpack(type, bytes, given.all ? Policy.ReportAll : 0, given);
  }

  function report(token: string, type: CompiledResource, walked: Walked): Finding[] {
    if (walked.findings.length === 0) return [];
    const findings = walked.findings.map((raw) => describeFinding(raw, type));
    logStrips(debug, findings, token);
    return findings;
  }

  function open(bytes: Uint8Array, given: StateOptions): Migration {
    expectBytes(bytes);
    return new Migration(core, catalog, bytes, given, new Selection(given.only, given.exclude));
  }

  return {
    covers: (token) => catalog.find(token) !== undefined,

    strip(token, inputs, given = {}) {
      const entry = catalog.find(token);
      if (!entry || !isRecord(inputs)) return { inputs, findings: [] };
      const { type, resolved } = entry;
      const judged = judgedPart(inputs, (entry.sketch ??= sketchOf(resolved)), given.all ?? false);
      if (!judged) return { inputs, findings: [] };
      const walked = walk(type, pack(judged), given);
      const stripped = withoutStrips(inputs, walked.findings.filter(isStripped));
      return { inputs: stripped, findings: report(token, type, walked) };
    },

    stripMsgpack(token, bytes, given = {}) {
      expectBytes(bytes);
      const type = catalog.find(token)?.type;
      if (!type) return { bytes, findings: [] };
      const walked = walk(type, bytes, given);
      const stripped = walked.edited?.() ?? bytes;
      return { bytes: stripped, findings: report(token, type, walked) };
    },

    scan(bytes, given = {}) {
      return open(bytes, given).result;
    },

    migrate(bytes, given = {}) {
      const migration = open(bytes, given);
      migration.checkWritable();
      const migrated = migration.changesAnything ? joined([...migration.output()], given.into) : bytes;
      if (debug) logStrips(debug, migration.result.findings);
      return Object.assign(migration.result, { bytes: migrated });
    },

    setHashes(token, path, elements) {
      const entry = catalog.find(token);
      if (!entry) throw new DestaleError("invalid-value", `no schema covers the resource type "${token}"`);
      return core.hashSet(entry.type, offsetOfSet(entry, path), packPlain(elements));
    },

    diff(token, olds, news, given = {}) {
      const type = catalog.find(token)?.type ?? UNCOVERED;
      const changes = core.diff(type, packPlain([olds ?? {}, news ?? {}]), given);
      if (changes[0]?.steps.length === 0)
        throw new DestaleError("invalid-value", "expected the inputs as objects");
      return describeDiff(changes, !given.oldsAreOutputs);
    },

    plan: (token, config, prior) => planResource(catalog, token, config, prior),
  };
}

function expectBytes(bytes: unknown): void {
  if (isUint8Array(bytes)) return;
  throw new DestaleError("invalid-value", "expected bytes: a Buffer or a Uint8Array");
}
