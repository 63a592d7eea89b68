import { DestaleError } from "../base/errors";
import { createEngine } from "../engine/engine";
import type { Plugin } from "../plugins/installed";
import type { Struct } from "../pulumi/protocol/struct";
import type { Schema } from "../schema/types";
import { majorOf } from "../schema/version";

/** The paths that are stale in a resource's inputs, or `undefined` for a type that it does not know. */
export type Judge = (type: string, inputs: Struct) => string[] | undefined;

export interface GivenSchema {
  schema: Schema;
  source: string;
}

export interface Judgeship {
  source: string;
  /** A schema speaks only for its own major version: an older one still has the defaults that it lacks. */
  covers(plugin: Plugin): boolean;
  judge: Judge;
}

/** Unlike a migration, a run may have a schema for each major version of a provider. */
export function judgesOf(given: readonly GivenSchema[]): Judgeship[] {
  return given.map(({ schema, source }, index) => {
    const covers = ({ name, version }: Pick<Plugin, "name" | "version">): boolean =>
      name === schema.provider &&
      (schema.version === undefined || majorOf(schema.version) === majorOf(version ?? ""));

    const rival = given.find(
      ({ schema: { provider, version } }, other) => other !== index && covers({ name: provider, version }),
    );
    if (rival) {
      throw new DestaleError(
        "invalid-schema",
        `${source} and ${rival.source} cover the same version of "${schema.provider}": give only one`,
      );
    }

    const engine = createEngine(schema, { debug: () => {} });
    const judge: Judge = (type, inputs) => {
      if (!Object.hasOwn(schema.resources, type)) return undefined;
      const { findings } = engine.strip(type, inputs);
      return findings.filter(({ verdict }) => verdict === "strip").map(({ path }) => path);
    };
    return { source, covers, judge };
  });
}
