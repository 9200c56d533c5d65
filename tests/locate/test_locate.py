import json

import pytest

from code_context.errors import UsageError
from code_context.index.index import build_index
from code_context.locate.rank import locate
from code_context.locate.survey import survey
from code_context.locate.task import MAX_TASK_CHARS, read_task
from code_context.locate.weights import WEIGHTS
from code_context.locate.word_index import WordIndex
from support.repos import Repo

TOKEN = "ghp_" + "a1B2" * 9
FILES = {
    "shop/web.py": """
        from flask import Flask, render_template

        from shop.basket import checkout

        app = Flask("shop")


        @app.get("/o/<int:number>/pdf")
        def show(number):
            return render_template("slip.html", total=checkout([]))
    """,
    "shop/templates/slip.html": "<p>{{ total }}</p>\n",
    "shop/basket.py": """
        from shop.money import settle


        def checkout(items):
            return settle(sum(items))
    """,
    "shop/money.py": """
        def settle(amount):
            if amount < 0:
                raise ValueError("a payment may not be less than nothing")
            return amount


        def parse_timezone(name):
            return name
    """,
    "shop/mail.py": f"KEY = '{TOKEN}'\n\n\ndef send(message):\n    return message\n",
    "shop/queue.py": "def push(job):\n    return job\n",
    "tests/test_money.py": "from shop.money import settle\n\n\ndef test_settle():\n    assert settle(1)\n",
    "README.md": "A shop with a checkout.\n",
}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("locate") / "repo")
    repo.commit(FILES)
    repo.commit({"shop/queue.py": FILES["shop/queue.py"] + "LIMIT = 1\n"}, "Stop the deadlock under load")
    for number in range(3):
        edits = {"shop/money.py": FILES["shop/money.py"] + f"    # {number}\n", "NEWS.md": f"{number}\n"}
        repo.commit(edits, f"Tidy {TOKEN}")
    return repo


@pytest.fixture(scope="module")
def index(store):
    return build_index(store.workspace(), store.git("rev-parse", "HEAD"))


@pytest.mark.parametrize(
    ("task", "path", "reason"),
    [
        ('I get "a payment may not be less than nothing"', "shop/money.py", "has the task's"),
        ("The time zone is wrong", "shop/money.py", "`parse_timezone` has the task's words"),
        ("调用parse_timezone时报错", "shop/money.py", "`parse_timezone`"),
        ("Make shop/queue.py settle the amount of a payment", "shop/queue.py", "named in the task"),
        ("Another deadlock", "shop/queue.py", "changed by a similar commit"),
        ("https://example.com/o/12/pdf?x=1 is blank", "shop/web.py", "handles `GET /o/{number}/pdf`"),
        (
            'Crash\nTraceback (most recent call last):\n  File "/usr/lib/python3/runpy.py", line 5\n'
            '  File "C:\\srv\\shop\\mail.py", line 4, in send',
            "shop/mail.py",
            "the task points at line 4",
        ),
    ],
)
def test_each_kind_of_clue_leads_to_its_file(index, task, path, reason):
    first = locate(index, read_task(task)).files[0]
    assert first.path == path
    assert reason in first.reason


def test_a_named_function_leads_on_to_what_it_calls(index):
    task = read_task("`checkout()` is wrong")
    assert locate(index, task).files[0].path == "shop/basket.py"
    reasons = {each.path: each.reasons for each in survey(index, task).candidates}["shop/money.py"]
    assert reasons["called"] == "`checkout` leads here"
    assert reasons["used_by_leaders"] == "used by `shop/basket.py`"


def test_the_answer_has_symbols_tests_and_companions(store):
    found = json.loads(store.run("locate", "--task", "`settle` refuses a refund", "--json").stdout)
    assert found["files"][0]["path"] == "shop/money.py"
    assert found["files"][0]["symbols"] == [{"name": "settle", "qualified": "settle", "line": 1, "end_line": 4}]
    assert found["tests"] == [{"path": "tests/test_money.py", "reason": "uses `shop/money.py`"}]
    assert found["companions"] == [{"path": "NEWS.md", "reason": "in 3 of the last 4 changes to `shop/money.py`"}]


def test_every_clue_has_a_weight(index):
    assert survey(index, read_task("settle")).candidates[0].features.keys() == WEIGHTS.keys()


def test_no_search_confirms_a_guess_at_a_secret(index):
    assert locate(index, read_task(TOKEN)).files == []


def test_only_new_contents_are_read_again(repo, monkeypatch):
    workspace = repo.workspace()
    WordIndex(workspace.cache).search(build_index(workspace, repo.commit(FILES)).graph, {})
    later = build_index(repo.workspace(), repo.commit({"shop/queue.py": "def pop():\n    pass\n"}))
    asked, texts = [], later.graph.texts
    monkeypatch.setattr(later.graph, "texts", lambda paths: texts(asked.extend(paths) or asked))
    search = WordIndex(later.workspace.cache).search(later.graph, {"pop": 1})
    assert asked == list(search.scores(search.texts, {"pop": 1})) == ["shop/queue.py"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_task_file_is_read_as_editors_save_it(store, tmp_path, encoding):
    (tmp_path / "task").write_bytes("\r\nThe time zone is wrong\r\nAlways.\r\n".encode(encoding))
    shown = store.run("locate", "--task-file", tmp_path / "task").stdout
    assert shown.startswith("Files, most likely first:\n  shop/money.py: `parse_timezone` has the task's words")


def test_names_and_paths_need_no_space_before_korean_or_chinese():
    task = read_task("shop/queue.py를 고치세요, 调用pushJob时")
    assert (task.paths[0].path, "pushJob" in task.names) == ("shop/queue.py", True)


def test_line_ends_and_the_form_of_accents_change_nothing():
    assert read_task("Cafe\u0301 is slow\rAlways") == read_task("Caf\u00e9 is slow\nAlways")


def test_a_binary_task_file_is_refused(store, tmp_path):
    (tmp_path / "shot.png").write_bytes(b"\x89PNG\0\0settle")
    assert "shot.png is not text" in store.run("locate", "--task-file", tmp_path / "shot.png").stderr


@pytest.mark.parametrize(
    ("text", "cause"), [(" \n", "no words"), ("a" * (MAX_TASK_CHARS + 1), "over the limit")], ids=len
)
def test_an_empty_or_huge_task_is_refused(text, cause):
    with pytest.raises(UsageError, match=cause):
        read_task(text)
