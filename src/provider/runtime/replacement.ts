// Pulumi replaces a resource by creating the new one and then deleting the old one. If both have the same
// ID, that deletes the new one. Two guards prevent it: deleting first where the clash can be foreseen,
// and skipping the deletion where it could not.

import type { Spec } from "../../planning/spec";
import { childAt, childrenOf } from "../../planning/values";
import { defaultsIn } from "../check/olds";

/** Whether a replacement would have the same name or ID. `news` is in wire form, and the others are plain. */
export function keepsIdentity(
  root: Spec,
  id: string,
  news: unknown,
  planned: unknown,
  prior: unknown,
): boolean {
  const kept: string[] = [];
  const changed: string[] = [];
  for (const [name, spec, value] of childrenOf(root, planned)) {
    const old = childAt(prior, name);
    const isGiven = childAt(news, name) !== undefined;
    if ((typeof old !== "string" && typeof old !== "number") || !(isGiven || spec.default)) continue;
    // A replacement gets a fresh auto-name, and only a name that the program chose stays.
    const isName = spec.behaviour.bridgeDefault?.source === "autoName";
    const stays = old === value && !(isName && defaultsIn(news)?.includes(name));
    if (isName && stays) return true;
    (stays ? kept : changed).push(String(old));
  }
  return isMadeOf(id, kept) && !changed.includes(id);
}

/** Whether nothing but punctuation is left of an ID without these parts. A mere number is a serial one. */
function isMadeOf(id: string, parts: string[]): boolean {
  const rest = parts
    .sort((a, b) => b.length - a.length)
    .reduce((text, part) => text.replaceAll(part, ""), id);
  return /\p{L}/u.test(id) && !/[\p{L}\p{N}]/u.test(rest);
}

/** A resource as Pulumi records it. `state` is any text that tells one state from another. */
export interface Recorded {
  type: string;
  urn: string;
  id: string;
  state: string;
}

/** What one deployment has shown of the objects that are in use. */
export class Ledger {
  /** From a type and an ID to the URN under which it was created. */
  private readonly creations = new Map<string, string>();
  private readonly current = new Map<string, Recorded>();

  noteCreated({ type, urn, id }: Omit<Recorded, "state">): void {
    this.creations.set(`${type} ${id}`, urn);
    this.current.delete(`${type} ${urn}`);
  }

  /** The engine diffs and updates only current records, and never one that the same deployment created. */
  noteCurrent(recorded: Recorded): void {
    const { type, urn, id } = recorded;
    if (this.creations.get(`${type} ${id}`) === urn) this.creations.delete(`${type} ${id}`);
    this.current.set(`${type} ${urn}`, recorded);
  }

  /** Whether another record has this one's object: a new one, or one left by a replacement that was cut short. */
  isTakenOver({ type, urn, id, state }: Recorded): boolean {
    const current = this.current.get(`${type} ${urn}`);
    return this.creations.has(`${type} ${id}`) || (current?.id === id && current.state !== state);
  }
}
