// How figures are taken. It follows bench/src/method.rs.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

export interface Payload {
  step: number;
  ok: boolean;
  pad: string;
}

export interface Peer {
  chain(id: string, steps: number): Promise<Payload | undefined>;
  parent(id: string, children: number): Promise<number>;
  /** Starts a run that waits for a signal, and answers the action that sends it and awaits the result. */
  park(id: string): Promise<() => Promise<Payload | null>>;
}

type Action = () => Promise<unknown>;
type Figures = Record<string, number>;

const SECONDS = Number(process.env.PEERS_SECONDS ?? 10);

export const payload = (step: number): Payload => ({ step, ok: true, pad: "x".repeat(70) });

const now = (): number => performance.now();
const pause = (sample: number): Promise<void> => sleep(2 + ((sample * 7) % 5));
const rank = (ms: number[], quantile: number): number =>
  ms.toSorted((a, b) => a - b)[Math.ceil(quantile * ms.length) - 1] ?? NaN;

async function timed(action: Action): Promise<number> {
  const start = now();
  await action();
  return now() - start;
}

async function sample(action: Action, seconds: number, least: number, most: number): Promise<number[]> {
  const ms: number[] = [];
  const end = now() + seconds * 1000;
  while (ms.length < least || (ms.length < most && now() < end)) {
    await pause(ms.length);
    ms.push(await timed(action));
  }
  return ms;
}

function workloads(peer: Peer): Record<string, () => Promise<Figures>> {
  const chain = async (steps: number) => assert.equal((await peer.chain(randomUUID(), steps))?.step, steps);
  const parent = async () => assert.equal(await peer.parent(randomUUID(), 100), 100);

  async function flood(steps: number, seconds: number, width: number): Promise<[number, number]> {
    let runs = 0;
    const end = now() + seconds * 1000;
    const caller = async () => {
      for (; now() < end; runs++) await chain(steps);
    };
    const ms = await timed(() => Promise.all(Array.from({ length: width }, caller)));
    return [runs, ms / 1000];
  }

  async function throughput(steps: number): Promise<Figures> {
    const [warm] = await flood(steps, 3, 64);
    const [runs, took] = await flood(steps, SECONDS, 64);
    return { runs_per_s: runs / took, steps_per_s: (runs * steps) / took, total_runs: warm + runs };
  }

  return {
    setup: () => Promise.resolve({}),
    seq10: () => throughput(10),
    one1: () => throughput(1),
    async latency() {
      await flood(3, 2, 1);
      const ms = await sample(() => chain(3), SECONDS / 2, 30, 1000);
      return { p50_ms: rank(ms, 0.5), p99_ms: rank(ms, 0.99), samples: ms.length };
    },
    async children() {
      await sample(parent, 1, 1, 20);
      const ms = await sample(parent, SECONDS / 4, 3, 20);
      return { s_per_parent: rank(ms, 0.5) / 1000, samples: ms.length };
    },
    async wake() {
      const parked = [];
      const ms: number[] = [];
      for (let n = 0; n < 60; n++) parked.push(await peer.park(randomUUID()));
      await sleep(1000);
      for (const signal of parked) {
        await pause(ms.length);
        ms.push(await timed(async () => assert.equal((await signal())?.step, 1)));
      }
      return { p50_ms: rank(ms.slice(10), 0.5), samples: 50 };
    },
    async long() {
      await flood(10, 1, 1);
      return {
        ms_per_step_100: (await timed(() => chain(100))) / 100,
        ms_per_step_1000: (await timed(() => chain(1000))) / 1000,
      };
    },
  };
}

/** Measures the workload that the first argument names, prints its figures and exits. */
export async function drive(version: string, peer: Peer): Promise<void> {
  const workload = workloads(peer)[process.argv[2] ?? ""];
  assert(workload, "no such workload");
  const figures = await workload();
  const worker_rss_mb = Number(/VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))?.[1]) / 1024;
  const line = JSON.stringify({ version, ...figures, worker_rss_mb });
  process.stdout.write(`RESULT ${line}\n`, () => process.exit(0));
}
