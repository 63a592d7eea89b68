import { isUint8Array } from "node:util/types";
import { DestaleError } from "../base/errors";
import { isRecord } from "../base/objects";
import { remembered } from "../base/remembered";
import { onceWritten } from "../judge/answer";
import { Cohorts } from "../judge/cohorts";
import { Examination } from "../judge/examination";
import { describeFinding, isStripped } from "../judge/findings";
import { Memo } from "../judge/issue";
import { resultOf } from "../judge/result";
import { Selection } from "../judge/selection";
import { Policy } from "../wasm/abi";
import { Core, type Walked } from "../wasm/core";
import { joined } from "../wasm/edits";
import { planResource } from "../planning/plan";
import { withoutKeys } from "../pulumi/listed-defaults";
import { Catalog } from "../schema/catalog";
import { type CompiledResource, compileResource } from "../schema/compile";
import { offsetOfSet } from "../schema/lookup";
import { sketchOf } from "../schema/sketch";
import type { Schema, SchemaJson } from "../schema/types";
import { validateSchema } from "../schema/validate";
import { defaultDebug, logIssues, logStrips } from "./debug";
import { describeDiff } from "./diff";
import { pack } from "./pack";
import { packPlain } from "./pack-plain";
import { judgedPart } from "./judged-part";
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
  const rulebooks = new Memo<Cohorts>();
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

  function open(bytes: Uint8Array, options: StateOptions): Examination {
    expectBytes(bytes);
    const scope = { providers: options.providers?.slice(), hazards: options.hazards === true };
    const cohorts = remembered(rulebooks, JSON.stringify(scope), () => new Cohorts(catalog, scope));
    return new Examination(
      core,
      { cohorts, options, selection: new Selection(options.only, options.exclude) },
      bytes,
    );
  }

  return {
    covers: (token) => catalog.find(token) !== undefined,

    strip(token, inputs, given = {}) {
      const entry = catalog.find(token);
      if (!entry || !isRecord(inputs)) return { inputs, findings: [] };
      const { type } = entry;
      const judged = judgedPart(inputs, (entry.sketch ??= sketchOf(entry.resolved)), given.all ?? false);
      if (!judged) return { inputs, findings: [] };
      const walked = walk(type, pack(judged), given);
      const stripped = withoutKeys(inputs, walked.findings.filter(isStripped));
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
      return resultOf(open(bytes, given).judge());
    },

    migrate(bytes, given = {}) {
      const examination = open(bytes, given);
      examination.checkWritable();
      const judgement = examination.judge();
      logIssues(debug, judgement.issues);
      const migrated = examination.changesAnything ? joined([...examination.output()], given.into) : bytes;
      return { ...resultOf({ ...judgement, issues: onceWritten(judgement.issues) }), bytes: migrated };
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
