"""The routes file of Rails."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from code_context.frameworks.routers.calls import method_named
from code_context.frameworks.routers.code import CallsOfFile, Code
from code_context.frameworks.routers.model import (
    HTTP_METHODS,
    Mount,
    Ref,
    RouteFact,
    RouterPlace,
    RoutesFile,
    Routing,
    RoutingFact,
)
from code_context.languages.plurals import plural, singular
from code_context.paths import join

# Action, method, whether it is for one member, what follows in the path, and what precedes the name.
_ACTIONS = (
    ("index", "GET", False, "", ""),
    ("create", "POST", False, "", ""),
    ("new", "GET", False, "new", "new_"),
    ("edit", "GET", True, "edit", "edit_"),
    ("show", "GET", True, "", ""),
    ("update", "PATCH", True, "", ""),
    ("update", "PUT", True, "", ""),
    ("destroy", "DELETE", True, "", ""),
)
_CANONICAL = (":index", ":create", ":new", ":show", ":update", ":destroy")  # They add nothing to a resource's path.
_MAX_CONCERNS = 1000  # Concerns may use each other, and so multiply.


class _Position(NamedTuple):
    path: str = ""
    name: str = ""  # With a closing underscore.


class _Scope(NamedTuple):
    at: _Position = _Position()
    module: str = ""
    controller: str = ""
    middleware: tuple[str, ...] = ()
    member: _Position | None = None  # Directly inside a resource.
    collection: _Position | None = None
    names_last: bool = False  # `preview_photo` in a member block, but `admin_preview` in a namespace.
    outside: _Position = _Position()  # Without the resources around, for shallow ones.
    is_shallow: bool = False


class _Reader:
    def __init__(self, file: RoutesFile) -> None:
        self._file = file
        self._root = re.split(r"(?:^|/)config/routes", file.path)[0]
        self._concerns: dict[str, Code] = {}
        self._concerns_used = 0

    def facts(self) -> Iterator[RoutingFact]:
        return self._block(CallsOfFile(self._file).root, _Scope())

    def _block(self, code: Code | None, scope: _Scope) -> Iterator[RoutingFact]:
        for child in code.children if code else ():
            if child.is_call and child.receiver is None:
                yield from self._call(child, scope)
            else:
                yield from self._block(child, scope)

    def _call(self, call: Code, scope: _Scope) -> Iterator[RoutingFact]:
        name, block = call.name, call.field("block")
        given = [text for argument in call.arguments for text in argument.literals]
        if name in (*HTTP_METHODS, "match", "root"):
            yield from self._route(call, given, scope)
        elif name in ("resources", "resource"):
            for resource in given:
                yield from self._resource(call, resource, scope)
        elif name == "concern" and given and block:
            self._concerns[given[0]] = block
        elif name == "concerns":
            yield from self._use_concerns(given, scope)
        elif name == "draw" and given:
            yield Mount(_place(scope), Ref(module=join(self._root, "config/routes", given[0])))
        else:
            yield from self._block(block, _narrowed(call, given[0] if given else "", scope))

    def _use_concerns(self, names: list[str], scope: _Scope) -> Iterator[RoutingFact]:
        for name in names:
            self._concerns_used += 1
            if self._concerns_used < _MAX_CONCERNS and (block := self._concerns.pop(name, None)):
                yield from self._block(block, scope)
                self._concerns[name] = block

    def _route(self, call: Code, given: list[str], scope: _Scope) -> Iterator[RouteFact]:
        if on := call.option("on"):
            scope = _on(on, scope)
        target = call.option("to")
        is_elsewhere = "to" in call.options and target is None  # A redirect, or a Rack application.
        if call.name == "root":
            target, given = target or next(iter(given), None), [""]
        elif not call.arguments and call.options:  # get "/late" => "loans#overdue"
            written = next(iter(call.options))
            target, given = call.option(written), [written]
            is_elsewhere = target is None
        if not given:
            return
        word = given[0].strip("/").replace("-", "_")
        is_plain = re.fullmatch(r"[\w/]+", word) is not None
        controller, action = "", ""
        if target:
            controller, _, action = target.rpartition("#")
        elif is_plain:
            controller, _, action = word.rpartition("/")
        controller = call.option("controller") or controller or scope.controller
        action = call.option("action") or action
        usual_name = word.replace("/", "_") if is_plain else ""
        own = call.option("as") or ("root" if call.name == "root" else usual_name)
        name = f"{own}_{scope.at.name}".rstrip("_") if scope.names_last else scope.at.name + own
        path = call.option("path") or given[0]
        if scope.names_last and call.arguments and call.arguments[0].text in _CANONICAL:
            path = call.option("path") or ""
            name = name if call.option("as") else scope.at.name.rstrip("_")
        via = call.options["via"].literals if "via" in call.options else []
        for method in via or ["get" if call.name == "root" else call.name]:
            fact = RouteFact(_place(scope), method_named(method), path, call.line, name=name if own else "")
            yield fact if is_elsewhere else self._handled(fact, scope.module, controller, action)

    def _handled(self, route: RouteFact, module: str, controller: str, action: str, implied: bool = False) -> RouteFact:
        if not controller or not action:
            return route
        controller = join(module, controller).removeprefix("/")
        handler = Ref(member=action, module=join(self._root, "app/controllers", f"{controller}_controller"))
        return replace(route, handlers=(handler,), template=f"{controller}/{action}", implied=implied)

    def _resource(self, call: Code, resource: str, scope: _Scope) -> Iterator[RoutingFact]:
        is_many = call.name == "resources"
        is_shallow = scope.is_shallow or ("shallow" in call.options and call.options["shallow"].text == "true")
        segment, many = call.option("path"), call.option("as") or resource
        segment = resource if segment is None else segment
        one = singular(many) if is_many else many
        key = call.option("param") or "id"
        home = scope.outside if is_shallow and is_many else scope.at
        collection = _Position(f"{scope.at.path}/{segment}", f"{scope.at.name}{many}_")
        member = _Position(f"{home.path}/{segment}", f"{home.name}{one}_")
        nested = member
        if is_many:
            member = member._replace(path=f"{member.path}/:{key}")
            nested = nested._replace(path=f"{nested.path}/:{one}_{key}")
        module = join(scope.module, call.option("module") or "")
        controller = call.option("controller") or (resource if is_many else plural(resource))
        only = call.options["only"].literals if "only" in call.options else None
        left_out = call.options["except"].literals if "except" in call.options else []
        for action, method, is_for_one, suffix, name_start in _ACTIONS:
            if action in left_out or (only is not None and action not in only) or (action == "index" and not is_many):
                continue
            at = member if is_for_one else collection
            name = f"new_{scope.at.name}{one}" if action == "new" else name_start + at.name.rstrip("_")
            route = RouteFact(
                RouterPlace(middleware=scope.middleware), method, f"{at.path}/{suffix}", call.line, name=name
            )
            yield self._handled(route, module, controller, action, implied=only is None)
        inner = _Scope(
            nested, module, controller, scope.middleware, member, collection, not is_many, scope.outside, is_shallow
        )
        if "concerns" in call.options:
            yield from self._use_concerns(call.options["concerns"].literals, inner)
        yield from self._block(call.field("block"), inner)


def _place(scope: _Scope) -> RouterPlace:
    return RouterPlace(prefix=scope.at.path, middleware=scope.middleware)


def _on(where: str, scope: _Scope) -> _Scope:
    at = scope.member if where == "member" else scope.collection
    return scope._replace(at=at, names_last=True) if at else scope


def _narrowed(call: Code, first: str, scope: _Scope) -> _Scope:
    """The scope inside a call's block."""
    if call.name in ("member", "collection"):
        return _on(call.name, scope)
    if call.name == "shallow":
        return scope._replace(is_shallow=True)
    if call.name == "controller":
        return scope._replace(controller=first)
    if call.name in ("authenticate", "authenticated"):
        return scope._replace(middleware=(*scope.middleware, call.name))
    if call.name not in ("namespace", "scope", "with_options"):
        return scope
    implied = first if call.name == "namespace" else ""
    path, name = _option_or(call, "path", first), _option_or(call, "as", implied)

    def further(at: _Position) -> _Position:
        return _Position(f"{at.path}/{path}", f"{at.name}{name}_" if name else at.name)

    return scope._replace(
        at=further(scope.at),
        outside=scope.outside if scope.member else further(scope.outside),
        module=join(scope.module, _option_or(call, "module", implied)),
        controller=call.option("controller") or scope.controller,
    )


def _option_or(call: Code, key: str, default: str) -> str:
    """`nil` switches the default off."""
    if key in call.options and call.options[key].text == "nil":
        return ""
    given = call.option(key)
    return default if given is None else given


ROUTINGS = (Routing("Rails", r"(?:^|/)config/routes(?:/[\w/]+)?\.rb$", lambda file: _Reader(file).facts()),)
