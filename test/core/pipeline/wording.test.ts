import { globSync, readFileSync } from "node:fs";
import path from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { diagramRequest, reviewBranchRequest } from "../../../src/editor/actions/prompts";
import { catalogue } from "../../../src/tools/catalogue";
import { openCore } from "../../support/core";

const names = catalogue.map(({ name }) => name).filter((name) => name.includes("_"));
const forModel = new RegExp(String.raw`\b(${names.join("|")})\b|[Aa]sk the user|redo the edit`);
/** Only a call's writer reads the first, and a query is written by a model or on the command line. */
const exempt = ["ArgumentError", "CypherError"];

/** The texts that a file puts in errors and notifications, those of the constants that they use included. */
function textsForPeople(source: ts.SourceFile) {
  const constants: ts.VariableDeclaration[] = [];
  const messages: ts.Node[] = [];
  const find = (node: ts.Node) => {
    if (ts.isVariableDeclaration(node)) constants.push(node);
    const callee = ts.isNewExpression(node) || ts.isCallExpression(node) ? node.expression.getText() : "";
    if (/(Error|notify|show\w+Message)$/.test(callee) && !exempt.includes(callee)) messages.push(node);
    // A verdict, whose message is thrown elsewhere.
    if (ts.isPropertyAssignment(node) && node.name.getText() === "message") messages.push(node);
    node.forEachChild(find);
  };
  find(source);
  const texts: string[] = [];
  const seen = new Set<ts.Node>();
  const read = (node: ts.Node) => {
    if (seen.has(node) || (ts.isPropertyAssignment(node) && node.name.getText() === "model")) return;
    seen.add(node);
    if (ts.isStringLiteral(node) || ts.isTemplateLiteralToken(node)) texts.push(node.text);
    if (ts.isIdentifier(node)) constants.filter(({ name }) => name.getText() === node.text).forEach(read);
    node.forEachChild(read);
  };
  messages.forEach(read);
  // A name that stands alone is an argument, not a sentence.
  return texts.filter((text) => !names.includes(text));
}

test("no error or notification gives a person the model's advice", () => {
  const root = path.join(import.meta.dirname, "../../../src");
  const faults = globSync("**/*.ts", { cwd: root, exclude: ["cli/**"] }).flatMap((file) => {
    const text = readFileSync(path.join(root, file), "utf8");
    if (!forModel.test(text)) return [];
    const texts = textsForPeople(ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true));
    return texts.filter((message) => forModel.test(message)).map((message) => `${file}: ${message}`);
  });
  expect(faults).toEqual([]);
});

test("a failed call has one text for the model and one for a person", async () => {
  const { call } = await openCore({ files: { "a.ts": "export function total() {}\n" } });
  const both = async (tool: string, args: object) => {
    const { text, problem } = await call(tool, args);
    return [text, problem];
  };
  expect(await both("list_files", { dirPath: "a.ts" })).toEqual([
    "a.ts is a file. Read it with analyze_files_for_question.",
    "a.ts is a file.",
  ]);
  expect(await both("list_files", { dirPth: "." })).toEqual([
    expect.stringContaining("list_files has no argument"),
    "The model wrote this call wrongly.",
  ]);
  expect(await both("trace_path", { function_name: "qqqq" })).toEqual([
    expect.stringContaining("Try search_code"),
    "Symbol qqqq was not found.",
  ]);
  // This one is thrown in the index process.
  expect(await both("find_symbol", { relativePath: "qqqq/zzzz.py" })).toEqual([
    expect.stringContaining("check_index_coverage"),
    expect.stringContaining("Show Index Status"),
  ]);
});

test.each([
  [reviewBranchRequest, "review_changes"],
  [diagramRequest(), "visualize"],
  [diagramRequest("@a.ts"), "visualize"],
])("a command's request is plain, and its instructions are attached: $text", ({ text, attachments }, tool) => {
  expect(text).not.toContain(tool);
  expect(attachments?.[0]?.text).toContain(tool);
});
