// Hazards as SARIF 2.1.0, which code hosts show on the lines of a pull request.

import { relative, sep } from "node:path";
import { packageVersion } from "../base/package";
import { printableJson } from "../base/printable";
import { remembered } from "../base/remembered";
import { sha256 } from "../files/crypto";
import { withoutIndexes } from "../pulumi/property-paths";
import { nameOfUrn } from "../pulumi/urn";
import { someOf } from "./words";

export interface SarifHazard {
  urn: string;
  type: string;
  path: string;
  kind: string;
  /** What its kind is called in reports. */
  title: string;
  certain: boolean;
  advice: string;
  stack: string;
  /** A file's path, and the line if it is known. Code hosts refuse a result that has no file. */
  place: { path: string; line?: number };
  /** Why it was accepted. */
  accepted?: string;
}

const MOST_NAMED = 5;

/** `root` is the folder that paths are relative to. `failures` say which stacks could not be examined. */
export function renderSarif(
  hazards: readonly SarifHazard[],
  root: string,
  failures: readonly string[],
): string {
  // One line of a program serves many stacks, and should get one remark.
  const groups = new Map<string, SarifHazard[]>();
  for (const hazard of hazards) {
    const { place, kind, type, path, advice, accepted } = hazard;
    const key = JSON.stringify([place, kind, type, withoutIndexes(path), advice, accepted]);
    remembered(groups, key, () => []).push(hazard);
  }
  const titles = new Map(hazards.map(({ kind, title }) => [kind, title]));
  const rules = [...titles].map(([id, text]) => ({ id, shortDescription: { text } }));
  const notifications = failures.map((text) => ({ level: "error", message: { text: asMessage(text) } }));
  const run = {
    tool: { driver: { name: "destale", version: packageVersion(), rules } },
    invocations: [{ executionSuccessful: failures.length === 0, toolExecutionNotifications: notifications }],
    results: [...groups.values()].map((group) => resultOf(group as [SarifHazard], root)),
  };
  const $schema = "https://json.schemastore.org/sarif-2.1.0.json";
  return `${printableJson({ $schema, version: "2.1.0", runs: [run] }, 2)}\n`;
}

function resultOf(group: [SarifHazard, ...SarifHazard[]], root: string): object {
  const [{ kind, type, path, advice, place, accepted }] = group;
  const uri = relative(root, place.path).split(sep).map(encodeURIComponent).join("/");
  const names = [...new Set(group.map(({ urn }) => nameOfUrn(urn)))].sort();
  const stacks = [...new Set(group.map(({ stack }) => stack))];
  const identity = JSON.stringify([uri, kind, type, withoutIndexes(path), names[0]]);
  return {
    ruleId: kind,
    level: accepted !== undefined ? "note" : group.some(({ certain }) => certain) ? "error" : "warning",
    message: {
      text: asMessage(
        `${advice} Found on ${type} ${someOf(names, MOST_NAMED)}, in ${someOf(stacks, MOST_NAMED)}.`,
      ),
    },
    locations: [
      {
        physicalLocation: { artifactLocation: { uri }, region: { startLine: Math.max(place.line ?? 1, 1) } },
        logicalLocations: [...new Set(group.map(({ urn }) => urn))].map((urn) => ({
          fullyQualifiedName: urn,
          kind: "resource",
        })),
      },
    ],
    partialFingerprints: { "hazard/v1": sha256([Buffer.from(identity)]) },
    suppressions:
      accepted === undefined ? [] : [{ kind: "external", status: "accepted", justification: accepted }],
  };
}

/** In a message, square brackets make a link and braces a placeholder. */
function asMessage(text: string): string {
  return text.replace(/[\\[\]]/g, "\\$&").replace(/[{}]/g, "$&$&");
}
