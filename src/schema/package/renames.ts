// Finds what replaces an input that a release has dropped, so that a hazard can say what to write instead.

import { own } from "../../base/objects";
import { camelCase } from "../names";
import { pluralize } from "../plural";
import type { Declared } from "./declarations";

/** `before` and `after` are the properties of the object that holds it, in the two releases. */
export function successorOf(name: string, before: Declared, after: Declared): string | undefined {
  return byNotice(own(before, name)?.deprecated, after) ?? bySpelling(name, before, after);
}

/**
 * Whether two names are the same words, by the providers' habits: a plural for a singular, `xEnabled` for
 * `enableX`, and another case. The value of such an input means the same under either name.
 */
export function areSameWords(name: string, other: string): boolean {
  return stem(name) === stem(other);
}

function stem(name: string): string {
  return name
    .replace(/^enable(?=[A-Z])(.*)/, "$1Enabled")
    .toLowerCase()
    .replace(/(ies|es|[sye])$/, "");
}

/** "Use `db_name` instead", where that is the one name offered and is an input beside the old one. */
function byNotice(notice: string | undefined, after: Declared): string | undefined {
  const offer =
    /\b(?:use|using|favou?r of|replaced (?:by|with)|superseded by|renamed(?: to)?) (?:the )?(?:new )?(?:(?:property|attribute|argument|field) )?[`'"]?(\w+)[`'"]?(?:\.?\s*$|[.,]? (?![`'"]|(?:and|or|resources?|within|in the|under)\b)|(?= and will be removed| in version))/gi;
  const offered = [...(notice ?? "").matchAll(offer)].flatMap(([, word = ""]) =>
    [camelCase(word), camelCase(pluralize(word))].filter((name) => own(after, name)).slice(0, 1),
  );
  return new Set(offered).size === 1 ? offered[0] : undefined;
}

/** The one input with the same words, or else a new `name` for the only `thingName` that has gone. */
function bySpelling(name: string, before: Declared, after: Declared): string | undefined {
  const [alike, ...others] = Object.keys(after).filter((each) => areSameWords(each, name));
  if (alike) return others.length === 0 ? alike : undefined;
  const suffix = /.(Name(?:Prefix)?)$/.exec(name)?.[1] ?? "";
  const rivals = Object.keys(before).filter((each) => each.endsWith(suffix) && !own(after, each));
  const successor = suffix.replace("N", "n");
  return rivals.length === 1 && own(after, successor) && !own(before, successor) ? successor : undefined;
}
