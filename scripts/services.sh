# shellcheck shell=bash
# Finds or installs the programs that the tests need. It installs only under target/, and needs no root.

installs=$PWD/target/programs

# program NAME PACKAGE: prints the path of a program, installing its package first if need be.
program() {
    locate_program "$1" && return
    echo "Installing $2 under target/ ..." >&2
    { install_from_debian "$2" || install_from_conda_forge "$2"; } >&2
    locate_program "$1" || {
        echo "Could not install $2 with apt-get or micromamba. Put $1 on PATH, or for Postgres set DATABASE_URL." >&2
        return 1
    }
}

locate_program() {
    local candidate
    for candidate in "$(command -v "$1" || true)" /usr/sbin/"$1" /usr/lib/postgresql/*/bin/"$1" \
        "$installs"/bin/"$1" "$installs"/conda/bin/"$1"; do
        if [[ -x $candidate ]]; then
            echo "$candidate"
            return
        fi
    done
    return 1
}

# Unpacks a package, and those that it needs and the system lacks.
install_from_debian() {
    command -v apt-get >/dev/null || return 1
    local state=$installs/apt root=$installs/debian packages=("$1") archive binary
    mkdir -p "$state"/lists/partial "$state"/archives/partial "$root" "$installs"/bin
    local apt=(-qq -o Dir::State::Lists="$state"/lists -o Dir::Cache="$state" -o Debug::NoLocking=1 -o APT::Sandbox::User="$(id -un)")
    apt-get "${apt[@]}" update || true
    if [[ $1 == postgresql ]]; then
        packages=("$(apt-cache "${apt[@]}" depends postgresql | sed -n 's/.*Depends: \(postgresql-[0-9]*\)$/\1/p')")
    fi
    apt-get "${apt[@]}" install --yes --download-only --reinstall --no-install-recommends "${packages[@]}" || return 1
    for archive in "$state"/archives/*.deb; do
        dpkg-deb --extract "$archive" "$root"
    done
    # Each program gets a launcher that finds the unpacked libraries, wherever the folder is.
    for binary in "$root"/usr/{bin,sbin}/* "$root"/usr/lib/postgresql/*/bin/*; do
        [[ -f $binary ]] || continue
        cat >"$installs/bin/${binary##*/}" <<LAUNCHER
#!/bin/sh
root=\$(dirname "\$0")/../debian
machine=\$(uname -m)-linux-gnu
LD_LIBRARY_PATH=\$root/usr/lib/\$machine:\$root/lib/\$machine exec "\$root${binary#"$root"}" "\$@"
LAUNCHER
        chmod +x "$installs/bin/${binary##*/}"
    done
}

install_from_conda_forge() {
    command -v micromamba >/dev/null || return 0
    local action=create
    [[ ! -d $installs/conda ]] || action=install
    HOME=$installs micromamba "$action" --yes --quiet --root-prefix "$installs"/mamba --prefix "$installs"/conda --channel conda-forge "$1" || true
}

# Starts a Postgres with fsync on, exports DATABASE_URL, and removes it all when the script exits.
start_postgres() {
    local initdb port password
    initdb=$(program initdb postgresql)
    scratch=$(mktemp -d)
    as_owner=()
    trap stop_postgres EXIT
    if ((EUID == 0)); then
        # Postgres refuses to run as root, and another user may not be able to see into this checkout.
        as_owner=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups)
        if [[ $initdb == "$installs"/* ]] && ! "${as_owner[@]}" test -x "$initdb"; then
            cp -R "$installs" "$scratch"/programs
            initdb=$scratch/programs${initdb#"$installs"}
        fi
        chown nobody "$scratch"
    fi
    pg_ctl=$(dirname "$initdb")/pg_ctl
    password=$(od -An -N12 -tx1 /dev/urandom | tr -d ' \n')
    echo "$password" >"$scratch"/password
    (cd "$scratch" && ${as_owner[@]+"${as_owner[@]}"} "$initdb" --pgdata=data --username=postgres --pwfile=password \
        --auth=scram-sha-256 --encoding=UTF8 --locale=C --no-sync >/dev/null)
    for _ in 1 2 3 4 5; do
        port=$((20000 + RANDOM % 10000))
        if postgres_control start --log=log --options="-p $port -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c max_connections=300"; then
            export DATABASE_URL=postgresql://postgres:$password@127.0.0.1:$port/postgres
            return
        fi
    done
    cat "$scratch"/log >&2
    return 1
}

postgres_control() {
    (cd "$scratch" && ${as_owner[@]+"${as_owner[@]}"} "$pg_ctl" --pgdata=data --wait --silent "$@")
}

stop_postgres() {
    [[ ! -e $scratch/data/postmaster.pid ]] || postgres_control stop --mode=immediate || true
    rm -rf "$scratch"
}

# start_temporal [OPTION...]: starts Temporal's development server in a throwaway folder, and exports
# TEMPORAL_CLI and TEMPORAL_ADDRESS. Both server and folder go once the script has exited.
start_temporal() {
    local port folder
    TEMPORAL_CLI=$(program temporal temporalio-cli)
    export TEMPORAL_CLI
    for _ in 1 2 3 4 5; do
        port=$((20000 + RANDOM % 10000))
        folder=$(mktemp -d)
        (
            cd "$folder" || exit
            "$TEMPORAL_CLI" server start-dev --headless --ip=127.0.0.1 --port="$port" "$@" &
            trap 'kill -KILL $! || true; rm -rf "$folder"' EXIT
            while kill -0 $$ && kill -0 $!; do sleep 1; done
        ) </dev/null &>/dev/null &
        while kill -0 $! 2>/dev/null; do
            if "$TEMPORAL_CLI" operator namespace describe --namespace=default --address=127.0.0.1:"$port" --command-timeout=5s &>/dev/null; then
                export TEMPORAL_ADDRESS=127.0.0.1:$port
                return
            fi
            sleep 0.2
        done
    done
    echo "Could not start Temporal: try $TEMPORAL_CLI server start-dev" >&2
    return 1
}
