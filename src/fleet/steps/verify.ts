// `--verify`: calls off each strip that the target version's own plugin does not confirm.

import { usage } from "../../base/errors";
import { isRecord } from "../../base/objects";
import { remembered } from "../../base/remembered";
import type { Reprieve } from "../../judge/conclude";
import type { Examination, Strip } from "../../judge/examination";
import { cachedPlugin } from "../../plugins/binaries";
import { Sandbox } from "../../plugins/sandbox/sandbox";
import type { jobs } from "../../plugins/verifier-jobs";
import { packageOf } from "../../pulumi/urn";
import type { ExaminerStep } from "../examiner";
import type { Notify } from "../modes/mode";
import { type SchemaChoice, schemasOf } from "../schemas";
import type { Rules } from "../types";

const QUESTIONS_AT_ONCE = 16;

/** A stack fails if a plugin that it needs is not installed, or does not start. */
export function verifyStep({ schemas }: Rules, note: Notify): ExaminerStep {
  const sandbox = new Sandbox<typeof jobs>("plugins/verifier-jobs", note);
  const paths = new Map<string, string>();
  const sought = new Set<string>();

  function findPlugin(provider: string): string {
    // Only the first stack that needs a missing plugin is told how to install it.
    if (sought.has(provider)) throw usage(`the ${provider} plugin that --verify needs is not installed`);
    sought.add(provider);
    const { path, version } = cachedPlugin(provider, versionToAsk(schemas, provider));
    note(`verifying with the plugin ${provider} ${version}`);
    return path;
  }

  /** Of one resource's strips, those that must stay. */
  async function unconfirmed(examination: Examination, strips: Strip[]): Promise<[number, Reprieve][]> {
    const { urn, type, resource } = strips[0] as Strip;
    const provider = packageOf(type);
    const path = remembered(paths, provider, () => findPlugin(provider));
    const inputs = examination.inputsOf(resource);
    const { keys } = await sandbox.run("askPlugin", { path, urn, inputs: isRecord(inputs) ? inputs : {} });
    const answers = new Map(keys.map(({ path, answer }) => [path, answer]));
    return strips
      .filter(({ path }) => answers.get(path) !== "dropped")
      .map(({ index, path }) => [index, answers.get(path) === "supplied" ? "stillSupplied" : "unverified"]);
  }

  return {
    async revise(examination) {
      const byResource = new Map<number, Strip[]>();
      for (const strip of examination.strips().filter(needsConfirming))
        remembered(byResource, strip.resource, () => []).push(strip);
      const waiting = [...byResource.values()];
      const staying: [number, Reprieve][][] = [];
      while (waiting.length > 0) {
        const batch = waiting.splice(0, QUESTIONS_AT_ONCE);
        staying.push(...(await Promise.all(batch.map((strips) => unconfirmed(examination, strips)))));
      }
      examination.callOff(staying.flat());
      return examination;
    },
    close: () => sandbox.close(),
  };
}

/**
 * Check says nothing about a `__defaults` inside a map, which holds no value that could be lost. And the plugin
 * still has a default where it only changed, which is why the user adopts it.
 */
function needsConfirming({ reason }: Strip): boolean {
  return reason !== "list-in-map" && reason !== "changed";
}

/** The version that the user named, or else the schema's major version. */
function versionToAsk(schemas: SchemaChoice, provider: string): string | undefined {
  const learnt = schemas.given.find(({ schema, asked }) => asked && schema.provider === provider);
  const schema = schemasOf(schemas).find((each) => each.provider === provider);
  const asked = schema && "asked" in schema ? schema.asked : learnt?.asked;
  return asked ?? /\d+/.exec(schema?.version ?? "")?.[0];
}
