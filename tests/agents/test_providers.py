"""Each provider through its real SDK: what is sent, what is counted, and how failures end."""

import itertools
import json
import threading

import pytest

from support.model_requests import read_request
from support.model_rules import broken_rule
from support.model_runs import FINISH, Script, analyze, dispatch, shop
from support.model_script import SIGNATURE, Player
from support.model_server import Reply

PROVIDERS = ["bedrock", "anthropic", "openai"]


def failing_first(*faults):
    pending, player = list(faults), Player()
    return lambda request: pending.pop(0) if pending else player(request)


@pytest.mark.filterwarnings("error::DeprecationWarning", "error::UserWarning")
@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_whole_run_is_counted_exactly(repo, provider):
    def respond(request):
        reply = Player()(request)
        reply.usage = (100, 20, 3000, 400)
        return reply

    run = analyze(shop(repo), respond, provider)

    assert run.analysis.status == "completed"
    assert run.origins == {"billing": "model", "orders": "model"}
    assert SIGNATURE in run.read("bundles/BUNDLE.billing.md") and SIGNATURE in run.read("CONTEXT.md")
    usage, calls = run.analysis.usage, len(run.server.requests)
    counts = (usage.input_tokens, usage.output_tokens, usage.cache_read_tokens, usage.cache_write_tokens)
    assert (usage.calls, counts) == (calls, (100 * calls, 20 * calls, 3000 * calls, 400 * calls))
    opus = calls * (100 * 5 + 20 * 25 + 3000 * 0.5 + 400 * 6.25) / 1e6
    assert usage.cost == (None if provider == "openai" else pytest.approx(opus))
    assert json.loads(run.read("analysis_result.json"))["tokens"] == run.server.tokens


def test_bedrock_teams_get_our_model_region_and_thinking(repo):
    team_model = "eu.anthropic.claude-sonnet-4-6"
    run = analyze(shop(repo), region="eu-west-1", team_model_id=team_model, environment={"AWS_REGION": "us-east-1"})

    assert {request.model for request in run.coordinator} == {"global.anthropic.claude-opus-4-6-v1"}
    assert {request.model for request in run.teammates} == {team_model}
    for request in run.server.requests:
        assert "/eu-west-1/bedrock/" in request.headers["Authorization"]
        assert request.body["inferenceConfig"] == {"maxTokens": 16_000}
        fields = request.body["additionalModelRequestFields"]
        assert fields == {"thinking": {"type": "adaptive"}, "output_config": {"effort": "high"}}
        assert json.dumps(request.body).count("cachePoint") == 3
    assert "reasoningContent" in run.coordinator[1].body["messages"][1]["content"][0]
    assert run.coordinator[0].size < 21_000


def test_anthropic_requests_have_cache_points_and_the_modes_effort(repo):
    first = analyze(shop(repo), provider="anthropic", full=True).server.requests[0].body

    assert json.dumps(first).count("cache_control") == 3
    assert (first["output_config"], first["max_tokens"]) == ({"effort": "max"}, 32_000)


@pytest.mark.parametrize(
    "model", ["us.anthropic.claude-haiku-4-5-20251001-v1:0", "amazon.nova-pro-v1:0", "global.anthropic.claude-opus-5-5"]
)
def test_other_bedrock_models_get_only_what_they_accept_even_after_prose(repo, model):
    run = analyze(shop(repo), Script(Reply("I am done.")), model_id=model)

    assert len(run.coordinator) > 1
    assert "no verifiable bundle" in run.causes


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_permanent_throttle_costs_fewer_than_ten_requests(repo, provider):
    run = analyze(shop(repo), lambda _: Reply(status=429), provider)

    assert len(run.server.requests) == 8
    assert run.analysis.status == "partial" and "throttled" in run.causes
    assert set(run.origins.values()) == {"index"}
    assert "trying again" in run.progress.notes[0]


def test_teams_outlive_a_throttle_that_strikes_them_all_at_once(repo):
    together, arrivals = threading.Barrier(8, timeout=20), itertools.count()

    def team(_):
        if next(arrivals) >= 8:
            return Reply("Fine.")
        together.wait()
        return Reply(status=429)

    run = analyze(shop(repo), Script(dispatch(*"abcdefghijkl"), team=team))

    assert list(run.statuses.values()) == ["completed"] * 12


@pytest.mark.parametrize("teams", ["abcd", "abcdefgh", "abcdefghijkl"])
def test_parallel_teams_share_their_retries(repo, teams):
    def respond(request):
        return dispatch(*teams) if request.is_coordinator and not request.step else Reply(status=429)

    run = analyze(shop(repo), respond, retry_delay=0.002)

    assert len(run.server.requests) - 1 < 10
    assert set(run.statuses.values()) == {"failed"}


def test_no_retry_waits_past_the_deadline(repo):
    run = analyze(shop(repo), lambda _: Reply(status=429), retry_delay=30, max_duration=20)

    assert len(run.server.requests) == 1 and "throttled" in run.causes


@pytest.mark.parametrize("provider", PROVIDERS)
def test_outages_and_broken_streams_are_retried(repo, provider):
    faults = [Reply(status=503), Reply(status=408), Reply(midway="drop"), Reply(midway="stall")]
    if provider == "bedrock":
        faults += [Reply(midway=kind) for kind in ("end", "throttlingException", "serviceUnavailableException")]

    run = analyze(shop(repo), failing_first(*faults), provider, read_timeout=0.5)

    assert run.analysis.status == "completed"
    assert run.analysis.usage.tokens == run.server.tokens


@pytest.mark.parametrize(
    ("provider", "reply", "remedy"),
    [
        ("bedrock", Reply(status=403), "bedrock:InvokeModelWithResponseStream"),
        ("bedrock", Reply("The provided model identifier is invalid.", status=400), "CODE_CONTEXT_MODEL_ID"),
        ("bedrock", Reply("No.", stop="guardrail_intervened"), "declined"),
        ("anthropic", Reply(status=403), "ANTHROPIC_API_KEY"),
        ("openai", Reply(status=404), "CODE_CONTEXT_MODEL_ID"),
    ],
)
def test_what_no_retry_can_mend_gets_its_remedy_at_once(repo, provider, reply, remedy):
    run = analyze(shop(repo), lambda _: reply, provider)

    assert len(run.server.requests) == 1
    assert run.analysis.status == "partial" and remedy in run.causes


@pytest.mark.parametrize(
    ("provider", "unset", "remedy"),
    [("bedrock", "AWS_ACCESS_KEY_ID", "Provide AWS credentials"), ("anthropic", "ANTHROPIC_API_KEY", "Set ANTHROPIC")],
)
def test_missing_credentials_send_nothing(repo, provider, unset, remedy):
    run = analyze(shop(repo), provider=provider, environment={unset: ""})

    assert run.server.requests == [] and remedy in run.causes


def test_a_truncated_reply_is_asked_for_again(repo):
    cut = Reply("I will now", stop="max_tokens")

    mended = analyze(shop(repo), failing_first(cut, Reply("x", stop="malformed_tool_use")))
    endless = analyze(repo, lambda _: cut, rewrite=True)

    assert mended.analysis.status == "completed" and "cut off" in mended.server.requests[1].task
    assert len(endless.server.requests) == 3 and "truncated" in endless.causes
    assert endless.analysis.usage.tokens == endless.server.tokens


def test_a_truncated_reply_keeps_its_finished_calls(repo):
    calls = dispatch("whole", "cut").calls

    run = analyze(shop(repo), Script(Reply(calls=calls, stop="max_tokens"), FINISH))

    assert run.statuses == {"whole": "completed"}


@pytest.mark.parametrize(
    ("change", "rule"),
    [
        ({"messages": [{"role": "user", "content": [{"text": " "}]}]}, "blank"),
        ({"messages": [{"role": "user", "content": [{"toolResult": {"toolUseId": "a", "content": []}}]}]}, "toolUse"),
        ({"toolConfig": {"toolChoice": {"any": {}}}}, "force"),
        ({"inferenceConfig": {"temperature": 0}}, "temperature"),
        ({"system": [{"cachePoint": {}}] * 5}, "cache points"),
    ],
)
def test_the_fake_refuses_what_bedrock_refuses(change, rule):
    body = {
        "messages": [{"role": "user", "content": [{"text": "Hello"}]}],
        "additionalModelRequestFields": {"thinking": {"type": "adaptive"}},
    }

    def verdict(body):
        return broken_rule(read_request("/model/claude-opus-4-6/converse-stream", {}, json.dumps(body)))

    assert verdict(body) == "" and rule in verdict(body | change)
