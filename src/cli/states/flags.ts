import { DestaleError } from "../../base/errors";
import type { StateOptions } from "../../engine/types";

export interface Flags extends StateOptions {
  schema?: string[];
  json?: boolean;
  check?: boolean;
  yes?: boolean;
  out?: string;
}

export function usage(message: string): DestaleError {
  return new DestaleError("usage", message);
}

export function stateOptions({ all, only, exclude, adoptChanged, allowReplace }: Flags): StateOptions {
  if (allowReplace && !adoptChanged) throw usage("--allow-replace has no effect without --adopt-changed");
  return { all, only, exclude, adoptChanged, allowReplace };
}
