import "./markdown.css";
import { memo, type ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { splitBlocks } from "./blocks";
import { CodeBlock } from "./CodeBlock";
import { Diagram } from "./Diagram";
import { PlaceLink, PossiblePlace } from "./PlaceLink";
import { markPlaces } from "./places";

const plugins = [remarkGfm, markPlaces];

function decoded(address: string): string {
  try {
    return decodeURIComponent(address);
  } catch {
    return address;
  }
}

/** Only web addresses and places are links: `command:` and its like are left as text. */
function Link({ href = "", children }: { href?: string; children?: ReactNode }): ReactNode {
  if (/^https?:\/\//i.test(href))
    return (
      <a href={href} title={href}>
        {children}
      </a>
    );
  if (!href || /^(#|[a-z][\w+-]*:(?!\d))/i.test(href)) return children;
  return <PlaceLink place={decoded(href).replace(/^\.\//, "")}>{children}</PlaceLink>;
}

const components: Components = {
  a: ({ href, children }) => <Link href={href}>{children}</Link>,
  span: ({ title = "", className, children }) => (
    <PossiblePlace text={title}>{className === "inlineCode" ? children : undefined}</PossiblePlace>
  ),
  // Fetching an image would send its address, which may hold anything, to whoever the text names.
  img: ({ src, alt }) => <Link href={src}>{alt || "image"}</Link>,
  table: ({ children }) => (
    <div className="table-frame">
      <table>{children}</table>
    </div>
  ),
  pre({ node }) {
    const code = node?.children[0];
    if (code?.type !== "element") return null;
    const text = code.children.map((child) => (child.type === "text" ? child.value : "")).join("");
    const language = /language-([\w+#-]+)/.exec(String(code.properties.className))?.[1]?.toLowerCase();
    const source = text.replace(/\n$/, "");
    return language === "mermaid" ? <Diagram source={source} /> : <CodeBlock code={source} language={language} />;
  },
};

const Block = memo(function Block({ text }: { text: string }): ReactNode {
  return (
    <ReactMarkdown remarkPlugins={plugins} components={components} urlTransform={(url) => url}>
      {text}
    </ReactMarkdown>
  );
});

/** HTML in the text is shown as text. While it streams, only its last block is parsed again. */
export function Markdown({ text, streaming }: { text: string; streaming?: boolean }): ReactNode {
  return (
    <div className="markdown">
      {(streaming ? splitBlocks(text) : [text]).map((block, index) => (
        <Block key={index} text={block} />
      ))}
    </div>
  );
}
