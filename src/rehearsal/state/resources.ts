// A state's resources. Each one's values are kept only during its turn, so a large state costs little beyond its text.

import { isRecord } from "../../base/objects";
import type { StateTexts } from "../../judge/examination";
import { foldedName } from "../../pulumi/member-names";
import type { Struct } from "../../pulumi/protocol/struct";
import { type Cipher, toWireForm } from "../../pulumi/stored-secrets";
import { packageOf, typeOfUrn } from "../../pulumi/urn";

/** The flags of a state that change what the engine asks about a resource. The first that is set counts. */
const MARKS = ["external", "delete", "taint", "pendingReplacement"] as const;

/** What the engine knows of a resource when it asks the provider. The values are in wire form. */
export interface Resource {
  urn: string;
  type: string;
  id: string;
  inputs: Struct;
  /** What the program sends next, where that is not what it sent last. */
  nextInputs?: Struct;
  outputs: Struct;
  ignoreChanges: string[];
  replaceOnChanges: string[];
  mark: (typeof MARKS)[number] | undefined;
  isProtected: boolean;
}

export interface Entry {
  /** Its place in the state's `resources`. */
  index: number;
  urn: string;
  type: string;
  id: string;
  /** Its provider's URN and id, joined by `::`. */
  provider: string;
  /** The engine calls a plugin for it, as it does not for a component or a view. */
  hasPlugin: boolean;
  /** Its plugin serves it only when given a parameter, which a rehearsal does not send. */
  isParameterized: boolean;
  /** Its own part of the state's text, before and after the strips. */
  stored: Buffer;
  migrated: Buffer;
  /** Where it starts in the migrated state. */
  offset: number;
}

export function entriesOf(texts: StateTexts): Entry[] {
  return texts.migrated.resources.map(([start, end], index) => {
    const stored = texts.stored.bytes.subarray(...(texts.stored.resources[index] as [number, number]));
    const fields = fieldsOf(stored);
    const inputs = fields.get("inputs");
    // Older engines kept their own keys among the settings.
    const internal = isRecord(inputs) && !fields.get("provider") && (inputs.__internal ?? inputs);
    return {
      ...identityOf(fields),
      index,
      provider: textOf(fields.get("provider")),
      hasPlugin: fields.get("custom") !== false && !fields.get("viewof"),
      isParameterized: Boolean(
        fields.get("extensionref") || (isRecord(internal) && internal.parameterization),
      ),
      stored,
      migrated: texts.migrated.bytes.subarray(start, end),
      offset: start,
    };
  });
}

/** Secrets are opened in memory. One that cannot be opened becomes an unknown value. */
export function readResource(text: Buffer, cipher: () => Cipher | undefined): Resource {
  const fields = fieldsOf(text);
  const values = (name: string): Struct => {
    const value = toWireForm(fields.get(name), cipher);
    return isRecord(value) ? value : {};
  };
  const paths = (name: string): string[] => [fields.get(name)].flat().map(textOf).filter(Boolean);
  return {
    ...identityOf(fields),
    inputs: values("inputs"),
    outputs: values("outputs"),
    ignoreChanges: paths("ignorechanges"),
    replaceOnChanges: paths("replaceonchanges"),
    mark: MARKS.find((mark) => fields.get(foldedName(mark)) === true),
    isProtected: fields.get("protect") === true,
  };
}

/** The program registers it, so that a deployment checks its inputs. Any other is only read or deleted. */
export function isRegistered({ mark }: Resource): boolean {
  return mark !== "external" && mark !== "delete";
}

/** The name of the provider that serves a resource, which need not be the first part of its type. */
export function providerNameOf({ provider, type }: Entry): string {
  return packageOf(typeOfUrn(provider) || type);
}

/** By their names in lower case, since Go reads them in any. */
function fieldsOf(text: Buffer): Map<string, unknown> {
  const members = Object.entries((JSON.parse(text.toString()) ?? {}) as Struct);
  return new Map(members.map(([name, value]) => [foldedName(name), value]));
}

function identityOf(fields: Map<string, unknown>): { urn: string; type: string; id: string } {
  return { urn: textOf(fields.get("urn")), type: textOf(fields.get("type")), id: textOf(fields.get("id")) };
}

function textOf(value: unknown): string {
  return typeof value === "string" ? value : "";
}
