// Five tasks on published code, step by step as a capable model does them.
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { git, initRepository, makeFolder, writeFiles } from "../../test/support/folders";
import { output, python, sourceDistribution } from "../analysis/peers";
import { installPackages } from "../support/peer";
import { claudeCode, codex, geminiCli, opencode, type Call, type Item } from "./harnesses";
import type { Step, Task } from "./replay";

const own = (name: string, args: object = {}): Call => ({ name, args });
const saying = (says: RegExp, step: Step): Step => Object.assign(step, { says });
const progress = (texts: string[], done: number): Item[] =>
  texts.map((text, at) => ({ text, status: at < done ? "completed" : at === done ? "in_progress" : "pending" }));

function repositoryOf(source: string, files: Record<string, string>) {
  const root = makeFolder();
  // File by file, since a copy would keep the read-only modes of Go's module cache.
  for (const entry of readdirSync(source, { recursive: true, withFileTypes: true }).filter((it) => it.isFile())) {
    const file = path.join(entry.parentPath, entry.name);
    writeFiles(root, { [path.relative(source, file)]: readFileSync(file) });
  }
  writeFiles(root, files);
  initRepository(root);
  for (const [key, value] of Object.entries({ name: "Test", email: "test@example.com" }))
    git(root, "config", `user.${key}`, value);
  return root;
}

function pythonProject(name: "jinja2" | "click") {
  const root = repositoryOf(sourceDistribution(name), { ".gitignore": "__pycache__\n.pytest_cache\n" });
  const PATH = path.dirname(python()) + path.delimiter + process.env.PATH;
  return { root, env: { PATH, PYTHONPATH: path.join(root, "src") } };
}

const packages = () =>
  path.join(
    installPackages("tasks", {
      zod: "4.6.7",
      "create-vite": "7.1.3",
      vite: "7.1.7",
      vitest: "3.2.4",
      typescript: "5.8.3",
    }),
    "node_modules",
  );

function nodeProject(source: string, files: Record<string, string> = {}) {
  const root = repositoryOf(path.join(packages(), source), { ".gitignore": "node_modules\n", ...files });
  cpSync(packages(), path.join(root, "node_modules"), { recursive: true, verbatimSymlinks: true });
  return { root };
}

const [filters, filterTests] = ["src/jinja2/filters.py", "tests/test_filters.py"];
const jinjaPlan = ["Fix indent on a blank first line", "Let unique take a default", "Run everything and commit"];

const jinja: Task = {
  name: "Jinja: a bug and a small feature",
  harness: claudeCode,
  prompt:
    "indent(first=true) indents a blank first line. Fix that, let unique take a default as groupby does, and commit.",
  prepare: () => pythonProject("jinja2"),
  steps: ({ read, search, list, edit, run, plan }) => ({
    main: [
      plan(progress(jinjaPlan, 0), true),
      [list("src/jinja2"), list("tests")],
      saying(/do_indent/, search('def do_indent|"indent"', "src")),
      read(filters, 820, 110),
      search("indent", "tests"),
      read(filterTests, 1, 200),
      saying(
        /' +\\n +x'/,
        run(`python -c "from jinja2.filters import do_indent; print(repr(do_indent('\\nx', first=True)))"`),
      ),
      own("trace_path", { function_name: "do_indent", direction: "inbound" }),
      edit(
        filterTests,
        "    def test_indent_width_string(self, env):",
        `    def test_indent_blank_first_line(self, env):\n        t = env.from_string("{{ s|indent(first=true) }}")\n        assert t.render(s="") == ""\n\n    def test_indent_width_string(self, env):`,
      ),
      saying(/1 failed/, own("run_tests", { testPath: filterTests, testName: "indent" })),
      edit(
        filters,
        "    if first:\n        rv = indention + rv",
        "    if first and (blank or s.splitlines()[0]):\n        rv = indention + rv",
      ),
      saying(/2 failed/, own("run_tests", { testPath: filterTests, testName: "indent" })),
      read(filterTests, 150, 45),
      edit(
        filterTests,
        `assert t.render(foo=text) == '  \\n  foo bar\\n  "baz"\\n'`,
        `assert t.render(foo=text) == '\\n  foo bar\\n  "baz"\\n'`,
      ),
      saying(/passed/, own("run_tests", { testPath: filterTests })),
      plan(progress(jinjaPlan, 1), false),
      saying(/sync_do_unique/, own("find_symbol", { symbol: "sync_do_unique" })),
      read(filters, 1195, 100),
      read(filters, 1, 130),
      own("impact", { symbol: "make_attrgetter" }),
      read(filters, 435, 70),
      edit(
        filters,
        `    attribute: t.Optional[t.Union[str, int]] = None,\n) -> "t.Iterator[V]":\n    """Returns a list of unique items`,
        `    attribute: t.Optional[t.Union[str, int]] = None,\n    default: t.Optional[t.Any] = None,\n) -> "t.Iterator[V]":\n    """Returns a list of unique items`,
      ),
      edit(
        filters,
        `        environment, attribute, postprocess=ignore_case if not case_sensitive else None\n    )\n    seen = set()`,
        `        environment,\n        attribute,\n        postprocess=ignore_case if not case_sensitive else None,\n        default=default,\n    )\n    seen = set()`,
      ),
      edit(
        filters,
        `) -> "t.Iterator[V]":\n    return sync_do_unique(\n        environment, await auto_to_list(value), case_sensitive, attribute\n`,
        `    default: t.Optional[t.Any] = None,\n) -> "t.Iterator[V]":\n    return sync_do_unique(\n        environment, await auto_to_list(value), case_sensitive, attribute, default\n`,
      ),
      search("unique", "tests"),
      read("tests/test_async_filters.py"),
      edit(
        filterTests,
        "    def test_unique_attribute(self, env):",
        `    def test_unique_default(self, env):\n        t = env.from_string("{{ xs|unique(attribute='a', default=1)|list|length }}")\n        assert t.render(xs=[{"a": 1}, {}]) == "1"\n\n    def test_unique_attribute(self, env):`,
      ),
      saying(/passed/, own("run_tests", { testPath: filterTests, testName: "unique" })),
      search("unique", "docs"),
      plan(progress(jinjaPlan, 2), false),
      own("detect_changes"),
      saying(/\d{3} passed/, own("run_tests")),
      saying(/default=default/, run("git diff")),
      own("git_read", { operation: "log" }),
      own("git_ops", { operation: "add", args: { files: [filters, filterTests] } }),
      own("git_ops", {
        operation: "commit",
        args: { message: "Leave a blank first line alone, and give unique a default" },
      }),
      plan(progress(jinjaPlan, 3), false),
    ],
  }),
};

const zodUtil = "src/v3/helpers/util.ts";
const zod: Task = {
  name: "zod: a refactor",
  harness: opencode,
  prompt: "In v3, rename util.joinValues to formatValues, and check that nothing breaks.",
  prepare: () =>
    nodeProject("zod", {
      "tsconfig.json": JSON.stringify({
        compilerOptions: { strict: true, noEmit: true, target: "es2022", module: "nodenext", skipLibCheck: true },
        include: ["src/v3"],
        exclude: ["src/v3/tests", "src/v3/benchmarks"],
      }),
      "vitest.config.mjs": `export default { resolve: { alias: { "zod/v3": "/src/v3/index.ts" } } };\n`,
    }),
  steps: ({ read, search, list, edit, run }) => ({
    main: [
      list("src/v3"),
      search("joinValues", "src/v3"),
      [read(zodUtil), read("src/v3/locales/en.ts")],
      own("impact", { symbol: `${zodUtil}:69` }),
      edit(zodUtil, "export function joinValues<", "export function formatValues<"),
      edit("src/v3/locales/en.ts", "util.joinValues(issue.keys", "util.formatValues(issue.keys"),
      edit(
        "src/v3/locales/en.ts",
        "value. Expected ${util.joinValues(issue.options)}`",
        "value. Expected ${util.formatValues(issue.options)}`",
      ),
      edit("src/v3/locales/en.ts", "util.joinValues(", "util.formatValues("),
      saying(/types\.ts.*joinValues/, run("npx tsc -p .")),
      read("src/v3/types.ts", 4290, 170),
      edit(
        "src/v3/types.ts",
        'util.joinValues(expectedValues) as "string",\n        received: ctx.parsedType,\n        code: ZodIssueCode.invalid_type,\n      });\n      return INVALID;\n    }\n\n    if (!this._cache) {\n      this._cache = new Set(this._def.values);',
        'util.formatValues(expectedValues) as "string",\n        received: ctx.parsedType,\n        code: ZodIssueCode.invalid_type,\n      });\n      return INVALID;\n    }\n\n    if (!this._cache) {\n      this._cache = new Set(this._def.values);',
      ),
      edit("src/v3/types.ts", "util.joinValues(", "util.formatValues("),
      run("npx tsc -p ."),
      saying(/\d passed/, own("run_tests", { testPath: "src/v3/tests/enum.test.ts", framework: "vitest" })),
      own("git_read", { operation: "diff" }),
    ],
  }),
};

const strikethrough = "extension/strikethrough.go";
const goldmark: Task = {
  name: "goldmark: a feature in Go",
  harness: codex,
  prompt: "Add a strikethrough parser that takes only two tildes, with a test, on a new branch.",
  prepare() {
    const { Dir } = JSON.parse(
      output("go", ["mod", "download", "-json", "github.com/yuin/goldmark@v1.7.13"], makeFolder()),
    );
    return { root: repositoryOf(Dir, {}) };
  },
  steps: ({ read, search, list, edit, write, run, plan }) => ({
    main: [
      plan(progress(["Read the parser", "Add the option and a test"], 0), true),
      list("extension"),
      search("Strikethrough", "."),
      [read(strikethrough, 1, 120), read("extension/strikethrough_test.go", 1, 30)],
      own("find_symbol", { symbol: "ScanDelimiter" }),
      own("git_ops", { operation: "checkout", args: { branch: "strict-strikethrough", create: true } }),
      edit(
        strikethrough,
        "type strikethroughParser struct {\n}",
        "type strikethroughParser struct {\n\tstrict bool\n}\n\n// NewStrictStrikethroughParser returns a parser that takes only two tildes.\nfunc NewStrictStrikethroughParser() parser.InlineParser {\n\treturn &strikethroughParser{strict: true}\n}",
      ),
      edit(
        strikethrough,
        "\tif node == nil || node.OriginalLength > 2 || before == '~' {",
        "\tif node == nil || node.OriginalLength > 2 || before == '~' || s.strict && node.OriginalLength < 2 {",
      ),
      write(
        "extension/strict_test.go",
        `package extension

import (
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/util"
)

func TestStrictStrikethrough(t *testing.T) {
	strict := parser.WithInlineParsers(util.Prioritized(NewStrictStrikethroughParser(), 500))
	var out strings.Builder
	if err := goldmark.New(goldmark.WithParserOptions(strict)).Convert([]byte("~a~"), &out); err != nil || out.String() != "<p>~a~</p>\\n" {
		t.Fatal(err, out.String())
	}
}
`,
      ),
      run("gofmt -l extension && go vet ./extension"),
      saying(/\d passed/, own("run_tests", { testPath: "extension" })),
      plan(progress(["Read the parser", "Add the option and a test"], 2), false),
      run("git add -A && git commit -m 'Add a strict strikethrough parser'"),
    ],
  }),
};

const page = "http://127.0.0.1:51730/";
const vite: Task = {
  name: "Vite: a page, checked in the browser",
  harness: geminiCli,
  prompt: "Add a Reset button beside the counter, and check it in the browser.",
  prepare: () => nodeProject("create-vite/template-vanilla-ts"),
  steps: ({ read, list, edit, run }) => {
    const click = (name: string) => (snapshot: string) =>
      own("browser", { action: "click", ref: new RegExp(`button "${name}.*?ref=(\\w+)`).exec(snapshot)?.[1] ?? "e1" });
    return {
      main: [
        list("src"),
        [read("src/main.ts"), read("src/counter.ts"), read("package.json")],
        edit("src/counter.ts", "  setCounter(0)\n", "  setCounter(0)\n  return () => setCounter(0)\n"),
        edit(
          "src/main.ts",
          `type="button"></button>`,
          `type="button"></button>\n      <button id="reset" type="button">Reset</button>`,
        ),
        edit(
          "src/main.ts",
          "setupCounter(document.querySelector<HTMLButtonElement>('#counter')!)",
          "const reset = setupCounter(document.querySelector<HTMLButtonElement>('#counter')!)\ndocument.querySelector('#reset')!.addEventListener('click', reset)",
        ),
        run("npx tsc"),
        run(`npx vite --host 127.0.0.1 --port ${new URL(page).port} --strictPort`, true),
        saying(
          /<title>/,
          run(`curl -s --max-time 5 --retry-max-time 30 --retry 20 --retry-connrefused --retry-delay 1 ${page}`),
        ),
        saying(/Reset/, own("browser", { action: "navigate", url: page })),
        saying(/count is 1/, click("count")),
        own("browser", { action: "snapshot" }),
        saying(/count is 0/, click("Reset")),
        own("git_read", { operation: "diff" }),
      ],
    };
  },
};

const formatting = "src/click/formatting.py";
const review: Task = {
  name: "Click: a branch review",
  harness: claudeCode,
  prompt: "Review this branch.",
  prepare() {
    const project = pythonProject("click");
    const file = path.join(project.root, formatting);
    git(project.root, "checkout", "-q", "-b", "separator");
    const changed = readFileSync(file, "utf8")
      .replace(
        "def join_options(options: cabc.Sequence[str])",
        "def join_options(options: cabc.Sequence[str], separator: str)",
      )
      .replace('return ", ".join(x[1] for x in rv)', "return separator.join(x[1] for x in rv)");
    writeFileSync(file, changed);
    git(project.root, "commit", "-qam", "Let the caller choose the separator");
    return project;
  },
  steps: ({ read, search, run, delegate }) => ({
    main: [
      run("git log --oneline main..HEAD"),
      saying(/separator/, own("git_read", { operation: "diff", args: { ref: "main" } })),
      saying(/join_options/, own("detect_changes")),
      saying(/join_options/, own("review_changes", { changes: { base: "main" } })),
      read(formatting),
      saying(/core\.py/, own("trace_path", { function_name: "join_options", direction: "inbound", depth: 1 })),
      own("find_symbol", { symbol: "Option#get_help_record" }),
      saying(/failed/, own("run_tests", { testPath: "tests/test_formatting.py" })),
      delegate("reviewer", "Does anything else call join_options without a separator?"),
    ],
    reviewer: [search("join_options", "."), read("src/click/core.py", 2900, 120)],
  }),
};

export const tasks = [jinja, zod, goldmark, vite, review];
