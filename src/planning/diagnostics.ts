import { inspect } from "node:util";
import { isRecord } from "../base/objects";
import { formatPath } from "../pulumi/property-paths";
import type { Spec } from "./spec";
import { type Complain, read } from "./read";
import { withoutSecretKeys } from "./secrets";
import type { Awaitable, Diagnostic, Notice } from "./types";
import { distinct, type Path } from "./values";

/** Collects errors and warnings, including whatever an author's function throws or gives wrongly. */
export class Diagnostics {
  readonly all: Diagnostic[] = [];
  errors = 0;

  /** `wire` tells which parts of a value are secret. */
  constructor(
    private readonly root: Spec,
    private readonly wire: unknown,
  ) {}

  readonly error: Complain = (path, summary) => this.add(path, { severity: "error", summary });

  add(path: Path, notice: Notice): void {
    const shown = notice.path ?? formatPath(withoutSecretKeys(this.root, this.wire, path));
    this.all.push({ ...notice, path: shown });
    if (notice.severity !== "warning") this.errors++;
  }

  /** Undefined if the function threw or gave an error. `who` names it, as in "the default". */
  async call<T extends { diagnostics?: readonly Notice[] }>(
    who: string,
    path: Path,
    run: () => Awaitable<T | undefined | void>,
  ): Promise<Partial<T> | undefined> {
    const before = this.errors;
    try {
      const response = (await run()) ?? ({} as T);
      if (!isRecord(response)) throw new Error(`it returned a bare value, not an object that holds one`);
      for (const notice of response.diagnostics ?? []) this.add(path, notice);
      return this.errors === before ? response : undefined;
    } catch (error) {
      return void this.error(path, `${who} failed: ${explain(error)}`);
    }
  }

  /**
   * Reads a value that an author's function gave. Unlisted fields from a service are no error:
   * it may add some at any time.
   */
  accept(who: string, spec: Spec, value: unknown, path: Path, fromService = false): unknown {
    const complain: Complain = (at, cause, isUnlisted) => {
      if (!(fromService && isUnlisted)) this.error(at, `${who} gave a wrong value: ${cause}`);
    };
    return distinct(spec, read(spec, value, complain, path));
  }
}

/** An error's message and those of its causes: "fetch failed" alone tells nobody what to do. */
export function explain(error: unknown, seen = new Set<unknown>()): string {
  if (!isRecord(error)) return String(error);
  seen.add(error);
  const message = typeof error.message === "string" ? error.message : inspect(error);
  const causes = [error.cause, ...(error instanceof AggregateError ? (error.errors as unknown[]) : [])]
    .filter((cause) => cause != null && !seen.has(cause))
    .map((cause) => explain(cause, seen))
    .filter((text) => !message.includes(text));
  return [message, causes.join("; ")].filter(Boolean).join(": ");
}

export function formatDiagnostic({ path, summary, detail }: Diagnostic): string {
  return [path, summary, detail].filter(Boolean).join(": ");
}
