"""What people see on GitHub, with the real server, child processes and git."""

import random
from dataclasses import replace

import pytest

from support.app import command_event, pull_event, push_event, wait_for
from support.model_script import Player
from support.model_server import ModelServer


def test_the_life_of_a_fork_s_pull_request(org):
    server = org.serve(publish="commit", branch="context")
    _, second = org.versions(2)
    shop, github = org.repository("octo/shop"), org.github
    org.repository("octo/vault")

    assert server.run(*push_event(shop))["status"] == "completed"
    assert "shop/prices.py" in shop.check_runs[0]["output"]["text"]
    assert ".code-context/CONTEXT.md" in shop.git("ls-tree", "-r", "--name-only", "context")

    opened = pull_event(shop, shop.open_pull("v0", fork=True), "opened")
    server.run(*opened)
    (comment,) = shop.comments
    assert "total_v0" in comment["body"]

    shop.update_pull(1, second)
    server.run(*opened)  # Late: it names the first head.
    assert shop.comments == [comment]
    assert "total_v1" in comment["body"]
    assert server.run(*opened)["status"] == "skipped"

    comment["body"] = comment["body"].replace("total_v1", "outdated")
    assert server.run(*command_event(shop, 1, "/context", "stranger"))["status"] == "skipped"
    assert "outdated" in comment["body"]
    server.run("check_run", shop.payload(action="rerequested", check_run=shop.check_runs[-1]))
    assert "outdated" not in comment["body"]
    assert len(shop.check_runs) == 3

    grants = list(github.grants.values())
    assert all(grant.repositories == ["octo/shop"] for grant in grants)
    assert [grant.permissions["contents"] for grant in grants] == ["write"] + ["read"] * 5
    stored = b"".join(path.read_bytes() for path in server.data_dir.rglob("*") if path.is_file())
    secrets = (*github.grants, org.variables["APP_PRIVATE_KEY"].splitlines()[1])
    assert not [secret for secret in secrets if secret.encode() in stored or secret in server.output]


def test_the_daily_budget_belongs_to_one_installation(org):
    with ModelServer(Player()) as model:
        org.variables |= model.environment()
        server = org.serve(daily_token_budget=200_000, token_budget=200_000)
        org.versions(1)
        shop, other = org.repository("octo/shop"), org.repository("other/shop", installation=2)
        shop.permissions["maya"] = "write"
        player = model.respond
        model.respond = lambda request: replace(player(request), usage=(200_000, 0, 0, 0))
        assert server.run(*push_event(shop))["tokens"] == model.tokens >= 200_000

        calls = len(model.requests)
        shop.open_pull("v0")
        server.run(*command_event(shop, 1, "/context", "maya"))
        assert len(model.requests) == calls
        assert "token budget for today is spent" in shop.comments[-1]["body"]
        assert server.events("note", text="Starting from the last refresh.")

        assert server.run(*push_event(other))["tokens"] >= 200_000


def test_a_failed_publisher_is_tried_again_from_a_sparse_payload(org):
    server = org.serve(retry_seconds="0")
    org.versions(1)
    shop = org.repository("octo/shop")
    pull = shop.open_pull("v0")
    ends = {end: {"sha": pull[end]["sha"]} for end in ("head", "base")}
    repository = {"full_name": shop.name, "clone_url": str(shop.path)}
    org.github.fail("GET", "/pulls/1$", 404)
    org.github.fail("POST", "/comments$", 422)
    payload = {"installation": {"id": 1}, "repository": repository, "pull_request": {"number": 1, **ends}}
    assert server.run("pull_request", payload)["status"] == "partial"
    assert server.wait("finished", attempt=1)["status"] == "completed"
    assert len(shop.comments) == 1


@pytest.mark.parametrize(("limit", "reason"), [("job_seconds", "took over 1 s"), ("clones_megabytes", "is too large")])
def test_a_job_over_a_limit_says_so_on_the_commit(org, limit, reason):
    server = org.serve(**{limit: 1})
    org.source.commit({"noise.bin": random.Random(0).randbytes(1_500_000)})
    (head,) = org.versions(1)
    shop = org.repository("octo/shop")
    if limit == "job_seconds":
        org.stall("GET", "/pulls/1$")
    assert server.run(*pull_event(shop, shop.open_pull("v0")))["event"] == "failed"
    (check,) = wait_for(lambda: shop.check_runs)
    assert (check["head_sha"], check["output"]["title"], check["external_id"]) == (head, "Not analysed", "1")
    assert reason in check["output"]["summary"]
