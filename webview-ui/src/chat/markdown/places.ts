// Text alone cannot tell `Makefile:2` from `host:8080`, or where a path with spaces begins. These are only the
// candidates: one becomes a link when the extension finds its file.
const inPath = String.raw`[\p{L}\p{N}_@$+.~()[\]/\\-]`;
const word = `${inPath}{1,300}`;
const lines = String.raw`:\d+(?:[-–:]\d+)?`;
const maxSpaces = 5;

/** In prose a path counts only with its line. The words before it may be part of it. */
const inProse = new RegExp(
  String.raw`(?<!${inPath}|:)((?:${word} ){0,${maxSpaces}}(?=${inPath}{0,300}\p{L})${word}${lines})(?!\w)`,
  "u",
);
const alone = new RegExp(String.raw`^(?:[A-Za-z]:)?(?:${inPath}| )+(?:${lines})?$`, "u");

/** Splits text so that each odd part ends in what may be a `path:line`. */
export function splitAtPlaces(text: string): string[] {
  return text.split(inProse);
}

/** The ends of such a part at which its path may begin, the longest first. */
export function endsOf(part: string): string[] {
  return [part, ...[...part.matchAll(/[ ([]/g)].map(({ index }) => part.slice(index + 1))];
}

/** Whether all of a code span may be a path: it has a folder, an extension or a line. */
export function mayBePlace(text: string): boolean {
  return text.length < 300 && /[./\\:]\p{L}|:\d/u.test(text) && alone.test(text);
}

interface TextTree {
  type: string;
  value?: string;
  data?: object;
  children?: TextTree[];
}

/** A remark plugin that wraps each candidate in a `span`, with its text as the title and its node's type as the class. */
export function markPlaces(): (tree: TextTree) => void {
  const marked = (node: TextTree): TextTree => ({
    type: "place",
    data: { hName: "span", hProperties: { title: node.value, className: node.type } },
    children: [node],
  });
  const visit = (parent: TextTree): void => {
    if (parent.type === "link" || parent.type === "linkReference") return;
    parent.children &&= parent.children.flatMap((node) => {
      if (node.type === "inlineCode") return mayBePlace(node.value ?? "") ? marked(node) : node;
      if (node.type !== "text") return (visit(node), node);
      return splitAtPlaces(node.value ?? "").map((value, index) =>
        index % 2 ? marked({ type: "text", value }) : { type: "text", value },
      );
    });
  };
  return visit;
}
