// The script that the engine starts in place of a provider. It becomes the real binary, so arguments,
// input, errors, signals and the exit status need no passing on. Only standard output goes through a
// helper, which swaps the first line, the provider's port, for that of its proxy. It is shell because
// the engine starts each provider several times, and Node would add its own start-up to each.

import { existsSync } from "node:fs";
import type { Stage } from "./stage";

// dash drops variables such as TF_VAR_a-b from the environment. -p keeps bash from reading any file.
const INTERPRETER = existsSync("/bin/bash") ? "/bin/bash -p" : "/bin/sh";

/** `id` comes back with each request for a proxy: see switchboard.ts. */
export function shimScript(stage: Stage, id: number, binary: string): string {
  return `#!${INTERPRETER}
${restored("PULUMI_HOME")}
${restored("PULUMI_CREDENTIALS_PATH")}
destale_launch=${quoted(stage.launches)}/$$
destale_requests=${quoted(stage.requests)}
[ -p "$destale_launch.out" ] || PATH=$PATH:/usr/bin:/bin mkfifo "$destale_launch.out" "$destale_launch.port" || exit
{
  trap '' HUP INT PIPE TERM
  PATH=$PATH:/usr/bin:/bin
  if IFS= read -r line; then
    case $line in
      '' | *[!0-9]*) ;;
      *) { echo "start $$ ${id} $line" 1<>"$destale_requests"; read -r line; } <>"$destale_launch.port" ;;
    esac
    printf '%s\\n' "$line"
    cat || cat >/dev/null
    echo "end $$" 1<>"$destale_requests"
  else
    printf %s "$line"
  fi
  rm -f "$destale_launch.out" "$destale_launch.port"
} <"$destale_launch.out" 2>/dev/null &
exec ${quoted(binary)} "$@" >"$destale_launch.out"
`;
}

/** The provider sees the user's own settings, not the stage. */
function restored(name: string): string {
  const value = process.env[name];
  return value === undefined ? `unset ${name}` : `export ${name}=${quoted(value)}`;
}

function quoted(text: string): string {
  return `'${text.split("'").join(`'"'"'`)}'`;
}
