"""Each repository holds many cases, since a commit costs more than a case. A line marked LEFT must get a row."""

from code_context.impact.assess import assess
from code_context.impact.change import read_change
from code_context.publish.check_run import annotations
from code_context.report.comment import render_comment
from code_context.report.impact_text import render_impact
from support.changes import impact_of, propose


def marked(files):
    texts = {path: text.decode("utf-16") if isinstance(text, bytes) else text for path, text in files.items() if text}
    return {(path, n) for path, text in texts.items() for n, line in enumerate(text.split("\n"), 1) if "LEFT" in line}


def check(repo, files, change):
    impact = impact_of(repo, files, change, max_file_bytes=2_000)
    assert {(row.path, row.line) for row in impact.leftovers} == marked(files | change)
    return impact


def reasons(impact):
    return {row.reason for row in impact.leftovers}


ORDER = "class Order:\n    def {}(self):\n        return 1 + 2\n\n    def {}(self):\n        return 'x' * 3\n"
MAIL = "def {}(to):\n    return to.strip()\n"
VET = "package a;\npublic class Vet {{\n  public int {}() {{ return 1; }}\n}}\n"


def test_definitions(repo):
    files = {
        "shop/__init__.py": "",
        "shop/order.py": ORDER.format("total_with_tax", "label"),
        "shop/mail.py": MAIL.format("deliver") + "\n\ndef format_date():\n    pass\n\n\nclass PagerDuty:\n    pass\n",
        "shop/dates.py": "def format_date():\n    return 2\n",
        "shop/settings.py": "HOOKS = ['shop.mail.deliver']  # LEFT\nOTHER = 'post.deliver'\n# shop.mail.deliver\n",
        "shop/templates/o.html": "{{ x.total_with_tax }} LEFT\n{{ order.label }} LEFT\n{{ field.label }}\n",
        "shop/wide.py": "from shop.mail import deliver\ndeliver(1)  # LEFT\n" + "x = 1\n" * 500,
        "notes.txt": "shop.mail.deliver LEFT\n".encode("utf-16"),
        "web/types.ts": "export interface CardProps {\n  title: string\n  size: number\n}\n",
        "web/other.html": "{{ props.title }}\n",
        "a/Vet.java": VET.format("getVisitCount"),
        "a/vet.html": "${vet.visitCount} LEFT\n",
        "tools/cart.ex": "defmodule Cart do\n  def add_line(x), do: x\nend\n",
        "tools/use.ex": "Cart.add_line(1) # LEFT\n",
        "README.md": "Call `total_with_tax`. LEFT\nWe deliver to PagerDuty.\nSee `format_date`.\n`PagerDuty()` LEFT\n",
        "CHANGELOG.md": "Add `total_with_tax`.\n",
        "shop/migrations/0001.sql": "select total_with_tax()\n",
        "vendor/lib/notes.txt": "`total_with_tax`\n",
    }
    change = {
        "shop/order.py": ORDER.format("gross", "caption"),
        "shop/mail.py": MAIL.format("send"),
        "a/Vet.java": VET.format("getVisits"),
        "web/types.ts": "export interface CardProps {\n  size: number\n}\n",
        "tools/cart.ex": "defmodule Cart do\n  def add_item(x), do: x\nend\n",
        "docs/upgrade-notes.md": "`total_with_tax` is now `gross`.\n",
    }
    impact = check(repo, files, change)
    assert {"`Order.total_with_tax` is now named `gross`", "`add_line` is now named `add_item`"} <= reasons(impact)
    assert {"shop/settings.py", "shop/templates/o.html"} <= {each.path for each in impact.dependents}


def test_a_name_that_lives_on_in_another_form_is_no_leftover(repo):
    files = {
        "app/models/note.rb": "class Note < Base\n  def short_title = 1\n  def word_count = 2\nend\n",
        "db/schema.rb": 'create_table "notes" do |t|\n  t.integer "word_count"\nend\n',
        "app/views/notes/show.html.erb": "<%= note.short_title %><%= note.word_count %>\n",
        "lib.py": "def slugify_text(x):\n    return x\n",
        "db.py": "import os\nURL = os.getenv('SHOP_URL')\nKEY = os.getenv('SHOP_KEY')\n",
        "start.sh": "curl $SHOP_KEY\n",
        "site/app.css": "a {}\n",
        "site/made.js": "made()\n",
        "README.md": "`slugify_text`, SHOP_URL, SHOP_KEY, site/app.css and site/made.js\n",
    }
    change = {
        "app/models/note.rb": "class Note < Base\n  alias_attribute :short_title, :title\nend\n",
        "lib.py": "from slugs import slugify_text\n",
        "db.py": "from conf import need\nURL = need('SHOP_URL')\n",
        "site/app.css": None,
        "site/app.scss": "$x: 1;\nb { c: $x }\n",
        "site/made.js": None,
        ".gitignore": "made.js\n",
    }
    check(repo, files, change)


def test_files(repo):
    files = {
        "static/img/old_logo.png": "one\n",
        "static/img/kept.png": "two\n",
        "docs/setup.md": "How to set up\n",
        "bin/rotate": "#!/bin/sh\n",
        "bin/other": "#!/bin/bash\n",
        "legacy/tools/a.txt": "three\n",
        "a/index.txt": "four\n",
        "b/index.txt": "five\n",
        "page.html": '<img src="/s/old_logo.png?v=1"> LEFT\n<img src="img/kept.png">\n//cdn.net/old_logo.png\n',
        "docs/index.md": "[Set up](setup.md) LEFT\nRun bin/rotate. LEFT\nWe rotate keys.\n"
        "index.txt\na/index.txt LEFT\n",
        "ci.yml": "paths: legacy/tools/** # LEFT\n",
    }
    gone = ["static/img/old_logo.png", "static/img/kept.png", "docs/setup.md", "bin/rotate", "legacy/tools/a.txt"]
    change = dict.fromkeys([*gone, "a/index.txt"]) | {
        "shop/static/img/kept.png": "two\n",
        "docs/guide/setup.md": "How to set up\n",
    }
    assert "`docs/setup.md` is now `docs/guide/setup.md`" in reasons(check(repo, files, change))


URLS = 'urlpatterns = [\n    path("orders/<int:pk>/{}/", pay, name="{}"),\npath("orders/", all, name="order-all")]\n'


def test_what_frameworks_declare(repo):
    files = {
        "shop/urls.py": URLS.format("pay", "order-pay"),
        "shop/cli.py": "import os\nos.environ['SHOP_TOKEN']\n"
        "p.add_argument('--keep-days')\np.add_argument('--force')\n",
        "shop/templates/shop/a.html": "{% url 'order-pay' 1 %} LEFT\n{% url 'order-all' %}\n",
        "web/pay.js": "post(`/orders/${id}/pay/`) // LEFT\nget('/orders/')\nget('https://bank.net/orders/1/pay')\n",
        "compose.yml": "SHOP_TOKEN: ${SHOP_TOKEN} # LEFT\n",
        "README.md": "shop --keep-days 3 LEFT\ngit push --force\n",
        "locales/en.json": '{"cart": {\n"empty": "None",\n"full": "All"}}\n',
        "locales/de.json": '{"cart": {"empty": "Leer"}}\n',
        "components/UserCard.vue": "<template><p>card</p></template>\n",
        "pages/a.vue": "<template>\n<user-card /> LEFT\n{{ $t('cart.empty') }} LEFT\n"
        "{{ $t('cart.full') }}\n</template>\n",
        "app/views/notes/_row.html.erb": "row\n",
        "app/views/notes/index.html.erb": "<%= render 'row' %> LEFT\n",
        "app/views/tags/index.html.erb": "<%= render 'row' %>\n",
    }
    change = {
        "shop/urls.py": URLS.format("settle", "order-pay-now"),
        "shop/cli.py": "import os\nos.environ['SHOP_SECRET']\np.add_argument('--days')\n",
        "locales/en.json": '{"cart": {\n"none": "None",\n"full": "All"}}\n',
        "components/UserCard.vue": None,
        "app/views/notes/_row.html.erb": None,
        "shop/templates/shop/b.html": "{% include 'shop/lost.html' %} LEFT\n{% include 'shop/a.html' %}\n"
        "{% extends 'admin/base.html' %}\n{% url 'order-lost' %} LEFT\n{% url 'login' %}\n",
    }
    impact = check(repo, files, change)
    assert {
        "the environment variable `SHOP_TOKEN` is now `SHOP_SECRET`",
        "the option `--keep-days` is now `--days`",
        "the translation key `cart.empty` is now `cart.none`",
        "the template `shop/lost.html` does not exist",
    } <= reasons(impact)
    assert "compose.yml:1" in render_impact(impact)
    assert "compose.yml:1" in render_comment(impact)
    assert ("compose.yml", "notice") in {(each.path, each.annotation_level) for each in annotations(impact)}


def test_a_catalog_that_stops_parsing_is_named_and_loses_no_key(repo):
    files = {"locales/en.yml": "cart:\n  empty: None\n", "a.js": "t('cart.empty')\n"}
    impact = check(repo, files, {"locales/en.yml": "cart: [\n  empty: None\n"})
    assert [(each.path, each.reason) for each in impact.skipped] == [("locales/en.yml", "its keys could not be read")]


def test_nothing_is_searched_unless_a_name_is_taken_away(repo, monkeypatch):
    monkeypatch.delattr("code_context.impact.leftovers.search.SearchResult._search")
    files = {"fee.py": "def fee():\n    # Ten.\n    return '#a'\n\n\ndef tax():\n    return 1  # One.\n"}
    impact = check(repo, files, {"fee.py": files["fee.py"].replace("#a", "#b").replace("One", "Uno")})
    assert [symbol.name for symbol in impact.changed_symbols] == ["fee"]


def test_what_was_not_read_is_said_and_does_not_pass_the_gate(repo):
    files = {"a.ex": "def go, do: 1\n", "b.ex": "def to, do: 1\n", "c.py": "def c():\n    return 1\n", "d.md": "c.sh\n"}
    change = {path: text.replace("1", "2") for path, text in files.items()}
    propose(repo, files | {"c.sh": "true\n"}, change | {"c.sh": None})
    comment = render_comment(assess(read_change(repo.workspace(), "main", "topic")))
    assert comment.startswith("### Code context: most of this change was not read (2 files of code)")
    assert "none found" not in comment
    done = repo.run("analyze", "--base", "main", "--fail-on", "broken", "--fail-on", "leftovers")
    assert done.returncode == 3
    assert "was not read (a.ex and b.ex)" in done.stderr
    assert "1 leftover, at d.md:1" in done.stderr


def test_harmless_edits_raise_no_api_change_cycle_or_dependent(repo):
    base = "class Base:\n    def run(self):\n        return 0\n"
    heir = "from base import Base\n\nclass {}(Base):\n    def run(self):\n        return {}\n"
    files = {
        "base.py": base,
        "left.py": heir.format("Left", 1),
        "right.py": heir.format("Right", "super().run()"),
        "up.py": "class A:\n    pass\n\nclass B(A):\n    def go(self):\n        pass\n",
        "pair.py": "class Pair:\n    def __init__(self, a):\n        self.a = a\n",
        "a.ts": "import { b } from './b'\nexport interface A {}\nb({})\n",
        "b.ts": "export function b(n: object) {}\n",
        "clock.js": "export function now(at) {\n  return at\n}\n",
    }
    change = {
        "left.py": heir.format("Left", 2),
        "up.py": "class A:\n    def go(self):\n        pass\n\nclass B(A):\n    pass\n",
        "pair.py": "from dataclasses import dataclass\n\n@dataclass\nclass Pair:\n    a: int\n",
        "b.ts": "import { A } from './a'\nexport function b(n: A) {}\n",
        "clock.js": None,
        "clock.ts": "export function now(at: Date): Date {\n  const copy: Date = new Date(at)\n  return copy\n}\n",
    }
    impact = impact_of(repo, files, change)
    assert impact.api == []
    assert impact.drift == []
    assert "right.py" not in {each.path for each in impact.dependents}


RAILS_ROUTES = """Rails.application.routes.draw do
  namespace :{} do
    resources :notes, only: [:index, :show]
  end
  resource :tag_cloud, only: :show do
    get :tag_zoom
  end
  resources :tags, only: :index do
    post :merge, on: :member # LEFT
  end
end
"""


def test_what_rails_joins_by_convention(repo):
    tags = "class TagsController < ActionController::Base\n  def index # LEFT\n  end\n  def {}\n    1\n  end\nend\n"
    files = {
        "Gemfile": "gem 'rails'\n",
        "lib/export.rb": "admin_notes_path = 'notes.csv'\nputs admin_notes_path\n",
        "app/assets/images/pen.svg": "<svg/>\n",
        "config/routes.rb": RAILS_ROUTES.format("admin"),
        "config/locales/en.yml": "en:\n  home:\n    top:\n      title: A\n      text: B\n",
        "app/controllers/tags_controller.rb": tags.format("merge"),
        "app/helpers/text_helper.rb": "module TextHelper\n  def excerpt(x) = x\n  def cover_path = 1\nend\n",
        "app/models/item.rb": "class Item < Base\n  enum :state, { needs_login: 1 }\nend\n",
        "app/models/sync.rb": "class Sync\n  def needs_login? = 1\n  def total_rows = 2\n  def stay = 3\nend\n",
        "app/models/tally.rb": "class Tally\n  def page_views = [1, 2, 3]\nend\n",
        "app/javascript/controllers/auto_save_controller.js": "export default class {}\n",
        "app/views/tags/index.html.erb": "<p>tags</p>\n",
        "app/views/home/_top.html.erb": "<%= link_to 'a', admin_notes_path %> LEFT\n<%= t('.title') %> LEFT\n"
        "<%= t('.text') %>\n<%= excerpt(a) %> LEFT\n<%= item.needs_login? %><%= site.page_views %>\n"
        '<a data-controller="menu auto-save"> LEFT\n<a href="/admin/notes/3"> LEFT\n',
    }
    change = {
        "config/routes.rb": RAILS_ROUTES.format("staff"),
        "config/locales/en.yml": "en:\n  home:\n    top:\n      text: B\n",
        "app/controllers/tags_controller.rb": tags.format("join"),
        "app/helpers/text_helper.rb": "module TextHelper\n  def cover_path = 1\nend\n",
        "app/models/sync.rb": "class Sync\n  def total_rows = 2\n  def stay = 3\nend\n",
        "app/models/tally.rb": None,
        "app/javascript/controllers/auto_save_controller.js": None,
        "app/views/tags/index.html.erb": None,
        "app/views/home/new.html.erb": "<%= link_to 'a', tag_search_path(1) %> LEFT\n<%= link_to 'b', tags_path %>\n"
        "<%= link_to 'c', cover_path %>\n<%= link_to 'd', tag_zoom_tag_cloud_path %>\n"
        "<%= image_tag 'pen.svg' %>\n<%= image_tag 'pencil.svg' %> LEFT\n",
    }
    assert {
        "`app/views/tags/index.html.erb`, the view of `TagsController.index`, is gone",
        "the route name `tag_search` does not exist",
        "the route `/admin/notes/{id}` is gone",
    } <= reasons(check(repo, files, change))


def test_spellings_of_options_settings_and_addresses(repo):
    program = 'package main\nfunc main() {{\n\tflag.Bool("{}", false, "")\n\tflag.Bool("{}", false, "")\n'
    program += '\tmux.HandleFunc("POST /{}", nil)\n}}\n'
    files = {
        "go.mod": "module example.com/reader/v2\n",
        "main.go": program.format("flush-all", "debug", "feeds/refresh"),
        "help.go": "package main\nconst help = `Use\n'--flush-all' to start anew. LEFT`\n",
        "reader.1": ".B \\-flush\\-all LEFT\n",
        "README.md": "$ reader --debug LEFT\n$ gcc --debug\nSet PAGE_SIZE.\n",
        "menu.html": '<form action="{{ path "/feeds/refresh" }}"> LEFT\n',
        "shop/settings.py": "PAGE_SIZE = getenv('PAGE_SIZE')\nLD_MAIL = getenv('LD_MAIL')\n",
        "shop/views.py": "from django.conf import settings\nsettings.PAGE_SIZE  # LEFT\n",
        ".env.example": "# LD_MAIL=LEFT\n",
        "res/app/res/drawable-night/logo.xml": "<vector/>\n",
        "res/app/res/layout/main.xml": '<a src="@drawable/logo"/> LEFT\n',
        "store.ts": "export function setShare(x) {}\nexport const kept = 1\n",
        "form.ts": "function f() {\n  const [share, setShare] = useState()\n  setShare(1)\n}\n",
    }
    change = {
        "main.go": program.format("flush", "trace", "feeds/reload"),
        "shop/settings.py": "PER_PAGE = getenv('PAGE_SIZE')\n",
        "res/app/res/drawable-night/logo.xml": None,
        "store.ts": "export const kept = 1\n",
    }
    check(repo, files, change)


def test_one_method_of_a_route_one_format_of_a_view_and_one_side_of_an_option(repo):
    api = 'from fastapi import FastAPI\napp = FastAPI()\n@app.get("/api/{}")\ndef a(): ...\n'
    api += '@app.post("/api/account")\ndef b(): ...\n'
    command = 'package cmd\nconst EnvPort = "SHOP_{}"\nfunc f() {{\n\tcmd.Flags().Bool("{}", false, "")\n'
    command += '\tcmd.Flags().GetBool("log-caller") // LEFT\n}}\n'
    urls = 'from django.urls import path\nurlpatterns = [path("a/", a, name="home")]\n'
    files = {
        "api.py": api.format("account"),
        "client.js": "axios.get('/api/account') // LEFT\naxios.post('/api/account', {})\n",
        "cmd.go": command.format("PORT", "log-caller"),
        "shop.1": "$SHOP_PORT LEFT\n",
        "shop/urls.py": urls,
        "app/views/notes/_note.html.erb": "<p>\n",
        "app/views/notes/_note.json.jbuilder": "json.id note.id\n",
        "app/views/notes/index.html.erb": "<%= render 'notes/note' %> LEFT\n",
        "app/views/notes/index.json.jbuilder": "json.partial! 'notes/note'\n",
    }
    change = {
        "api.py": api.format("me"),
        "cmd.go": command.format("LISTEN", "log-source"),
        "app/views/notes/_note.html.erb": None,
        "shop/templates/a.html": "{% url 'shop:nowhere' %} LEFT\n{% url 'shop:home' %}\n{% url 'admin:index' %}\n",
    }
    assert "the route `GET /api/account` is gone" in reasons(check(repo, files, change))


def test_an_import_of_several_lines_needs_no_row_beside_the_broken_call(repo):
    user = "from shop.mail import (\n    deliver_mail,\n)\n\ndeliver_mail(1)\n"
    files = {"shop/__init__.py": "", "shop/mail.py": MAIL.format("deliver_mail"), "shop/cart.py": user}
    impact = check(repo, files, {"shop/mail.py": MAIL.format("send_mail")})
    assert [(row.path, row.line) for row in impact.broken] == [("shop/cart.py", 5)]


def test_a_variable_whose_name_is_put_together_is_still_read(repo):
    names = ("OKTA_CLIENT_ID", "ZOOM_CLIENT_ID", "OKTA_REGION", "LIMIT_UPLOADS")
    files = {
        ".env.sample": "OKTA_CLIENT_ID=\nZOOM_CLIENT_ID=LEFT\nOKTA_REGION=LEFT\nLIMIT_UPLOADS=\n",
        "auth.ts": "".join(f"use(process.env.{name})\n" for name in names),
        "limits.py": "def limit(kind):\n    return os.getenv('LIMIT_' + kind.upper())\n",
    }
    change = {
        "auth.ts": "const idOf = (name) => process.env[`${name}_CLIENT_ID`]\nidOf('OKTA')\n",
        "upload.py": "limit('uploads')\n",
    }
    impact = check(repo, files, change)
    assert sorted(row.name for row in impact.operations) == ["OKTA_REGION", "ZOOM_CLIENT_ID"]


def test_a_route_name_is_gone_though_a_longer_one_ends_in_it(repo):
    routes = "get :login, to: 'sessions#new', as: '{}'\nnamespace :app do\n  get :login\nend\n"
    files = {
        "config/routes.rb": routes.format("login"),
        "app/views/home/show.html.erb": "<%= login_path %> LEFT\n<%= app_login_path %>\n",
    }
    check(repo, files, {"config/routes.rb": routes.format("sign_in")})


def test_each_route_of_one_view_is_paired_with_its_own_successor(repo):
    urls = "from django.urls import path\nfrom shop.views import meals\nurlpatterns = [path('{0}/', meals),\n"
    urls += "    path('{0}/<int:pk>/', meals)]\n"
    files = {
        "shop/urls.py": urls.format("api/meal-type"),
        "shop/views.py": "def meals(request, pk=0):\n    pass\n",
        "web/api.js": "fetch('/api/meal-type/') // LEFT\nfetch(`/api/meal-type/${id}/`) // LEFT\n",
    }
    assert reasons(check(repo, files, {"shop/urls.py": urls.format("api/meal-kind")})) == {
        "the route `/api/meal-type` is now `/api/meal-kind`",
        "the route `/api/meal-type/{pk}` is now `/api/meal-kind/{pk}`",
    }
