// Brings one resource type's stored inputs and outputs to its present state version, which is the number
// of its upgrade steps. Both carry their own version, since Check sees only inputs and Delete only outputs.

import { isDeepStrictEqual } from "node:util";
import { parsedOr } from "../../base/json";
import { isRecord, own, withMembers } from "../../base/objects";
import { explain } from "../../planning/diagnostics";
import { fits, read } from "../../planning/read";
import type { Spec } from "../../planning/spec";
import { DEFAULTS_KEY, META_KEY, opened, type Values } from "../../pulumi/special-values";
import { formatPath, parsePath } from "../../pulumi/property-paths";
import { isOutputOnly } from "../../schema/resolve";
import { withoutListed } from "../check/olds";
import type { CompiledStep } from "./compile";

/** The format of our `__meta`. It also tells ours from the bridge's, whose versions count other steps. */
const FORMAT = 1;

export class Upgrader {
  /** `owner` names the provider and its version, for errors. */
  constructor(
    private readonly root: Spec,
    private readonly steps: readonly CompiledStep[],
    private readonly owner: string,
  ) {}

  /** Marks values as being of the present version. Version 0 has no mark. */
  stamp(values: Values): Values {
    if (this.steps.length === 0) return values;
    return {
      ...values,
      [META_KEY]: JSON.stringify({ schema_version: String(this.steps.length), kit: FORMAT }),
    };
  }

  outputs(stored: Values): Values {
    return this.upgrade(stored, this.versionOf(stored), false);
  }

  inputs(stored: Values): Values {
    return this.upgrade(stored, this.versionOf(stored), true);
  }

  /**
   * A program's inputs have no version. If they fit only an older one they are upgraded too, with advice,
   * so that the provider and the programs that use it need not change on the same day.
   */
  program(news: Values, warn: (message: string) => void): Values {
    // `ignoreChanges: ["*"]` makes the engine send the stored inputs, mark and all.
    if (this.versionOf(news) > 0) return this.inputs(news);
    const fitsNow = (values: Values) => fits(this.root, withoutListed(this.root, values));
    if (this.steps.length === 0 || fitsNow(news)) return news;
    for (let version = this.steps.length - 1; version >= 0; version--) {
      const advice: string[] = [];
      const upgraded = this.apply(news, version, true, advice);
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
  withRenamedRequired(news: Values, olds: Values): Values {
    const isRenamed = (name: string) => this.steps.some(({ gives }) => gives?.join(".") === name);
    const isLost = (name: string) => {
      const schema = this.root.members?.get(name)?.schema;
      return Boolean(schema?.required && !schema.bridgeDefault) && own(news, name) == null && isRenamed(name);
    };
    return { ...news, ...withMembers(olds, isLost) };
  }

  /** The paths of `ignoreChanges`, and the same under the attributes' present names. */
  paths(given: readonly string[]): string[] {
    const renamed = given.map((text) => {
      const path = parsePath(text);
      const places = [...path.keys()].filter((at) => typeof path[at] === "string" && path[at] !== "*");
      for (const { takes, gives } of this.steps) {
        const old = takes[0]?.filter((name) => name !== "*") ?? [];
        const isMatch = gives && old.every((name, at) => name === path[places[at] ?? -1]);
        if (isMatch) path[places[old.length - 1] ?? 0] = gives.at(-1) ?? "";
      }
      return formatPath(path);
    });
    return [...new Set([...given, ...renamed])];
  }

  private versionOf(values: Values): number {
    const meta = parsedOr(String(opened(own(values, META_KEY))), undefined);
    if (!isRecord(meta) || meta.kit === undefined) return 0;
    const version = Number(meta.schema_version);
    if (meta.kit === FORMAT && Number.isInteger(version) && version >= 0 && version <= this.steps.length)
      return version;
    throw new Error(
      `this resource was last written by a newer version of the provider: its state version is ${version}, ` +
        `and ${this.owner} reads up to ${this.steps.length}. Use the newer version; nothing was changed`,
    );
  }

  private upgrade(stored: Values, version: number, areInputs: boolean): Values {
    if (version === this.steps.length) return stored;
    const upgraded = this.apply(stored, version, areInputs, []);
    // Elsewhere a stored value that does not fit reads as null. From an upgrade, that would hide a lost value.
    for (const name of changedKeys(stored, upgraded)) {
      read(this.root, { [name]: own(upgraded, name) }, (path, cause, isUnlisted) => {
        if (isUnlisted && path.length > 1) return;
        throw new Error(`the upgrade from state version ${version} gave a wrong value: ${name}: ${cause}`);
      });
    }
    return upgraded;
  }

  private apply(stored: Values, version: number, areInputs: boolean, advice: string[]): Values {
    let values = stored;
    for (const [index, step] of [...this.steps.entries()].slice(version)) {
      const before = values;
      try {
        values = step.apply(before, areInputs);
      } catch (error) {
        throw new Error(`the upgrade from state version ${index} failed: ${explain(error)}`, {
          cause: error,
        });
      }
      if (!isDeepStrictEqual(before, values)) advice.push(step.advice);
    }
    const isOutput = (name: string) =>
      isOutputOnly(this.root.members?.get(name)?.schema ?? { type: "dynamic" });
    return areInputs ? withMembers(values, (name) => name in stored || !isOutput(name)) : values;
  }
}

/** The top-level attributes that an upgrade added, removed or changed. */
export function changedKeys(stored: Values, upgraded: Values): string[] {
  return Object.keys({ ...stored, ...upgraded }).filter(
    (name) => name !== DEFAULTS_KEY && !isDeepStrictEqual(own(stored, name), own(upgraded, name)),
  );
}
