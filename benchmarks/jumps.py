"""Jumps about in a clone's history, and checks that each updated graph equals one built from nothing.

python benchmarks/jumps.py CLONE [--jumps 10] [--seed 0]
"""

import argparse
import random
import subprocess
import sys
from pathlib import Path

from code_context.git.repository import Repository
from code_context.index.build import build_graph
from code_context.index.graph import Graph
from code_context.index.workspace import Workspace

DISTANCES = (1, 5, 20, 60, 200, 1000)  # In commits. Only a short jump leaves most files as they were linked.


def differences(updated: Graph, rebuilt: Graph) -> list[str]:
    def view(graph: Graph, path: str) -> tuple[object, ...]:
        routes = [route for route in graph.bridges.routes if route.file == path]
        bridges = graph.bridges.mentioned.get(path)
        return graph.files[path], graph.edges_from(path), graph.unresolved(path), graph.links(path), routes, bridges

    return [path for path in rebuilt.files if view(updated, path) != view(rebuilt, path)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--jumps", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    listing = ["git", "-C", str(options.clone), "rev-list", "--first-parent", "HEAD"]
    commits = subprocess.run(listing, check=True, capture_output=True, text=True).stdout.split()
    chance, repo = random.Random(options.seed), Repository.open(options.clone)
    updating = Workspace(repo, use_cache=False)  # It keeps its last graph in memory.
    position, faults = chance.randrange(len(commits) // 2 + 1), 0
    build_graph(updating, commits[position])
    for _ in range(options.jumps):
        start = commits[position]
        position = (position + chance.choice((-1, 1)) * chance.choice(DISTANCES)) % len(commits)
        end = commits[position]
        rebuilt = build_graph(Workspace(repo, use_cache=False), end)
        wrong = differences(build_graph(updating, end), rebuilt)
        wrong += [path for path, reason in rebuilt.skipped.items() if reason == "linking failed"]
        if wrong:
            faults += 1
            print(f"{start[:10]} to {end[:10]}: {len(wrong)} files differ or failed, such as {wrong[:3]}")
    print(f"{options.jumps - faults} of {options.jumps} updates equal a rebuild")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
