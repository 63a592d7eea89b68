import { remembered } from "../../base/remembered";
import { Doubt } from "../../wasm/abi";
import type { ScanResult, UnjudgedCause } from "../types";

const DOUBTS: [Doubt, UnjudgedCause][] = [
  [Doubt.Sealed, "sealed"],
  [Doubt.UnknownValue, "unknown-value"],
  [Doubt.ReplaceUnknown, "replace-unknown"],
  [Doubt.SchemaVersionUnknown, "schema-version-unknown"],
];

/** The providers and types of one state whose hazards could not be judged, and why. */
export class Unjudged {
  private readonly causes = new Map<string, UnjudgedCause[]>();

  add(name: string, cause: UnjudgedCause): void {
    const causes = remembered(this.causes, name, () => []);
    if (!causes.includes(cause)) causes.push(cause);
  }

  addDoubts(token: string, doubts: number): void {
    for (const [doubt, cause] of DOUBTS) if (doubts & doubt) this.add(token, cause);
  }

  fields(): Pick<ScanResult, "unjudged" | "unjudgedCauses"> {
    if (this.causes.size === 0) return { unjudged: [] };
    return { unjudged: [...this.causes.keys()].sort(), unjudgedCauses: Object.fromEntries(this.causes) };
  }
}
