import { ToolError } from "../../../base/errors";
import { count, shorten } from "../../../base/words";
import { termsOf } from "../../../languages/shared/mentions";
import { calleesOf, callersOf, type Link } from "../../graph/queries/links";
import { describeArchitecture } from "../architecture";
import { routeName, type Bridges } from "../bridges/bridges";
import { isCallable, type Entity, type GraphView } from "../graph-view";
import { importsBetweenFiles } from "../imports";
import { citeSymbol, percent } from "../modes/report";
import { parametersOf, summaryOf } from "../source";
import { entityNamed, filesUnder, partNamed } from "../targets";
import { Claims, type Draft } from "./claims";
import { claim, type Claim, type Document, type DocumentRequest, type Section } from "./document";

const top = (path: string): { path: string; line: number } => ({ path, line: 1 });

/** Writes documentation from the graph alone. Every claim says what it rests on, and where. */
export class DocumentWriter {
  private readonly claims: Claims;

  constructor(
    private readonly view: GraphView,
    private readonly bridges: Bridges,
    private readonly request: DocumentRequest,
  ) {
    this.claims = new Claims(view, bridges, request);
  }

  write(): Document {
    const { mode, target = "", limit } = this.request;
    const [title, ...drafts] = this[mode](target);
    const sections = drafts.flatMap(([heading, claims]): Section[] =>
      claims && claims.length
        ? [{ heading, claims: claims.slice(0, limit), omitted: Math.max(0, claims.length - limit) }]
        : [],
    );
    return { title, sections };
  }

  /** Whether the reader wants to know how the code is wired, and not only what it offers. */
  private get showsInternals(): boolean {
    return this.request.audience !== "user" && this.request.detail !== "brief";
  }

  private symbol(target: string): [string, ...Draft[]] {
    const { view, request } = this;
    const entity = entityNamed(view, target);
    if (entity.label === "File") return this.file(target);
    const { db } = view.project;
    const [callers, callees] = [callersOf(db, entity.id).certain, calleesOf(db, entity.id).certain];
    const related = ({ symbol, tier }: Link): Claim =>
      claim("inferred", citeSymbol(symbol), tier, citeSymbol(symbol).symbol);
    const { docstring } = entity;
    const whole =
      docstring && request.detail !== "brief"
        ? claim("extracted", entity, shorten(docstring, 2000))
        : this.claims.summary(entity, false);
    const edges = [
      ...callers.slice(0, 8).map(({ symbol }): [string, string] => [symbol.symbolId, entity.symbolId]),
      ...callees.slice(0, 8).map(({ symbol }): [string, string] => [entity.symbolId, symbol.symbolId]),
    ];
    return [
      entity.symbolId,
      ["Purpose", [whole, this.claims.declaration(entity)]],
      [
        "Parameters",
        request.detail !== "brief" &&
          isCallable(entity) &&
          parametersOf(entity).map((parameter) => claim("extracted", entity, "", parameter)),
      ],
      ["Members", !isCallable(entity) && this.claims.listed(view.membersOf(entity))],
      ["Routes", this.claims.routes((handler) => handler.id === entity.id)],
      ["Called by", this.showsInternals && callers.map(related)],
      ["Calls", this.showsInternals && callees.map(related)],
      ...this.claims.extras([entity], edges),
    ];
  }

  private file(target: string): [string, ...Draft[]] {
    const { label, path, symbolId } = entityNamed(this.view, target);
    if (label !== "File")
      throw new ToolError(`${symbolId} is a ${label}, not a file.`, {
        advice: { model: `Use mode "symbol", or the target ${path}.` },
      });
    return this.files(path, [path]);
  }

  private module(target: string): [string, ...Draft[]] {
    const folder = filesUnder(this.view, target);
    const dotted = folder.length ? [] : filesUnder(this.view, target.replaceAll(".", "/"));
    return this.files(target, folder.length ? folder : dotted.length ? dotted : partNamed(this.view, target).paths);
  }

  private files(title: string, paths: string[]): [string, ...Draft[]] {
    const { view } = this;
    const own = new Set(paths);
    const definitions = paths
      .flatMap((path) => view.definitionsIn(path))
      .filter(({ parentId, isTest }) => parentId === null && !isTest);
    const imports = importsBetweenFiles(view);
    const once = <T>(items: T[], key: (item: T) => string): T[] =>
      [...Map.groupBy(items, key).values()].map((same) => same[0]!);
    const outward = once(
      imports.filter(({ from, to }) => own.has(from) && !own.has(to)),
      ({ to }) => to,
    );
    const inward = once(
      imports.filter(({ from, to }) => !own.has(from) && own.has(to)),
      ({ from }) => from,
    );
    const drawn = imports.filter(({ from, to }) => own.has(from) || own.has(to)).slice(0, 30);
    const packages = once(
      paths.flatMap((path) => view.packagesOf(path).map((name) => ({ name, path }))),
      ({ name }) => name,
    );
    const size = (path: string): string =>
      `${count(view.files.get(path)!.lines, "line")} of ${view.files.get(path)!.language ?? "text"}`;
    return [
      title,
      ["Files", paths.map((path) => claim("extracted", top(path), size(path), path))],
      ["Definitions", this.claims.listed(definitions)],
      ["Routes", this.claims.routes((handler) => own.has(handler.path))],
      [
        "Imports",
        this.showsInternals && outward.map(({ from, to, line }) => claim("extracted", { path: from, line }, "", to)),
      ],
      ["Packages", this.showsInternals && packages.map(({ name, path }) => claim("extracted", top(path), "", name))],
      [
        "Imported by",
        this.showsInternals && inward.map(({ from, line }) => claim("extracted", { path: from, line }, "", from)),
      ],
      ...this.claims.extras(
        definitions,
        drawn.map(({ from, to }) => [from, to]),
      ),
    ];
  }

  private feature(target: string): [string, ...Draft[]] {
    const { view } = this;
    const stems = (text: string): string[] =>
      termsOf(text).map((term) => term.replace(/(?<=\w{3})(ing|ed|es|s|e)$/, ""));
    const wanted = [...new Set(stems(target))].filter(
      (term) => term.length > 2 && !/^(the|and|for|how|with)$/.test(term),
    );
    const hits = (text: string): number =>
      stems(text).filter((term, place, all) => wanted.includes(term) && all.indexOf(term) === place).length;
    const scored = view
      .where("NOT f.is_test AND n.label IN ('Function', 'Method', 'Class', 'Interface')")
      .map((entity) => ({
        entity,
        score: 3 * hits(entity.symbolId) + hits(entity.path) + hits(summaryOf(entity) ?? ""),
      }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score);
    if (!scored[0])
      throw new ToolError(`No symbol's name, path or doc comment matches "${target}".`, {
        advice: { model: "Try other words, or search_vector_db." },
      });
    const members = scored.filter(({ score }) => score * 2 >= scored[0]!.score).map(({ entity }) => entity);
    const ids = new Set(members.slice(0, this.request.limit).map(({ id }) => id));
    const calls = view
      .linksOf([...ids], "source", ["CALLS", "DATA_FLOWS"])
      .filter((link) => ids.has(link.target) && link.tier !== "inferred");
    const name = (id: number): string => view.entity(id)!.symbolId;
    return [
      `Feature: ${target}`,
      [
        "Scope",
        [
          claim(
            "inferred",
            members[0]!,
            `${count(members.length, "symbol")} chosen by the words in their names, paths and doc comments.`,
          ),
        ],
      ],
      ["Routes", this.claims.routes((handler) => ids.has(handler.id))],
      ["Symbols", this.claims.listed(members)],
      [
        "Flow",
        this.showsInternals &&
          calls.map((link) =>
            claim(
              "inferred",
              { path: view.entity(link.source)!.path, line: link.line ?? 1 },
              `calls ${name(link.target)}`,
              name(link.source),
            ),
          ),
      ],
      ...this.claims.extras(
        members,
        calls.map((link) => [name(link.source), name(link.target)]),
      ),
    ];
  }

  private api(target: string): [string, ...Draft[]] {
    const scope = partNamed(this.view, target || undefined);
    const own = new Set(scope.paths.filter((path) => !this.view.files.get(path)?.isTest));
    const offered = scope
      .definitions()
      .filter((entity) => entity.isExported && own.has(entity.path) && (entity.parentId === null || scope.subject));
    const routes = this.bridges.routes.filter(({ handler }) => own.has(handler.path));
    return [
      `API of ${scope.name}`,
      ["Routes", this.claims.routes((handler) => own.has(handler.path))],
      [
        "Models",
        this.bridges.models
          .filter(({ path }) => own.has(path))
          .map((model) => claim("extracted", model, `${model.framework}: ${model.fields.join(", ")}`, model.name)),
      ],
      ["Exports", this.claims.listed(offered)],
      ...this.claims.extras(
        offered,
        routes.slice(0, 20).map((route) => [routeName(route), route.handler.symbolId]),
      ),
    ];
  }

  private project(): [string, ...Draft[]] {
    const { view } = this;
    const { name, languages, folders, entryPoints, patterns, mostCalled } = describeArchitecture(view, this.bridges);
    const code = view.codeFiles();
    if (!code[0]) throw new ToolError("This project holds no source code that the index can read.");
    const firstIn = (folder: string): { path: string; line: number } =>
      top(code.find(({ path }) => (folder === "." ? !path.includes("/") : path.startsWith(`${folder}/`)))!.path);
    const readme = [...view.files.keys()].find((path) => /^readme(\.\w+)?$/i.test(path));
    const lines = readme ? view.linesOf(readme) : [];
    const start = lines.findIndex((line) => /^\p{L}.{30}/u.test(line));
    const [paragraph = ""] = lines
      .slice(start)
      .join("\n")
      .split(/\n\s*\n/);
    const purpose =
      readme && start >= 0
        ? claim("extracted", { path: readme, line: start + 1 }, shorten(paragraph, 600))
        : claim("unknown", top(code[0].path), "No README says what the project is for.");
    const edges = folders.flatMap(({ path, imports }) =>
      imports.slice(0, 4).map((other): [string, string] => [path, other]),
    );
    return [
      name,
      ["Purpose", [purpose]],
      [
        "Languages",
        languages.map((it) =>
          claim(
            "extracted",
            top(code.find(({ language }) => language === it.language)!.path),
            `${count(it.fileCount, "file")}, ${count(it.lines, "line")}`,
            it.language,
          ),
        ),
      ],
      [
        "Layout",
        this.request.audience !== "user" &&
          folders.map((it) =>
            claim(
              "inferred",
              firstIn(it.path),
              `${count(it.fileCount, "file")}${it.imports.length ? `; imports ${it.imports.slice(0, 4).join(", ")}` : ""}`,
              it.path,
            ),
          ),
      ],
      ["Entry points", entryPoints.map((it) => claim("inferred", it, "", it.symbol))],
      ["Routes", this.claims.routes((handler) => !handler.inTestFile)],
      [
        "Patterns",
        this.showsInternals && patterns.map((it) => claim("inferred", it.examples[0]!, `${it.name}: ${it.count}`)),
      ],
      [
        "Most called",
        this.showsInternals && mostCalled.map((it) => claim("inferred", it, count(it.callers, "caller"), it.symbol)),
      ],
      ...this.claims.extras(view.where("n.is_entry_point AND NOT f.is_test"), edges, top(code[0].path)),
    ];
  }

  private coverage(target: string): [string, ...Draft[]] {
    const scope = partNamed(this.view, target || undefined);
    const offered = scope
      .definitions()
      .filter((entity) => entity.isExported && !entity.inTestFile && entity.label !== "Variable");
    if (!offered[0]) throw new ToolError(`${scope.name} has no public function, class or type to document.`);
    const share = (some: Entity[]): number => percent(some.filter(({ docstring }) => docstring).length, some.length);
    const tally = (some: Entity[]): string =>
      `${some.filter(({ docstring }) => docstring).length} of ${some.length} public symbols have a doc comment (${share(some)}%)`;
    const files = [...Map.groupBy(offered, ({ path }) => path)].sort(
      (a, b) => share(a[1]) - share(b[1]) || b[1].length - a[1].length,
    );
    const missing = offered
      .filter(({ docstring }) => !docstring)
      .map((entity) => ({ entity, callers: callersOf(this.view.project.db, entity.id).certain.length }));
    return [
      `Documentation coverage of ${scope.name}`,
      ["Summary", [claim("extracted", offered[0], tally(offered))]],
      [
        "Least documented files",
        files.length > 1 && files.map(([path, own]) => claim("extracted", top(path), tally(own), path)),
      ],
      [
        "Undocumented, most called first",
        missing
          .sort((a, b) => b.callers - a.callers)
          .map(({ entity, callers }) => claim("extracted", entity, count(callers, "caller"), entity.symbolId)),
      ],
    ];
  }
}
