import type { StateOptions } from "../../engine/types";
import type { PaceChoice } from "../../fleet/threads/pace";
import type { Shard } from "../../fleet/types";
import type { Gate } from "../../report/gate";
import type { RehearsalFlags } from "../rehearse/options";

export interface Flags extends Omit<StateOptions, "providers" | "hazards">, PaceChoice, RehearsalFlags {
  schema?: string[];
  to?: string[];
  provider?: string[];
  verify?: boolean;
  json?: boolean;
  markdown?: boolean;
  html?: string;
  failOn?: Gate[];
  check?: boolean;
  yes?: boolean;
  out?: string;
  plan?: string;
  run?: string;
  allowMoved?: boolean;
  canary?: boolean;
  backend?: string;
  project?: string[];
  stack?: string[];
  stacksFrom?: string;
  organization?: string;
  shard?: Shard;
  limit?: number;
}

export function stateOptions(flags: Flags): StateOptions {
  const { all, only, exclude, adoptChanged, allowReplace, provider } = flags;
  return { all, only, exclude, adoptChanged, allowReplace, providers: provider, hazards: true };
}
