// What a schema file says about a running provider's calls.

import { DestaleError } from "../base/errors";
import { createEngine } from "../engine/engine";
import type { Hazard } from "../engine/types";
import type { Plugin } from "../plugins/installed";
import type { Struct } from "../pulumi/protocol/struct";
import { opened } from "../pulumi/special-values";
import { typeOfUrn } from "../pulumi/urn";
import type { Schema } from "../schema/types";
import { byVersion, majorOf } from "../schema/version";

export interface FittedSchema {
  /** The schema is not of the running version, which may have brought a default back. */
  isApproximate: boolean;
  /** The paths that are stale in a resource's inputs, or `undefined` for a type that it does not know. */
  judge(type: string, inputs: Struct): string[] | undefined;
  /** Where the upgrade replaces the resource, because an attribute that cannot change has lost its default. */
  replacements(urn: string, inputs: Struct, outputs: Struct): Hazard[];
}

export interface SchemaFile {
  source: string;
  /** It fits its own version, and later ones of that major version. An earlier one may have a default that it lacks. */
  fitTo(plugin: Plugin): FittedSchema | undefined;
}

/** Unlike a migration, a run may have a schema for each major version of a provider. */
export function judgesOf(given: readonly { schema: Schema; source: string }[]): SchemaFile[] {
  return given.map(({ schema, source }, index) => {
    const own = schema.version?.replace(/^v/, "");
    const isSameMajor = (name: string, version = ""): boolean =>
      name === schema.provider && (own === undefined || majorOf(own) === majorOf(version));

    const rival = given.find(
      (other, at) => at !== index && isSameMajor(other.schema.provider, other.schema.version),
    );
    if (rival) {
      const cause = `${source} and ${rival.source} cover the same version of "${schema.provider}": give only one`;
      throw new DestaleError("invalid-schema", cause);
    }

    const engine = createEngine(schema, { debug: () => {} });
    const judge: FittedSchema["judge"] = (type, inputs) => {
      if (!Object.hasOwn(schema.resources, type)) return undefined;
      const { findings } = engine.strip(type, inputs);
      return findings.filter(({ verdict }) => verdict === "strip").map(({ path }) => path);
    };
    const replacements: FittedSchema["replacements"] = (urn, inputs, outputs) => {
      // The resource as a state would hold it, if the Diff in hand were carried out.
      const resources = [{ urn, type: typeOfUrn(urn), inputs, outputs, custom: true }];
      const state = JSON.stringify({ version: 3, deployment: { resources } }, (_, value: unknown) =>
        opened(value),
      );
      const { hazards = [] } = engine.scan(Buffer.from(state), { hazards: true });
      return hazards.filter(({ kind, certain }) => kind === "replacement" && certain);
    };
    const fitTo = ({ name, version = "" }: Plugin): FittedSchema | undefined => {
      const fits = isSameMajor(name, version) && (!own || byVersion(own, version) <= 0);
      return fits ? { isApproximate: version !== own, judge, replacements } : undefined;
    };
    return { source, fitTo };
  });
}
