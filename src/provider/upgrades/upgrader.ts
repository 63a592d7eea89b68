// Brings one resource type's stored inputs and outputs to its present state version, which is the number
// of its upgrade steps. Both carry their own version, since Check sees only inputs and Delete only outputs.

import { isDeepStrictEqual } from "node:util";
import { parsedOr } from "../../base/json";
import { isRecord, mapMembers, own, withMembers } from "../../base/objects";
import { opened, type Plain, secret, type WireObject } from "../../planning/forms";
import { fits, lostValueIn, read } from "../../planning/read";
import { holdsSensitive, Redactor } from "../../planning/redaction";
import type { Spec } from "../../planning/spec";
import { DEFAULTS_KEY, META_KEY } from "../../pulumi/special-values";
import { formatPath, parsePath, type Path } from "../../pulumi/property-paths";
import { isOutputOnly } from "../../schema/resolve";
import { withoutListed } from "../check/olds";
import type { CompiledStep, StepUse } from "./compile";

/** The format of our `__meta`. It also tells ours from the bridge's, whose versions count other steps. */
const FORMAT = 1;

export class Upgrader {
  /** `owner` names the provider and its version, for errors. With `hasUnmarked`, any value may be a secret. */
  constructor(
    private readonly root: Spec,
    private readonly steps: readonly CompiledStep[],
    private readonly owner: string,
    private readonly hasUnmarked = false,
  ) {}

  /** Marks values as being of the present version. Version 0 has no mark. */
  stamp(values: WireObject): WireObject {
    if (this.steps.length === 0) return values;
    return {
      ...values,
      [META_KEY]: JSON.stringify({ schema_version: String(this.steps.length), kit: FORMAT }),
    };
  }

  outputs(stored: WireObject): WireObject {
    return this.upgrade(stored, "outputs");
  }

  inputs(stored: WireObject): WireObject {
    return this.upgrade(stored, "inputs");
  }

  /** Throws if a value in upgraded outputs does not fit, and `fresh` does not give it again. */
  refuseLoss(outputs: WireObject, fresh: Plain): void {
    const lost = lostValueIn(this.root, outputs, fresh);
    if (lost) throw new Error(`${lost}. ${this.owner} needs an upgrade step for it; nothing was changed`);
  }

  /**
   * A program's inputs have no version. If they fit only an older one they are upgraded too, with advice,
   * so that the provider and the programs that use it need not change on the same day.
   */
  program(news: WireObject, warn: (message: string) => void): WireObject {
    // `ignoreChanges: ["*"]` makes the engine send the stored inputs, mark and all.
    if (this.versionOf(news) > 0) return this.inputs(news);
    const fitsNow = (values: WireObject) => fits(this.root, withoutListed(this.root, values));
    if (this.steps.length === 0 || fitsNow(news)) return news;
    for (let version = this.steps.length - 1; version >= 0; version--) {
      const advice: string[] = [];
      const upgraded = this.apply(news, version, { of: "program", decline: () => {} }, advice);
      if (!fitsNow(upgraded)) continue;
      warn(`the program is written for an older version of the provider: ${advice.join("; ")}`);
      return upgraded;
    }
    return news;
  }

  /**
   * The engine takes an ignored input from the stored ones, and drops it if they have it under its other name.
   * Diff mends that from the outputs, but a required input has to get through Check first.
   */
  withLostRequired(news: WireObject, olds: WireObject): WireObject {
    const isMadeByStep = (name: string) =>
      this.steps.some(
        (step) =>
          step.gives?.join(".") === name ||
          step.takes.some(([old = ""]) => step.makesFrom?.(old)?.includes(name)),
      );
    const isLost = (name: string) => {
      const schema = this.root.members?.get(name)?.schema;
      return (
        Boolean(schema?.required && !schema.bridgeDefault) && own(news, name) == null && isMadeByStep(name)
      );
    };
    return { ...news, ...withMembers(olds, isLost) };
  }

  /** The paths of `ignoreChanges`, and those of the attributes that the steps make of them. */
  paths(given: readonly string[]): string[] {
    const present = this.steps.reduce<Path[]>(
      (paths, step) => paths.flatMap((path) => this.pathsAfter(step, path)),
      given.map(parsePath),
    );
    return [...new Set([...given, ...present.map(formatPath)])];
  }

  private pathsAfter(step: CompiledStep, path: Path): Path[] {
    const { takes, gives } = step;
    const top = String(path[0]);
    if (step.makesFrom && takes.some(([name]) => name === top)) {
      const made = step.makesFrom(top);
      if (made || this.root.members?.has(top))
        return (made ?? []).map((name) => (name === top ? path : [name]));
      throw new Error(
        `ignoreChanges has ${top}, but ${step.advice}. List the attributes that replace it there`,
      );
    }
    const end = endOf(takes[0] ?? [], path);
    return [gives && end ? path.with(end - 1, gives.at(-1) ?? "") : path];
  }

  private versionOf(values: WireObject): number {
    const text = opened(own(values, META_KEY));
    const meta = typeof text === "string" && parsedOr(text);
    if (!isRecord(meta) || meta.kit === undefined) return 0;
    const version = Number(meta.schema_version);
    if (meta.kit === FORMAT && Number.isInteger(version) && version >= 0 && version <= this.steps.length)
      return version;
    throw new Error(
      `this resource was last written by a newer version of the provider: its state version is ${version}, ` +
        `and ${this.owner} reads up to ${this.steps.length}. Use the newer version; nothing was changed`,
    );
  }

  private upgrade(stored: WireObject, of: "inputs" | "outputs"): WireObject {
    const version = this.versionOf(stored);
    if (version === this.steps.length) return stored;
    const declined: string[] = [];
    const upgraded = this.apply(stored, version, { of, decline: (cause) => declined.push(cause) });
    // What a step has touched must fit, even if the program gives it again.
    const touched = this.steps.slice(version).flatMap(({ takes }) => takes.map(([name = ""]) => name));
    for (const name of [...changedKeys(stored, upgraded), ...touched]) {
      read(this.root, { [name]: own(upgraded, name) }, (path, cause, isUnlisted) => {
        if (isUnlisted && path.length > 1) return;
        const problem = declined[0]
          ? `cannot convert the stored ${declined[0]}`
          : `gave a wrong value: ${this.redactorFor(stored).text(name)}: ${cause}`;
        throw new Error(`the upgrade from state version ${version} ${problem}`);
      });
    }
    return upgraded;
  }

  private redactorFor(stored: WireObject): Redactor {
    const { root, steps } = this;
    // The schema describes the present form, so it cannot tell which of the old values are sensitive.
    const hasUnmarked = this.hasUnmarked || holdsSensitive(root) || steps.some((step) => step.takesSensitive);
    return new Redactor(root, { values: [stored], hasUnmarked, code: steps.map((step) => step.convert) });
  }

  private apply(stored: WireObject, version: number, use: StepUse, advice: string[] = []): WireObject {
    let values = stored;
    for (const [index, step] of [...this.steps.entries()].slice(version)) {
      const before = values;
      try {
        values = step.apply(before, use);
      } catch (error) {
        // The error itself is not passed on as a cause, since a host may print that.
        throw new Error(
          `the upgrade from state version ${index} failed: ${this.redactorFor(stored).error(error)}`,
        );
      }
      if (!isDeepStrictEqual(before, values)) advice.push(step.advice);
    }
    if (this.hasUnmarked) {
      // Pulumi keeps such a host's secrets by their names, so it loses track of any that a step moves.
      const made = changedKeys(stored, values);
      values = mapMembers(values, (value, name) => (made.includes(name) ? secret(value) : value));
    }
    const isOutput = (name: string) =>
      isOutputOnly(this.root.members?.get(name)?.schema ?? { type: "dynamic" });
    return use.of === "outputs" ? values : withMembers(values, (name) => name in stored || !isOutput(name));
  }
}

/** How much of a property path a step's names cover, if it leads through them all. The names leave out indexes. */
function endOf(names: readonly string[], path: Path, at = 0): number | undefined {
  const [name, step] = [names[0], path[at]];
  if (name === undefined) return at;
  if (step === undefined) return undefined;
  if (typeof step === "number") return endOf(names, path, at + 1);
  const end = name === step || name === "*" ? endOf(names.slice(1), path, at + 1) : undefined;
  // A wildcard may stand for an index too.
  return end ?? (step === "*" ? endOf(names, path, at + 1) : undefined);
}

/** The top-level attributes that an upgrade added, removed or changed. */
export function changedKeys(stored: WireObject, upgraded: WireObject): string[] {
  return Object.keys({ ...stored, ...upgraded }).filter(
    (name) => name !== DEFAULTS_KEY && !isDeepStrictEqual(own(stored, name), own(upgraded, name)),
  );
}
