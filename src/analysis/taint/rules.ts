// Sources, sinks and sanitizers. A pattern is tested against a value's name: the path by which the code reached it,
// through imports and calls, such as `flask.request.args` or `sqlite3.connect().cursor().execute`.

export const weaknesses = {
  sql: {
    rule: "sql-injection",
    title: "SQL injection",
    cwe: 89,
    severity: "critical",
    advice: "Pass the value as a bound parameter.",
  },
  command: {
    rule: "command-injection",
    title: "Command injection",
    cwe: 78,
    severity: "critical",
    advice: "Run a fixed program with a list of arguments, without a shell.",
  },
  code: {
    rule: "code-injection",
    title: "Code injection",
    cwe: 94,
    severity: "critical",
    advice: "Parse the value as data; never evaluate it.",
  },
  path: {
    rule: "path-traversal",
    title: "Path traversal",
    cwe: 22,
    severity: "high",
    advice: "Keep only the base name, or check that the resolved path stays in its folder.",
  },
  html: {
    rule: "html-injection",
    title: "Cross-site scripting",
    cwe: 79,
    severity: "high",
    advice: "Escape the value, or render it through a template that does.",
  },
  request: {
    rule: "request-forgery",
    title: "Server-side request forgery",
    cwe: 918,
    severity: "high",
    advice: "Fix the host in the code, or check it against a list.",
  },
} as const;

export type Weakness = keyof typeof weaknesses;
export const allWeaknesses = Object.keys(weaknesses) as Weakness[];

/** `browser`: the page's own address. `local`: whoever starts the program, who can usually do as much without it. */
export type Reach = "remote" | "browser" | "local";

export interface Sink {
  weakness: Weakness;
  name: RegExp;
  /** The places of the dangerous arguments; the first by default. */
  places?: number[];
  keywords?: string[];
  /**
   * `text`: only text is dangerous, not an object that holds it. `sql`: the same, and the name is so common that the
   * text must look like SQL. `program`: without a shell, only the program's name is dangerous.
   */
  only?: "text" | "sql" | "program";
}

export interface Rules {
  sources: { name: RegExp; reach: Reach }[];
  sinks: Sink[];
  /** Members and attributes that are dangerous to assign. */
  assignments: { weakness: Weakness; name: RegExp }[];
  sanitizers: { name: RegExp; weaknesses: Weakness[] }[];
  /** Library functions whose result holds their arguments. The result of any other holds only its receiver. */
  propagators: RegExp;
  /** A file without this text holds no source, so that a scan need not start in it. */
  clue: RegExp;
}

const database = String.raw`(^|[._])(db|database|conn|connection|con|cur|curs|cursor|pool|client|session|engine|knex|sequelize|trx|tx|manager|dataSource|queryRunner|sqlite\w*|mysql\w*|pg|Pool|Client|Database(Sync)?|\w+Db|create(Pool|Connection)|connect)(\(\))?`;

const javascript: Rules = {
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
};

const python: Rules = {
  sources: [
    {
      name: /^((flask|quart)\.|self\.)?request\.(args|form|values|json|data|cookies|headers|files|query_string|url|full_path|view_args|GET|POST|COOKIES|FILES|body|query_params|path_params|query|match_info)$/,
      reach: "remote",
    },
    { name: /^((flask|quart)\.|self\.)?request\.(get_json|get_data)\(\)$/, reach: "remote" },
    { name: /^(input\(\)|sys\.argv)$/, reach: "local" },
  ],
  sinks: [
    {
      weakness: "sql",
      name: new RegExp(
        String.raw`${database}\.(execute|executemany|executescript|exec_driver_sql|fetch|fetchrow|fetchval)$`,
      ),
      keywords: ["sql", "query", "operation"],
      only: "text",
    },
    {
      weakness: "sql",
      name: /^sqlalchemy\.(\w+\.)*text$|(^|\.)db\.text$|\.objects\.(\w+\(\)\.)*raw$|\.RawSQL$|^pandas\.read_sql(_query)?$/,
      keywords: ["sql", "raw_query"],
      only: "text",
    },
    { weakness: "sql", name: /\.objects\.(\w+\(\)\.)*extra$/, keywords: ["select", "where", "tables"] },
    { weakness: "sql", name: /(^|\.)(execute|executemany|executescript|query|raw)$/, only: "sql" },
    {
      weakness: "command",
      name: /^(os\.(system|popen)|subprocess\.(getoutput|getstatusoutput)|asyncio\.create_subprocess_shell)$|\.exec_command$/,
      keywords: ["command", "cmd"],
    },
    {
      weakness: "command",
      name: /^(subprocess\.(run|call|check_call|check_output|Popen)|os\.exec[lv]p?e?|asyncio\.create_subprocess_exec)$/,
      keywords: ["args"],
      only: "program",
    },
    {
      weakness: "code",
      name: /^(eval|exec|__import__|importlib\.import_module|(pickle|marshal|dill)\.loads?|yaml\.unsafe_load|flask\.render_template_string|(jinja2|django\.template|mako\.template)\.Template|jinja2\.Environment\(\)\.from_string)$/,
      keywords: ["source"],
    },
    {
      weakness: "path",
      name: /^((io\.|codecs\.|aiofiles\.)?open|os\.(open|remove|unlink|rmdir|listdir|mkdir|makedirs)|shutil\.rmtree|flask\.send_(file|from_directory)|(fastapi|starlette)\.responses\.FileResponse)$|^(flask\.)?request\.files\..*\.save$/,
      keywords: ["file", "path", "path_or_file"],
    },
    { weakness: "path", name: /^(os\.(rename|replace)|shutil\.(copy\w*|move))$/, places: [0, 1] },
    { weakness: "path", name: /\.((read|write)_(text|bytes)|unlink)$/, places: [-1] },
    {
      weakness: "html",
      name: /^((markupsafe|flask)\.Markup|django\.utils\.(safestring|html)\.(mark_safe|Safe(String|Text)))$/,
      keywords: ["object", "s"],
    },
    {
      weakness: "html",
      name: /^(django\.http\.(response\.)?HttpResponse(BadRequest|NotFound|Forbidden)?|flask\.(make_response|Response)|(fastapi|starlette)\.responses\.HTMLResponse)$/,
      keywords: ["content", "response"],
      only: "text",
    },
    {
      weakness: "request",
      name: /^((requests|httpx|requests\.Session\(\)|httpx\.(Async)?Client\(\)|aiohttp\.ClientSession\(\))\.(get|post|put|patch|delete|head)|urllib\.request\.(urlopen|urlretrieve))$/,
      keywords: ["url"],
      only: "text",
    },
    { weakness: "request", name: /^(requests|httpx)\.request$/, places: [1], keywords: ["url"], only: "text" },
  ],
  assignments: [],
  sanitizers: [
    { name: /^(int|float|bool|len|uuid\.UUID|decimal\.Decimal|ipaddress\.ip_\w+)$/, weaknesses: allWeaknesses },
    { name: /^(os\.path\.basename|[\w.]*\.(secure_filename|safe_join|get_valid_filename))$/, weaknesses: ["path"] },
    { name: /^(shlex|pipes)\.quote$|^shlex\.join$/, weaknesses: ["command"] },
    { name: /^urllib\.parse\.(quote_plus|urlencode)$/, weaknesses: ["html", "path", "request"] },
    { name: /^urllib\.parse\.quote$/, weaknesses: ["html", "request"] },
    { name: /^psycopg2?\.sql\.(Identifier|Literal)$|\.(quote_name|escape_string)$/, weaknesses: ["sql"] },
    {
      name: /^((html|markupsafe|flask)\.escape|bleach\.clean|nh3\.clean|(django\.utils\.html|markupsafe\.Markup\(\)|flask\.Markup\(\))\.(\w*escape|format(_html)?))$/,
      weaknesses: ["html"],
    },
  ],
  propagators:
    /^(str|bytes|repr|list|tuple|dict|set|sorted|reversed|next|iter|zip|enumerate|map|filter|compile|json\.(loads|dumps)|base64\.\w*decode|textwrap\.dedent|re\.sub|shlex\.split|io\.(String|Bytes)IO|os\.path\.(join|abspath|normpath|realpath|expanduser)|pathlib\.(Pure)?Path|urllib\.parse\.(unquote\w*|urljoin|urlparse|urlsplit)|urllib\.request\.Request|psycopg2?\.sql\.SQL|markdown\.markdown)$|\.(format|format_map|join|replace|joinpath|substitute)$/,
  clue: /\brequest\.|\binput\(|\bargv\b/,
};

export const rules = { javascript, python };

/** Members and methods whose result says something about a value without holding its text. */
export const harmlessMembers =
  /^(length|size|includes|has|test|some|every|indexOf|lastIndexOf|findIndex|(starts|ends)[wW]ith|count|index|rfind|is(digit|alnum|alpha|numeric|decimal|identifier)|exists|is_\w+|hexdigest|digest|save)$/;
/** Methods that put their arguments into their receiver. */
export const mutators = /^(push|unshift|append|extend|insert|add|update|set|setdefault|write|put)$/;
/** Calls that make an HTTP response of data. */
export const responders =
  /^(res|reply|c|ctx|(next\/server\.Next)?Response)\.(\w+\(\)\.)*(json|send|text)$|jsonify$|(JSON|Json)Response$/;
/** A call that does not come back. */
export const exits = /^((flask\.|werkzeug\.exceptions\.)?abort|(sys|process)\.exit|exit)$/;
/** Declared types that a framework parses, so that no text is left in them. */
export const harmlessTypes =
  /^(Optional\[|Annotated\[)?(number|boolean|int|float|bool|(uuid\.)?UUID|(datetime\.)?date(time)?|Decimal|Literal\b|Session|AsyncSession|Response|BackgroundTasks)\b/;
