#!/bin/sh
# jq-in-place.sh JQ STALE_KEYS FILE: jq, with a flushed backup, a flushed new file and a flushed rename.
set -eu
cp "$3" "$3.bak"
"$1" --indent 4 --argjson rules "$(cat "$2")" -f "$(dirname "$0")/strip.jq" "$3" >"$3.tmp"
sync "$3.bak" "$3.tmp"
mv "$3.tmp" "$3"
sync "$(dirname "$3")"
