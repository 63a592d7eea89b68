import { debuglog } from "node:util";
import { printable } from "../base/printable";
import type { Hazard } from "../engine/types";
import type { Plugin } from "../plugins/installed";
import type { ListedKey } from "../pulumi/listed-defaults";

const debug = debuglog("destale");

/** What one run did. It holds no value from any inputs. */
export class Tally {
  /** The providers that ran behind a proxy. */
  readonly proxied = new Set<Plugin>();
  /** What went wrong around the proxies, or was installed past them. */
  readonly warnings: string[] = [];
  /** By URN and path: `pulumi up` previews first, and so shows each value twice. */
  readonly strips = new Map<string, { urn: string; attribute: string }>();
  /** The resources about which Check gave no answer. */
  readonly unanswered = new Set<string>();
  /** Calls that could not be read or judged. */
  unread = 0;
  /** By URN, the replacements that a schema foresees, as of the resource's latest Diff. */
  readonly replacements = new Map<string, Hazard[]>();
  private readonly announced = new Set<string>();

  /** `onReplacement` hears of one that a deployment plans, at once: the user may be about to confirm it. */
  constructor(private readonly onReplacement: (hazard: Hazard) => void = () => {}) {}

  /** A refresh diffs the stored inputs, so only a Diff that follows a Check shows what the program sets. */
  setReplacements(urn: string, hazards: Hazard[], { isPlanned }: { isPlanned: boolean }): void {
    if (hazards.length === 0) return void this.replacements.delete(urn);
    this.replacements.set(urn, hazards);
    if (!isPlanned || this.announced.has(urn)) return;
    this.announced.add(urn);
    hazards.forEach(this.onReplacement);
  }

  addStrips(urn: string, keys: readonly ListedKey[]): void {
    for (const { path, attribute } of keys) {
      debug("%s", printable(`stripped ${path} from ${urn}`));
      this.strips.set(`${urn}\0${path}`, { urn, attribute });
    }
  }
}
