import { expect, test } from "vitest";
import { indexedProject } from "../../support/indexed";
import { filesOf } from "./projects";

/** Exactly the lines marked `!sql`, `!path` and so on must be found. These samples are only ever parsed. */
async function check(text: string) {
  const files = filesOf(text);
  const project = await indexedProject(files);
  const { findings } = await project.call("scanSecurity", {
    includeTests: false,
    recordRun: false,
    limit: 100,
    offset: 0,
  });
  const expected = Object.entries(files).flatMap(([path, source]) =>
    source.split("\n").flatMap(
      (line, place) =>
        /(?:\/\/|#) !(\w+)$/
          .exec(line)
          ?.slice(1)
          .map((kind) => `${path}:${place + 1} ${kind}`) ?? [],
    ),
  );
  expect(findings.map(({ path, line, rule }) => `${path}:${line} ${rule.split("-")[0]}`).sort()).toEqual(
    expected.sort(),
  );
  return findings;
}

test("each kind of sink in JavaScript, and its safe form", () =>
  check(`
    --- app.js
    const express = require("express");
    const { exec, execFile, spawn } = require("child_process");
    const fs = require("node:fs");
    const path = require("path");
    const db = require("./db");
    const app = express();
    app.post("/a", async (incoming, out) => {
      const { name, id } = incoming.body;
      db.query("SELECT * FROM t WHERE name = '" + name + "'"); // !sql
      db.query({ text: \`SELECT \${name}\` }); // !sql
      db.query("SELECT * FROM t WHERE name = $1", [name]);
      db.query({ text: "SELECT $1", values: [name] });
      db.query(\`SELECT * FROM t WHERE id = \${Number(id)}\`);
      db.query(sql\`SELECT * FROM t WHERE id = \${id}\`);
      search.query(name);
      /a/.exec(name);
      exec("ls " + name); // !command
      spawn("ls", [name], { shell: true }); // !command
      spawn("sh", ["-c", name]); // !command
      execFile("ls", [name]);
      eval(name); // !code
      eval("1 + 1");
      fs.readFileSync(path.join("/srv", name)); // !path
      fs.readFileSync(path.join("/srv", path.basename(name)));
      fs.writeFileSync("/srv/log", name);
      out.sendFile(name, { root: "/srv" });
      out.status(200).send(\`<h1>\${name}</h1>\`); // !html
      out.send(\`<h1>\${escapeHtml(name)}</h1>\`);
      out.send({ name });
      out.json(name);
      await fetch(name); // !request
      await fetch(\`https://\${name}/a\`); // !request
      await fetch(\`https://api.example.com/users/\${name}\`);
      exec(escapeHtml(name)); // !command
    });
  `));

test("each kind of sink in Python, and its safe form", () =>
  check(`
    --- app.py
    import os, shlex, sqlite3, subprocess, requests
    from flask import Flask, request, jsonify, render_template, render_template_string
    from markupsafe import escape
    from werkzeug.utils import secure_filename
    app = Flask(__name__)

    @app.route("/a/<word>/<int:number>")
    def view(word, number):
        name = request.args.get("name", "")
        c = sqlite3.connect("x").cursor()
        c.execute("SELECT * FROM t WHERE n = '%s'" % name)  # !sql
        c.execute("SELECT * FROM t WHERE n = '{}'".format(word))  # !sql
        c.execute("SELECT * FROM t WHERE n = ?", (name,))
        c.execute(f"SELECT * FROM t WHERE n = {number} OR n = {int(name)}")
        c.execute(f"SELECT * FROM t LIMIT {request.args.get('n', type=int)}")
        os.system(f"ls {name}")  # !command
        os.system("ls " + shlex.quote(name))
        subprocess.run("ls " + name, shell=True)  # !command
        subprocess.run(["ls", name])
        subprocess.run([name, "-l"])  # !command
        eval(request.form["code"])  # !code
        render_template_string("<p>" + name)  # !code
        render_template_string("<p>{{ n }}", n=name)
        with open(os.path.join("/srv", name)) as file:  # !path
            pass
        open(os.path.join("/srv", secure_filename(name)))
        requests.get(name)  # !request
        requests.get("https://api.example.com/find", params={"q": name})
        if number == 1:
            return "<p>" + name, 200  # !html
        if number == 2:
            return f"<p>{escape(name)}"
        if number == 3:
            return {"name": name}
        return jsonify(name) if number else render_template("a.html", name=name)
  `));

test("assignments, branches, guards and containers", () =>
  check(`
    --- app.ts
    import { execSync } from "node:child_process";
    const COLUMNS = { a: "a", b: "b" };
    export function handle(req, res) {
      let value = req.query.value;
      value = "fixed";
      execSync(value);
      if (req.query.flag) value = req.query.value;
      execSync(value); // !command
      execSync(COLUMNS[req.query.sort]);
      const job = { command: "ls", input: req.query.input };
      execSync(job.command);
      execSync(job.input); // !command
      const parts = ["ls"];
      for (const item of req.body.items) parts.push(item);
      execSync(parts.join(" ")); // !command
      req.body.items.forEach((item) => execSync(item)); // !command
      execSync(req.query.a.replace(/[^a-z0-9]/g, ""));
      execSync(req.query.a.replace(/[^a-z0-9]/, "")); // !command
      const mode = req.query.mode;
      if (/^[a-z]/.test(mode)) execSync(mode); // !command
      if (/^[a-z]+$/.test(mode)) execSync(mode);
      if (!["a", "b"].includes(mode)) return;
      execSync(mode);
    }
    --- views.py
    import os
    from flask import abort, request
    def view():
        kind = request.args["kind"]
        try:
            command = "ls " + kind
            check()
        except ValueError:
            os.system(command)  # !command
        if kind not in ("a", "b"):
            abort(400)
        os.system(kind)
  `));

test("arguments, returns, fields and wrappers, across files", async () => {
  const findings = await check(`
    --- routes.ts
    import express from "express";
    import { Users, nameOf, clamp, run } from "./users";
    const app = express();
    const users = new Users();
    app.get("/u", (req, res) => {
      users.find(nameOf(req));
      users.page(clamp(req.query.page));
      users.safe(req.query.name);
      run({ label: req.query.label, command: "ls" });
    });
    --- users.ts
    import { exec } from "child_process";
    import { pool } from "./pool";
    export const nameOf = (incoming) => incoming.query.name.trim();
    export function clamp(text) { return Math.min(10, parseInt(text)); }
    export function run(job) { exec(job.command); }
    export class Users {
      find(name) {
        return pool.query(\`SELECT * FROM users WHERE name = '\${name}'\`); // !sql
      }
      page(n) { return pool.query("SELECT * FROM users LIMIT " + n); }
      safe(name) { return pool.query("SELECT * FROM users WHERE name = $1", [name]); }
    }
    --- api.py
    from fastapi import FastAPI, Depends
    from jobs import Job, again
    app = FastAPI()
    @app.post("/jobs")
    def start(command: str, size: int, user=Depends(current_user)):
        Job(command, size).run()
        again(3, text=command)
        eval(user)
    --- jobs.py
    import os
    class Job:
        def __init__(self, command, size):
            self.command = command
            self.size = size
        def run(self):
            os.system(f"head -n {self.size}")
            os.system(self.command)  # !command
    def again(times, text=""):
        if times:
            return again(times - 1, text)
        exec(text)  # !code
  `);
  const { flow } = findings.find(({ path }) => path === "users.ts")!;
  expect(flow.map(({ path, line }) => `${path}:${line}`)).toEqual([
    "routes.ts:6",
    "users.ts:3",
    "routes.ts:6",
    "users.ts:8",
  ]);
});

test("the request of each framework is a source", () =>
  check(`
    --- nest.ts
    import { Controller, Get, Param, ParseIntPipe, Query } from "@nestjs/common";
    @Controller()
    export class C {
      @Get(":id")
      one(@Param("id", ParseIntPipe) id: number, @Query("q") q: string) {
        this.db.query("SELECT " + id);
        this.db.query("SELECT " + q); // !sql
      }
    }
    --- hono.ts
    import { Hono } from "hono";
    new Hono().get("/", (c) => c.html("<p>" + c.req.query("q"))); // !html
    --- app/api/[id]/route.ts
    export async function POST(incoming: Request, { params }) {
      eval((await incoming.json()).code); // !code
      eval((await params).id); // !code
      eval(new URL(incoming.url).searchParams.get("q")); // !code
    }
    --- urls.py
    from django.http import HttpResponse
    from django.urls import path
    def find(request, name):
        User.objects.raw("SELECT * FROM u WHERE n = '%s'" % name)  # !sql
        User.objects.filter(name=request.GET["name"])
        return HttpResponse("Hello " + request.GET["name"])  # !html
    urlpatterns = [path("find/<name>", find)]
  `));

test("flows over an HTTP bridge, there and back", async () => {
  const findings = await check(`
    --- web/search.ts
    export async function search(element: HTMLElement) {
      const term = new URLSearchParams(location.search).get("q");
      const response = await fetch(\`/api/search?term=\${term}\`);
      const result = await response.json();
      element.innerHTML = result.echo; // !html
      element.innerHTML = result.version;
      element.textContent = result.echo;
    }
    --- server.py
    from flask import Flask, jsonify, request
    app = Flask(__name__)
    @app.get("/api/search")
    def search():
        term = request.args["term"]
        db.execute(f"SELECT * FROM t WHERE x = '{term}'")  # !sql
        return jsonify({"echo": term, "version": "1"})
  `);
  const places = findings.map(({ flow }) => flow.map(({ path, line }) => `${path}:${line}`).join(" "));
  expect(places[0]).toBe("web/search.ts:2 web/search.ts:3 server.py:5 server.py:6");
  expect(places[1]).toContain("server.py:5 server.py:7 web/search.ts:3 web/search.ts:4 web/search.ts:5");
});
