import inspect
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from code_context.impact.change import read_change
from code_context.tools import Toolbox, ToolError, text


def test_descriptions_stay_short(tools):
    assert len(tools) == 17
    assert all(0 < len(inspect.getdoc(tool)) <= 120 for tool in tools.values())


def test_graph_query_goes_from_areas_to_definitions(tools):
    found = tools["graph_query"]("discount apply")
    area = re.search(r"shop/prices.py:1-5 function apply_discount \[(.+)\]", found)[1]
    assert f"{area}: " in tools["graph_query"]()
    assert "shop/prices.py, used by 1 files" in tools["graph_query"](area)
    assert "shop/prices.py" in tools["list_files"](area)
    assert "search_ranked" in tools["graph_query"]("zebra")


@pytest.mark.parametrize(
    "name", ["total", "Cart.total", "`Cart.total()`", "shop.cart.Cart.total", "shop/cart.py:6", "shop/cart.py#total"]
)
def test_symbol_context_cites_users_and_uses(tools, name):
    found = tools["symbol_context"](name)
    assert found.startswith("Cart.total shop/cart.py:5-6 (method")
    assert "shop/checkout.py:6 pay (calls)" in found
    assert "shop/cart.py:6 calls apply_discount, defined at shop/prices.py:1" in found


def test_namesakes_are_listed(tools, repo, tools_of):
    assert "Others of that name: shop/cart.py:8 (Cart.save)" in tools["symbol_context"]("save")
    repo.commit({"a.py": "def run(): ...\n", "b.py": "#\ndef run(): ...\n"})
    with pytest.raises(ToolError, match=r"a.py:1 \(run\); b.py:2 \(run\)"):
        tools_of(repo, "HEAD")["symbol_impact"]("run")


def test_symbol_impact_follows_callers_to_the_given_depth(tools):
    assert "checkout" not in tools["symbol_impact"]("apply_discount", 1).partition("Direct")[2]
    found = tools["symbol_impact"]("apply_discount", 3)
    assert "2 dependents and 1 test files" in found
    assert (
        "Direct (1):\n  shop/cart.py:6 Cart.total\n2 steps away (1):\n  shop/checkout.py:6 pay uses Cart.total" in found
    )
    assert "tests/test_checkout.py:5 test_pay" in found


def test_search_text_lists_code_before_tests(tools):
    assert tools["search_text"](r"\bpay\(") == ("shop/checkout.py:4 def pay():\ntests/test_checkout.py:5 assert pay()")
    assert tools["search_text"]("^a SHOP", "*.{md,rst}", ignore_case=True).startswith("README.md:1 ")
    assert tools["search_text"](r"pay\(\):\s+cart").startswith("No match")


def test_search_ranked_matches_parts_and_forms_of_words(tools):
    assert tools["search_ranked"]("how are discounts applied to the amount").startswith("shop/prices.py:1-5 in apply_d")
    assert tools["search_ranked"]("parcel").startswith("README.md:1-1\n  1: A shop.")
    assert tools["search_ranked"]("parcel", "shop").startswith("No passage")


def test_files_by_line_name_size_and_definition(tools):
    lines = "shop/cart.py:4-5 of 12 lines\n4: class Cart:\n5:     def total(self):"
    assert tools["read_file"]("./shop/cart.py", 4, 5) == tools["read_file"]("shop/cart.py:4-5") == lines
    assert tools["list_files"]("tests/") == "1 files\ntests/test_checkout.py 5 lines"
    assert tools["token_tree"]("README.md") == "All: 10 in 1 files\nREADME.md 10"
    outline = tools["signatures"]("shop/prices.py")
    assert re.match(r"shop/prices.py:1-5 def apply_discount\(amount, rate\):?  -- Lower an amount\n", outline)
    assert "total" not in tools["signatures"]("shop")


def test_the_diff_numbers_the_new_side(tools):
    assert tools["read_diff"]().split("\n")[:6] == [
        "shop/prices.py (modified, +1 -1)",
        " 1: def apply_discount(amount, rate):",
        ' 2:     """Lower an amount. Never below zero."""',
        "-     if rate > 1:",
        "+3:     if rate >= 1:",
        " 4:         return 0",
    ]


def test_history_figures_end_at_the_base(tools):
    assert tools["hotspots"]().startswith("In the last 4 commits:\nshop/prices.py 4 commits, 3 fixes")
    assert "shop/cart.py in 4 of its 4 commits" in tools["co_change"]("shop/prices.py")
    assert "Bo: 2 commits, 50%" in tools["contributors"]("shop")
    assert re.search(r"\(4\):\n  \w{10} 2023-11-18 Cy: Fix rounding 2\n", tools["file_history"]("shop/cart.py"))


def test_blame_groups_lines(tools):
    assert re.sub(r" \w{10} ", " ", tools["blame"]("shop/prices.py", 1, 4)).split("\n") == [
        "shop/prices.py:1-2 2023-11-15 Ada: Open the shop",
        "shop/prices.py:3 2023-11-19 Di: Treat a full rate as free",
        "shop/prices.py:4 2023-11-15 Ada: Open the shop",
    ]


def test_a_shallow_clone_blames_no_one_and_measures_nothing(shop, repo, tools_of):
    repo.git("pull", "-q", "--depth=1", shop.path.as_uri(), "main")
    tools = tools_of(repo, "HEAD")
    assert tools["blame"]("README.md") == "README.md:1 unknown: older than this shallow clone"
    assert tools["hotspots"]().startswith("Not measured")


@pytest.mark.parametrize(
    ("tool", "arguments", "advice"),
    [
        ("read_file", ["cart.py"], "Did you mean shop/cart.py?"),
        ("read_file", ["shop/cart.py", 99], "has lines 1-12"),
        ("list_files", ["nowhere"], "try list_files"),
        ("symbol_impact", ["zebra"], "graph_query"),
        ("search_text", ["pay("], "backslash"),
        ("signatures", ["README.md"], "read_file"),
        ("read_diff", ["README.md"], "with no path"),
        ("git", ["log shop/cart.py"], "Put paths after --"),
        ("git", ["log --graph"], "--oneline"),
    ],
)
def test_errors_say_what_to_try(tools, tool, arguments, advice):
    with pytest.raises(ToolError, match=re.escape(advice)):
        tools[tool](*arguments)


def test_large_answers_are_cut_and_their_pages_join_up(repo, tools_of):
    repo.commit({"a.txt": "a\n"})
    repo.commit({"long.txt": "".join(f"line {n} {'x' * (n % 7 * 90)}\n" for n in range(1, 301))})
    tools = tools_of(repo)
    for tool, argument in (("read_file", "start"), ("read_diff", "skip")):
        pages = [tools[tool]("long.txt")]
        while more := re.search(rf"with {argument}=(\d+)", pages[-1]):
            pages.append(tools[tool]("long.txt", int(more[1])))
        assert max(map(len, pages[:-1])) <= text.MAX_CHARS
        assert re.findall(r"(\d+): line \1 ", "\n".join(pages)) == [str(n) for n in range(1, 301)]
    assert tools["search_text"]("line").endswith("… more in long.txt")
    assert tools["git"]("show").endswith("Narrow it with -n, --stat or -- path.")


def test_a_diff_is_given_whole_while_it_fits_and_a_folder_always_gives_lines(repo, tools_of):
    repo.commit({"a.txt": "a\n"})
    repo.commit(
        {f"{folder}/{n}.txt": f"{'x' * 60}\n" * size for folder, size in (("mid", 15), ("big", 40)) for n in range(16)}
    )
    read = tools_of(repo)["read_diff"]
    assert read("mid").count("x" * 60) == 16 * 15
    assert read().startswith("32 files changed, too much to show")
    pages = [read("big")]
    while more := re.search(r"with skip=(\d+)", pages[-1]):
        pages.append(read("big", int(more[1])))
    assert "".join(pages).count("x" * 60) == 16 * 40


def test_a_range_and_a_short_tail_are_read_whole(repo, tools_of):
    repo.commit({"long.txt": f"{'x' * 35}\n" * 1000})
    read = tools_of(repo, "HEAD")["read_file"]
    assert read("long.txt", 101, 500).startswith("long.txt:101-500 of 1000 lines\n")
    assert read("long.txt", 801).startswith("long.txt:801-1000 of 1000 lines\n")
    assert text.MAX_CHARS < len(read("long.txt", 1, 1000)) <= text.MAX_RANGE_CHARS


def test_symbol_context_shows_a_short_body_and_callers_of_the_overridden_method(repo, tools_of):
    base = "class Base:\n    def check(self): ...\n    def run(self):\n        self.check()\n"
    long = "def long():\n" + "    print()\n" * 99
    repo.commit({"a.py": f"{base}class App(Base):\n    def check(self):\n        return 7\n{long}"})
    context = tools_of(repo, "HEAD")["symbol_context"]
    assert "overrides (1):\n  a.py:4 Base.run (calls)" in context("App.check")
    assert context("App.check").endswith("Source:\n6:     def check(self):\n7:         return 7")
    assert context("long").endswith("For its 100 lines, use read_file.")


def test_lines_are_counted_as_git_counts_them(repo, tools_of):
    repo.commit({"café.txt": b"\xef\xbb\xbfone\r\n\x0c\xe9\r\n\r\n" + b"y" * 900 + b" end\r\n"})
    tools = tools_of(repo, "HEAD")
    assert tools["search_text"]("^one$") == "café.txt:1 one"
    assert re.fullmatch("café.txt:4 …y+ end", tools["search_text"]("end$"))
    assert tools["search_text"]("^$") == "café.txt:3 "


def test_a_search_that_runs_out_of_time_says_so(tools, monkeypatch):
    monkeypatch.setattr(text, "MAX_SECONDS", -1)
    assert tools["search_text"]("pay").startswith("Incomplete")


@given(st.data())
def test_any_arguments_give_an_answer_or_advice(tools, data):
    words = [
        "shop",
        "/",
        "cart.py",
        ":",
        "1",
        "*",
        "{",
        ",",
        "}",
        "#",
        "..",
        "\0",
        "\n",
        "\ud800",
        "log ",
        "-- ",
        "(",
        "^",
    ]
    values = {str: st.lists(st.sampled_from(words)).map("".join), int: st.integers(), bool: st.booleans()}
    for tool in tools.values():
        try:
            found = tool(*(data.draw(values[p.annotation]) for p in inspect.signature(tool).parameters.values()))
        except ToolError as error:
            found = error.remedy
        assert 0 < len(found) <= text.MAX_CHARS


def test_search_finds_text_in_every_file_that_can_be_read(repo, tools_of):
    repo.commit({"plain.txt": "one\n"})
    repo.commit({"wide.txt": "one\r\nneedle\r\n".encode("utf-16"), "marked.txt": b"\xef\xbb\xbfneedle\n"})
    assert tools_of(repo)["search_text"]("^needle$") == "marked.txt:1 needle\nwide.txt:2 needle"


def test_a_search_of_history_starts_with_the_files_that_have_the_name(repo):
    repo.commit({"old.py": "settle()\n"}, "Call it early")
    repo.commit({"old.py": None, "[a].py": "def settle(): ...\n"}, "Define it")
    repo.commit({"notes.txt": "See settle.\n"}, "Describe it")
    git = Toolbox(read_change(repo.workspace(), "HEAD", None).head).tools()["git"]
    note, *commits = git("log --oneline -S settle").split("\n")
    assert note.startswith("Searched only the 2 files")
    assert [line.partition(" ")[2] for line in commits] == ["Describe it", "Define it"]
    everywhere = git("log --oneline -S settle -- .").split("\n")
    assert [line.partition(" ")[2] for line in everywhere] == ["Describe it", "Define it", "Call it early"]
