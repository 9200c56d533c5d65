"""Each framework's routes, with their whole path and their handler."""

import pytest

from support.indexes import index_of

DJANGO = {
    "site/urls.py": """
        from django.urls import include, path
        urlpatterns = [path("shop/", include("shop.urls"))]
    """,
    "shop/urls.py": r"""
        from django.urls import path, re_path
        from shop import views
        app_name = "shop"
        urlpatterns = [
            path("<int:pk>/", login_required(views.show), name="item"),
            re_path(r"^v/(?P<series>(?:\d{1,2}|new))/$", views.Series.as_view()),
        ]
    """,
    "shop/views.py": "def show(request): ...\nclass Series: ...\n",
}
FLASK = {
    "app.py": """
        from flask import Blueprint, Flask
        app = Flask(__name__)
        admin = Blueprint("admin", __name__, url_prefix="/old")
        @admin.route("/users/<id>", methods=["GET", "POST"])
        @login_required
        def user(id): ...
        class Log: ...
        def register(router, routes, view_func):
            for route in routes:
                router.add_url_rule(route, view_func=view_func)
        register(admin, routes=["/log"], view_func=Log.as_view("log"))
        app.register_blueprint(admin, url_prefix="/admin")
    """,
}
FASTAPI = {
    "main.py": """
        from fastapi import FastAPI
        from items import router
        BASE = "/api/v1"
        app = FastAPI()
        app.include_router(router, prefix=BASE)
    """,
    "items.py": """
        from fastapi import APIRouter, Depends
        router = APIRouter(prefix="/items")
        @router.delete("/{id}", dependencies=[Depends(is_admin)])
        def remove(id): ...
    """,
}
RAILS = {
    "config/routes.rb": """
        Rails.application.routes.draw do
          namespace :admin do
            resources :loans do
              post :renew, on: :member
            end
          end
          get "/late", to: "admin/loans#index"
        end
    """,
    "app/controllers/admin/loans_controller.rb": """
        class Admin::LoansController < ActionController::Base
          include Pagy::Backend
          def index; end
          def renew; end
        end
    """,
}
LARAVEL = {
    "routes/api.php": """
        <?php
        use App\\Posts;
        Route::prefix('blog')->middleware('auth')->group(function () {
            Route::put('/{id}', [Posts::class, 'update'])->name('posts.update');
        });
    """,
    "app/Posts.php": "<?php\nnamespace App;\nclass Posts { function update() {} }\n",
}
SPRING = {
    "Owners.java": """
        import org.springframework.web.bind.annotation.*;
        @RequestMapping("/owners")
        class Owners {
          @PreAuthorize("admin") @PostMapping("/{id}") void save() {}
        }
    """,
}
ASPNET = {
    "OrdersController.cs": """
        using Microsoft.AspNetCore.Mvc;
        [Route("api/[controller]")]
        public class OrdersController {
          [Authorize] [HttpGet("{id:int}")] public void Show() {}
        }
    """,
    "Pages/Cart/Index.cshtml": "@page\n",
    "Pages/Cart/Index.cshtml.cs": "class CartModel {}\n",
}
EXPRESS = {
    "app.js": "const express = require('express')\nconst app = express()\napp.use('/v1', require('./users'))\n",
    "users.js": """
        const router = require('express').Router()
        function show() {}
        router.get('/users/:id', auth, show)
        router.get(computed, show)
        module.exports = router
    """,
}
NEST = {
    "src/main.ts": "import { NestFactory } from '@nestjs/core'\napp.setGlobalPrefix('api')\n",
    "src/cats.ts": """
        @Controller('cats')
        export class Cats {
          @UseGuards(Jwt) @Patch(':id') update() {}
        }
    """,
}
FILES = {
    "next/next.config.js": "",
    "next/app/(shop)/cart/[id]/route.ts": "export function POST() {}\n",
    "nuxt/nuxt.config.ts": "",
    "nuxt/server/api/user.get.ts": "export default defineEventHandler(() => 1)\n",
    "kit/src/routes/feed/+server.ts": "export const GET = () => 1\n",
}
GO = {
    "go.mod": "module m\n",
    "main.go": """
        package main
        import ("net/http"; "github.com/go-chi/chi/v5"; "github.com/gin-gonic/gin")
        func show() {}
        func plain() { http.HandleFunc("GET /a/{id}", show) }
        func nested() {
            api := http.NewServeMux()
            api.HandleFunc("GET /v1/me", show)
            root := http.NewServeMux()
            root.Handle("/v1/", api)
        }
        func withChi() {
            r := chi.NewRouter()
            r.Route("/b", func(r chi.Router) { r.Use(auth); r.Post("/c", show) })
        }
        func withGin() { register(gin.New().Group("/d")) }
        func register(g *gin.RouterGroup) { g.PUT("/:id", show) }
    """,
}
GORILLA = {
    "go.mod": "module m\n",
    "main.go": """
        package main
        import "github.com/gorilla/mux"
        func show() {}
        func login() {}
        func Use(handler func(), middleware ...func()) {}
        func chained() {
            site := mux.NewRouter().StrictSlash(true)
            site.HandleFunc("/a", Use(show, may("edit"), login))
        }
        func reassigned() {
            root := mux.NewRouter()
            root = root.StrictSlash(true)
            router := root.PathPrefix("/api/").Subrouter()
            router.HandleFunc("/b", show)
        }
    """,
}
CASES = {
    "gorilla": (GORILLA, ["/a show may login", "/api/b show"]),
    "django": (DJANGO, ["/shop/{pk} show shop:item login_required", "/shop/v/{series} Series"]),
    "flask": (
        FLASK,
        [
            "GET /admin/users/{id} user admin.user login_required",
            "POST /admin/users/{id} user admin.user login_required",
            "/admin/log Log admin.log",
        ],
    ),
    "fastapi": (FASTAPI, ["DELETE /api/v1/items/{id} remove remove is_admin"]),
    "rails": (
        RAILS,
        [
            "GET /admin/loans LoansController.index admin_loans",
            "POST /admin/loans/{id}/renew LoansController.renew renew_admin_loan",
            "GET /late LoansController.index late",
        ],
    ),
    "laravel": (LARAVEL, ["PUT /api/blog/{id} Posts.update posts.update auth"]),
    "spring": (SPRING, ["POST /owners/{id} Owners.save PreAuthorize"]),
    "aspnet": (ASPNET, ["GET /api/Orders/{id} OrdersController.Show Authorize", "/Cart CartModel"]),
    "express": (EXPRESS, ["GET /v1/users/{id} show auth"]),
    "nest": (NEST, ["PATCH /api/cats/{id} Cats.update Jwt"]),
    "files": (FILES, ["GET /feed GET", "POST /cart/{id} POST", "GET /api/user"]),
    "go": (GO, ["GET /a/{id} show", "GET /v1/me show", "/v1", "POST /b/c show auth", "PUT /d/{id} show"]),
}


def described(route):
    return " ".join(filter(None, (route.label, route.handler.rpartition("#")[2], route.name, *route.middleware)))


@pytest.mark.parametrize("framework", CASES)
def test_routes(repo, framework):
    files, wanted = CASES[framework]
    repo.commit(files)
    assert list(map(described, index_of(repo).routes)) == wanted


def test_a_view_that_is_wrapped_under_its_own_name_is_still_the_function(repo):
    views = 'def show(request):\n    return render(request, "item.html")\nshow = staff_only(show)\n'
    repo.commit(DJANGO | {"shop/views.py": views, "shop/templates/item.html": "<p>\n"})
    route = index_of(repo).routes[0]
    assert (route.handler, route.template) == ("shop/views.py#show", "shop/templates/item.html")


def test_line_ends_and_a_byte_order_mark_change_nothing(repo):
    repo.commit(FASTAPI)
    plain = index_of(repo).routes
    texts = {path: (repo.path / path).read_text() for path in FASTAPI}
    repo.commit({path: text.replace("\n", "\r\n").encode("utf-8-sig") for path, text in texts.items()})
    assert index_of(repo).routes == plain != []


def test_a_file_nested_too_deeply_is_named(repo):
    repo.commit({"config/routes.rb": "scope :a do\n" * 600 + "end\n" * 600})
    assert index_of(repo).graph.bridges.unreadable == ["config/routes.rb"]


def test_rails_leaves_a_nil_prefix_and_a_usual_action_out_of_the_path(repo):
    routes = """
        namespace :api, path: nil do
          resources :tags, only: [] do
            collection do
              delete :destroy
              post :merge
            end
            post :update, on: :member
          end
        end
        namespace :shop, as: nil do
          get :cart
        end
    """
    repo.commit({"config/routes.rb": routes})
    assert [(route.label, route.name) for route in index_of(repo).routes] == [
        ("DELETE /tags", "api_tags"),
        ("POST /tags/merge", "merge_api_tags"),
        ("POST /tags/{id}", "api_tag"),
        ("GET /shop/cart", "cart"),
    ]
