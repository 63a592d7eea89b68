// Follows secrets by their values, wherever a service or a handler puts them. The marks that follow the
// shape of the inputs are in planning/secrets.ts. All values here are in wire form.

import { isRecord, mapMembers, own } from "../../base/objects";
import {
  isSecret,
  isSigned,
  isUnknown,
  RESERVED_KEYS,
  secret,
  type Values,
} from "../../pulumi/special-values";

/** As in Pulumi's own logs, shorter secrets are left in a text, which would otherwise be unreadable. */
const SHORTEST_REDACTED = 3;

/** The secrets that one call was given. */
export class Secrets {
  private readonly texts: Set<unknown>;

  /** A value that the program's `inputs` also give openly is no secret, except at its own place. */
  constructor(
    private readonly inputs: Values | undefined,
    private readonly others: readonly (Values | undefined)[],
  ) {
    this.texts = this.find((values) => values, "string");
  }

  has(text: string): boolean {
    return this.texts.has(text);
  }

  /** A text is marked anywhere. Equal numbers are often chance, so they count only within one attribute. */
  markEchoes(state: Values): Values {
    return mapMembers(state, (value, name) => {
      const numbers = this.find((values) => values && own(values, name), "number");
      return marked(value, (each) => this.texts.has(each) || numbers.has(each));
    });
  }

  redact(message: string): string {
    const texts = ([...this.texts] as string[]).filter((text) => text.length >= SHORTEST_REDACTED);
    return texts
      .sort((a, b) => b.length - a.length)
      .reduce((rest, text) => rest.replaceAll(text, "[secret]"), message);
  }

  private find(part: (values: Values | undefined) => unknown, type: "string" | "number"): Set<unknown> {
    const open = new Set(leavesOf(part(this.inputs), false));
    const hidden = [this.inputs, ...this.others].flatMap((values) => leavesOf(part(values), true));
    return new Set(
      hidden.filter((each) => typeof each === type && each !== "" && !isUnknown(each) && !open.has(each)),
    );
  }
}

/** How many single values are stored in plain text. */
export function countOpen(wire: unknown): number {
  return leavesOf(wire, false).length;
}

/** The single values inside secrets, or else those outside them. A file counts as its hash. */
function leavesOf(wire: unknown, wantsSecret: boolean, inSecret = false): unknown[] {
  if (isSecret(wire)) return leavesOf(wire.value, wantsSecret, true);
  if (wire == null) return [];
  if (typeof wire !== "object" || isSigned(wire)) return inSecret === wantsSecret ? [identityOf(wire)] : [];
  return Object.entries(wire).flatMap(([key, each]) =>
    RESERVED_KEYS.has(key) ? [] : leavesOf(each, wantsSecret, inSecret),
  );
}

function identityOf(leaf: unknown): unknown {
  return isRecord(leaf) ? leaf.hash : leaf;
}

function marked(wire: unknown, isGiven: (leaf: unknown) => boolean): unknown {
  if (Array.isArray(wire)) return wire.map((each) => marked(each, isGiven));
  if (!isRecord(wire) || isSigned(wire)) return isGiven(identityOf(wire)) ? secret(wire) : wire;
  if (Object.keys(wire).some(isGiven)) return secret(wire);
  return mapMembers(wire, (each) => marked(each, isGiven));
}
