import { shorten } from "../../../base/words";
import {
  edgeTiers,
  tierStyles,
  type EdgeTier,
  type Graph,
  type GraphNode,
  type GraphView,
} from "../../../protocol/graph";
import { filtered, plainView } from "../layout/cards";
import { layOut, rowTop, sizes, type Line, type PlacedCard } from "../layout/layout";
import { omissions } from "./text";

/** XML cannot hold control characters at all, not even as references. */
function escape(text: string): string {
  return text
    .toWellFormed()
    .replace(/[\p{Cc}\ufffe\uffff]/gu, " ")
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

const colours = `:root{color-scheme:light dark;--page:#fff;--card:#f6f8fa;--ink:#1f2328;--muted:#59636e;--edge:#d1d9e0;--accent:#0969da;--bridge:#8250df}
@media (prefers-color-scheme:dark){:root{--page:#1f1f1f;--card:#282828;--ink:#e0e0e0;--muted:#9d9d9d;--edge:#454545;--accent:#4daafc;--bridge:#b180d7}}`;

const drawingStyle = `${colours}
text{font:12px system-ui,sans-serif;fill:var(--ink)}.muted{fill:var(--muted)}.title{font-size:15px;font-weight:600}
.card rect{fill:var(--card);stroke:var(--edge)}.subject rect{stroke:var(--accent)}
.line{fill:none;stroke:var(--muted)}.bridge{stroke:var(--bridge)}.aside{opacity:.4}`;

const headerHeight = 84;
const legendStep = 112;

function stroke(tier: EdgeTier): string {
  const { width, dash } = tierStyles[tier];
  return `stroke-width="${width}"${dash && ` stroke-dasharray="${dash}"`}`;
}

function drawLine({ path, tier, isBridge, isAside }: Line): string {
  return `<path class="line${isBridge ? " bridge" : ""}${isAside ? " aside" : ""}" d="${path}" ${stroke(tier)} marker-end="url(#arrow)"/>`;
}

const placeOf = ({ kind, path, line }: GraphNode): string => (kind === "File" || !line ? path : `${path}:${line}`);

function drawCard(card: PlacedCard): string {
  const fit = (text: string): string => escape(shorten(text, Math.floor((card.width - 20) / 6.6)));
  const rows = card.rows.map(({ label, nodes }, at) => {
    const tip = nodes.map((node) => `${node.name} (${placeOf(node)})`).join(", ");
    return `<text x="10" y="${rowTop(card, at) + 16}"><title>${escape(tip)}</title>${fit(label)}</text>`;
  });
  const heading = card.heading === undefined ? "" : `<text class="muted" x="10" y="17">${fit(card.heading)}</text>`;
  return `<g class="card${card.level === 0 ? " subject" : ""}" transform="translate(${card.x} ${card.y})"><rect width="${card.width}" height="${card.height}" rx="6"/>${heading}${rows.join("")}</g>`;
}

/** The graph as the panel draws it, with its figures and a legend. It follows the reader's dark or light scheme. */
export function asSvg(graph: Graph, view: GraphView = plainView): string {
  const scene = layOut(filtered(graph, view), view);
  const caption = [graph.summary, omissions(graph), ...graph.notes].filter(Boolean).join(" — ");
  const width = Math.max(scene.width, edgeTiers.length * legendStep + sizes.margin, caption.length * 7);
  const height = scene.height + headerHeight;
  const legend = edgeTiers.map((tier, at) => {
    const x = sizes.margin + at * legendStep;
    return `<path class="line" d="M${x} 68h28" ${stroke(tier)}/><text class="muted" x="${x + 34}" y="72">${tierStyles[tier].label}</text>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img" aria-label="${escape(graph.title)}">
<style>${drawingStyle}</style>
<marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="7" markerHeight="7" markerUnits="userSpaceOnUse" orient="auto"><path class="muted" d="M0 0L8 4L0 8z"/></marker>
<rect width="100%" height="100%" style="fill:var(--page)"/>
<text class="title" x="${sizes.margin}" y="28">${escape(graph.title)}</text>
<text class="muted" x="${sizes.margin}" y="48">${escape(caption)}</text>
${legend.join("")}
<g transform="translate(0 ${headerHeight})">
${[...scene.lines.map(drawLine), ...scene.cards.map(drawCard)].join("\n")}
</g>
</svg>`;
}

/** One file with no script and no request: the picture, and below it every node with its links, folded or not. */
export function asHtml(graph: Graph, view: GraphView = plainView): string {
  const { nodes, edges } = filtered(graph, view);
  const numbers = new Map(nodes.map(({ id }, at) => [id, at]));
  const outgoing = Map.groupBy(edges, ({ source }) => source);
  const rows = nodes.map((node, at) => {
    const links = (outgoing.get(node.id) ?? []).map(({ target, type, tier }) => {
      const number = numbers.get(target)!;
      return `<a href="#n${number}">${escape(nodes[number]!.name)}</a> <small>${escape(type)}, ${tier}</small>`;
    });
    return `<tr id="n${at}"><th scope="row">${escape(node.name)}</th><td>${escape(placeOf(node))}</td><td>${links.join("<br>")}</td></tr>`;
  });
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escape(graph.title)}</title>
<style>body{margin:0;background:var(--page);color:var(--ink);font:13px/1.5 system-ui,sans-serif}figure{margin:0;overflow:auto}
table{margin:16px;border-collapse:collapse}th,td{padding:4px 12px 4px 0;border-top:1px solid var(--edge);text-align:left;vertical-align:top}
a{color:var(--accent)}small{color:var(--muted)}:target{background:var(--card)}</style>
<figure>${asSvg(graph, view)}</figure>
<table><tr><th>Node</th><th>Place</th><th>Leads to</th></tr>
${rows.join("\n")}
</table>
</html>
`;
}
