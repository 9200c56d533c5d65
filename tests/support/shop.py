"""A small project of three areas, for tests of pages and of the pipeline."""

import re

from support.changes import pinned

PRICES = '''\
"""Prices and taxes."""


def tax_rate(country):
    """The rate of tax in a country."""
    return 0.2 if country == "UK" else 0.1


def rounded(amount):
    return round(amount, 2)


def with_tax(amount, country):
    """Adds tax to an amount. Never rounds down."""
    return rounded(amount * (1 + tax_rate(country)))
'''
INVOICE = '''\
from billing.prices import rounded, with_tax


class Document:
    def title(self):
        return "Document"


class Invoice(Document):
    """What a customer owes for one order."""

    def __init__(self, lines, country):
        self.lines = lines
        self.country = country

    def subtotal(self):
        return rounded(sum(self.lines))

    def total(self):
        if not self.lines:
            return 0
        return with_tax(self.subtotal(), self.country)
'''
CART = '''\
from billing.invoice import Invoice
from billing.prices import with_tax


def checkout(lines):
    """Turns a cart into a total."""
    invoice = Invoice(lines, "UK")
    return invoice.total()


def quote(price):
    return with_tax(price, "UK")
'''
SHOP = {
    **pinned(Billing="billing/**", Store="store/**", Mail="mail/**"),
    "pyproject.toml": '[project]\nname = "shop"\ndescription = "Sells things."\n\n[tool.pytest.ini_options]\n',
    "README.md": "# Shop\n",
    "billing/__init__.py": '"""Works out what customers owe."""\n',
    "billing/prices.py": PRICES,
    "billing/invoice.py": INVOICE,
    "billing/test_prices.py": "from billing.prices import with_tax\n\ndef test_tax():\n    assert with_tax(1, 'UK')\n",
    "store/cart.py": CART,
    "mail/send.py": "def compose(to):\n    return 'To ' + to\n\n\ndef send(to):\n    return compose(to)\n",
}
TRUE_PAGE = """\
## Summary

Billing works out what is owed, in `Invoice` (`billing/invoice.py:9`), a kind of `Document` (`billing/invoice.py:4`).

## Key files

- `with_tax` (`billing/prices.py:13`) adds the rate that `tax_rate` (`billing/prices.py:4`) gives.
- `rounded` (`billing/prices.py:9`) keeps cents.

## Call flow

```mermaid
flowchart LR
  n0["checkout"]
  n1["Invoice.total"]
  n2["Invoice.subtotal"]
  n3["with_tax"]
  n4["tax_rate"]
  n0 --> n1
  n1 --> n2
  n1 --> n3
  n3 --> n4
```

## Blast radius

The store calls `Invoice.total` (`store/cart.py:8`).

## Risks

`Invoice.subtotal` (`billing/invoice.py:16`) rounds before tax.

## Change guidance

Keep `Document.title` (`billing/invoice.py:5`) short.

## Git context

`billing/prices.py` changes most.
"""


def false_citations(repo, page):
    """Checked against the work tree, with none of the product's code."""
    false = []
    for symbol, path, line in re.findall(r"(?:`([^`\n]+)` \()?`([^`\s]+):(\d+)(?:-\d+)?`", page):
        file = repo.path / path
        lines = file.read_text().splitlines() if file.is_file() else []
        if not 0 < int(line) <= len(lines) or symbol.rpartition(".")[2] not in lines[int(line) - 1]:
            false.append(f"{symbol} {path}:{line}")
    return false
