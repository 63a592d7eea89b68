// Holding a migration to what was approved, be that a saved plan or the answer to the question.

import { DestaleError } from "../../base/errors";
import type { Migration } from "../../engine/migration";
import type { ScanResult } from "../../engine/types";
import { crypto } from "../../files/crypto";
import { type Edit, editsOf, kindOf, stripOf } from "../edits";
import { inOrder } from "../reports";
import type { Draft } from "../steps/step";
import type { Approval, Finding, StackReport } from "../types";

type Place = Pick<Edit, "urn" | "path">;

const DIFFERENCES_SHOWN = 5;

/** Tells later whether the edits that a plan no longer lists were among those that its scan found. */
export function digestOf(edits: readonly Edit[]): string {
  const hash = crypto().createHash("sha256");
  for (const place of edits.map(placeOf).sort()) hash.update(`${place}\n`);
  return hash.digest("hex");
}

/** One stack's approval, while its migration is decided. */
export class Follower {
  private readonly planned: StackReport;
  private readonly approved: Edit[];
  /** Strips that the state has and the plan does not list. They are never made. */
  private unlisted: Edit[] = [];

  constructor(private readonly approval: Approval) {
    this.planned = { ...approval.result };
    this.approved = editsOf(this.planned);
  }

  /** Calls off the strips that were not approved. */
  narrow(migration: Migration): void {
    const strips = migration.result.findings.filter(({ verdict }) => verdict === "strip");
    if (inSamePlaces(this.approved, strips)) return;
    const places = new Set(this.approved.map(placeOf));
    const others = strips.filter((finding) => !places.has(placeOf(finding)));
    if (others.length === 0) return;
    // Such as those that --verify kept.
    const listed = new Set(this.planned.findings.map(placeOf));
    this.unlisted = others.filter((finding) => !listed.has(placeOf(finding))).map(stripOf);
    migration.keep(others);
  }

  /** Refuses a draft that is not what was approved. Returns what to report. */
  check(
    { result }: Draft,
    hash: string,
    allowMoved: boolean,
  ): ScanResult & Pick<StackReport, "earlier" | "rehearsal"> {
    const { approved, unlisted } = this;
    // A strip that was deleted from the plan is still stale. An older plan has counted its unlisted ones.
    const deleted = this.approval.olderPlan ? 0 : unlisted.length;
    const planned = { ...this.planned, excluded: this.planned.excluded + deleted };
    const edits = editsOf(result);
    if (hash === this.approval.sha256) {
      const differences = inSamePlaces(approved, edits) ? [] : differencesOf(approved, edits, placeOf);
      if (differences.length === 0) return planned;
      const advice =
        result.sealedBlocks > planned.sealedBlocks ? "Set PULUMI_CONFIG_PASSPHRASE" : "Scan again";
      throw new DestaleError(
        "invalid-state",
        `the plan's ${planned.rehearsal ? "edits" : "strips"} cannot all be made: ${some(differences)}. ${advice}`,
      );
    }

    const news = this.newsIn(result);
    const notes = [...new Set([...planned.notes, ...result.notes])];
    // Applying a plan twice is no error.
    if (news.length === 0 && edits.length === 0)
      return {
        ...planned,
        notes,
        // What the plan held back is stale still.
        findings: planned.findings.filter((each: Finding) => each.needsAllowReplace ?? each.unverified),
        rehearsal: (result as StackReport).rehearsal ?? planned.rehearsal,
        earlier: approved.length > 0 || undefined,
      };
    const differences = [...news, ...differencesOf(approved, edits, (edit) => placeOf(edit) + edit.action)];
    if (differences.length === 0 && allowMoved) {
      notes.push(
        "it had changed since the plan, with the same edits. Its hazards are those that the plan found: a new scan judges them again",
      );
      return { ...planned, notes, resources: result.resources };
    }
    const why =
      differences.length > 0
        ? `${some(differences)}. Scan again`
        : "its edits are still those approved, so --allow-moved would make them";
    throw new DestaleError("moved", `changed since the plan was made, and was left as it is: ${why}`);
  }

  /** What a state that has moved holds, and the plan's scan did not see. */
  private newsIn(result: ScanResult): string[] {
    const { planned, unlisted } = this;
    const news = this.wereLeftOut() ? [] : unlisted.map((edit) => `not approved: ${describe(edit)}`);
    if (result.sealedBlocks > planned.sealedBlocks) news.push("more blocks are sealed");
    if (this.approval.olderPlan) return news;
    const known = new Set([...planned.uncovered, ...planned.uncoveredTypes]);
    const unseen = [...result.uncovered, ...result.uncoveredTypes].filter((name) => !known.has(name));
    return [...news, ...unseen.map((name) => `the plan cannot judge the new resources of ${name}`)];
  }

  /** Whether the unlisted strips were there at the scan, and were left out on purpose. */
  private wereLeftOut(): boolean {
    const { approved, unlisted, approval } = this;
    if (unlisted.length === 0) return true;
    if (!approval.olderPlan) return digestOf([...approved, ...unlisted]) === approval.edits;
    // An older plan tells only how many findings its selection left out.
    const kinds = new Set(approved.map(kindOf));
    return unlisted.length <= this.planned.excluded || !unlisted.some((edit) => kinds.has(kindOf(edit)));
  }
}

/** The usual case, told without making a key for each edit. */
function inSamePlaces(approved: readonly Place[], found: Place[]): boolean {
  const matches = ({ urn, path }: Place, index: number): boolean =>
    urn === approved[index]?.urn && path === approved[index].path;
  return approved.length === found.length && inOrder(found).every(matches);
}

/** One URN can be in a state twice, while its replacement waits for a delete. So edits are counted. */
function differencesOf(
  approved: readonly Edit[],
  edits: readonly Edit[],
  keyOf: (edit: Edit) => string,
): string[] {
  const surplus = new Map<string, number>();
  const count = (edit: Edit, by: number): void => {
    const key = keyOf(edit);
    surplus.set(key, (surplus.get(key) ?? 0) + by);
  };
  for (const edit of edits) count(edit, 1);
  for (const edit of approved) count(edit, -1);
  if ([...surplus.values()].every((each) => each === 0)) return [];
  const withSign = (list: readonly Edit[], sign: number): string[] =>
    list.filter((edit) => Math.sign(surplus.get(keyOf(edit)) ?? 0) === sign).map(describe);
  return [
    ...withSign(edits, 1).map((edit) => `not approved: ${edit}`),
    ...withSign(approved, -1).map((edit) => `no longer there: ${edit}`),
  ];
}

function placeOf({ urn, path }: Place): string {
  return `${urn}\n${path}`;
}

function describe({ urn, path, action }: Edit): string {
  return `${path} of ${urn} (${action})`;
}

function some(differences: readonly string[]): string {
  const rest = differences.length - DIFFERENCES_SHOWN;
  return differences.slice(0, DIFFERENCES_SHOWN).join("; ") + (rest > 0 ? `; and ${rest} more` : "");
}
