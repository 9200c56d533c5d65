"""Each repository holds many cases, since a commit costs more than a case. A warning is marked with `!`."""

import json

from code_context.publish.check_run import annotations
from code_context.report.impact_text import render_impact
from support.changes import impact_of


def told(impact, kind):
    return {("!" if row.warn else "") + row.reason for row in impact.operations if row.kind == kind}


def edited(files, *replacements):
    """The files that differ once each (old, new) is applied."""
    changed = dict(files)
    for old, new in replacements:
        assert any(old in text for text in changed.values()), old
        changed = {path: text.replace(old, new) for path, text in changed.items()}
    return {path: text for path, text in changed.items() if text != files[path]}


API = """from fastapi import APIRouter, Depends
router = APIRouter(prefix="/users")
@router.delete("/{id}", dependencies=[Depends(require_admin)])
def remove(id): ...
@router.get("/me")
def me(user: CurrentUser): ...
@router.get("/all", dependencies=[Depends(require_admin), Depends(rate_limit)])
def every(): ...
@router.get("/moved", dependencies=[Depends(verify_token)])
def moved(): ...
@router.post("/signup")
def signup(): ...
"""
CONTROLLER = """class NotesController < ApplicationController
  before_action :require_login, only: [:edit, :destroy, :old]
  before_action :load_note
  def edit; end
  def destroy; end
  def old; end
end
"""


def test_routes_and_guards(repo):
    files = {
        "api.py": API,
        "views.py": "@login_required\ndef pay(request): ...\n@cache_page\ndef home(request): ...\n",
        "app/controllers/notes_controller.rb": CONTROLLER,
        "app/controllers/tags_controller.rb": "class TagsController < Base\n  def index; end\nend\n",
        "Orders.cs": "class Orders {\n  [HttpGet]\n  public void List() {}\n}\n",
        "tests/test_views.py": "@login_required\ndef view(request): ...\n",
    }
    change = edited(
        files,
        ('{id}", dependencies=[Depends(require_admin)]', '{key}"'),
        ("user: CurrentUser", ""),
        (", Depends(rate_limit)", ""),
        (", dependencies=[Depends(verify_token)])\ndef moved()", ")\ndef moved(_=Depends(verify_token))"),
        ("/signup", "/register"),
        ("@login_required\n", ""),
        ("@cache_page\n", ""),
        (", :destroy, :old]\n  before_action :load_note", "]"),
        ("  def old; end\n", ""),
        ("  def index", "  skip_before_action :authenticate_user!, only: %i[index feed]\n  def feed; end\n  def index"),
        ("[HttpGet]", "[HttpGet]\n  [AllowAnonymous]"),
    )
    impact = impact_of(repo, files, change)
    assert told(impact, "route") == {"!route `POST /users/signup` removed", "new route `POST /users/register`"}
    assert told(impact, "guard") == {
        "!`require_admin` taken off `DELETE /users/{key}`",
        "!`CurrentUser` taken off `GET /users/me`",
        "!`login_required` taken off `pay`",
        "!`require_login` taken off `destroy`",
        "!`authenticate_user!` now skipped for `index`",
        "!`AllowAnonymous` now opens `Orders.List`",
    }
    removed = next(row for row in impact.operations if row.kind == "route")
    assert (removed.change, removed.path, removed.line, removed.commit) == ("removed", "api.py", 11, impact.base)
    assert "Before you deploy\n  api.py:4" in render_impact(impact)
    assert "`login_required` taken off `pay`" in {each.message for each in annotations(impact)}


def test_variables_and_options(repo):
    files = {
        "app.py": "A = os.getenv('OLD_KEY')\nB = os.getenv('TIGHT_KEY', 1)\nC = os.getenv('MOVED_KEY')\n",
        "other.py": "D = os.environ['SHARED_KEY']\n",
        "cli.py": "p.add_argument('--keep-days')\np.add_argument('--quiet')\n",
    }
    change = {
        "app.py": "B = os.environ['TIGHT_KEY']\nD = os.environ['SHARED_KEY']\nE = os.environ['PAUSE_LIMIT']\n"
        "F = os.getenv('PAGE_SIZE', 5)\nG = os.getenv('CI')\nif os.getenv('PROXY'):\n    H = os.environ['PROXY']\n",
        "boot.rb": "ENV.fetch('MOVED_KEY', 1)\nENV.fetch('MAIL_HOST')\nENV.fetch('MAIL_PORT') { 25 }\n",
        "conf.go": 'package conf\nconst EnvLevel = "LOG_LEVEL"\ntype C struct { A int `env:"SSO_ON,default=0"` }\n',
        "tests/test_app.py": "os.environ['ONLY_IN_TESTS']\n",
        "cli.py": "p.add_argument('--keep-hours')\np.add_argument('--silent', '--quiet')\n",
    }
    impact = impact_of(repo, files, change)
    assert told(impact, "variable") == {
        "!new required variable `PAUSE_LIMIT`",
        "!new required variable `MAIL_HOST`",
        "!variable `TIGHT_KEY` is now required",
        "new variable `PAGE_SIZE` (has a default)",
        "new variable `MAIL_PORT` (has a default)",
        "new variable `PROXY` (no default where it is read)",
        "new variable `SSO_ON` (has a default)",
        "new variable `LOG_LEVEL`",
        "variable `OLD_KEY` is no longer read",
    }
    assert told(impact, "option") == {
        "!option `--keep-days` removed",
        "new option `--keep-hours`",
        "new option `--silent`",
    }
    assert [row.warn for row in impact.operations] == sorted((row.warn for row in impact.operations), reverse=True)


MODELS = {
    "shop/models.py": "from django.db import models\nclass Order(models.Model):\n"
    "    code = models.CharField(max_length=5)\n    paid = models.BooleanField()\n    #+\n"
    "class Line(models.Model):\n    note = models.TextField(help_text='a')\n",
    "shop/migrations/0001_initial.py": "CreateModel(name='Order', fields=['code', 'paid', 'early'])\n"
    "CreateModel(name='Line', fields=['note'])\n",
    "api/tables.py": "class UserBase(SQLModel):\n    email: str\n    #-\nclass UserIn(UserBase):\n    password: str\n"
    "class User(UserBase, table=True):\n    id: int\n",
    "api/alembic/versions/a1.py": "op.create_table('user', sa.Column('email'), sa.Column('id'))\n",
    "prisma/schema.prisma": 'model Site {\n  id Int\n  //+\n  @@map("websites")\n}\n',
    "prisma/migrations/01_init/migration.sql": 'CREATE TABLE "websites" ("id" INT);\n',
    "src/tag.entity.ts": "@Entity()\nexport class TagEntity {\n  @Column()\n  id: number\n  //-\n}\n",
    "src/migrations/1-init.ts": 'query(`CREATE TABLE "tag" ("id" int)`)\n',
    "src/main/java/Pet.java": '@Entity\n@Table(name = "pets")\npublic class Pet {\n  private int id;\n  //j\n}\n',
    "src/main/resources/db/changelog/1.xml": '<createTable tableName="pets"><column name="id"/></createTable>\n',
    "Entities/Basket.cs": "public class Basket {\n  public int Id { get; set; }\n  //c\n}\n",
    "Models/BasketView.cs": "public class BasketView {\n  //c\n}\n",
    "Migrations/ShopModelSnapshot.cs": 'modelBuilder.Entity("Shop.Basket", b => { b.Property<int>("Id"); });\n',
    "app/Category.php": "<?php\nclass Category {\n  protected $fillable = ['id'];\n  function setPinAttribute() {}\n}",
    "database/migrations/2020_1.php": "<?php Schema::create('categories', fn ($t) => $t->id());\n",
    "db/schema.rb": 'create_table "stories" do |t|\n  t.string "url"\nend\n',
    "db/migrate/1_init.rb": "create_table :stories do |t|\n  t.string :url\nend\n",
}


def test_fields_with_no_migration(repo):
    change = edited(
        MODELS,
        ("#+", "note = models.TextField()\n    early = models.TextField()\n    form = forms.CharField()"),
        ("max_length=5)\n    paid = models.BooleanField()", "max_length=9)"),
        ("help_text='a')\n", "help_text='b')\nclass Coupon(models.Model):\n    off = models.IntegerField()\n"),
        ("#-", "phone: str\n    items: list[Item] = Relationship()"),
        ("password: str", "password: str\n    again: str"),
        ("//+", "domain String?\n  owner User"),
        ("//-", "@Column({ nullable: true })\n  @Index()\n  color: string\n  plain: string"),
        ("//j", "private String chip;\n  @Transient\n  private int age;"),
        ("//c", "public string Buyer { get; set; }"),
        ("['id']", "['id', 'slug', 'pin']"),
        ('"url"', '"url"\n  t.string "title"'),
    )
    missing = ["Order.note", "User.phone", "Site.domain", "TagEntity.color", "Pet.chip", "Basket.Buyer"]
    assert told(impact_of(repo, MODELS, change), "migration") == {
        *(f"!`{name}` has no migration" for name in (*missing, "Category.slug", "stories.title")),
        "!`Order.code` is changed with no migration",
        "!`Order.paid` is removed with no migration",
        "!the new model `Coupon` has no migration",
    }


def test_new_migrations_that_drop_or_rename(repo):
    change = edited(MODELS, ("paid =", "settled ="), ("'early'])", "'early'])\nDeleteModel(name='Edited')")) | {
        "shop/migrations/0002_b.py": "migrations.RenameField(\n model_name='order',\n old_name='paid',\n"
        " new_name='settled')\nmigrations.RemoveField(model_name='line', name='size')\n",
        "api/alembic/versions/a2.py": "def upgrade():\n    op.drop_column('user', 'age')\n"
        "def downgrade():\n    op.drop_table('user')\n",
        "db/migrate/2_b.rb": "def down\n  drop_table :tags\nend\ndef up\n  rename_table :hats, :caps\nend\n",
        "database/migrations/2021_2.php": "<?php function up() { Schema::table('books', fn ($t) =>\n"
        "$t->dropColumn(['isbn', 'year'])); }\nfunction down() { Schema::drop('books'); }\n",
        "prisma/migrations/02_b/migration.sql": '-- DROP TABLE "a";\nALTER TABLE "websites" DROP COLUMN "rank";\n'
        'CREATE TABLE "new_b" ();\nDROP TABLE "b";\nALTER TABLE "new_b" RENAME TO "b";\n',
        "migrations/3_c.down.sql": "DROP TABLE c;\n",
    }
    dropped = ["line.size", "user.age", "books.isbn", "books.year", "websites.rank"]
    assert told(impact_of(repo, MODELS, change), "migration") == {
        *(f"!migration drops `{name}`" for name in dropped),
        "!migration renames `order.paid` to `settled`",
        "!migration renames `hats` to `caps`",
        "existing migration `0001_initial` edited, which changes no database that has run it",
    }


def test_a_secret_argument_is_not_shown_as_an_image_s_tag(repo):
    dockerfile = "ARG API_TOKEN=q7Zp2Lx9Vb4Nm8Rt\nFROM shop:${API_TOKEN}\n"
    impact = impact_of(repo, {"Dockerfile": "FROM shop:1\n"}, {"Dockerfile": dockerfile})
    assert [each.reason for each in impact.operations if each.kind == "image"] == ["image `shop` `1` → `${API_TOKEN}`"]


def test_images_workflows_and_dependencies(repo):
    files = {
        "Dockerfile": "ARG V=3.12\nFROM python:${V} AS build\nFROM build\n",
        "compose.yml": "services:\n  db:\n    image: postgres:16\n  cache:\n    image: redis\n",
        "k8s/broken.yml": "containers:\n- image: nginx:1\n",
        "chart/values.yaml": "image:\n  repository: shop\n  tag: v1\n",
        ".github/workflows/ci.yml": "on: [push]\npermissions:\n  contents: read\n",
        ".github/workflows/docs.yml": "on: push\npermissions: read-all\n",
        "package.json": json.dumps({"dependencies": {"a": "1", "b": "1"}, "devDependencies": {"c": "1"}}),
    }
    change = edited(
        files,
        ("3.12", "3.13"),
        ("16\n  cache:\n    image: redis", "17"),
        ("nginx:1", "[nginx:1"),
        ("v1", "v2"),
        ("[push]", "[push, pull_request_target]"),
        ("contents: read", "contents: write"),
        ("permissions: read-all\n", ""),
        ('"a": "1", "b"', '"a": "2", "d"'),
        ('"c": "1"', '"c": "2"'),
    )
    impact = impact_of(repo, files, change)
    assert told(impact, "image") == {
        "image `python` `3.12` → `3.13`",
        "image `postgres` `16` → `17`",
        "image `shop` `v1` → `v2`",
        "image `redis` removed",
    }
    assert told(impact, "workflow") == {
        "!workflow `ci` now runs on `pull_request_target`",
        "!workflow `ci` may now write `contents`",
        "!workflow `docs` no longer limits its permissions",
    }
    assert told(impact, "dependency") == {"dependency `a` `1` → `2`", "dependency `b` removed", "new dependency `d`"}


def test_an_operation_shows_no_password(repo):
    address = "git+https://ada:Zq7Lm2Xv9@example.com/lib.git"
    impact = impact_of(
        repo, {"requirements.txt": f"lib @ {address}@v1\n"}, {"requirements.txt": f"lib @ {address}@v2\n"}
    )
    (reason,) = told(impact, "dependency")
    assert "Zq7" not in reason and "ada:[redacted]@example.com/lib.git@v2" in reason


def test_a_model_whose_base_is_made_by_a_call_needs_a_migration_too(repo):
    models = "from django.db import models\nclass Meal(Tracked('meal'), models.Model):\n    name = models.TextField()\n"
    first = "migrations.CreateModel(name='Meal', fields=[('name', models.TextField())])\n"
    files = {"app/models.py": models, "app/migrations/0001_initial.py": first}
    impact = impact_of(repo, files, {"app/models.py": models + "    note = models.TextField()\n"})
    assert told(impact, "migration") == {"!`Meal.note` has no migration"}


def test_a_default_may_follow_a_conversion(repo):
    reads = {
        "a.ts": "Number(process.env.PAGE_SIZE) || 50\nparseInt(process.env['MAX_AGE'] as string, 10) || 5\n"
        "process.env.HOST_LIST?.split(',') ?? []\nif (isBad(process.env.API_HOST) || late) {}\n",
        "b.rb": "ENV['MAIL_HOST'].presence || 'localhost'\n",
    }
    assert told(impact_of(repo, {"a.ts": "", "b.rb": ""}, reads), "variable") == {
        *(f"new variable `{name}` (has a default)" for name in ("PAGE_SIZE", "MAX_AGE", "HOST_LIST", "MAIL_HOST")),
        "new variable `API_HOST` (no default where it is read)",
    }
