"""Time each tool on a clone: python benchmarks/tools.py CLONE [--base REF] [--mcp]

Arguments are drawn from the clone with a fixed seed, and differ from call to call, so no answer is a repeat.
With --mcp, times are round trips to `code-context mcp` through the official client. The server works in a fresh copy of
the clone, in which files are then edited and committed.
"""

import argparse
import asyncio
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from mcp import Client, StdioServerParameters

from code_context.git.repository import Repository
from code_context.impact.change import read_change
from code_context.index.roles import is_test
from code_context.index.workspace import Workspace
from code_context.tools import Toolbox

CALLS = 11
EDITS = 3
AFTER_A_CHANGE = ("read_file", "symbol_context", "search_text", "search_ranked", "locate", "graph_query")


def draw_calls(change, chance):
    """One call of each tool, about a definition that some other file uses."""
    graph = change.head.graph
    used = [path for path in graph.code_paths if graph.users(path) and graph.symbols(path) and not is_test(path)]
    path = chance.choice(used)
    symbol = chance.choice(graph.symbols(path))
    place, folder = f"{path}:{symbol.line}", path.rpartition("/")[0]
    words = " ".join(re.findall(r"[A-Z]?[a-z]+", symbol.qualified)) or "main"
    patterns = [symbol.name, rf"\b{symbol.name}\(", rf"(def|class|function) \w*{symbol.name}"]
    return {
        "graph_query": {"query": chance.choice([words, symbol.name, change.head.areas.area_of(path).id])},
        "symbol_context": {"symbol": place},
        "symbol_impact": {"symbol": place},
        "search_text": {"pattern": chance.choice(patterns), "ignore_case": chance.random() < 0.3},
        "search_ranked": {"query": f"{words} {Path(path).stem}"},
        "locate": {"task": f"`{symbol.qualified}` gives a wrong result for {words}"},
        "read_file": {"path": chance.choice(used)},
        "list_files": {"path": chance.choice(["", folder, f"*{Path(path).suffix}"])},
        "token_tree": {"path": chance.choice(["", folder])},
        "signatures": {"path": chance.choice([path, folder])},
        "read_diff": {"path": chance.choice(["", *change.files])},
        "hotspots": {"path": chance.choice(["", folder])},
        "co_change": {"path": path},
        "blame": {"path": path, "start": symbol.line, "end": symbol.end_line},
        "file_history": {"path": path},
        "contributors": {"path": chance.choice(["", folder])},
        "git": {"command": chance.choice([f"log -5 --oneline -- {path}", "show --stat", f"log -p -1 -- {path}"])},
    }


async def milliseconds(call, name, arguments):
    start = time.perf_counter()
    await call(name, arguments)
    return (time.perf_counter() - start) * 1000


async def measure(call, rounds):
    print(f"{'tool':16}{'first ms':>10}{'median':>8}{'slowest':>9}")
    for name in rounds[0]:
        times = [await milliseconds(call, name, calls[name]) for calls in rounds]
        print(f"{name:16}{times[0]:10.0f}{statistics.median(times[1:]):8.0f}{max(times[1:]):9.0f}", flush=True)


def git(folder, *arguments):
    author = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com")
    subprocess.run(["git", "-C", folder, *author, *arguments], check=True)


async def measure_changes(call, rounds, copy):
    """The first tool pays for the new index. Each of the others pays for what it alone must bring up to date."""
    names = (*AFTER_A_CHANGE, "change_impact", "read_context")
    edited, committed = [], []
    for calls in rounds[:EDITS]:
        with (copy / calls["read_file"]["path"]).open("a") as file:
            file.write("\n")
        edited.append([await milliseconds(call, name, calls[name]) for name in names])
        git(copy, "commit", "--quiet", "--all", "--message", "Edit a file")
        committed.append([await milliseconds(call, name, calls[name]) for name in names])
    print(f"{'in turn, after':16}{'an edit':>10}{'a commit':>10}")
    for column, name in enumerate(names):
        medians = (statistics.median(row[column] for row in rows) for rows in (edited, committed))
        print(f"{name:16}" + "".join(f"{median:10.0f}" for median in medians))


async def measure_server(copy, base, rounds):
    start = time.perf_counter()
    command = ["-m", "code_context", "mcp", str(copy), "--base", base]
    async with Client(StdioServerParameters(command=sys.executable, args=command)) as client:

        async def call(name, arguments):
            result = await client.call_tool(name, arguments)
            assert not result.is_error, result.content

        await client.list_tools()
        print(f"Start-up: {(time.perf_counter() - start) * 1000:.0f} ms")
        print(f"First call, with no cache: {await milliseconds(call, 'list_files', {}):.0f} ms")
        rounds = [
            calls | {"read_context": {"area": calls["co_change"]["path"]}, "change_impact": {}} for calls in rounds
        ]
        await measure(call, rounds)
        await measure_changes(call, rounds, copy)


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--base", default="HEAD")
    parser.add_argument("--mcp", action="store_true")
    options = parser.parse_args()

    def read():
        return read_change(Workspace(Repository.open(options.clone)), options.base, None)

    sampled, chance = read(), random.Random(1)
    rounds = [draw_calls(sampled, chance) for _ in range(CALLS)]
    if options.mcp:
        with tempfile.TemporaryDirectory() as copy:
            git(options.clone, "clone", "--quiet", "--shared", ".", copy)
            time.sleep(1)  # Git reads a file in full until the index is a second newer than it.
            git(copy, "update-index", "--refresh")
            return await measure_server(Path(copy), options.base, rounds)
    change = read()  # Afresh: drawing the arguments has decoded part of the other graph.
    tools = Toolbox(change.head, change).tools()

    async def call_directly(name, arguments):
        tools[name](**arguments)

    return await measure(call_directly, rounds)


if __name__ == "__main__":
    asyncio.run(main())
