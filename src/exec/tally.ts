import { debuglog } from "node:util";
import { printable } from "../base/printable";
import { typeOfUrn } from "../pulumi/urn";
import type { ListedKey } from "../pulumi/listed-defaults";

const debug = debuglog("destale");

export interface Strip {
  urn: string;
  type: string;
  attribute: string;
}

/** What the proxies of one run did. It holds no value from any inputs. */
export class Tally {
  /** By URN and path: `pulumi up` previews first, and so shows each value twice. */
  readonly strips = new Map<string, Strip>();
  /** The resources about which Check gave no answer. */
  readonly unanswered = new Set<string>();
  /** Calls that could not be read or judged. */
  unread = 0;

  addStrips(urn: string, keys: readonly ListedKey[]): void {
    for (const { path, attribute } of keys) {
      debug("%s", printable(`stripped ${path} from ${urn}`));
      this.strips.set(`${urn}\0${path}`, { urn, type: typeOfUrn(urn), attribute });
    }
  }
}
