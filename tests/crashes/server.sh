#!/usr/bin/env bash
# A throwaway Postgres. It prints its URL, crashes once for each line that it reads, and is removed when its input ends.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/services.sh
source scripts/services.sh

crash() {
    postgres_control restart --mode=immediate --log=log >&2
}

# A recovery is too brief to aim at. A standby's never ends, so the server is made one until it has been hit.
crash_in_recovery() {
    ${as_owner[@]+"${as_owner[@]}"} touch "$scratch"/data/standby.signal
    echo "hot_standby = off" >>"$scratch"/data/postgresql.conf
    crash
    rm "$scratch"/data/standby.signal
    crash
}

start_postgres
echo "$DATABASE_URL"
while read -r when; do
    if [[ $when == "in recovery" ]]; then crash_in_recovery; else crash; fi
    echo up
done
