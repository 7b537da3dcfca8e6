import { useEffect, useState, useSyncExternalStore, type ReactNode } from "react";
import { IconButton } from "../../controls";
import { CodeBlock, CopyButton } from "./CodeBlock";

/** Laying out holds up the page, so a larger diagram stays as text. */
const maxLines = 300;
/** While the text streams, each change puts the drawing off. */
const settleMs = 200;

function onThemeChange(notify: () => void): () => void {
  const observer = new MutationObserver(notify);
  observer.observe(document.body, { attributeFilter: ["class"] });
  return () => observer.disconnect();
}

function isDarkTheme(): boolean {
  return !document.body.matches(".vscode-light, .vscode-high-contrast-light");
}

interface Drawing {
  src: string;
  width: number;
}

/** As an image, in which nothing can run or be fetched. Undefined for what is not a diagram that can be drawn. */
async function draw(source: string, isDark: boolean): Promise<Drawing | undefined> {
  if (source.split("\n").length > maxLines) return undefined;
  try {
    const { initialize, render } = await import("mermaid");
    initialize({ theme: isDark ? "dark" : "default" });
    const { svg, width } = await render("diagram", source);
    return { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, width };
  } catch {
    return undefined;
  }
}

/** A Mermaid block, drawn. */
export function Diagram({ source }: { source: string }): ReactNode {
  const isDark = useSyncExternalStore(onThemeChange, isDarkTheme);
  const [image, setImage] = useState<Drawing>();
  const [fullSize, setFullSize] = useState(false);
  useEffect(() => {
    let current = true;
    const timer = setTimeout(() => draw(source, isDark).then((drawn) => current && setImage(drawn)), settleMs);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [source, isDark]);

  if (!image) return <CodeBlock code={source} />;
  return (
    <div className="card code-block">
      <div className={`diagram ${fullSize ? "" : "fitted"}`} tabIndex={0}>
        <img {...image} alt={`Diagram: ${source}`} onError={() => setImage(undefined)} />
      </div>
      <div className="hover-actions">
        <CopyButton label="Copy the Mermaid source" text={source} />
        <IconButton
          icon={fullSize ? "zoom-out" : "zoom-in"}
          label={fullSize ? "Fit" : "Full size"}
          onClick={() => setFullSize(!fullSize)}
        />
      </div>
    </div>
  );
}
