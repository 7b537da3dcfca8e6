import * as fc from "fast-check";
import { rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { extractFacts } from "../../../src/languages/shared/bridges/extract";
import { fit, parseRequestUrl, routePath } from "../../../src/index/analysis/bridges/link/urls";
import { writeFiles } from "../../support/folders";
import { indexedProject, type TestProject } from "../../support/indexed";
import { filesOf, shop } from "./projects";

async function edges(project: TestProject, type: string) {
  await project.call("architecture", {});
  const sql = `SELECT s.name || ' > ' || t.name AS pair FROM edges e JOIN nodes s ON s.id = e.source_id
    JOIN nodes t ON t.id = e.target_id WHERE e.type = ? ORDER BY pair`;
  return project.db
    .prepare(sql)
    .all(type)
    .map(({ pair }) => pair);
}

async function check(
  text: string,
  expected: { routes?: string[]; middleware?: string[]; models?: string[]; flows?: string[] },
) {
  const project = await indexedProject(filesOf(text));
  const { endpoints, middleware, models } = await project.call("architecture", {});
  const found = {
    routes: endpoints.map(({ route, handler, middleware }) => [route, handler, ...middleware].join(" ")).sort(),
    middleware: middleware.map(({ name }) => name),
    models: models.map(({ framework, name, fields }) => `${framework} ${name}: ${fields.join(" ")}`),
    flows: await edges(project, "DATA_FLOWS"),
  };
  expect(found).toMatchObject(expected);
}

describe("routes", () => {
  test("Express: nested routers, a barrel, chains, controllers and middleware", () =>
    check(
      `
      --- app.ts
      import express from "express";
      import cors from "cors";
      import { api } from "./routes";
      const app = express();
      const VERSION = "/v1";
      app.use(cors());
      app.use(\`/api\${VERSION}\`, api);
      app.get("/health", (req, res) => res.send("ok"));
      app.get("port");
      --- routes/index.ts
      export { api } from "./api";
      --- routes/api.ts
      import { Router } from "express";
      import users from "./users";
      export const api = Router();
      api.use("/users", users);
      --- routes/users.ts
      import express from "express";
      import * as controller from "../controller";
      import { auth, wrap } from "../controller";
      const r = express.Router();
      r.get("/:id", auth, wrap(controller.show));
      r.route("/").get(controller.list).post(auth, controller.create);
      export default r;
      --- controller.ts
      import mongoose from "mongoose";
      const schema = new mongoose.Schema({ name: String, age: Number });
      export const User = mongoose.model("User", schema);
      export function show() {}
      export function list() {}
      export function create() {}
      export function auth() {}
      export function wrap(f) { return f; }
      `,
      {
        routes: [
          "GET /api/v1/users list",
          "GET /api/v1/users/{id} show auth",
          "GET /health GET /health",
          "POST /api/v1/users create auth",
        ],
        middleware: ["cors()"],
        models: ["Mongoose User: name age"],
      },
    ));

  test("Express in CommonJS, with router factories", () =>
    check(
      `
      --- app.js
      const app = require("express")();
      app.use("/a", require("./a"));
      app.use("/b", require("./b")({}));
      require("./c")(app);
      --- a.js
      const router = require("express").Router();
      function one() {}
      router.delete("/:id", one);
      module.exports = router;
      --- b.js
      const { Router } = require("express");
      function two() {}
      module.exports = function (db) {
        const router = Router();
        router.put("/x", two);
        return router;
      };
      --- c.js
      function three() {}
      module.exports = (app) => { app.post("/c", three); };
      `,
      { routes: ["DELETE /a/{id} one", "POST /c three", "PUT /b/x two"], middleware: [] },
    ));

  test("Fastify plugins and Hono sub-apps", () =>
    check(
      `
      --- fastify.ts
      import Fastify from "fastify";
      import books from "./books";
      const server = Fastify();
      server.addHook("onRequest", function logged() {});
      server.register(books, { prefix: "/books" });
      --- books.ts
      function list() {}
      function save() {}
      function guard() {}
      export default async function books(f) {
        f.get("/", { preHandler: guard }, list);
        f.route({ method: ["PUT", "POST"], url: "/:isbn", handler: save });
      }
      --- hono.ts
      import { Hono } from "hono";
      function read() {}
      function write() {}
      const posts = new Hono().get("/:id{[0-9]+}", read).post("/", write);
      const app = new Hono().basePath("/api");
      app.route("/posts", posts);
      `,
      {
        routes: [
          "GET /api/posts/{id} read",
          "GET /books list guard",
          "POST /api/posts write",
          "POST /books/{isbn} save",
          "PUT /books/{isbn} save",
        ],
        middleware: ["onRequest: logged"],
      },
    ));

  test("NestJS and Next.js", () =>
    check(
      `
      --- nest/main.ts
      import { NestFactory } from "@nestjs/core";
      async function bootstrap() { (await NestFactory.create({})).setGlobalPrefix("v2"); }
      --- nest/cats.ts
      import { Controller, Get, Post, UseGuards } from "@nestjs/common";
      import { Entity, Column } from "typeorm";
      export class Auth implements CanActivate {}
      @Entity()
      export class Cat { @Column() name: string; }
      @Controller("cats")
      export class Cats {
        @Get(":id")
        one() {}
        @UseGuards(Auth)
        @Post()
        add() {}
      }
      --- src/app/(shop)/api/items/[id]/route.ts
      export async function GET() {}
      export const DELETE = async () => {};
      --- src/pages/api/files/[...slug].ts
      export default function files() {}
      --- src/middleware.ts
      import { NextResponse } from "next/server";
      export function middleware() {}
      --- schema.prisma
      model Post {
        id Int @id
        title String
      }
      `,
      {
        routes: [
          "ANY /api/files/{slug*} files",
          "DELETE /api/items/{id} DELETE",
          "GET /api/items/{id} GET",
          "GET /v2/cats/{id} Cats#one",
          "POST /v2/cats Cats#add Auth",
        ],
        middleware: ["Auth", "middleware"],
        models: ["TypeORM Cat: name", "Prisma Post: id title"],
      },
    ));

  test("Flask: blueprints in a factory, and class-based views", () =>
    check(
      `
      --- site/__init__.py
      from flask import Flask
      def create_app():
          app = Flask(__name__)
          from . import auth, blog
          app.register_blueprint(auth.bp)
          app.register_blueprint(blog.bp, url_prefix="/posts")
          return app
      --- site/auth.py
      from flask import Blueprint
      from unittest import mock
      bp = Blueprint("auth", __name__, url_prefix="/auth")
      @bp.before_app_request
      def load_user(): pass
      @bp.route("/login", methods=("GET", "POST"))
      @limited
      def login(): pass
      @mock.patch("a.b")
      def patched(): pass
      --- site/blog.py
      import flask
      from flask.views import MethodView
      bp = flask.Blueprint("blog", __name__, url_prefix="/ignored")
      class Post(db.Model):
          title = db.Column(db.String)
      class Item(MethodView):
          def get(self, id): pass
      bp.add_url_rule("/<int:id>", view_func=Item.as_view("item"))
      `,
      {
        routes: ["GET /auth/login login limited", "GET /posts/{id} Item#get", "POST /auth/login login limited"],
        middleware: ["before_app_request: load_user"],
        models: ["SQLAlchemy Post: title"],
      },
    ));

  test("Django: includes, regular expressions and view sets", () =>
    check(
      `
      --- config/settings.py
      MIDDLEWARE = ["django.middleware.csrf.CsrfViewMiddleware"]
      --- config/urls.py
      from django.urls import include, path
      urlpatterns = [path("polls/", include("polls.urls"))]
      --- polls/urls.py
      from django.urls import include, path, re_path
      from rest_framework.routers import DefaultRouter
      from . import views
      router = DefaultRouter()
      router.register(r"votes", views.Votes)
      urlpatterns = [
          path("<int:pk>/", views.Detail.as_view()),
          path("api/", include(router.urls)),
      ]
      urlpatterns += [re_path(r"^archive/(?P<year>[0-9]{4})/$", login_required(views.archive))]
      --- polls/views.py
      def archive(request, year): pass
      class Detail(View):
          def post(self, request, pk): pass
      class Votes(ViewSet):
          def retrieve(self, request, pk): pass
      --- polls/models.py
      from django.db import models
      class Poll(models.Model):
          question = models.CharField()
      `,
      {
        routes: [
          "ANY /polls/archive/{year} archive",
          "GET /polls/api/votes/{pk} Votes#retrieve",
          "POST /polls/{pk} Detail#post",
        ],
        middleware: ["django.middleware.csrf.CsrfViewMiddleware"],
        models: ["Django Poll: question"],
      },
    ));

  test("Spring, called from Go", () =>
    check(
      `
      --- src/shop/Users.java
      package shop;
      import org.springframework.web.bind.annotation.*;
      @RestController
      @RequestMapping(Paths.API + "/users")
      public class Users {
        @GetMapping("/{id:[0-9]+}")
        public User one(@PathVariable long id) { return null; }
        @RequestMapping(value = {"/a", "/b"}, method = RequestMethod.PUT)
        public void two() {}
      }
      class Logging extends OncePerRequestFilter {}
      @Entity class User { private long id; private String name; }
      --- src/shop/Paths.java
      package shop;
      class Paths { static final String API = "/api"; }
      --- client.go
      package main
      import ("fmt"; "net/http")
      func load(base string, id int) { http.Get(fmt.Sprintf("%s/api/users/%d", base, id)) }
      `,
      {
        routes: ["GET /api/users/{id} Users#one", "PUT /api/users/a Users#two", "PUT /api/users/b Users#two"],
        middleware: ["Logging"],
        models: ["JPA User: id name"],
        flows: ["load > one"],
      },
    ));

  test("net/http, called from Java", () =>
    check(
      `
      --- main.go
      package main
      import "net/http"
      type Item struct { Name string \`json:"name"\` }
      func logged(next http.Handler) http.Handler { return next }
      func main() {
        api := http.NewServeMux()
        api.HandleFunc("GET /items/{id}", item)
        api.Handle("/files/{path...}", logged(http.HandlerFunc(file)))
        http.Handle("/v1/", http.StripPrefix("/v1", api))
      }
      --- handlers.go
      package main
      func item() {}
      func file() {}
      --- Client.java
      import org.springframework.web.client.RestTemplate;
      class Client {
        RestTemplate rest;
        void read(int id) { rest.getForObject("http://items:8080/v1/items/" + id, String.class); }
      }
      `,
      {
        routes: ["ANY /v1/files/{path*} file logged", "GET /v1/items/{id} item"],
        middleware: ["logged"],
        models: ["Go struct Item: Name"],
        flows: ["read > item"],
      },
    ));
});

describe("bridges", () => {
  test("a request reaches the most specific route with its method, and no other host's", () =>
    check(
      `
      --- server.py
      from flask import Flask
      app = Flask(__name__)
      @app.get("/api/users/<id>")
      def show(id): pass
      @app.get("/api/users/me")
      def me(): pass
      @app.delete("/api/users/<id>")
      def remove(id): pass
      @app.get("/status")
      def status(): pass
      --- http.ts
      import axios from "axios";
      export default axios.create({ baseURL: "http://localhost:5000/api" });
      export function send(method: string, path: string) { return fetch(\`/api\${path}\`, { method }); }
      --- client.ts
      import backend, { send } from "./http";
      const options = {};
      export const byId = (id) => backend.get(\`/users/\${id}\`, options);
      export const self = (query) => fetch("/api/users/me?full=" + query);
      export const drop = (id) => send("DELETE", "/users/" + id);
      export const wrongMethod = () => fetch("/status", { method: "POST" });
      export const elsewhere = () => fetch("https://status.example.com/status");
      export const notHttp = (map) => map.get("/status");
      export class Service {
        private url = "/api/users";
        constructor(private http) {}
        load(id) { return this.http.get(\`\${this.url}/\${id}\`); }
      }
      --- job.py
      import os, requests
      def poll():
          url = os.environ["HOST"] + "/status"
          return requests.get(url)
      `,
      { flows: ["byId > show", "drop > remove", "load > show", "poll > status", "self > me"] },
    ));

  test("publishers reach consumers", () =>
    check(
      `
      --- topics.ts
      export enum Topic { Paid = "order.paid" }
      --- publish.ts
      import { Queue, Worker } from "bullmq";
      import { Topic } from "./topics";
      const mailQueue = new Queue("mail");
      export function pay(producer) { producer.send({ topic: Topic.Paid, messages: [] }); }
      export function invite() { mailQueue.add("invite", {}); }
      function deliver() {}
      new Worker("mail", deliver);
      export function save(bus) { bus.emit("saved"); bus.emit("error"); }
      function refresh() {}
      export function wire(bus) { bus.on("saved", refresh); bus.on("error", refresh); }
      --- consume.py
      from kafka import KafkaConsumer
      from celery import shared_task
      from blinker import Signal
      done = Signal()
      other = Signal()
      def listen():
          for message in KafkaConsumer("order.paid"): pass
      @shared_task
      def ship(): pass
      @receiver(done)
      def on_done(): pass
      --- views.py
      from consume import ship, done, other
      def checkout():
          ship.delay()
      def finish():
          done.send(sender=None)
      def unrelated():
          other.send(sender=None)
      `,
      { flows: ["checkout > ship", "finish > on_done", "invite > deliver", "pay > listen", "save > refresh"] },
    ));

  test("subprocesses and native calls", () =>
    check(
      `
      --- src/run.ts
      import { spawn } from "node:child_process";
      import path from "node:path";
      export function train() { spawn("python3", [path.join(__dirname, "..", "ml", "train.py"), "--fast"]); }
      export function list() { spawn("ls", ["-l"]); }
      --- ml/train.py
      import ctypes, subprocess
      lib = ctypes.CDLL("./libfast.so")
      def main():
          lib.dot(1, 2)
          subprocess.run("node tools/report.js --all", shell=True)
      --- tools/report.js
      console.log(1);
      --- native/fast.c
      int dot(int a, int b) { return a * b; }
      int Java_shop_Native_sum(void) { return 0; }
      --- native/wrap.go
      package native
      import "C"
      func Dot() { C.dot(1, 2) }
      --- Native.java
      package shop;
      class Native { native int sum(); }
      `,
      { flows: ["Dot > dot", "main > dot", "main > report.js", "sum > Java_shop_Native_sum", "train > main"] },
    ));

  test("the graph gains every kind of edge, and follows edits", async () => {
    const project = await indexedProject({ ...shop, "config.yaml": "fetch_order: 3\n" });
    expect(await edges(project, "HANDLES")).toEqual(["read_order > GET /api/orders/{order_id}"]);
    expect(await edges(project, "HTTP_CALLS")).toEqual(["fetchOrder > GET /api/orders/{order_id}"]);
    expect(await edges(project, "CONFIGURES")).toEqual([
      "API_URL > BASE",
      "config.yaml > fetchOrder",
      "react > OrderPage.tsx",
    ]);
    await project.settled("tests", new AbortController().signal);
    expect(await edges(project, "TESTS")).toEqual(["test_runs > total", "test_total > total"]);

    writeFiles(project.root, { "server/main.py": shop["server/main.py"]!.replace("/api", "/moved") });
    expect(await edges(project, "HANDLES")).toEqual(["read_order > GET /moved/orders/{order_id}"]);
    expect(await edges(project, "DATA_FLOWS")).toEqual([]);
    writeFileSync(path.join(project.indexFolder, "analysis", "bridges.db"), "damaged ".repeat(100));
    rmSync(path.join(project.root, "server/orders.py"));
    expect(await edges(project, "HANDLES")).toEqual([]);
  });
});

describe("properties", () => {
  test("every framework's spelling of a path fits the requests made from it", async () => {
    const segment = fc.record({ text: fc.stringMatching(/^[a-z]{1,6}$/), isParameter: fc.boolean() });
    const spelling = fc.constantFrom(":N", "<N>", "<int:N>", "{N}", "[N]", "{N:[0-9]{2}}");
    await fc.assert(
      fc.property(fc.array(segment, { minLength: 1, maxLength: 5 }), spelling, (segments, form) => {
        const route = routePath(
          segments.map(({ text, isParameter }) => (isParameter ? form.replace("N", text) : text)),
        );
        expect(route).toBe(`/${segments.map(({ text, isParameter }) => (isParameter ? `{${text}}` : text)).join("/")}`);
        const request = parseRequestUrl(
          `/${segments.map(({ text, isParameter }) => (isParameter ? "7" : text)).join("/")}?q=1`,
        )!;
        expect(fit(request.segments, route.slice(1).split("/"))).toBeDefined();
        expect(fit([...request.segments, "x"], route.slice(1).split("/"))).toBeUndefined();
      }),
      { seed: 1 },
    );
  });

  test("a file that is cut off anywhere still gives facts", async () =>
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...Object.keys(shop).filter((file) => /\.(py|tsx?)$/.test(file))),
        fc.nat(300),
        fc.nat(40),
        async (file, start, length) => {
          const facts = await extractFacts(file, shop[file]!.slice(0, start) + shop[file]!.slice(start + length), true);
          expect(JSON.parse(JSON.stringify(facts)).parsed).toBe(true);
        },
      ),
      { seed: 1, numRuns: 200 },
    ));
});
