// Changes the version that a state records for a provider. A pin sends all of the provider's resources to the new
// plugin, and tells later scans that the upgrade is done.

import gt from "semver/functions/gt";
import valid from "semver/functions/valid";
import { byAnswer } from "../judge/answer";
import { type Code, CODES } from "../judge/codes";
import type { Edit, Issue, Judgement } from "../judge/issue";
import { parsePath } from "../pulumi/property-paths";
import { isProviderType, nameOfUrn, packageOf } from "../pulumi/urn";
import { pinEdit } from "./judgement";
import { JsonText, shifted, spanOf, type Splice } from "./state/json-text";
import type { Entry } from "./state/resources";
import type { Pin, TargetPlugin } from "./types";

/**
 * The edits that make a plugin's version the recorded one, in each of a state's providers of that name. The
 * judgement gets a warning for each that is refused. A default provider keeps its name, old version and all: the
 * engine reads only the inputs. `removedType` was rehearsed as its successor, which only a program can register.
 */
export function pinsOf(
  entries: readonly Entry[],
  { name, version: to }: TargetPlugin,
  removedType: string | undefined,
  { issues, warnings }: Judgement,
  allows: (edit: Edit) => boolean,
): { pin: Pin; splices: Splice[] }[] {
  const pins = entries.flatMap(({ urn, type, isParameterized, migrated, offset }) => {
    if (!isProviderType(type) || packageOf(type) !== name) return [];
    const refuse = (reason: string): [] => {
      warnings.push(`the provider ${nameOfUrn(urn)} is not pinned to ${name} ${to}: ${reason}`);
      return [];
    };
    const json = new JsonText(migrated);
    const [input, output] = ["inputs", "outputs"].map((side) => json.at(json.field(side), ["version"]));
    const from = json.valueOf(input);
    if (isParameterized) return refuse("it is parameterized, so its version is not a plugin's");
    if (typeof from !== "string" || !valid(from))
      return refuse(
        "it records no exact version, so a pin might lower it. Set one in the program, and deploy",
      );
    if (gt(from, to)) return refuse(`it is on ${from}, and a pin never lowers a version`);
    if (from.replace(/^v/, "") === to) return [];
    if (removedType) return refuse(`that version lacks ${removedType}, so a refresh or a destroy would fail`);
    const splices = [input, output].flatMap((node) =>
      node && json.valueOf(node) === from ? { ...spanOf(node), text: JSON.stringify(to) } : [],
    );
    const pin = { urn, type, from, to };
    return allows(pinEdit(pin)) ? { pin, splices: shifted(splices, offset) } : [];
  });
  const obstacles = obstaclesTo(name, issues);
  if (pins.length === 0 || obstacles.length === 0) return pins;
  warnings.push(`not pinned to ${name} ${to}, since these stand in the way: ${obstacles.join(", ")}`);
  return [];
}

/** Nothing of the provider may be left open, but for what this run's own edits mend. */
function obstaclesTo(provider: string, issues: readonly Issue[]): Code[] {
  // A repaired input leaves a mark in the state, so later scans still ask for the program's change after a pin.
  const inputOf = ({ urn, cause }: Issue): string => `${urn} ${parsePath(cause.path)[0]}`;
  const marked = new Set(
    issues.filter(({ cause }) => cause.code === "input-repair" && cause.action).map(inputOf),
  );
  const open = issues.filter((issue) => {
    const { code, type, action } = issue.cause;
    if (action !== undefined || code === "curable" || code === "left-out") return false;
    if (code === "input-reshaped" && marked.has(inputOf(issue))) return false;
    const isOfProvider = packageOf(type) === provider || type === "" || code === "broken-reference";
    return isOfProvider && byAnswer(CODES[code].answer, "ready") < 0;
  });
  return [...new Set(open.map(({ cause }) => cause.code))];
}
