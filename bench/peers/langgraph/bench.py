"""The compared workloads on LangGraph, with a checkpoint on Postgres before each next step."""

import asyncio
import itertools
import operator
import os
import uuid
from importlib.metadata import version
from typing import Annotated, Any, TypedDict

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.graph import END, START, StateGraph
from langgraph.types import Command, Send, interrupt
from method import Action, Payload, drive, expect, payload
from psycopg import AsyncConnection
from psycopg.rows import DictRow, dict_row


class Chain(TypedDict, total=False):
    steps: int
    out: Payload


class Family(TypedDict, total=False):
    steps: int
    done: Annotated[list[Payload], operator.add]


async def step(state: Chain) -> Chain:
    return {"out": payload(state["out"]["step"] + 1 if "out" in state else 1)}


async def again(state: Chain) -> str:
    return "step" if state["out"]["step"] < state["steps"] else END


async def child_step(state: Family) -> Family:
    return {"done": [payload(1)]}


async def fan_out(state: Family) -> list[Send]:
    return [Send("child", {}) for _ in range(state["steps"])]


async def wait(state: Chain) -> Chain:
    return {"out": interrupt("approval")}


CHILD = StateGraph(Family).add_node("step", child_step).add_edge(START, "step").compile()
GRAPHS: dict[str, StateGraph[Any]] = {
    "chain": StateGraph(Chain)
    .add_node("step", step)
    .add_edge(START, "step")
    .add_conditional_edges("step", again),
    "parent": StateGraph(Family).add_node("child", CHILD).add_conditional_edges(START, fan_out),
    "gate": StateGraph(Chain).add_node("wait", wait).add_edge(START, "wait"),
}


class LangGraph:
    def __init__(self, savers: list[AsyncPostgresSaver]) -> None:
        # A saver serializes its queries behind one lock, so runs take turns over several savers.
        self.graphs = {
            name: itertools.cycle([graph.compile(checkpointer=saver) for saver in savers])
            for name, graph in GRAPHS.items()
        }

    async def invoke(self, graph: str, run: uuid.UUID, value: object) -> dict[str, Any]:
        config: RunnableConfig = {"configurable": {"thread_id": str(run)}, "recursion_limit": 2000}
        return await next(self.graphs[graph]).ainvoke(value, config, durability="sync")

    async def chain(self, steps: int) -> None:
        expect((await self.invoke("chain", uuid.uuid4(), {"steps": steps}))["out"]["step"], steps)

    async def parent(self) -> None:
        state = await self.invoke("parent", uuid.uuid4(), {"steps": 100})
        expect(sum(out["step"] for out in state["done"]), 100)

    async def park(self) -> Action:
        run = uuid.uuid4()
        expect("__interrupt__" in await self.invoke("gate", run, {"steps": 1}), True)

        async def signal() -> None:
            expect((await self.invoke("gate", run, Command(resume=payload(1))))["out"]["step"], 1)

        return signal


async def connect() -> AsyncPostgresSaver:
    url = os.environ["DATABASE_URL"]
    return AsyncPostgresSaver(
        await AsyncConnection[DictRow].connect(
            url, autocommit=True, prepare_threshold=0, row_factory=dict_row
        )
    )


async def main() -> None:
    savers = [await connect() for _ in range(int(os.environ.get("PEERS_POOL", "8")))]
    await savers[0].setup()
    versions = f"{version('langgraph')} (checkpoint-postgres {version('langgraph-checkpoint-postgres')})"
    await drive(versions, LangGraph(savers))


asyncio.run(main())
