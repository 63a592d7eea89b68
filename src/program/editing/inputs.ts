// Walks a hazard's path through the arguments of one declaration.

import { isDeepStrictEqual } from "node:util";
import type { Cure } from "../../judge/cure";
import type { Step } from "../../pulumi/property-paths";
import type { Found, Lookup, Origin } from "../finding/values";
import { elementsOf, lookUp, originsOf, valuesOf } from "../finding/values";
import { isKey, keysOf, splitPath } from "../paths";
import { type Dictionary, isMember, isNothing, type Member, type Spread } from "../syntax/expressions";
import type { Declaration } from "../syntax/tree";
import type { ProgramHazard } from "../types";
import { Obstacle } from "./change";
import type { TextEdit } from "./text-edits";
import { SourceWriter } from "./writer";
import { YamlWriter } from "./yaml-writer";

export type Holder = Origin & { value: Dictionary };

export class DeclaredInputs {
  readonly writer: SourceWriter;
  /** The last key of the path. */
  readonly key: string;
  private readonly parents: Step[];

  /** `others` are the hazards of the same resource, whose cures may have renamed the path's other keys. */
  constructor(
    readonly declaration: Declaration,
    readonly path: string,
    private readonly others: readonly ProgramHazard[],
  ) {
    this.writer = new (declaration.tree.language === "yaml" ? YamlWriter : SourceWriter)(declaration.tree);
    ({ key: this.key, parents: this.parents } = splitPath(path));
  }

  /** The objects that the last key belongs in. Unless `byIndex`, an index stands for every element. */
  holders(byIndex = false): Holder[] {
    let origins = originsOf(this.declaration.inputs);
    for (const [at, step] of this.parents.entries()) {
      if (isKey(step)) {
        const spellings = this.spellingsAt(this.parents.slice(0, at), step);
        origins = valuesOf(
          dictionariesIn(origins).flatMap((holder) => this.decided(holder, spellings).found),
        );
      } else origins = origins.flatMap((origin) => elementsOf(origin, byIndex ? step : "*"));
    }
    return dictionariesIn(origins);
  }

  /** The spellings of the last key, before and after its own renaming. */
  get spellings(): string[] {
    return this.spellingsAt(this.parents, this.key);
  }

  /** The hazards whose key is in the same object as this one's. */
  get siblings(): ProgramHazard[] {
    const parents = this.parents.filter(isKey);
    return this.others.filter(({ path }) => isDeepStrictEqual(keysOf(path).slice(0, -1), parents));
  }

  /** What the resource's hazards do to an entry of that object. */
  curesOf(entry: Member | Spread): Cure[] {
    return this.siblings
      .filter(
        ({ path }) => isMember(entry) && this.writer.spellingsOf(splitPath(path).key).includes(entry.key),
      )
      .flatMap(({ cure }) => cure ?? []);
  }

  /** An object as it is once the other hazards' cures have taken members out, for a new member to follow one that stays. */
  withoutLeaving(holder: Dictionary): Dictionary {
    const takesOut = (cure: Cure) =>
      cure.edit === "remove" || (cure.edit === "rename" && cure.to.includes("."));
    const staying = holder.entries.findLast((entry) => !this.curesOf(entry).some(takesOut));
    return staying && staying !== holder.entries.at(-1) && !holder.namespace
      ? { ...holder, last: staying }
      : holder;
  }

  /** Takes a member out of an object, from which the other hazards' cures may take the members before it. */
  remove(holder: Dictionary, member: Member): TextEdit[] {
    const keys = holder.entries.filter(isMember).map(({ key }) => key);
    const goes = (entry: Member | Spread): boolean =>
      this.curesOf(entry).some((cure) => {
        if (cure.edit !== "rename" || !cure.to.includes(".")) return cure.edit === "remove";
        // If the object that it moves into is missing, that takes its place.
        return this.writer.spellingsOf(cure.to.split(".")[0] ?? "").some((key) => keys.includes(key));
      });
    return this.writer.remove(
      holder,
      member,
      holder.entries.slice(0, holder.entries.indexOf(member)).every(goes),
    );
  }

  private spellingsAt(parents: Step[], key: string): string[] {
    const depth = parents.filter(isKey).length;
    const names = this.others.flatMap(({ path, cure }) => {
      const pair = cure?.edit === "rename" ? [keysOf(path).slice(depth).join("."), cure.to] : [];
      return pair.includes(key) ? pair : [];
    });
    return [key, ...names].flatMap((name) => this.writer.spellingsOf(name));
  }

  /** Looks up a key whose value matters. A spread before it does no harm. */
  decided(holder: Holder, spellings = this.spellings): Lookup {
    const lookup = lookUp(holder.value, spellings, holder.trail);
    if (lookup.doubt && !lookup.overridesDoubt) throw this.doubt(lookup);
    return lookup;
  }

  /** Looks up a key that must be nowhere after the edit, so any spread that cannot be followed stops it. */
  everywhere(holder: Holder): Found[] {
    const lookup = lookUp(holder.value, this.writer.spellingsOf(this.key), holder.trail);
    // A stack's own file overrides its environment, and is the place to edit.
    if (lookup.doubt && !(holder.value.namespace && lookup.always)) throw this.doubt(lookup);
    return lookup.found;
  }

  private doubt({ doubt }: Lookup): Obstacle {
    if (this.declaration.type.endsWith(":"))
      return new Obstacle("The setting may come from an environment.", doubt);
    return new Obstacle("The arguments have a spread or a computed key.", doubt);
  }
}

export function dictionariesIn(origins: Origin[]): Holder[] {
  return origins
    .flatMap((origin) => elementsOf(origin))
    .flatMap(({ value, trail, call }) => {
      if (value.kind === "dictionary") return [{ value, trail, call }];
      if (isNothing(value)) return [];
      throw new Obstacle("The arguments are computed, or come from outside this file.", value);
    });
}
