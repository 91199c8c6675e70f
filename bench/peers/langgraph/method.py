"""How figures are taken. It follows bench/src/method.rs."""

import asyncio
import json
import math
import os
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from time import perf_counter as now
from typing import NoReturn, Protocol, TypedDict

SECONDS = float(os.environ.get("PEERS_SECONDS", "10"))

type Action = Callable[[], Awaitable[None]]


class Payload(TypedDict):
    step: int
    ok: bool
    pad: str


class Peer(Protocol):
    """Each action ends once it holds the run's checked result."""

    async def chain(self, steps: int) -> None: ...

    async def parent(self) -> None: ...

    async def park(self) -> Action:
        """Starts a run that waits for a signal, and answers the action that sends it."""


def payload(step: int) -> Payload:
    return {"step": step, "ok": True, "pad": "x" * 70}


def expect(found: object, wanted: object) -> None:
    if found != wanted:
        raise ValueError(f"expected the result {wanted}, found {found}")


def rank(ms: list[float], quantile: float) -> float:
    return sorted(ms)[math.ceil(quantile * len(ms)) - 1]


async def pause(sample: int) -> None:
    await asyncio.sleep((2 + sample * 7 % 5) / 1000)


async def timed(action: Awaitable[None]) -> float:
    start = now()
    await action
    return (now() - start) * 1000


async def sample(action: Action, seconds: float, least: int, most: int) -> list[float]:
    ms: list[float] = []
    end = now() + seconds
    while len(ms) < least or (len(ms) < most and now() < end):
        await pause(len(ms))
        ms.append(await timed(action()))
    return ms


async def flood(peer: Peer, steps: int, seconds: float, width: int) -> tuple[int, float]:
    async def caller() -> int:
        runs = 0
        while now() < start + seconds:
            await peer.chain(steps)
            runs += 1
        return runs

    start = now()
    return sum(await asyncio.gather(*(caller() for _ in range(width)))), now() - start


async def measure(peer: Peer, workload: str) -> dict[str, float]:
    match workload:
        case "setup":
            return {}
        case "seq10" | "one1":
            steps = 10 if workload == "seq10" else 1
            warm, _ = await flood(peer, steps, 3, 64)
            runs, took = await flood(peer, steps, SECONDS, 64)
            return {"runs_per_s": runs / took, "steps_per_s": runs * steps / took, "total_runs": warm + runs}
        case "latency":
            await flood(peer, 3, 2, 1)
            ms = await sample(lambda: peer.chain(3), SECONDS / 2, 30, 1000)
            return {"p50_ms": rank(ms, 0.5), "p99_ms": rank(ms, 0.99), "samples": len(ms)}
        case "children":
            await sample(peer.parent, 1, 1, 20)
            ms = await sample(peer.parent, SECONDS / 4, 3, 20)
            return {"s_per_parent": rank(ms, 0.5) / 1000, "samples": len(ms)}
        case "wake":
            parked, ms = [await peer.park() for _ in range(60)], []
            await asyncio.sleep(1)
            for signal in parked:
                await pause(len(ms))
                ms.append(await timed(signal()))
            return {"p50_ms": rank(ms[10:], 0.5), "samples": 50}
        case "long":
            await flood(peer, 10, 1, 1)
            return {f"ms_per_step_{steps}": await timed(peer.chain(steps)) / steps for steps in (100, 1000)}
    raise ValueError("no such workload")


async def drive(version: str, peer: Peer) -> NoReturn:
    """Measures the workload that the first argument names, prints its figures and exits."""
    figures = await measure(peer, sys.argv[1])
    peak_kb = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    print("RESULT", json.dumps({"version": version, **figures, "worker_rss_mb": peak_kb / 1024}), flush=True)
    os._exit(0)
