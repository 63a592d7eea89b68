import { own } from "../../base/objects";
import { formatPath } from "../../pulumi/property-paths";
import { createEngine } from "../../engine/engine";
import type { DiffKind, Engine, PropertyDiff } from "../../engine/types";
import type { Spec } from "../../planning/spec";
import { read } from "../../planning/read";
import { childrenOf, equal } from "../../planning/values";
import { holds, isSecret, type Values } from "../../planning/wire";
import type { AttributeSchema } from "../../schema/types";

export interface StateDiff {
  detailedDiff: Record<string, PropertyDiff>;
  /** Top-level keys. */
  diffs: string[];
  replaces: string[];
  /** The only change is that values have become secrets, of which the real resource need not hear. */
  onlySecrets: boolean;
}

/** Compares a prior state with a planned one. Both are in wire form, so that a secret map's keys stay hidden. */
export class StateDiffer {
  private readonly engine: Engine;

  constructor(private readonly root: Spec) {
    const attributes = shapeOf(root).attributes ?? {};
    this.engine = createEngine({
      format: 1,
      provider: "state",
      complete: true,
      resources: { state: { attributes } },
    });
  }

  /** A path in `replacing` replaces only if something at, above or under it has changed. `""` is all. */
  compare(olds: Values, news: Values, replacing: readonly string[]): StateDiff {
    const found = Object.entries(this.engine.diff("state", olds, news).detailedDiff);
    const result: StateDiff = { detailedDiff: {}, diffs: [], replaces: [], onlySecrets: false };
    let changed = false;
    for (const [step, spec, value] of childrenOf(this.root, news)) {
      const name = String(step);
      const top = formatPath([name]);
      const old = own(olds, name);
      const differs = !equal(spec, read(spec, old), read(spec, value));
      if (!differs && (holds(old, isSecret) || !holds(value, isSecret))) continue;
      changed ||= differs;
      result.diffs.push(name);

      const entries = found.filter(([path]) => covers(top, path)).map(([path, { kind }]) => ({ path, kind }));
      // The core follows SDKv2, for which some values are the same as none.
      if (entries.length === 0) entries.push({ path: top, kind: "update" });
      for (const { path, kind } of entries) {
        const replaces = differs && replacing.some((each) => covers(each, path) || covers(path, each));
        if (replaces && !result.replaces.includes(name)) result.replaces.push(name);
        result.detailedDiff[path] = {
          kind: (replaces ? `${kind}-replace` : kind) as DiffKind,
          inputDiff: false,
        };
      }
    }
    return { ...result, onlySecrets: !changed && result.diffs.length > 0 };
  }
}

function covers(outer: string, inner: string): boolean {
  return outer === "" || (inner.startsWith(outer) && /^($|[.[])/.test(inner.slice(outer.length)));
}

/** The plan has settled defaults, computed values and replacements, so the core gets the bare shape. */
function shapeOf({ schema, members, element }: Spec): AttributeSchema {
  const attributes = (members ?? element?.members)?.entries();
  if (!attributes) return { type: schema.type, element: element && shapeOf(element) };
  const named = [...attributes].map(([name, member]) => [name, { ...shapeOf(member), name }] as const);
  return { type: schema.type, attributes: Object.fromEntries(named) };
}
