import { lastName } from "../shared/program/model";
import { allWeaknesses, database, type TaintRules } from "../shared/taint";

const conventionalNames: Record<string, string[]> = {
  Express: ["req", "res"],
  Fastify: ["req", "reply"],
  Hono: ["c"],
  Koa: ["ctx"],
  "Next.js": ["req", "res"],
};

export const taint: TaintRules = {
  sources: [
    // A handler's request is named `req` whatever the code calls it. Any other `request` may be an outgoing one.

    {
      name: /^(req|request|ctx|ctx\.request)\.(query|body|params|cookies|originalUrl|files?|nextUrl)$|^(req|ctx)\.(headers|url|path)$/,
      reach: "remote",
    },
    { name: /^(req|request)\.(get|header|param|json|text|formData)\(\)$/, reach: "remote" },
    { name: /^\w+\.req\.((query|queries|param|header|json|text|parseBody|formData)\(\)|url|path)$/, reach: "remote" },
    {
      name: /^((window|document)\.)?location\.(hash|search|href)$|^document\.(URL|referrer|documentURI)$|^window\.name$/,
      reach: "browser",
    },
    {
      name: /^(react-router[\w-]*|next\/navigation)\.use(SearchParams|Params)\(\)$|^next\/router\.useRouter\(\)\.query$/,
      reach: "browser",
    },
    { name: /^process\.argv$/, reach: "local" },
  ],
  sinks: [
    {
      weakness: "sql",
      name: new RegExp(String.raw`${database}\.(query|execute|exec|prepare|raw|unsafe)$`),
      keywords: ["text", "sql"],
      only: "text",
    },
    {
      weakness: "sql",
      name: /\.(\$(query|execute)RawUnsafe|(where|having|orderBy|join)Raw)$|^sequelize\.(Sequelize\.)?literal$|^drizzle-orm\.sql\.raw$/,
      only: "text",
    },
    {
      weakness: "sql",
      name: /(^|\.)(query|execute|exec|prepare|raw|all|get|run|each|any|one|many|none)$/,
      keywords: ["text", "sql"],
      only: "sql",
    },
    { weakness: "command", name: /^(child_process\.exec(Sync)?|shelljs\.exec|execa\.execaCommand(Sync)?)$/ },
    {
      weakness: "command",
      name: /^(child_process\.(spawn|execFile|fork)(Sync)?|execa(\.execa(Sync)?)?|cross-spawn)$/,
      only: "program",
    },
    {
      weakness: "code",
      name: /^((window|globalThis)\.)?eval$|^vm\.(runIn\w+|Script|compileFunction)$|^node-serialize\.unserialize$|^(ejs|pug|handlebars)\.(render|compile)$/,
    },
    { weakness: "code", name: /^Function$/, places: [0, 1, 2, 3] },
    {
      weakness: "path",
      name: /^(fs(\/promises|-extra|\.promises)?\.((read|write|append)File|create(Read|Write)Stream|open|unlink|rm|rmdir|readdir|mkdir|remove)(Sync)?|require|import)$/,
    },
    {
      weakness: "path",
      name: /^fs(\/promises|-extra|\.promises)?\.(rename|copyFile|cp|copy|move)(Sync)?$/,
      places: [0, 1],
    },
    { weakness: "path", name: /^(res|response)\.(\w+\(\)\.)*(sendFile|download)$/ },
    {
      weakness: "html",
      name: /^(res|response)\.((status|set|header)\(\)\.)*(send|write|end)$|^(c|ctx|context)\.html$|^reply\.(code\(\)\.)?type\(\)\.send$/,
      only: "text",
    },
    {
      weakness: "html",
      name: /^document\.write(ln)?$|^(\$|jQuery|jquery)\(\)\.(html|append|prepend)$|\.bypassSecurityTrustHtml$/,
    },
    { weakness: "html", name: /\.insertAdjacentHTML$/, places: [1] },
    {
      weakness: "request",
      name: /^(fetch|node-fetch|(axios|got|needle|superagent|undici|https?)(\.(get|post|put|patch|delete|head|request|fetch))?)$/,
      keywords: ["url", "host", "hostname", "baseURL"],
      only: "text",
    },
  ],
  assignments: [{ weakness: "html", name: /^(innerHTML|outerHTML|srcdoc|srcDoc|dangerouslySetInnerHTML)$/ }],
  sanitizers: [
    { name: /^(Number|Boolean|BigInt|Date|(Number\.)?parse(Int|Float)|Math\.\w+)$/, weaknesses: allWeaknesses },
    { name: /^encodeURIComponent$/, weaknesses: ["html", "path", "request"] },
    { name: /^(path(\/\w+|\.posix)?\.basename|sanitize-filename)$/, weaknesses: ["path"] },
    {
      name: new RegExp(
        String.raw`(${database}|sqlstring|SqlString)\.(escape(Id|Literal|Identifier)?|format)$|^pg-format$`,
      ),
      weaknesses: ["sql"],
    },
    { name: /^(shell-quote\.quote|shell-escape)$/, weaknesses: ["command"] },
    {
      name: /(^|\.)(escape|escapeHtml|escapeHTML|htmlEscape|sanitize|sanitizeHtml|encodeHTML)$|^(escape-html|sanitize-html|xss|he\.encode)$/,
      weaknesses: ["html"],
    },
  ],
  propagators:
    /^(String(\.raw)?|URL|URLSearchParams|Buffer\.from|JSON\.(parse|stringify)|Object\.(assign|values|entries|keys|fromEntries)|Array\.from|Promise\.(resolve|all)|(en|de)codeURI(Component)?|unescape|atob|structuredClone|util\.format|url\.(parse|resolve|URL)|(querystring|qs)\.parse|path(\/\w+|\.posix)?\.(join|resolve|normalize|format)|marked(\.marked)?(\.parse)?|(lodash|_)\.(trim|get|toLower|toString|merge|pick))$|\.(concat|replace|replaceAll|padStart|padEnd|join)$|[sS]chema\.(parse|safeParse)$/,
  clue: /\b(req|request|ctx|location|document|process\.argv|window\.name|use(Search)?Params|useRouter)\b|@(Body|Query|Param|Headers)\(/,
  handlerArgument({ decorators: [decorator] }, place, { framework, method }) {
    if (framework === "NestJS") {
      const kind = lastName(decorator) ?? "";
      if (/^Re[qs]/.test(kind)) return { name: kind.slice(0, 3).toLowerCase() };
      // Without a pipe, a parameter that is declared a number still arrives as text.
      const isParsed =
        decorator?.kind === "call" && decorator.args.some((arg) => /^Parse\w+Pipe$/.test(lastName(arg) ?? ""));
      return { isInput: /^(Body|Query|Param|Headers)$/.test(kind) && !isParsed };
    }
    if (framework === "Next.js" && place === 1 && method !== "ANY") return { isInput: true, field: "params" };
    return { name: (conventionalNames[framework] ?? ["req", "res"])[place] };
  },
};
