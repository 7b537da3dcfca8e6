// A stand-in for GitHub's `gh`. It answers from the file that FAKE_GITHUB names, and refuses what the real one refuses.
const { execFileSync } = require("node:child_process");
const { readFileSync, writeFileSync } = require("node:fs");
const { parseArgs } = require("node:util");

const state = JSON.parse(readFileSync(process.env.FAKE_GITHUB, "utf8"));
const git = (...args) => execFileSync("git", args, { encoding: "utf8" }).trim();
function fail(message, code = 1) {
  console.error(message);
  process.exit(code);
}

const texts = ["json", "repo", "hostname", "jq", "title", "body", "base"].map((name) => [name, { type: "string" }]);
const options = { ...Object.fromEntries(texts), paginate: { type: "boolean" }, draft: { type: "boolean" } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const [noun, verb, number] = positionals;
if (!state.signedIn) fail("To get started with GitHub CLI, please run:  gh auth login", 4);

function print(found) {
  const fields = values.json.split(",");
  for (const field of fields) if (!(field in found)) fail(`Unknown JSON field: "${field}"`);
  console.log(JSON.stringify(Object.fromEntries(fields.map((field) => [field, found[field]]))));
}

const branch = git("branch", "--show-current");
if (noun === "repo" && verb === "view") print({ defaultBranchRef: { name: "main" } });
else if (noun === "api") {
  const [, pull] = /^repos\/acme\/shop\/pulls\/(\d+)\/comments/.exec(verb) ?? fail("gh: Not Found (HTTP 404)");
  const all = state.lineComments?.[pull] ?? [];
  if (values.jq !== ".[]") fail("The stand-in knows only the filter .[]");
  for (const row of values.paginate ? all : all.slice(0, 100)) console.log(JSON.stringify(row));
} else if (verb === "view") {
  const all = (noun === "pr" ? state.pulls : state.issues) ?? [];
  const found = all.find((it) => (number ? it.number === Number(number) : it.headRefName === branch));
  if (found) print(found);
  else if (number) fail(`GraphQL: Could not resolve to an issue or pull request with the number of ${number}.`);
  else fail(`no pull requests found for branch "${branch}"`);
} else if (noun === "pr" && verb === "create") {
  if (values.title === undefined || values.body === undefined)
    fail("must provide `--title` and `--body` when not running interactively");
  if (!git("ls-remote", "origin", `refs/heads/${branch}`).startsWith(git("rev-parse", "HEAD")))
    fail("aborted: you must first push the current branch to a remote, or use the --head flag");
  if (state.pulls?.some((it) => it.headRefName === branch))
    fail(`a pull request for branch "${branch}" already exists`);
  if (values.body.length > 65536) fail("GraphQL: Body is too long (maximum is 65536 characters)");
  const url = "https://github.com/acme/shop/pull/12";
  state.pulls = [...(state.pulls ?? []), { ...values, url, state: "OPEN", headRefName: branch }];
  writeFileSync(process.env.FAKE_GITHUB, JSON.stringify(state));
  console.log(url);
} else fail(`unknown command "${verb}" for "gh ${noun}"`);
