#!/bin/sh
# Solves both contests' samples through a real server. Run it as "make demo".
set -eu

log=$(mktemp)
bin/knightlyd --listen 127.0.0.1:0 2>"$log" &
server=$!
trap 'kill "$server"; rm -f "$log"' EXIT

# The server picks a free port, and logs it.
until address=$(sed -n 's/.* address=\([^ ]*\).*/\1/p' "$log") && [ -n "$address" ]; do
	kill -0 "$server" || { cat "$log"; exit 1; }
	sleep 0.1
done

for problem in pursuit superpiece; do
	printf '\n$ knightly %s docs/examples/%s.in --server %s\n' "$problem" "$problem" "$address"
	bin/knightly "$problem" "docs/examples/$problem.in" --server "$address"
done
