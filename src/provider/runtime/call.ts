// What stands between the runtime and an author's handler: its context going in, and its result, its
// warnings and its errors coming out.

import { isRecord } from "../../base/objects";
import { Diagnostics, formatDiagnostic } from "../../planning/diagnostics";
import type { Plain, PlainObject, Wire, WireObject } from "../../planning/forms";
import { Redactor } from "../../planning/redaction";
import { hideSensitive, keepSecrets, markEchoes } from "../../planning/secrets";
import type { Spec } from "../../planning/spec";
import { nullWriteOnly } from "../../planning/steps";
import type { Diagnostic } from "../../planning/types";
import { isPartialFailure } from "../failure";
import type { Context } from "../types";
import type { ProviderRuntime } from "./provider";
import type { Ledger } from "./replacement";
import { withoutUnknowns } from "./states";

/** What a host knows of one call. */
export interface HostCall extends Omit<Context, "client"> {
  urn: string;
  /** Absent when no engine is deploying, as in an author's own tests. */
  ledger?: Ledger | undefined;
  /** The host has opened every secret, so any value may be one. */
  hasUnmarked?: boolean;
}

export interface HandlerResult {
  /** It is not checked yet. */
  result: Plain;
  /** The message of a PartialFailure, whose outputs are then the result. */
  failure?: string;
}

/** One use of a handler. `news` and `olds` are what the engine sent. */
export class HandlerCall {
  /** All that the handler is given, with its secrets marked. */
  readonly given: readonly Wire[];
  private readonly redactor: Redactor;

  constructor(
    private readonly root: Spec,
    private readonly provider: ProviderRuntime,
    private readonly call: HostCall,
    private readonly news: WireObject | undefined,
    private readonly olds?: WireObject,
    id = "",
  ) {
    this.given = [hideSensitive(root, news), hideSensitive(root, olds), provider.config];
    this.redactor = new Redactor(root, {
      values: [news, olds],
      config: provider.config,
      hasUnmarked: call.hasUnmarked,
      hasOthers: provider.hasHeldSecret,
      code: provider.code,
      open: [call.name, id],
    });
  }

  /** Whatever the handler throws is thrown on with its causes, and without what may be secret. */
  async run(handler: (context: Context<never>) => unknown, mayFailPartly = false): Promise<HandlerResult> {
    const { name, signal } = this.call;
    const warn = (message: string): void => this.call.warn(this.redactor.text(String(message)));
    this.provider.hasHeldSecret ||= this.redactor.isActive;
    try {
      const client = (await this.provider.client()) as never;
      return { result: (await handler({ name, signal, warn, client })) as Plain };
    } catch (error) {
      const message = this.redactor.error(error);
      if (mayFailPartly && isPartialFailure(error))
        return { result: error.outputs as Plain, failure: message };
      const isAsItWas = !this.redactor.isActive && error instanceof Error && error.message === message;
      throw isAsItWas ? error : new Error(message);
    }
  }

  /** A copy of a plain value for a handler, whose own types the definition has checked. */
  argument(value: Plain): never {
    return structuredClone(withoutUnknowns(this.root, value)) as never;
  }

  /** Lays a handler's result over `base`, and gives the plain state with whatever is wrong in it. */
  stateFrom(handler: string, base: Plain, result: Plain, id?: string) {
    const diagnostics = new Diagnostics(this.root, this.news ?? this.olds, this.redactor);
    if (!isRecord(result ?? {})) diagnostics.error([], `${handler} must return an object`);
    const given = {
      ...(base as PlainObject),
      ...(isRecord(result) && result),
      ...(id !== undefined && { id }),
    };
    const state = withoutUnknowns(this.root, diagnostics.accept(handler, this.root, given, [], true));
    return { state: nullWriteOnly(this.root, state), problems: diagnostics.all };
  }

  /** Marks every secret in a plain state. */
  toWire(plain: Plain): WireObject {
    const { root } = this;
    const marked = markEchoes(keepSecrets(root, plain, this.news, this.olds) as WireObject, this.given);
    return hideSensitive(root, marked, this.call.hasUnmarked) as WireObject;
  }
}

/** Passes warnings on, and throws errors. */
export function report(diagnostics: readonly Diagnostic[], warn: HostCall["warn"]): void {
  const errors: string[] = [];
  for (const each of diagnostics) {
    if (each.severity === "warning") warn(formatDiagnostic(each));
    else errors.push(formatDiagnostic(each));
  }
  if (errors.length > 0) throw new Error(errors.join("\n"));
}
