import type { Node } from "web-tree-sitter";
import { ToolError } from "../../../base/errors";
import { didYouMean, similarNames } from "../../../base/similar";

/** Grammars name their nodes alike, which is enough to find a declaration in any of them. */
const declarationType =
  /_(declaration|definition|item|signature|spec|specifier)$|^(variable_declarator|init_declarator|assignment|method|singleton_method|class|module|internal_module|type_alias|const_element)$/;
const notDeclarations = /^(import|export)_|parameter|^use_|^package_|^using_|^decorated_|^template_|^lexical_/;
const functionValue =
  /^(arrow_function|function_expression|generator_function|lambda|func_literal|closure_expression)$/;
const bodyType =
  /(_body|^block|^body_statement|^compound_statement|(declaration|variant|enumerator)_list|^interface_type)$/;
const wrapperType =
  /^(export_statement|decorated_definition|template_declaration|expression_statement|ambient_declaration|declaration|(lexical|variable|type|const|var|field|local_variable)_declaration)$/;
const attachedType = /comment$|^(attribute_item|decorator)$/;

/** The plain words for node types. A grammar's own name for a type works too. */
const kinds: Record<string, RegExp> = {
  function: /function|method|constructor/,
  method: /function|method|constructor/,
  constructor: /function|method|constructor/,
  class: /class|record|object_declaration/,
  struct: /struct_|type_spec|class_declaration/,
  interface: /interface|protocol|trait|type_spec/,
  trait: /trait/,
  impl: /impl_item/,
  enum: /enum|class_declaration/,
  type: /type_|typealias|struct_|interface|enum/,
  module: /module|namespace|mod_item/,
  namespace: /module|namespace|mod_item/,
  variable: /declarator|assignment|^(var|const|static|let)_|field|property/,
  constant: /declarator|assignment|^(var|const|static|let)_|field|property/,
  property: /declarator|assignment|field|property/,
  field: /declarator|assignment|field|property/,
};

export interface Declaration {
  node: Node;
  name: Node;
  /** With the declarations around it: `Cart.total`. */
  qualifiedName: string;
}

export interface Wanted {
  nodeType: string;
  nodeName: string;
  /** Any line of the declaration, to choose between several of one name. */
  line?: number;
}

export function nameOf(node: Node): Node | undefined {
  if (!node.isNamed || !declarationType.test(node.type) || notDeclarations.test(node.type)) return undefined;
  if (node.type.endsWith("_specifier") && !node.childForFieldName("body")) return undefined;
  if (node.type === "impl_item") return leaf(node.childForFieldName("type"));
  if (node.type === "assignment")
    return [node.childForFieldName("left")].find((left) => left?.childCount === 0) ?? undefined;
  const declarator = node.childForFieldName("declarator");
  if (declarator) return declarator.type === "variable_declarator" ? undefined : leaf(declarator);
  return leaf(node.childForFieldName("name") ?? node.childForFieldName("property"));
}

/** C wraps a name in declarators, and C++ and Rust in scopes and type arguments. */
function leaf(node: Node | null): Node | undefined {
  if (!node || node.namedChildCount === 0) return node ?? undefined;
  const inner = ["declarator", "name", "type", "bound_identifier"]
    .map((field) => node.childForFieldName(field))
    .find(Boolean);
  return leaf(inner ?? (node.type.endsWith("declarator") ? node.lastNamedChild : null));
}

export function declarationsIn(root: Node): Declaration[] {
  const found: Declaration[] = [];
  const stack = [{ node: root, scope: "" }];
  for (let next; (next = stack.pop());) {
    const { node } = next;
    const name = nameOf(node);
    const receiver = name && /(\w+)(\[.*\])?\s*\)$/.exec(node.childForFieldName("receiver")?.text ?? "")?.[1];
    const owner = receiver ?? name?.parent?.childForFieldName("scope")?.text;
    const qualifiedName = name ? `${next.scope}${owner ? `${owner}.` : ""}${name.text}` : "";
    if (name) found.push({ node, name, qualifiedName });
    for (const child of node.namedChildren.toReversed())
      stack.push({ node: child, scope: name ? `${qualifiedName}.` : next.scope });
  }
  return found;
}

function valueOf(node: Node): Node | undefined {
  const afterEquals = node.children.find(({ type }) => type === "=")?.nextNamedSibling;
  return node.childForFieldName("value") ?? node.childForFieldName("right") ?? afterEquals ?? undefined;
}

function isOfType({ node }: Declaration, nodeType: string): boolean {
  const type = nodeType.toLowerCase().replaceAll(/[ -]/g, "_");
  if (node.type === type || wrappersOf(node).some((wrapper) => wrapper.type === type) || valueOf(node)?.type === type)
    return true;
  const word = type.split("_")[0]!;
  const kind = Object.hasOwn(kinds, word) ? kinds[word]! : undefined;
  return Boolean(
    kind && (kind.test(node.type) || (functionValue.test(valueOf(node)?.type ?? "") && kind.test("function"))),
  );
}

export function findDeclaration(root: Node, { nodeType, nodeName, line }: Wanted, file: string): Declaration {
  const all = declarationsIn(root);
  const wanted = nodeName.replaceAll("::", ".");
  const named = all.filter(({ qualifiedName }) => `.${qualifiedName}`.endsWith(`.${wanted}`));
  const holdsLine = ({ node }: Declaration): boolean =>
    !line || (node.startPosition.row < line && line <= node.endPosition.row + 1);
  const matches = named.filter((candidate) => isOfType(candidate, nodeType) && holdsLine(candidate));
  if (matches.length === 1) return matches[0]!;

  const list = (some: Declaration[]): string =>
    some
      .slice(0, 10)
      .map(({ node, qualifiedName }) => `${qualifiedName} (${node.type}, line ${node.startPosition.row + 1})`)
      .join(", ");
  if (matches.length)
    throw new ToolError(`${nodeName} is ambiguous in ${file}: ${list(matches)}. Qualify nodeName, or give line.`);
  const absent = `${file} has no ${nodeType} named ${nodeName}${line ? ` at line ${line}` : ""}.`;
  if (named.length) throw new ToolError(`${absent} It has ${list(named)}.`);
  throw new ToolError(
    absent +
      (didYouMean(
        similarNames(
          nodeName,
          all.map(({ name }) => name.text),
        ),
      ) || " Read the file."),
  );
}

/** What `replace` swaps: a block, or the value of a variable or a type alias. */
export function bodyOf(node: Node): Node | undefined {
  const value = valueOf(node);
  if (value && !functionValue.test(value.type) && !node.childForFieldName("body")) return value;
  const holder = node.childForFieldName("body") ? node : (value ?? node);
  const candidates = [...holder.namedChildren, ...(holder.childForFieldName("type")?.namedChildren ?? [])];
  return holder.childForFieldName("body") ?? candidates.find(({ type }) => bodyType.test(type));
}

/** The nodes that exist only to hold this one, such as `export` and `const`, from the inside out. */
export function wrappersOf(node: Node): Node[] {
  const { parent } = node;
  if (!parent || !wrapperType.test(parent.type)) return [];
  return parent.namedChildren.filter(({ type }) => type === node.type).length > 1
    ? []
    : [parent, ...wrappersOf(parent)];
}

/** The first of the comments and attributes that stand right above a statement, or the statement itself. */
export function firstAttached(statement: Node): Node {
  const above = statement.previousNamedSibling;
  if (!above || !attachedType.test(above.type)) return statement;
  const lastRow = above.endPosition.row - (above.endPosition.column === 0 ? 1 : 0);
  const before = above.previousSibling;
  const trails =
    before?.endPosition.row === above.startPosition.row &&
    before.endPosition.column > 0 &&
    above.type.endsWith("comment");
  return lastRow < statement.startPosition.row - 1 || trails || above.text.startsWith("#!/")
    ? statement
    : firstAttached(above);
}

/** The lines, from 1, at which the parser gave up. */
export function errorLines(node: Node): number[] {
  if (node.isError || node.isMissing) return [node.startPosition.row + 1];
  if (!node.hasError) return [];
  const inner = node.children.flatMap(errorLines);
  return inner.length ? inner : [node.startPosition.row + 1];
}
