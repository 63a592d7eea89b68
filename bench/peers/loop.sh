#!/bin/sh
# loop.sh JQ STALE_KEYS: the loop that people write today, over every stack of PULUMI_BACKEND_URL.
set -eu
for stack in $(pulumi stack ls --all --json -Q | "$1" -r '.[].name'); do
  pulumi stack export --stack "$stack" >backup.json
  "$1" --argjson rules "$(cat "$2")" -f "$(dirname "$0")/strip.jq" backup.json | pulumi stack import --stack "$stack"
done
