"""Kills, redeliveries, turns and uninstalls, on SQLite and on PostgreSQL."""

import os
import random
import signal

import sqlalchemy as sa

from support.app import command_event, pull_event, push_event, wait_for
from support.databases import outage


def test_a_killed_worker_s_pull_requests_each_end_with_one_comment_for_the_newest_head(org_on_each_store):
    org = org_on_each_store
    shared = bool(org.variables["CODE_CONTEXT_DATABASE_URL"])
    doomed = org.serve(lease_seconds=3, concurrency=1)
    heads = org.versions(4)
    shop, blog = org.repository("octo/shop"), org.repository("octo/blog")
    deliveries = [("opened", *pull_event(shop, shop.open_pull("v0"), "opened"))]

    # Its comment is posted, and its check run is not.
    reached = org.stall("POST", "/check-runs$")
    assert doomed.deliver(*deliveries[0][1:], "opened")[0] == 202
    assert reached.wait(90)
    survivor = org.serve("other disk" if shared else "data", lease_seconds=3)
    assert survivor.request("GET", "/health")[0] == 200

    blog.open_pull("v0")
    for hosted in (shop, blog):
        deliveries += [(f"{hosted.id}-{head}", *pull_event(hosted, hosted.update_pull(1, head))) for head in heads[1:]]
    deliveries *= 2
    random.Random(0).shuffle(deliveries)
    answers = [doomed.deliver(event, payload, name)[1]["status"] for name, event, payload in deliveries]
    assert (answers.count("queued"), answers.count("duplicate")) == (6, 8)
    assert survivor.events("started", repository=shop.name) == []  # Its first job still runs.
    doomed.stop(signal.SIGKILL)

    # Of each repository: one job that does the work, and the last delivery, which finds it done.
    wait_for(lambda: len(survivor.events("finished")) == 4)
    assert sorted(job["status"] for job in survivor.events("finished")) == ["completed"] * 2 + ["skipped"] * 2
    assert survivor.events("started", repository=shop.name)[0]["delivery"] == "opened"
    for hosted in (shop, blog):
        (comment,) = hosted.comments
        assert "total_v3" in comment["body"]
    assert {survivor.deliver(event, payload, name)[1]["status"] for name, event, payload in deliveries} == {"duplicate"}


def test_a_busy_repository_takes_one_slot_and_an_uninstall_leaves_nothing(org_on_each_store):
    org = org_on_each_store
    server = org.serve(lease_seconds=6, retry_seconds=0)
    org.versions(1)
    busy, quiet = org.repository("leaving/busy"), org.repository("staying/quiet", installation=2)
    server.run(*push_event(busy))
    reached = org.stall("GET", "busy/pulls/1$")
    for _ in range(5):
        server.deliver(*pull_event(busy, busy.open_pull("v0")))
    assert reached.wait(90)

    assert server.run(*push_event(quiet))["status"] == "completed"
    assert len(server.events("started", repository=busy.name)) == 2

    late = command_event(busy, 1, "/context", "maya")
    busy.installation = None
    server.run("installation", {"action": "deleted", "installation": {"id": 1}})
    server.wait("abandoned")
    server.deliver(*late, "late")
    server.wait("removed", delivery="late")
    wait_for(lambda: [path.name for path in (server.data_dir / "clones").iterdir()] == [f"2-{quiet.id}"])
    rows = every_row(org, server)
    assert "staying" in rows
    assert "leaving" not in rows
    assert server.stop() == 0
    assert not [path for path in server.data_dir.rglob("*") if path.is_file() and b"leaving" in path.read_bytes()]
    assert server.events(level="error") == []


def test_without_its_database_a_worker_acknowledges_nothing_and_loses_nothing(org, postgres_url):
    server = org.serve(database_url=postgres_url, lease_seconds=3, retry_seconds="0,0")
    org.versions(1)
    shop = org.repository("octo/shop")
    reached = org.stall("GET", "/pulls/1$")
    server.deliver(*pull_event(shop, shop.open_pull("v0")))
    assert reached.wait(90)
    with outage(os.environ["TEST_POSTGRES_URL"], postgres_url):
        assert server.deliver(*push_event(shop))[0] == 503
        wait_for(lambda: server.request("GET", "/health")[0] == 503)
        server.wait("crashed")
    assert server.wait("finished")["status"] == "completed"
    assert len(shop.comments) == 1


def every_row(org, server):
    url = org.variables["CODE_CONTEXT_DATABASE_URL"].replace("postgresql:", "postgresql+psycopg:")
    engine = sa.create_engine(url or f"sqlite:///{server.data_dir}/app.sqlite", poolclass=sa.NullPool)
    tables = [
        f"{schema}.{name}"
        for schema in (("public", "dbos") if url else ("main",))
        for name in sa.inspect(engine).get_table_names(schema)
    ]
    with engine.connect() as connection:
        return str([tuple(row) for table in tables for row in connection.execute(sa.text(f"SELECT * FROM {table}"))])
