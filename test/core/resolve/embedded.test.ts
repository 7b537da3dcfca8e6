import { expect, test } from "vitest";
import { extractFile } from "../../../src/languages/extract-file";
import { createResolver } from "../../../src/languages/shared/resolve";
import { check, MemoryProject } from "./fixture";

const toast = `
  // file: src/lib/toast.ts
  export function «=notify»notify(text: string) {}
  export class Item { «=price»price() {} }`;

async function callsOf(files: Record<string, string>) {
  const project = new MemoryProject();
  for (const [path, text] of Object.entries(files)) await project.write(path, text);
  const resolver = await createResolver(project);
  return Object.keys(files).flatMap((path) => {
    expect(project.facts(path)!.unparsed).toEqual([]);
    const name = (file: string, at: number) => project.facts(file)!.definitions[at]?.name ?? file;
    const calls = resolver.resolve(path).edges.filter(({ type, tier }) => type === "CALLS" && tier !== "inferred");
    return calls.map((edge) => `${name(path, edge.source)}:${edge.line} > ${name(edge.targetFile, edge.target)}`);
  });
}

test("Vue: scripts, and the expressions and handlers of the template", () =>
  check(`${toast}
  // file: src/Save.vue
  <template>
    <!-- {{ notify("no") }} -->
    <button @click="«save»save" :title="«label»label()" v-if="items.length > 0">{{ «label»label() }}</button>
    <li v-for="(item, at) in items" v-on:focus="«notify»notify('a'); count++">{{ item.«price»price() }}</li>
  </template>
  <script setup lang="ts">
  import { notify, Item } from "@/lib/toast";
  const items: Item[] = [];
  function «=save»save() { «notify»notify("saved"); }
  const «=label»label = () => "Save";
  </script>
  <style>a { color: red }</style>`));

test("Vue: components are called by their tags, and options are what a template sees", async () => {
  const files = {
    "CartLine.vue": `<template><a @click="remove">{{ 1 }}</a></template>
<script>
export default defineComponent({
  methods: { remove() { this.log(); }, log() {} },
});
</script>`,
    "App.vue": `<script setup>\nimport CartLine from "./CartLine.vue";\n</script>\n<template>\n<cart-line />\n<CartLine />\n</template>`,
  };
  expect(await callsOf(files)).toEqual([
    "remove:4 > log",
    "CartLine:1 > remove",
    "App:5 > CartLine",
    "App:6 > CartLine",
  ]);
});

test("Svelte: scripts, blocks, handlers and actions", () =>
  check(`${toast}
  // file: src/routes/+page.svelte
  <script lang="ts">
    import { notify, type Item } from "$lib/toast";
    let items: Item[] = [];
    function «=save»save() {}
  </script>
  <p>It's {«notify»notify("}")}</p>
  {#each items as item, at (item.id)}
    {@const cost = item.«price»price()}
    <button on:click={«save»save} onfocus={() => «notify»notify("a")} use:«save»save {...rest}>{cost}</button>
  {:else}
    {#if «save»save()}none{/if}
  {/each}`));

test("Astro: front matter, expressions with markup, and scripts", () =>
  check(`${toast}
  // file: src/pages/index.astro
  ---
  import { notify, Item } from "../lib/toast";
  const items: Item[] = [];
  function «=row»Row() {}
  ---
  <«row»Row title={«notify»notify("a")} />
  <ul>{items.map((item) => <«row»Row>{item.«price»price()}</Row>)}</ul>
  <script>«notify»notify("b");</script>`));

test("HTML: inline scripts and handlers share the names of classic scripts", () =>
  check(`
  // file: app.js
  function «=start»start() {}
  // file: index.html
  <script src="app.js"></script>
  <script type="application/json">{"a": start()}</script>
  <script>
    {% if user %}function «=stop»stop() { «start»start({{ user.id }}); }{% endif %}
  </script>
  <body onload="«start»start()"><a href="#" onclick='return «stop»stop()'>start()</a></body>`));

test("HTML: the words of template tags are kept, since they may name code", async () => {
  const { unreadNames } = await extractFile("a.html", '<p>total</p>\n{{ cart.total }}\n<a (click)="save()">');
  expect(unreadNames).toEqual([
    ["cart", 2],
    ["total", 2],
    ["save", 3],
  ]);
});

test.each([1, undefined])("a notebook's code cells are one module (indent %s)", async (indent) => {
  const cells = [
    { cell_type: "markdown", source: ["load()"] },
    {
      cell_type: "code",
      outputs: [{ text: ["load()"] }],
      source: ["%matplotlib inline\n", "from shop import load\n", "!ls"],
    },
    { cell_type: "code", source: ["def plot():\n", '    return load("é")'] },
    { cell_type: "code", source: "%%bash\nplot()" },
    { cell_type: "code", source: "x = 1\nplot()" },
  ];
  const text = JSON.stringify({ cells }, null, indent);
  const lineOf = (code: string) => text.split("\n").findIndex((line) => line.includes(code)) + 1;
  expect(await callsOf({ "shop.py": "def load(): pass\n", "a.ipynb": text })).toEqual([
    `plot:${lineOf("return load")} > load`,
    `a.ipynb:${lineOf("x = 1")} > plot`,
  ]);
});
