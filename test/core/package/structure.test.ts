import { globSync, readFileSync } from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";

test("no files load each other in a circle, and every one is reached from an entry point", async () => {
  const root = path.join(import.meta.dirname, "../../..");
  const sources = (...patterns: string[]) => globSync(patterns, { cwd: root }).map((it) => it.replaceAll("\\", "/"));
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: sources("src/**/*.entry.ts", "src/extension.ts"),
    loader: { ".md": "empty", ".scm": "empty" },
    packages: "external",
    platform: "node",
    format: "esm",
    outdir: "unused",
    bundle: true,
    metafile: true,
    write: false,
    logLevel: "silent",
  });
  const circles: string[] = [];
  const done = new Set<string>();
  const visit = (file: string, trail: string[]) => {
    if (trail.includes(file)) circles.push([...trail.slice(trail.indexOf(file)), file].join(" > "));
    else if (!done.has(file)) {
      // What is imported on first use is loaded after its importer, so it cannot close a circle.
      for (const next of metafile.inputs[file]?.imports ?? [])
        if (next.kind !== "dynamic-import") visit(next.path, [...trail, file]);
      done.add(file);
    }
  };
  for (const file of Object.keys(metafile.inputs)) visit(file, []);
  expect(circles).toEqual([]);

  const holdsCode = (file: string) =>
    /^export (const|class|(async )?function)/m.test(readFileSync(path.join(root, file), "utf8"));
  expect(sources("src/**/*.ts").filter((file) => !done.has(file) && holdsCode(file))).toEqual([]);
});

test("every npm script that runs our code starts through the bootstrap, which replaces an old Node", () => {
  const read = (file: string) => readFileSync(path.join(import.meta.dirname, "../../..", file), "utf8");
  // `prepare` runs on any Node that npm does, and the other two run only a tool.
  const { prepare, lint, format, ...scripts } = JSON.parse(read("package.json")).scripts as Record<string, string>;
  const steps = Object.values(scripts).flatMap((script) => script.split(" && ").map((step) => step.split(" ")));
  const direct = steps.filter(
    ([program, file]) => program !== "npm" && !(program === "node" && read(file!).includes("await withRecentNode(")),
  );
  expect(direct).toEqual([]);
});
