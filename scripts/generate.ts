// Writes what is derived from the source: package.json's `contributes` (from every `settings.ts` and `contributes.json`),
// the tool reference, the MCP output schemas and the README's figures. With `--check` it writes nothing, and fails if
// any is out of date.
import { globSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { z } from "zod";
import type { Setting } from "../src/host/settings";
import { outputSchemas } from "./generate/output-schemas";
import { readme } from "./generate/readme-figures";
import { toolsPage } from "./generate/tools-page";

const root = path.dirname(import.meta.dirname);
const find = (pattern: string): string[] =>
  globSync(pattern, { cwd: root })
    .map((file) => file.split(path.sep).join("/"))
    .sort()
    .map((file) => path.join(root, file));

type Json = Record<string, unknown>;

function merge(into: Json, from: Json): Json {
  for (const [key, value] of Object.entries(from)) {
    if (Array.isArray(value)) into[key] = [...((into[key] as unknown[] | undefined) ?? []), ...value];
    else into[key] = merge((into[key] as Json | undefined) ?? {}, value as Json);
  }
  return into;
}

async function settings(): Promise<Json> {
  const found: Setting<unknown>[] = [];
  for (const file of find("src/**/settings.ts")) {
    const exported = Object.values((await import(pathToFileURL(file).href)) as Json);
    found.push(...exported.filter((value): value is Setting<unknown> => Object.hasOwn(Object(value), "schema")));
  }
  return Object.fromEntries(
    found
      .sort((a, b) => (a.key < b.key ? -1 : 1))
      .map(({ key, schema, description, scope, default: fallback }) => {
        const { $schema, ...shape } = z.toJSONSchema(schema, { io: "input", target: "draft-7" });
        return [`codebuddy.${key}`, { ...shape, default: fallback, markdownDescription: description, scope }];
      }),
  );
}

async function manifest(): Promise<string> {
  const contributes: Json = {};
  for (const file of find("src/editor/**/contributes.json")) merge(contributes, JSON.parse(readFileSync(file, "utf8")));
  contributes.configuration = { title: "CodeBuddy", properties: await settings() };
  const current = JSON.parse(readFileSync(path.join(root, "package.json"), "utf8")) as Json;
  return `${JSON.stringify({ ...current, contributes }, null, 2)}\n`;
}

const generated = {
  "package.json": await manifest(),
  "README.md": await readme(root),
  "docs/tools.md": toolsPage(),
  "src/cli/mcp/output-schemas.generated.json": outputSchemas(root),
};

for (const [name, content] of Object.entries(generated)) {
  const file = path.join(root, name);
  if (!process.argv.includes("--check")) writeFileSync(file, content);
  else if (readFileSync(file, "utf8") !== content) {
    console.error(`${name} is out of date. Run: npm run generate`);
    process.exitCode = 1;
  }
}
