import { messageOf } from "../base/errors";
import { isRecord } from "../base/objects";
import { formatPath } from "../pulumi/property-paths";
import type { Node } from "./node";
import { type Complain, read } from "./read";
import { withoutSecretKeys } from "./secrets";
import type { Awaitable, Diagnostic, Notice } from "./types";
import { distinct, type Path } from "./values";

/** Gathers what a plan or a Check has to say, and stands between it and authors' functions. */
export class Diagnostics {
  readonly all: Diagnostic[] = [];
  errors = 0;

  /** `wire` tells which parts of a value are secret. */
  constructor(
    private readonly root: Node,
    private readonly wire: unknown,
  ) {}

  readonly error: Complain = (path, summary) => this.add(path, { severity: "error", summary });

  add(path: Path, notice: Notice): void {
    this.all.push({
      ...notice,
      path: notice.path ?? formatPath(withoutSecretKeys(this.root, this.wire, path)),
    });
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
      return void this.error(path, `${who} failed: ${messageOf(error)}`);
    }
  }

  /** Reads a value that an author's function gave. */
  accept(who: string, node: Node, value: unknown, path: Path): unknown {
    const complain: Complain = (at, cause) => this.error(at, `${who} gave a wrong value: ${cause}`);
    return distinct(node, read(node, value, complain, path));
  }
}

export function formatDiagnostic({ path, summary, detail }: Diagnostic): string {
  return [path, summary, detail].filter(Boolean).join(": ");
}
