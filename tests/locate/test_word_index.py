from collections import Counter

import pytest
from rank_bm25 import BM25Plus

from code_context.index.index import build_index
from code_context.index.storage.cache import Cache
from code_context.locate.bm25 import table_of
from code_context.locate.word_index import WordIndex

WANTED = {"basket": 1, "refund": 2, "shop": 1, "ledg": 1}
FILES = {f"shop/part{number}.py": f"def basket():\n    return '{'refund ' * number}'\n" for number in range(25)}
EDITS = {"shop/part3.py": "def ledger():\n    pass\n", "shop/part4.py": None, "refund.md": "The ledger of a basket.\n"}


def test_a_table_scores_as_the_library_does_on_the_whole_texts():
    texts = [["pay", "pay", "shop", "bill"], ["shop"], ["pay", "shop", "shop"], ["other"] * 9]
    expected = dict(enumerate(BM25Plus(texts, delta=0).get_scores(["pay", "pay", "shop"])[:3]))
    query = {"pay": 2, "shop": 1, "absent": 1}
    for wanted in (None, query):
        table = table_of(map(Counter, [*texts, ["pay", "absent"]]), wanted)
        table.remove(4)
        assert table.ranker(query).scores(query) == pytest.approx(expected)


def scores(words, index):
    search = words.search(index.graph, WANTED)
    return [list(search.scores(each, WANTED).items()) for each in (search.texts, search.definitions, search.names)]


@pytest.mark.parametrize("kept", ["in memory", "in the cache"])
def test_tables_that_follow_commits_equal_new_ones(repo, kept):
    workspace = repo.workspace()
    first, second = (build_index(workspace, repo.commit(files)) for files in (FILES, EDITS))
    words = WordIndex(workspace.cache)
    at_first = scores(words, first)
    if kept == "in the cache":
        assert workspace.cache.get_many(["word-tables"])
        words = WordIndex(workspace.cache)
    assert scores(words, second) == scores(WordIndex(Cache(None, 10**9)), second) != at_first
    assert scores(words, first) == at_first


def test_stored_tables_shed_what_was_removed(repo):
    workspace, sizes = repo.workspace(), []
    for turn in range(3):
        index = build_index(workspace, repo.commit({path: f"{text}# {turn}\n" for path, text in FILES.items()}))
        WordIndex(workspace.cache).search(index.graph, WANTED)
        sizes.append(len(workspace.cache.get_many(["word-tables"])["word-tables"]))
    assert len(set(sizes)) == 1
