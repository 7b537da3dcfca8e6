// An ESLint rule that holds the layers of docs/architecture.md.
import path from "node:path";

/** The folders of src/, top first. A folder may import only from the rows below its own. */
const layers = [
  ["editor", "cli"],
  ["app"],
  ["agent"],
  ["pipeline"],
  ["tools"],
  ["services/verify"],
  ["index/process", "services/debug", "services/browser", "services/knowledge"],
  ["index/insight"],
  ["index/analysis", "services/lsp", "services/testing", "services/web"],
  ["index/search", "services/shell", "services/changes"],
  ["index/graph", "permissions"],
  ["services/files"],
  ["languages", "services/git"],
  ["workspace"],
  ["host"],
  ["base"],
  ["protocol"],
];

const source = path.join(import.meta.dirname, "..", "..", "src");

function layerOf(file) {
  const relative = `${path.relative(source, file).split(path.sep).join("/")}/`;
  const isIn = (folder) => relative.startsWith(`${folder}/`);
  return { folder: layers.flat().find(isIn), depth: layers.findIndex((row) => row.some(isIn)) };
}

export const layersRule = {
  create(context) {
    const own = layerOf(context.filename);
    const check = ({ source: specifier }) => {
      if (!own.folder || !String(specifier?.value).startsWith(".")) return;
      const other = layerOf(path.resolve(path.dirname(context.filename), specifier.value));
      if (!other.folder || other.folder === own.folder || other.depth > own.depth) return;
      const message = `src/${own.folder} may import only from the layers below it (docs/architecture.md).`;
      context.report({ node: specifier, message });
    };
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportNamedDeclaration: check,
      ExportAllDeclaration: check,
    };
  },
};
