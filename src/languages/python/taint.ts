import { lastName, type Parameter } from "../shared/program/model";
import { allWeaknesses, database, type HandledRoute, type TaintRules } from "../shared/taint";

/** Declared types that a framework parses, so that no text is left in them. */
const harmlessTypes =
  /^(Optional\[|Annotated\[)?(int|float|bool|(uuid\.)?UUID|(datetime\.)?date(time)?|Decimal|Literal\b|Session|AsyncSession|Response|BackgroundTasks)\b/;

export const taint: TaintRules = {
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
  handlerArgument(parameter, place, route) {
    const { name, type = "" } = parameter;
    if (/\b(Http)?Request\b/.test(type) || name === "request") return { name: "request" };
    if (name === "self" && place === 0) return {};
    if (route.framework === "Django" && place === 0) return { name: "request" };
    return { isInput: isInput(parameter, route) };
  },
};

function isInput({ name, type = "", initial, rest }: Parameter, route: HandledRoute): boolean {
  if (route.framework === "FastAPI")
    return (
      !harmlessTypes.test(type) && !/^(Depends|Security)$/.test(lastName(initial) ?? "") && !/Depends\(|Dep$/.test(type)
    );
  const isConverted = new RegExp(`<(int|float|uuid|slug|any\\([^)]*\\)):${name.replace(/\W/g, "")}>`).test(
    route.declaration,
  );
  return !isConverted && (rest || route.url.includes(`{${name}}`) || route.url.includes(`{${name}*}`));
}
