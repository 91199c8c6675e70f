"""Measures an installed peer on one workload, and prints one JSON line. `scripts/bench --peer` calls it.

PEERS_PARTITIONS sets Restate's partitions, and PEERS_POOL the others' connections to Postgres.
"""

import argparse
import contextlib
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import psycopg
from psycopg.sql import SQL, Identifier

HERE = Path(__file__).resolve().parent
INSTALLS = HERE.parent.parent / "target/peers"
WORKLOADS = ["seq10", "one1", "latency", "children", "wake", "long"]
WORKERS: dict[str, list[str | Path]] = {
    "restate": [INSTALLS / "restate/target/release/peer-restate"],
    "dbos": [INSTALLS / "tools/bin/node", INSTALLS / "dbos/bench.js"],
    "langgraph": [sys.executable, "-B", HERE / "langgraph/bench.py"],
}
COUNTERS = ["commits_per_run", "write_xacts_per_run", "wal_bytes_per_run"]

type Figures = dict[str, Any]


def work(peer: str, workload: str, **settings: str) -> Figures:
    command, env = [*WORKERS[peer], workload], {**os.environ, **settings}
    lines = subprocess.check_output(command, cwd=INSTALLS, env=env, text=True, timeout=300).splitlines()
    figures: Figures = json.loads(next(line for line in lines if line.startswith("RESULT "))[7:])
    return figures


@contextlib.contextmanager
def database(admin: psycopg.Connection) -> Iterator[str]:
    name = f"peer_{uuid.uuid4().hex[:12]}"
    admin.execute(SQL("CREATE DATABASE {}").format(Identifier(name)))
    try:
        yield name
    finally:
        admin.execute(SQL("DROP DATABASE {} WITH (FORCE)").format(Identifier(name)))


def counters(admin: psycopg.Connection, name: str) -> list[int]:
    time.sleep(0.5)  # Backends report their statistics as they exit.
    query = """SELECT xact_commit, pg_snapshot_xmax(pg_current_snapshot())::text,
        pg_current_wal_insert_lsn() - '0/0' FROM pg_stat_database WHERE datname = %s"""
    return [int(total) for total in admin.execute(query, [name]).fetchall()[0]]


def on_postgres(peer: str, workload: str) -> Figures:
    server = os.environ["DATABASE_URL"]
    with psycopg.connect(server, autocommit=True) as admin, database(admin) as name:
        url = urlsplit(server)._replace(path=f"/{name}").geturl()
        if workload != "seq10":
            return work(peer, workload, DATABASE_URL=url)
        work(peer, "setup", DATABASE_URL=url)  # Keeps migrations out of the counters.
        before = counters(admin, name)
        figures = work(peer, workload, DATABASE_URL=url)
        totals = zip(COUNTERS, before, counters(admin, name), strict=True)
        return figures | {key: (last - first) / figures["total_runs"] for key, first, last in totals}


def free_ports(count: int) -> list[str]:
    with contextlib.ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [str(it.getsockname()[1]) for it in sockets]


def on_restate(workload: str) -> Figures:
    home = INSTALLS / "restate"
    binary = next(home.glob("node_modules/@restatedev/restate-server-*/bin/restate-server"))
    node, admin, ingress, service = free_ports(4)
    # Its log is under target/, since a temporary folder may be in memory, where fsync is free.
    with tempfile.TemporaryDirectory(dir=home) as data:
        config = Path(data, "restate.toml")
        config.write_text(f"""
            base-dir = {json.dumps(f"{data}/store")}
            listen-mode = "tcp"
            bind-ip = "127.0.0.1"
            bind-port = {node}
            advertised-host = "127.0.0.1"
            disable-telemetry = true
            disable-prometheus = true
            log-filter = "warn"
            default-num-partitions = {int(os.environ.get("PEERS_PARTITIONS", "1"))}
            [admin]
            bind-address = "127.0.0.1:{admin}"
            disable-web-ui = true
            [ingress]
            bind-address = "127.0.0.1:{ingress}"
        """)
        with (
            (home / "server.log").open("w") as log,
            subprocess.Popen([binary, "--no-logo", "-c", config], cwd=data, stdout=log, stderr=log) as server,
        ):
            try:
                figures = work(
                    "restate", workload, ADMIN_PORT=admin, INGRESS_PORT=ingress, SERVICE_PORT=service
                )
                status = Path(f"/proc/{server.pid}/status").read_text()
                return figures | {"server_rss_mb": int(status.split("VmHWM:")[1].split()[0]) / 1024}
            except subprocess.SubprocessError as error:
                sys.exit(f"{error} The server's log is {log.name}.")
            finally:
                server.kill()


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench --peer", description=__doc__)
    parser.add_argument("peer", choices=WORKERS)
    parser.add_argument("workload", choices=WORKLOADS)
    seconds = os.environ.get("PEERS_SECONDS", "10")
    parser.add_argument("--seconds", type=float, default=seconds, help="how long a timed phase lasts")
    arguments = parser.parse_args()
    peer, workload = arguments.peer, arguments.workload
    os.environ.update(PEERS_SECONDS=str(arguments.seconds), DO_NOT_TRACK="1", LANGSMITH_TRACING="false")
    figures = on_restate(workload) if peer == "restate" else on_postgres(peer, workload)
    line = {"peer": peer, "workload": workload, **figures}
    print(json.dumps({key: round(it, 3) if isinstance(it, float) else it for key, it in line.items()}))


if __name__ == "__main__":
    main()
