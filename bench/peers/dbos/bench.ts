// The compared workloads on DBOS.
import { DBOS } from "@dbos-inc/dbos-sdk";

import { drive, payload, type Payload } from "./method.ts";
import manifest from "./package.json" with { type: "json" };

const chain = DBOS.registerWorkflow(
  async (steps: number) => {
    let last: Payload | undefined;
    for (let n = 1; n <= steps; n++) {
      last = await DBOS.runStep(() => Promise.resolve(payload(n)), { name: "step" });
    }
    return last;
  },
  { name: "chain" },
);

const parent = DBOS.registerWorkflow(
  async (count: number) => {
    const child = (n: number) => DBOS.startWorkflow(chain, { workflowID: `${DBOS.workflowID}-c${n}` })(1);
    const handles = await Promise.all(Array.from({ length: count }, (_, n) => child(n)));
    const results = await Promise.all(handles.map((handle) => handle.getResult()));
    return results.reduce((sum, result) => sum + (result?.step ?? 0), 0);
  },
  { name: "parent" },
);

const gate = DBOS.registerWorkflow(() => DBOS.recv<Payload>("approval", 300), { name: "gate" });

DBOS.setConfig({
  name: "peer",
  systemDatabaseUrl: process.env.DATABASE_URL,
  systemDatabasePoolSize: Number(process.env.PEERS_POOL ?? 32),
  enableOTLP: false,
  tracingEnabled: false,
  logLevel: "error",
});
await DBOS.launch();

await drive(manifest.dependencies["@dbos-inc/dbos-sdk"], {
  chain: async (workflowID, steps) => (await DBOS.startWorkflow(chain, { workflowID })(steps)).getResult(),
  parent: async (workflowID, count) => (await DBOS.startWorkflow(parent, { workflowID })(count)).getResult(),
  async park(workflowID) {
    const handle = await DBOS.startWorkflow(gate, { workflowID })();
    return async () => {
      await DBOS.send(workflowID, payload(1), "approval");
      return handle.getResult();
    };
  },
});
