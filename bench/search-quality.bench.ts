import type { SearchMode } from "../src/index/search/request";
import { stageNames } from "../src/index/search/stage-names";
import { realModelFolder } from "../test/support/embedding-model";
import { never, openProject } from "./search/project";
import { docQueries, sample, strippedCorpus } from "./search/queries";
import { benchFolder, type Benchmark, type Row } from "./support/benchmark";

const corpora = { flask: "tuned on", rxjs: "tuned on", zod: "held out", django: "held out" };
const modes: SearchMode[] = ["lexical", "semantic", "hybrid"];
const maxQueries = 600;
const maxIdentifiers = 300;

const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;
const percent = (share: number) => `${(100 * share).toFixed(1)}%`;

export async function measure(name: string) {
  const home = benchFolder("search-home");
  const all = await docQueries(name, home);
  const queries = sample(all, maxQueries);
  const settings = { "search.embeddings.model": await realModelFolder() };
  const { project, call, close } = await openProject(await strippedCorpus(name), home, settings);
  await project.settled(stageNames.embeddings, never);
  const search = async (query: string, mode: SearchMode) => {
    const found = await call("searchChunks", {
      subject: { kind: "query", query, mode },
      metaOnly: true,
      limit: 10,
      offset: 0,
    });
    if (found.mode !== mode || found.notes.length) throw new Error(`${mode} search fell short: ${found.notes}`);
    return found.results;
  };

  const scores = {} as Record<SearchMode, { mrr: number; recall: number }>;
  for (const mode of modes) {
    const ranks: number[] = [];
    for (const { text, path, symbolId } of queries) {
      ranks.push(1 + (await search(text, mode)).findIndex((hit) => hit.path === path && hit.symbolId === symbolId));
    }
    scores[mode] = {
      mrr: mean(ranks.map((rank) => rank && 1 / rank)),
      recall: mean(ranks.map((rank) => Number(rank > 0 && rank <= 5))),
    };
  }

  const sql = `SELECT DISTINCT name FROM nodes WHERE label IN ('Function', 'Method', 'Class', 'Interface', 'Enum', 'Type')
    ORDER BY name`;
  const names = project.db.prepare(sql).all();
  const firsts: number[] = [];
  const identifiers = names.map((row) => String(row.name)).filter((it) => /^[\w$]+$/.test(it));
  for (const identifier of sample(identifiers, maxIdentifiers)) {
    firsts.push(Number((await search(identifier, "hybrid"))[0]?.name === identifier));
  }
  await close();
  const best = Math.max(scores.lexical.mrr, scores.semantic.mrr);
  return { name, queries: queries.length, of: all.length, scores, best, gain: scores.hybrid.mrr / best - 1, firsts };
}

export default {
  title: "Search quality",
  method: `
The first sentence of each function's docstring or doc comment, if it has three words or more, is a query whose one right
answer is that function. All docstrings and doc comments are stripped before indexing, so the queries were written by the
packages' authors and the index has never seen them. A corpus with more than ${maxQueries} queries is sampled, the same way
each run. The model is the default one. Of these four, weights were fitted on Flask and RxJS only.

An identifier query is the bare name of a function, method, class or type, ${maxIdentifiers} at most from each corpus. It
succeeds when the first result is a definition of exactly that name.

The first run embeds the corpora, which takes about a minute more; later runs find the vectors in the cache.`,
  async run() {
    const results = [];
    for (const name of Object.keys(corpora)) results.push(await measure(name));
    const use = (name: string) => corpora[name as keyof typeof corpora];
    const rows: Row[] = results.map(({ name, scores, best, gain }) => ({
      measure: `MRR@10 on ${name} (${use(name)}): hybrid against the better other mode`,
      ours: scores.hybrid.mrr.toFixed(3),
      baseline: best.toFixed(3),
      ratio: (1 + gain).toFixed(2),
      target: "ratio > 1",
      met: gain > 0,
    }));
    for (const group of ["tuned on", "held out", "all"]) {
      const gain = mean(results.filter(({ name }) => group === "all" || use(name) === group).map((it) => it.gain));
      const goal = group === "all" ? { target: "≥ 10%", met: gain >= 0.1 } : {};
      rows.push({ measure: `Hybrid's mean gain, ${group}`, ours: percent(gain), ...goal });
    }
    for (const { name, firsts } of results) {
      const measure = `Definition first, ${firsts.length} identifiers of ${name}`;
      rows.push({ measure, ours: percent(mean(firsts)), target: "≥ 95%", met: mean(firsts) >= 0.95 });
    }
    const table = results.map(({ name, queries, of, scores }) => {
      const cells = modes.map((mode) => `${scores[mode].mrr.toFixed(3)} / ${scores[mode].recall.toFixed(3)}`);
      return `| ${name} | ${use(name)} | ${queries} of ${of} | ${cells.join(" | ")} |`;
    });
    const head = ["| Corpus | Use | Queries | Lexical | Semantic | Hybrid |", "|---|---|---|---|---|---|"];
    return { rows, more: ["MRR@10 / recall@5:", "", ...head, ...table].join("\n") };
  },
} satisfies Benchmark;
