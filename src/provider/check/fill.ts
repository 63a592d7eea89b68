// Fills in and records defaults, one object at a time, as the bridge does. It works in wire form,
// so that whatever it does not touch stays exactly as it came.

import { isRecord } from "../../base/objects";
import type { Diagnostics } from "../../planning/diagnostics";
import { isSecret, opened, secret, unmarked, type Wire, type WireObject } from "../../planning/forms";
import { resolveDefault } from "../../planning/steps";
import { type Spec, UNKNOWABLE, UNLISTED } from "../../planning/spec";
import { isRetired, isOutputOnly } from "../../schema/resolve";
import { fits, reshaped } from "../../planning/read";
import { wireChild } from "../../planning/secrets";
import { mapChildrenInTurn, type Path } from "../../planning/values";
import { DEFAULTS_KEY, isSigned } from "../../pulumi/special-values";
import { defaultsIn, oldElements } from "./olds";
import { checkFilled, checkGiven, isSet, type MemberValues, rivalsOf } from "./rules";
import { freshValue, type CheckRequest } from "./sources";

export class DefaultFiller {
  constructor(
    private readonly request: CheckRequest,
    private readonly diagnostics: Diagnostics,
  ) {}

  /** Nothing is recorded inside a map: the strip does not enter one either. */
  async value(spec: Spec, wire: Wire, olds: Wire, path: Path, inMap = false): Promise<Wire> {
    if (!spec.nested) return wire;
    if (isSecret(wire)) return secret(await this.value(spec, wire.value, olds, path, inMap));
    if (spec.members && Array.isArray(wire) && wire.length === 1) {
      return this.value(spec, wire[0], olds, path, inMap);
    }
    const news = reshaped(spec, wire);
    if (isSigned(news)) return news;
    if (spec.members) return isRecord(news) ? this.object(spec, news, olds, path, inMap) : wire;
    const oldOf = oldElements(spec, news, olds);
    return mapChildrenInTurn(spec, news, (step, element, each) =>
      this.value(element, each, oldOf(step), [...path, step], inMap || spec.kind === "map"),
    );
  }

  private async object(
    spec: Spec,
    news: WireObject,
    given: Wire,
    path: Path,
    inMap: boolean,
  ): Promise<WireObject> {
    // Under `ignoreChanges` the engine sends stored objects as new ones, lists and all.
    const stored = defaultsIn(news);
    const olds = stored ? news : given;
    const values: MemberValues = new Map(Object.entries(news).filter(([key]) => !stored?.includes(key)));
    checkGiven(spec, values, path, this.diagnostics);
    for (const [name, member] of spec.members ?? []) {
      if (!member.nested || !values.has(name)) continue;
      const old = wireChild(spec, olds, name);
      values.set(name, await this.value(member, values.get(name), old, [...path, name], inMap));
    }
    const errors = this.diagnostics.errors;
    if (!inMap) values.set(DEFAULTS_KEY, (await this.defaults(spec, values, olds, path)).sort());
    // A default that failed has said why its attribute is missing.
    if (this.diagnostics.errors === errors) checkFilled(spec, values, path, this.diagnostics);
    return Object.fromEntries(values);
  }

  /** Adds to `values`, bridge-style defaults first, and returns the keys that it added. */
  private async defaults(spec: Spec, values: MemberValues, olds: Wire, path: Path): Promise<string[]> {
    const listed = defaultsIn(reshaped(spec, opened(olds)));
    const added: string[] = [];
    const add = (name: string, value: Wire) => {
      if (value == null) return;
      values.set(name, value);
      added.push(name);
    };
    const isOpen = (name: string, member: Spec) =>
      !isRetired(member.schema) &&
      opened(values.get(name)) == null &&
      !rivalsOf(name, member).some((rival) => isSet(spec, values, rival));
    const replayable = (name: string, member: Spec, evenIfGiven = false) => {
      if (listed && !listed.includes(name) && !evenIfGiven) return undefined;
      const old = wireChild(spec, olds, name);
      return fits(member, old) ? old : undefined;
    };

    for (const [name, member] of spec.members ?? []) {
      if (!member.schema.bridgeDefault || !isOpen(name, member)) continue;
      // Deleting a name from the program must not replace the resource under a made-up one.
      const isName = member.behaviour.bridgeDefault?.source === "autoName";
      add(name, replayable(name, member, isName) ?? (await this.bridgeDefault(member, [...path, name])));
    }
    for (const [name, member] of this.request.recordSchemaDefaults ? (spec.members ?? []) : []) {
      if (!declaresDefault(member) || !isOpen(name, member)) continue;
      if (rivalsOf(name, member).some((rival) => declaresDefault(spec.members?.get(rival)))) continue;
      add(name, replayable(name, member) ?? (await this.schemaDefault(member, [...path, name])));
    }
    // A recorded value that the schema cannot judge may be an auto-name, so it stays.
    for (const name of listed?.filter((each) => typeof each === "string") ?? []) {
      const member = spec.members?.get(name) ?? (spec.open ? UNLISTED : undefined);
      if (member && isUnjudged(spec, member) && isOpen(name, member)) add(name, replayable(name, member));
    }
    return added;
  }

  private async bridgeDefault(member: Spec, path: Path): Promise<Wire> {
    const given = member.behaviour.bridgeDefault;
    if (!given) return undefined;
    const fresh = await this.diagnostics.call("the default", path, async () => ({
      ...(await freshValue(given, member, path, this.request)),
      diagnostics: [],
    }));
    const value = this.diagnostics.accept("the default", member, fresh?.value, path);
    return value != null && fresh?.isSecret ? secret(value) : unmarked(value);
  }

  /** Since version 3.127 the bridge leaves out a fresh `false`, `0` or `""`. */
  private async schemaDefault(member: Spec, path: Path): Promise<Wire> {
    if (member.default === UNKNOWABLE || isOutputOnly(member.schema)) return undefined;
    return unmarked(await resolveDefault(member, path, this.diagnostics)) || undefined;
  }
}

function declaresDefault(member: Spec | undefined): boolean {
  const declared = member?.schema.default;
  return declared === "func" || typeof declared === "object";
}

function isUnjudged(parent: Spec, { schema }: Spec): boolean {
  return schema.default === "unknown" || (schema.default === undefined && parent.open);
}
