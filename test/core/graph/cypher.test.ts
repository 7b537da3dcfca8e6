import * as fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ToolError } from "../../../src/base/errors";
import { prepareCypher } from "../../../src/index/graph/cypher/run";
import { openIndexed, type TestProject } from "../../support/indexed";

const leaves = Array.from({ length: 12 }, (_, at) => `leaf${at}`);
let project: TestProject;

beforeAll(async () => {
  project = await openIndexed({
    "src/app.ts": `import { b } from "./lib";
export function a() { b(); b(); }
export function clickHandler() { a(); }
export class Cart { emptyTheCart() {} }
export function guess(x) { x.emptyTheCart(); }`,
    "src/lib.ts": `export function b() { c(); }\nfunction c() { if (Math.random()) b(); }\nfunction größe() {}`,
    "src/hub.ts": `${leaves.map((name) => `function ${name}() {}`).join("\n")}\nfunction hub() { ${leaves.map((name) => `${name}();`).join(" ")} }`,
  });
  const source = project.db.prepare("SELECT id FROM nodes WHERE name = 'a'").get()!.id as number;
  await project.replaceDerived(
    "test",
    [{ key: "route", label: "Route", name: "GET /users" }],
    [
      {
        type: "HTTP_CALLS",
        source,
        target: "route",
        tier: "usage_contextual",
        confidence: 0.8,
        properties: { url_path: "/users" },
      },
    ],
  );
});
afterAll(() => project.dispose());

const run = (query: string, limits = {}) =>
  prepareCypher(query).run(project.database.file, { limit: 1000, offset: 0 }, limits);

describe("answers", () => {
  test.each<[string, unknown[][]]>([
    [
      "MATCH (f)-[:CALLS]->() WITH f, count(*) AS n WHERE n >= 10 RETURN f.name, n ORDER BY n DESC LIMIT 20",
      [["hub", 12]],
    ],
    ["MATCH (f:Function) WHERE f.name =~ '.*Handler.*' RETURN f.name, f.file_path", [["clickHandler", "src/app.ts"]]],
    [
      "MATCH (a)-[r:HTTP_CALLS]->(b) RETURN a.name, b.name, r.url_path, r.confidence LIMIT 20",
      [["a", "GET /users", "/users", 0.8]],
    ],
    ["MATCH (f) WHERE f.name =~ 'Handler' RETURN f.name", []],
    ["MATCH (:Function {name: 'a'})-[:CALLS]->(g) RETURN g.name", [["b"]]],
    ["MATCH ({name: 'b'})<-[:CALLS]-(g) RETURN g.name ORDER BY g.name", [["a"], ["c"]]],
    ["MATCH ({name: 'a'})-[:CALLS]-(g) RETURN g.name ORDER BY g.name DESC", [["clickHandler"], ["b"]]],
    [
      "MATCH ({name: 'a'})-[r:CALLS*1..3]->(g) RETURN g.name, size(r) AS hops ORDER BY hops",
      [
        ["b", 1],
        ["c", 2],
        ["b", 3],
      ],
    ],
    [
      "MATCH (f)-[r:CALLS*2]->({name: 'c'}) RETURN f.name, startNode(r[0]).name ORDER BY f.name",
      [
        ["a", "a"],
        ["c", "c"],
      ],
    ],
    ["MATCH ({name: 'a'})-[:CALLS*0..]->(g) RETURN count(DISTINCT g)", [[3]]],
    ["MATCH (x)-[:CALLS]->({name: 'a'})<-[:CALLS]-(y) RETURN x.name", []],
    [
      "MATCH (f) WHERE f.name IN ['a', 'größe'] OPTIONAL MATCH (f)-[:CALLS]->(g) RETURN f.name, g.name ORDER BY g.name",
      [
        ["a", "b"],
        ["größe", null],
      ],
    ],
    [
      "MATCH (f {name: 'a'}) OPTIONAL MATCH (f)-[:CALLS]->(g) WHERE g.name = 'z' RETURN count(g), collect(g.name), sum(g.lines)",
      [[0, [], 0]],
    ],
    ["OPTIONAL MATCH (f {name: 'none'}) RETURN f, f.name", [[null, null]]],
    [
      "MATCH (f:Function {file_path: 'src/lib.ts'}) WHERE NOT EXISTS { (f)<-[:CALLS]-() } RETURN toUpper(f.name)",
      [["GRÖSSE"]],
    ],
    ["MATCH (f:Function {file_path: 'src/lib.ts'}) WHERE NOT (f)<-[:CALLS]-() RETURN f.name", [["größe"]]],
    [
      "MATCH (n:Class|Method) RETURN labels(n), n.is_exported IS NULL ORDER BY n.name",
      [
        [["Class"], false],
        [["Method"], false],
      ],
    ],
    [
      "MATCH (c:Class)-[r]->(m) RETURN type(r), m.symbol_id, c.is_exported, m:Method",
      [["DEFINES_METHOD", "Cart#emptyTheCart", true, true]],
    ],
    ["MATCH (f:Function) WITH f ORDER BY f.name DESC SKIP 1 LIMIT 2 RETURN collect(f.name)", [[["leaf8", "leaf7"]]]],
    ["MATCH (f:Function) RETURN f.file_path AS p, count(*) ORDER BY count(*) DESC LIMIT 1", [["src/hub.ts", 13]]],
    ["MATCH (f:Function) RETURN DISTINCT f.file_path ORDER BY f.file_path LIMIT 2", [["src/app.ts"], ["src/hub.ts"]]],
    [
      "MATCH (f {name: 'c'}) WITH collect(f) AS fs UNWIND fs AS g MATCH (g)-[:CALLS]->(h) RETURN h.name, g.complexity",
      [["b", 2]],
    ],
    ["UNWIND [3, 1, null, 2] AS x RETURN x ORDER BY x DESC", [[null], [3], [2], [1]]],
    [
      "UNWIND [1, 2, 2] AS x RETURN sum(x), avg(DISTINCT x), min(x), max(x), collect(DISTINCT x)",
      [[5, 1.5, 1, 2, [1, 2]]],
    ],
    ["RETURN 1 AS x UNION RETURN 1 AS x UNION RETURN true AS x", [[1], [true]]],
    ["RETURN 1 AS x UNION ALL RETURN 1 AS x", [[1], [1]]],
    ["RETURN 7 / 2, 7 / 2.0, 7 % 2, 5.5 % 2, 2 ^ 3, -(1 + 2) * 3, 1 < 2 < 2", [[3, 3.5, 1, 1.5, 8, -9, false]]],
    [
      "RETURN null = null, null OR true, true XOR true, NOT null, 1 IN [2, null], 1 IN [], 'a' + 1",
      [[null, true, false, null, null, false, "a1"]],
    ],
    [
      "RETURN CASE 2 WHEN 1 THEN 'a' WHEN 2 THEN 'b' END, CASE WHEN false THEN 1 END, coalesce(null, 2)",
      [["b", null, 2]],
    ],
    [
      "RETURN 'a_b' CONTAINS '%', 'Ab' STARTS WITH 'a', 'ab' ENDS WITH '', 'AB' =~ '(?i)ab'",
      [[false, false, true, true]],
    ],
    [
      "RETURN toInteger('12x'), toInteger('4.9'), toString(true), toFloat(1) / 2, toBoolean('FALSE')",
      [[null, 4, "true", 0.5, false]],
    ],
    [
      "RETURN substring('hello', 1, 3), split('a/b', '/')[-1], size('größe'), replace('aa', 'a', '$&'), [1] + [] + [2]",
      [["ell", "b", 5, "$&$&", [1, 2]]],
    ],
    ["RETURN {a: [true], b: '[1]'}, [['x'], []], {k: 2}.k", [[{ a: [true], b: "[1]" }, [["x"], []], 2]]],
    [
      "MATCH (f {name: 'b'}) RETURN 'name' IN keys(f), 'docstring' IN keys(f), properties(f).start_line, f.qualified_name ENDS WITH '.src.lib.b'",
      [[true, false, 1, true]],
    ],
    ['match (f {name: "x\'); DROP TABLE nodes; --"}) /* none */ return f.name; ', []],
    ["MATCH ({name: 'guess'})-[:CALLS]->(g) RETURN g.name", []],
    ["MATCH ({name: 'guess'})-[r:CALLS]->(g) RETURN g.name, r.tier", [["emptyTheCart", "inferred"]]],
  ])("%s", (query, rows) => expect(run(query).rows).toEqual(rows));

  test("gives a node with its properties", () => {
    expect(run("MATCH (f {name: 'a'}) RETURN *").rows[0]![0]).toMatchObject({
      name: "a",
      label: "Function",
      is_exported: true,
    });
  });

  test("warns of a property that nothing has", () => {
    expect(run("MATCH (f) WHERE f.filepath = 'x' RETURN f").warnings.join()).toContain("Did you mean file_path");
  });
});

describe("refusals", () => {
  test.each([
    ["MATCH (n) DELETE n", "column 11: DELETE is not supported: the graph is read-only"],
    ["MATCH (n)\n  SET n.a = 1 RETURN n", "line 2, column 3: SET"],
    ["CREATE (n) RETURN n", "column 1: CREATE"],
    ["CALL db.labels()", "column 1: CALL is not supported"],
    ["MATCH p = (a)-->(b) RETURN p", "column 7: A path variable is not supported"],
    ["MATCH (n RETURN n", 'column 10: Unexpected "RETURN"'],
    ["MATCH (n) RETURN n; MATCH (m) RETURN m", "column 21"],
    ["MATCH (n:Functon) RETURN n", "column 10: There is no label Functon. Did you mean Function?"],
    ["MATCH (n) RETURN m", "column 18: The variable m is not defined"],
    ["MATCH (n) RETURN [x IN labels(n) | x]", "A list comprehension is not supported"],
    ["MATCH (n) WHERE any(x IN labels(n) WHERE x = 'a') RETURN n", "any() is not supported"],
    ["MATCH (n) RETURN apoc.text.join(n)", "column 18: The function apoc.text.join() is not supported"],
    ["MATCH (n) WHERE count(n) > 1 RETURN n", "column 17: count() can be used only"],
    ["MATCH (n) RETURN n.name + count(*)", "After an aggregate"],
    ["MATCH (n) WHERE n.name = 1 RETURN n", "Comparing a string with a number"],
    ["MATCH (n) WHERE n.name =~ '(' RETURN n", "column 27: The regular expression"],
    ["MATCH (n {name: $name}) RETURN n", "A parameter is not supported"],
    ["RETURN 'open", "column 8: This string is not closed"],
    ["RETURN 1 AS a UNION RETURN 1 AS b", "same columns"],
    [`RETURN ${"(".repeat(9000)}1${")".repeat(9000)}`, "too deeply nested"],
  ])("%#", (query, message) => expect(() => run(query)).toThrow(message));

  test("stops at the row limit and says so", () => {
    expect(run("MATCH (a), (b) RETURN a.name", { rows: 50 })).toMatchObject({ total: 50, truncated: true });
  });

  test.each(["MATCH (a), (b), (c), (d), (e), (f), (g), (h) RETURN count(*)", "MATCH (a)-[*]-(b) RETURN count(*)"])(
    "stops at the time limit: %s",
    (query) => expect(() => run(query, { milliseconds: 100 })).toThrow("time limit"),
  );
});

describe("generated queries", () => {
  const answersOrRefuses = (query: string) => {
    try {
      run(query, { milliseconds: 500 });
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
    }
  };
  const { expression } = fc.letrec<{ expression: string }>((tie) => {
    const inner = tie("expression");
    const operator = fc.constantFrom(..."+ - * / % ^ = <> < >= AND OR XOR IN CONTAINS =~".split(" "));
    const name = fc.constantFrom(
      ..."count collect min sum size head labels keys properties id type toString toInteger coalesce toLower startNode".split(
        " ",
      ),
    );
    return {
      expression: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(
          "a",
          "r",
          "a.name",
          "b.lines",
          "a.is_test",
          "r.url_path",
          "1",
          "2.5",
          "'x'",
          "null",
          "true",
          "[]",
          "EXISTS { (a)-[:CALLS*1..2]->() }",
        ),
        fc.tuple(inner, operator, inner).map((parts) => `(${parts.join(" ")})`),
        fc.tuple(name, inner).map(([call, argument]) => `${call}(${argument})`),
        fc
          .tuple(
            fc.constantFrom(
              "[@]",
              "{k: @}",
              "(@).name",
              "(@)[0]",
              "(NOT @)",
              "(@ IS NULL)",
              "CASE WHEN true THEN @ END",
            ),
            inner,
          )
          .map(([shape, part]) => shape.replace("@", () => part)),
      ),
    };
  });

  test("a well-formed query is answered or refused with a reason, and never fails in SQL", async () => {
    const shape = fc.constantFrom(
      "RETURN @",
      "RETURN DISTINCT a, @ AS x ORDER BY x",
      "WITH @ AS x UNWIND [x] AS y RETURN y",
      "OPTIONAL MATCH (a)-->(c) WHERE @ RETURN c",
    );
    const query = fc
      .tuple(shape, expression)
      .map(([rest, part]) => `MATCH (a {name: 'a'})-[r]->(b) ${rest.replace("@", () => part)}`);
    await fc.assert(fc.property(query, answersOrRefuses), { seed: 4, numRuns: 1200 });
  });

  test("so is any sequence of tokens", async () => {
    const token = fc.oneof(
      fc.constantFrom(..."MATCH RETURN WITH WHERE ( ) [ ] { } - > < : , . * .. a 1 'x' AS | ` \\ NOT".split(" ")),
      fc.string({ maxLength: 3, unit: "binary" }),
    );
    await fc.assert(
      fc.property(fc.array(token), (tokens) => answersOrRefuses(`MATCH (a) RETURN ${tokens.join(" ")}`)),
      { seed: 4, numRuns: 500 },
    );
  });

  test("any string comes back as it was written", async () => {
    const property = fc.property(fc.string({ unit: "grapheme" }), (text) => {
      expect(run(`RETURN '${text.replace(/['\\]/g, "\\$&")}'`).rows).toEqual([[text]]);
    });
    await fc.assert(property, { seed: 4, numRuns: 100 });
  });
});
