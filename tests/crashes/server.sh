#!/usr/bin/env bash
# A throwaway Postgres. It prints its URL, crashes once for each line that it reads, and is removed when its input ends.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/services.sh
source scripts/services.sh

crash() {
    postgres_control restart --mode=immediate --log=log "$@" >&2
}

logged() {
    grep -c "$1" "$scratch"/log || true
}

# Recovery is brief, so this tries until the server itself says that it was hit then.
crash_in_recovery() {
    local hits began
    hits=$(logged "interrupted while in recovery")
    for _ in {1..50}; do
        began=$(logged "automatic recovery in progress")
        crash --no-wait
        while (($(logged "automatic recovery in progress") == began)); do :; done
        crash
        (($(logged "interrupted while in recovery") == hits)) || return 0
    done
    echo "No crash landed in a recovery." >&2
    return 1
}

start_postgres
echo "$DATABASE_URL"
while read -r when; do
    if [[ $when == "in recovery" ]]; then crash_in_recovery; else crash; fi
    echo up
done
