// Fills in and records defaults, one object at a time, as the bridge does. It works in wire form,
// so that whatever it does not touch stays exactly as it came.

import { isRecord } from "../../base/objects";
import type { Diagnostics } from "../../planning/diagnostics";
import { resolveDefault } from "../../planning/fill";
import { isOutputOnly, type Node, UNKNOWABLE, UNLISTED } from "../../planning/node";
import { read, reshaped } from "../../planning/read";
import { mapChildrenInTurn, type Path } from "../../planning/values";
import { DEFAULTS_KEY, isSecret, isSigned, opened, secret, type Values } from "../../planning/wire";
import { isRetired } from "../../schema/gate";
import { defaultsIn, oldChild, oldElements } from "./olds";
import { checkFilled, checkGiven, isSet, type Members, rivalsOf } from "./rules";
import { freshValue, type Request } from "./sources";

export class Filling {
  constructor(
    private readonly request: Request,
    private readonly diagnostics: Diagnostics,
  ) {}

  /** Nothing is recorded inside a map: the strip does not enter one either. */
  async value(node: Node, wire: unknown, olds: unknown, path: Path, inMap = false): Promise<unknown> {
    if (!node.nested) return wire;
    if (isSecret(wire)) return secret(await this.value(node, wire.value, olds, path, inMap));
    if (node.members && Array.isArray(wire) && wire.length === 1) {
      return this.value(node, wire[0], olds, path, inMap);
    }
    const news = reshaped(node, wire);
    if (isSigned(news)) return news;
    if (node.members) return isRecord(news) ? this.object(node, news, olds, path, inMap) : wire;
    const oldOf = oldElements(node, news, olds);
    return mapChildrenInTurn(node, news, (step, element, each) =>
      this.value(element, each, oldOf(step), [...path, step], inMap || node.kind === "map"),
    );
  }

  private async object(
    node: Node,
    news: Values,
    given: unknown,
    path: Path,
    inMap: boolean,
  ): Promise<Values> {
    // Under `ignoreChanges` the engine sends stored objects as new ones, lists and all.
    const stored = defaultsIn(news);
    const olds = stored ? news : given;
    const values: Members = new Map(Object.entries(news).filter(([key]) => !stored?.includes(key)));
    checkGiven(node, values, path, this.diagnostics);
    for (const [name, member] of node.members ?? []) {
      if (!member.nested || !values.has(name)) continue;
      const old = oldChild(node, olds, name);
      values.set(name, await this.value(member, values.get(name), old, [...path, name], inMap));
    }
    const errors = this.diagnostics.errors;
    if (!inMap) values.set(DEFAULTS_KEY, (await this.defaults(node, values, olds, path)).sort());
    // A default that failed has said why its attribute is missing.
    if (this.diagnostics.errors === errors) checkFilled(node, values, path, this.diagnostics);
    return Object.fromEntries(values);
  }

  /** Adds to `values`, bridge-style defaults first, and returns the keys that it added. */
  private async defaults(node: Node, values: Members, olds: unknown, path: Path): Promise<string[]> {
    const listed = defaultsIn(reshaped(node, opened(olds)));
    const added: string[] = [];
    const add = (name: string, value: unknown) => {
      if (value == null) return;
      values.set(name, value);
      added.push(name);
    };
    const isOpen = (name: string, member: Node) =>
      !isRetired(member.schema) &&
      opened(values.get(name)) == null &&
      !rivalsOf(name, member).some((rival) => isSet(node, values, rival));
    const replayable = (name: string, member: Node, evenIfGiven = false) => {
      if (listed && !listed.includes(name) && !evenIfGiven) return undefined;
      const old = oldChild(node, olds, name);
      return fits(member, old) ? old : undefined;
    };

    for (const [name, member] of node.members ?? []) {
      if (!member.schema.bridgeDefault || !isOpen(name, member)) continue;
      // Deleting a name from the program must not replace the resource under a made-up one.
      const isName = member.behaviour.bridgeDefault?.source === "autoName";
      add(name, replayable(name, member, isName) ?? (await this.bridgeDefault(member, [...path, name])));
    }
    for (const [name, member] of this.request.recordSchemaDefaults ? (node.members ?? []) : []) {
      if (!declaresDefault(member) || !isOpen(name, member)) continue;
      if (rivalsOf(name, member).some((rival) => declaresDefault(node.members?.get(rival)))) continue;
      add(name, replayable(name, member) ?? (await this.schemaDefault(member, [...path, name])));
    }
    // A recorded value that the schema cannot judge may be an auto-name, so it stays.
    for (const name of listed?.filter((each) => typeof each === "string") ?? []) {
      const member = node.members?.get(name) ?? (node.open ? UNLISTED : undefined);
      if (member && isUnjudged(node, member) && isOpen(name, member)) add(name, replayable(name, member));
    }
    return added;
  }

  private async bridgeDefault(member: Node, path: Path): Promise<unknown> {
    const given = member.behaviour.bridgeDefault;
    if (!given) return undefined;
    const fresh = await this.diagnostics.call("the default", path, async () => ({
      ...(await freshValue(given, member, path, this.request)),
      diagnostics: [],
    }));
    const value = this.diagnostics.accept("the default", member, fresh?.value, path);
    return value != null && fresh?.isSecret ? secret(value) : value;
  }

  /** Since version 3.127 the bridge leaves out a fresh `false`, `0` or `""`. */
  private async schemaDefault(member: Node, path: Path): Promise<unknown> {
    if (member.default === UNKNOWABLE || isOutputOnly(member)) return undefined;
    return (await resolveDefault(member, path, this.diagnostics)) || undefined;
  }
}

function declaresDefault(member: Node | undefined): boolean {
  const declared = member?.schema.default;
  return declared === "func" || typeof declared === "object";
}

function isUnjudged(parent: Node, { schema }: Node): boolean {
  return schema.default === "unknown" || (schema.default === undefined && parent.open);
}

function fits(node: Node, wire: unknown): boolean {
  let fitting = true;
  read(node, wire, () => (fitting = false));
  return fitting;
}
