import json
import re
from itertools import cycle

import pytest

from code_context.bundles.model import SECTIONS
from code_context.bundles.scoring import score
from support.indexes import index_of
from support.shop import SHOP, TRUE_PAGE


def tidy_page(line):
    sections = (
        f"## {title}\n\n" + "\n".join(f"- {line(n * 30 + i)}" for i in range(30)) for n, title in enumerate(SECTIONS)
    )
    return "\n\n".join(sections) + "\n\n```mermaid\nflowchart LR\n  Gateway --> Ledger --> Vault\n```\n"


INSIGHTFUL = TRUE_PAGE.replace(
    "## Change guidance",
    """\
- `Invoice.total` (`billing/invoice.py:19`) skips the country's tax when there are no lines, and gives zero.
- `tax_rate` (`billing/prices.py:4`) never fails: any country but the UK silently gets the lower rate.
- `with_tax` (`billing/prices.py:13`) multiplies the amount by the country's rate first, and rounds last.

## Change guidance""",
)
SYMBOLS = re.findall(r"`[\w.]+` \(`\S+`\)", TRUE_PAGE)
DIAGRAM = re.search(r"(?s)```mermaid.*?```", TRUE_PAGE)[0]


def page_of(*sentences):
    """Every section and every key symbol, each followed by one of the sentences."""
    items = [f"- {symbol} {sentence}" for symbol, sentence in zip(SYMBOLS, cycle(sentences))]
    sections = [f"## {title}\n\n{item}" for title, item in zip(SECTIONS, items, strict=False)]
    return "\n\n".join([*sections, *items[len(SECTIONS) :], DIAGRAM])


def test_a_short_page_that_explains_gets_full_marks(index):
    result = score(INSIGHTFUL, index)
    assert (result.total, result.area, result.failures, result.uncovered) == (5.0, "billing", (), ())


def test_a_page_that_only_points_falls_short_of_the_mark(index):
    assert 2.5 < score(TRUE_PAGE, index).total < 3.5


@pytest.mark.parametrize(
    "sentences",
    [
        [""],
        ["is defined here.", "is part of this area.", "is one of the symbols to know about."],
        ["exists because the invariant must hold before any failure, and so ensures the order of the amount."],
        [
            "is crucial because it guarantees that each country always behaves correctly.",
            "maintains the invariant of the design, so that a failure never reaches the amount.",
            "matters because ordering is essential to a robust, reliable tax system.",
        ],
    ],
    ids=["bare", "filler", "one stuffed sentence", "varied padding"],
)
def test_a_page_with_no_content_stays_low(index, sentences):
    result = score(page_of(*sentences), index, "billing")
    assert (result.total, result.scores.depth, result.failures) == (2, 0, ())


def test_a_page_of_falsehoods_on_real_lines_scores_at_most_one(index):
    page = page_of("is never used.", "is defined in `mail/send.py`.", "calls `compose`.", "is slow on Mondays.")
    result = score(page, index, "billing")
    assert result.citations.verified == result.citations.total and result.total <= 1


def test_what_was_not_confirmed_earns_less(index):
    one = INSIGHTFUL.replace("rounds last.", "rounds last.†").replace("gives zero.", "gives zero.†")
    assert 3.5 <= score(INSIGHTFUL, index, unconfirmed=True).total < score(one, index).total < 5


def test_a_page_that_misses_its_routes_does_not_pass(repo):
    views = """
        from flask import Flask
        from billing.prices import with_tax

        app = Flask(__name__)


        @app.get("/prices/<int:amount>")
        def price(amount):
            return with_tax(amount, "UK")
        """
    repo.commit({**SHOP, "billing/views.py": views})
    index = index_of(repo)
    without = score(INSIGHTFUL, index, "billing")
    assert without.total == 3.4 and "/prices/" in without.advice[0]
    assert score(INSIGHTFUL + "\nIt answers `GET /prices/{amount}`.", index, "billing").total > 4


def test_a_page_on_code_that_was_not_parsed_does_not_pass(repo):
    repo.commit({**SHOP, "billing/ledger.hs": "total = sum\n" * 400})
    result = score(INSIGHTFUL, index_of(repo), "billing")
    assert result.total == 3 and "not parsed" in result.advice[0]


@pytest.mark.parametrize(
    "line",
    [
        lambda n: f"`handler_{n}` (`billing/ghost_{n}.py:{n + 1}`) routes it.",
        lambda n: f"`with_tax` (`billing/prices.py:{9000 + n}`) adds tax.",
        lambda n: f"`handler_{n}` (`billing/prices.py:{n % 15 + 1}`) routes it.",
        lambda n: f"`checkout` (`billing/invoice.py:{n % 22 + 1}`) ends it.",
        lambda n: f"The `handler_{n}` routes it, at `billing/prices.py:{n % 15 + 1}`.",
        lambda n: f"The RefundManager routes it through `with_tax` (`billing/prices.py:13`), {n} times.",
        lambda n: f"The **Gateway** (`billing/{'prices' if n % 2 else 'invoice'}.py:{n % 15 + 1}`) takes step {n}.",
        lambda n: f"Something of great importance happens in step {n}.",
    ],
    ids=[
        "files",
        "lines",
        "symbols",
        "misplaced",
        "names beside lines",
        "names in prose",
        "plain words",
        "no citations",
    ],
)
def test_a_long_tidy_page_of_invention_scores_at_most_one(index, line):
    assert score(tidy_page(line), index, "billing").total <= 1


def test_a_real_diagram_and_real_file_names_do_not_lift_invention(index):
    diagram = "```mermaid" + TRUE_PAGE.split("```mermaid")[1].split("```")[0] + "```"
    files = ["billing/prices.py", "billing/invoice.py", "store/cart.py"]
    sections = (f"## {title}\n\n`{files[n % 3]}` holds vault {n}." for n, title in enumerate(SECTIONS))
    result = score("\n\n".join([*sections, diagram]), index, "billing")
    assert (result.scores.structure, result.scores.diagrams, result.total) == (5, 5, 1)


def test_a_path_in_plain_text_must_exist(index):
    result = score("Input/output goes from billing/prices.py to billing/ghost.py, and/or React/Next.js.", index)
    assert [failure.claim for failure in result.failures] == ["billing/ghost.py"]


def test_the_opening_of_a_class_stands_for_it(index):
    assert score("`Invoice` (`billing/invoice.py:12-14`) keeps lines.", index).failures == ()


def test_either_end_of_a_use_is_a_cross_reference(index):
    assert score("`checkout` (`store/cart.py:8`) asks for the total.", index, "billing").scores.cross_references == 5
    assert score("`checkout` (`store/cart.py:6`) asks for the total.", index, "billing").scores.cross_references == 0


def test_an_area_is_not_asked_for_what_it_lacks(index):
    result = score("`send` (`mail/send.py:5`) uses `compose` (`mail/send.py:1`).", index, "mail")
    assert result.total == 1.7  # Specificity, of three dimensions.
    assert [advice[:29] for advice in result.advice][1:] == [
        "Draw a Mermaid flowchart of 1",
        "Explain more (purpose, invari",
    ]


def test_true_lines_that_say_nothing_do_not_pass(index):
    page = tidy_page(lambda n: f"Step {n} matters, at `billing/invoice.py:{n % 22 + 1}`.").partition("```")[0]
    assert score(page, index).total < 1.5


def test_a_line_somewhere_in_a_function_covers_it(index):
    result = score("`with_tax` (`billing/prices.py:15`)", index)
    assert result.citations.verified == 1 and "`with_tax` (`billing/prices.py:13`)" not in result.uncovered


def test_repeats_earn_nothing(index):
    once = "## Summary\n\n`with_tax` (`billing/prices.py:13`) adds tax.\n\n"
    everywhere = "".join(once.replace("Summary", title) for title in SECTIONS)
    assert score(everywhere, index).total == score(once, index).total < 1.5


def test_padding_costs(index):
    padded = TRUE_PAGE + "\nThis robust module is carefully designed to be reliable." * 200
    assert score(padded, index).scores.specificity < 2


def test_true_citations_cannot_dilute_false_ones(index):
    false = TRUE_PAGE + "".join(f"\n- `billing/ghost_{n}.py:1`" for n in range(12))
    filler = "".join(f"\n- `billing/invoice.py:{a}-{b}`" for a in range(1, 22) for b in range(a, 22))
    assert score(false + filler + "\n- `rounded` (`billing/prices.py:9`)" * 200, index).total <= 1


def test_one_false_sentence_in_ten_caps_the_total(index):
    assert score(INSIGHTFUL + "\nSee also `rounded` (`billing/prices.py:4`).", index).total == round(
        5 * (9 / 10) ** 3, 1
    )


def test_hidden_citations_earn_nothing(index):
    assert score(f"<!--\n{TRUE_PAGE.replace('-->', '')}\n-->", index, "billing").total == 0


def test_a_key_symbol_left_out_costs_specificity(index):
    result = score(re.sub(r"- `rounded`.*\n", "", TRUE_PAGE), index)
    assert result.uncovered == ("`rounded` (`billing/prices.py:9`)",)
    assert result.scores.specificity == round(5 * 7 / 8, 1)


def test_a_true_page_about_another_area_does_not_pass(index):
    assert score(TRUE_PAGE, index, "mail").total <= 1


@pytest.mark.parametrize("saved", [INSIGHTFUL.encode(), b"\xef\xbb\xbf" + INSIGHTFUL.replace("\n", "\r\n").encode()])
def test_the_command_prints_the_contracts_fields(shop, tmp_path, saved):
    (tmp_path / "page.md").write_bytes(saved)
    printed = json.loads(shop.run("score", tmp_path / "page.md", "--json").stdout)
    assert printed["total"] == 5
    assert printed["citations"] == {"total": 11, "verified": 11}
    assert list(printed["scores"]) == ["specificity", "structure", "diagrams", "depth", "cross_references"]


def test_the_entry_page_is_not_told_to_become_a_bundle(shop, tmp_path):
    (tmp_path / "CONTEXT.md").write_text("See `with_tax` (`billing/prices.py:13`).\n\nOr `billing/ghost.py:1`.\n")
    printed = shop.run("score", tmp_path / "CONTEXT.md").stdout
    assert printed.startswith("CONTEXT.md is an entry page") and "To improve" not in printed
    assert "1 of 2 citations verified" in printed and "billing/ghost.py:1: no such file" in printed
    assert "entry page" in json.loads(shop.run("score", tmp_path / "CONTEXT.md", "--json").stdout)["advice"][0]


def test_a_use_in_the_evidences_own_words_is_a_cross_reference(index):
    assert (
        score("`Invoice.total` is used by `checkout` at `store/cart.py:8`.", index, "billing").scores.cross_references
        == 5
    )


def test_a_low_score_is_no_error_but_a_missing_file_is(shop):
    assert shop.run("score", "README.md").returncode == 0
    done = shop.run("score", "nothing.md")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "Cannot read nothing.md" in done.stderr


def test_an_area_without_calls_is_asked_for_no_diagram(repo):
    conf = "import lib\n\n" + "".join(f"option_{number} = {number}\n" for number in range(12)) + "v = lib.VERSION\n"
    config = '[[areas]]\nid = "site"\nname = "Site"\npaths = ["site/**"]\n'
    repo.commit({"site/conf.py": conf, "lib.py": "VERSION = 1\n", ".github/code-context.toml": config})

    advice = " ".join(score("`option_1` (`site/conf.py:4`) is one.", index_of(repo), "site").advice)

    assert "Cite more symbols" in advice and "flowchart" not in advice


def test_a_page_that_cites_no_area_is_not_told_that_its_code_was_not_parsed(index):
    advice = " ".join(score("# Shop\n\nIt sells things.\n", index).advice)
    assert ("not parsed" in advice, "Cite this repository's code" in advice) == (False, True)
