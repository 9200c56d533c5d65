import pytest

from code_context.impact.change import read_change
from code_context.tools import Toolbox
from support.repos import Repo

SHOP = {
    "shop/__init__.py": "",
    "shop/prices.py": '''
        def apply_discount(amount, rate):
            """Lower an amount. Never below zero."""
            if rate > 1:
                return 0
            return amount * (1 - rate)


        def round_cents(amount):
            return round(amount, 2)
    ''',
    "shop/cart.py": """
        from shop.prices import apply_discount


        class Cart:
            def total(self):
                return apply_discount(10, 0.1)

            def save(self):
                pass
    """,
    "shop/checkout.py": """
        from shop.cart import Cart


        def pay():
            cart = Cart()
            return cart.total()


        def save():
            pass
    """,
    "tests/test_checkout.py": "from shop.checkout import pay\n\n\ndef test_pay():\n    assert pay()\n",
    "README.md": "A shop. Parcels are shipped by courier.\n",
}


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    """Four commits, and then a change that edits a function."""
    repo = Repo(tmp_path_factory.mktemp("shop"))
    repo.commit(SHOP, "Open the shop")
    for number, author in enumerate(["Bo", "Bo", "Cy"]):
        edited = ("shop/prices.py", "shop/cart.py")
        files = {name: (repo.path / name).read_bytes() + b"# %d\n" % number for name in edited}
        repo.commit(files, f"Fix rounding {number}", author)
    prices = (repo.path / "shop/prices.py").read_bytes()
    repo.commit({"shop/prices.py": prices.replace(b"rate > 1", b"rate >= 1")}, "Treat a full rate as free", "Di")
    return repo


@pytest.fixture(scope="session")
def tools_of():
    def build(repo, base="HEAD~1", head="HEAD"):
        change = read_change(repo.workspace(), base, head)
        return Toolbox(change.head, change).tools()

    return build


@pytest.fixture(scope="session")
def tools(shop, tools_of):
    return tools_of(shop)
