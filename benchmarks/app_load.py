"""The App under a burst of deliveries, with two workers, one of which is killed in mid-job.

    python benchmarks/app_load.py [--postgres postgresql://postgres@127.0.0.1/postgres]

GitHub is the tests' loopback stand-in, with real git remotes. Every socket is on 127.0.0.1. The deliveries go to
both workers in turn, shuffled, a fifth of them twice, while the workers already analyse. The exit status is 1 unless
the 99th percentile of acknowledgements is under 200 ms and each pull request has one comment, for its newest head.
"""

import argparse
import json
import math
import random
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from support.app import Organisation, pull_event, wait_for
from support.databases import postgres_database

REPOSITORIES, PULLS, PUSHES, DUPLICATES = 20, 2, 10, 100
TARGET_MS = 200
GIVE_UP_SECONDS = 900


def prepare(org):
    heads = org.versions(PUSHES)
    repositories = [org.repository(f"org{n % 4}/repo{n}", installation=1 + n % 4) for n in range(REPOSITORIES)]
    deliveries = []
    for hosted in repositories:
        for _ in range(PULLS):
            number = hosted.open_pull("v0")["number"]
            deliveries += [pull_event(hosted, hosted.update_pull(number, head)) for head in heads]
    named = [(event, json.dumps(payload).encode(), f"delivery-{n}") for n, (event, payload) in enumerate(deliveries)]
    chance = random.Random(0)
    named += chance.sample(named, DUPLICATES)
    chance.shuffle(named)
    return repositories, named


def burst(workers, deliveries, senders, rate):
    start = time.perf_counter()

    def send(turn):
        time.sleep(max(0, start + turn / rate - time.perf_counter()))
        sent = time.perf_counter()
        status, _ = workers[turn % len(workers)].deliver(*deliveries[turn])
        return status, (time.perf_counter() - sent) * 1000

    with ThreadPoolExecutor(senders) as pool:
        return list(pool.map(send, range(len(deliveries))))


def measure(org, shared, senders, rate):
    repositories, deliveries = prepare(org)
    workers = [org.serve("first"), org.serve("second" if shared else "first")]
    for worker in workers:
        worker.wait("listening")
    # One job stops between its comment and its check run. Whichever worker has it is killed after the burst.
    held = repositories[0]
    reached = org.stall("POST", f"{held.name}/check-runs$")
    start = time.perf_counter()
    answers = burst(workers, deliveries, senders, rate)
    burst_seconds = time.perf_counter() - start
    assert reached.wait(GIVE_UP_SECONDS)
    survivor, killed = sorted(workers, key=lambda each: unfinished(each, repository=held.name))
    killed.stop(signal.SIGKILL)

    def count(event, field=None):
        return sum(each[field] if field else 1 for worker in workers for each in worker.events(event))

    # Every stored delivery has either run to its end or been collapsed.
    wait_for(
        lambda: time.sleep(1) or count("finished") + count("started", "collapsed") >= count("queued"), GIVE_UP_SECONDS
    )
    pulls = [hosted.comments_on(number) for hosted in repositories for number in hosted.pulls]
    times = sorted(milliseconds for _, milliseconds in answers)
    return {
        "deliveries": len(answers),
        "acknowledged": sum(200 <= status < 300 for status, _ in answers),
        "duplicates": count("duplicate"),
        "burst_seconds": round(burst_seconds, 1),
        **{f"p{rank}_ms": round(times[math.ceil(len(times) * rank / 100) - 1], 1) for rank in (50, 99, 100)},
        "jobs_cut_short": unfinished(killed),
        "jobs_recovered": sum(each["jobs"] for each in survivor.events("recovered")),
        "analyses": sum(len(worker.events("finished", status="completed")) for worker in workers),
        "pull_requests": len(pulls),
        "with_one_newest_comment": sum(
            len(found) == 1 and f"total_v{PUSHES - 1}" in found[0]["body"] for found in pulls
        ),
        "total_seconds": round(time.perf_counter() - start, 1),
    }


def unfinished(worker, **where):
    return len(worker.events("started", **where)) - len(worker.events("finished", **where))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--postgres", help="a server on which a database may be created; without it, SQLite")
    parser.add_argument("--senders", type=int, default=8, help="deliveries in flight at once")
    parser.add_argument("--rate", type=float, default=100, help="deliveries a second, at most")
    options = parser.parse_args()
    database = postgres_database(options.postgres) if options.postgres else nullcontext("")
    with TemporaryDirectory() as folder, database as url, Organisation(folder, url, check_schemas=False) as org:
        result = measure(org, bool(url), options.senders, options.rate)
    print(json.dumps(result, indent=2))
    complete = (result["acknowledged"], result["with_one_newest_comment"]) == (
        result["deliveries"],
        result["pull_requests"],
    )
    sys.exit(not (complete and result["jobs_recovered"] and result["p99_ms"] < TARGET_MS))


if __name__ == "__main__":
    main()
