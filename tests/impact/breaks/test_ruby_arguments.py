"""Ruby counts arguments only as it runs, so a call that no longer fits is a leftover."""

from support.breaks import judge_cases


def case(old, new, *calls):
    source = "class Cart§\n  def total({}); end\nend\n"
    user = "cart = Cart§.new\n" + "".join(f"cart.{call}\n" for call in calls)
    return {"a.rb": source.format(old), "b.rb": user}, {"a.rb": source.format(new)}


def test_a_call_that_the_new_parameters_refuse_is_doubted(repo):
    cases = {
        "added": case("a", "a, b", "total(1)", "total 1, &block", "total(*both)", "total(1, tax: 2)"),
        "keyword": case("", "tax:", "total", "total = 1", "total(**given)"),
        "dropped": case("a, b = 1", "a", "total(1)", "total(1, 2)"),
        "optional": case("a", "a, b = 1, *more, tax: 0, &block", "total(1)"),
        "optional first": case("a", "b = 1, a", "total(1)"),
        "forwarded": case("a, b", "...", "total(1, 2)"),
        "no keywords": case("a", "a, **nil", "total(1)"),
    }
    assert {name: rows for name, rows in judge_cases(repo, cases).items() if rows} == {
        "added": [f"?b.rb:{line} the call to `total` lacks the argument `b`" for line in (2, 3)],
        "keyword": ["?b.rb:2 the call to `total` lacks the argument `tax`"],
        "dropped": ["?b.rb:3 the call to `total` gives 2 arguments where 1 is taken"],
    }
