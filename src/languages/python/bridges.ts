import { decoratorOf } from "../shared/bridges/file-context";
import { modelClasses } from "../shared/bridges/models";
import { anyOf, type BridgeRules, type Recognizer } from "../shared/bridges/rules";
import { itemsOf, optionOf } from "../shared/program/model";
import { django, pythonRouters } from "./routes";

const clue = anyOf(
  /^[ \t]*(from|import) (\w+, )*(flask|quart|fastapi|requests|httpx|aiohttp|urllib\.request|subprocess|ctypes|cffi|pydantic|sqlalchemy|sqlmodel|celery|kafka|pika)\b/,
  /^[ \t]*@(\w+\.)*(route|get|post|put|patch|delete|task|shared_task|receiver|before_request|on)\b/,
  /^(urlpatterns|MIDDLEWARE)\b|= models\.\w+\(|\(models\.Model\)|db\.Column|register_blueprint|include_router|os\.system\(/,
  /\.(delay|apply_async|send_task|publish|subscribe|emit|basic_publish|basic_consume)\(|\.(a?send|connect)\(\s*(\w+,\s*)?sender=/,
  /\w\(\s*("[A-Z]+",\s*)?f?["'](\{[\w.]+\})?\/[a-z]|\.(get|post|put|patch|delete)\(\s*f?["']\//,
);

const models = modelClasses((code, scope) => {
  const bases = code.bases.map((base) => scope.qualified(base)).join(" ");
  const makers = code.properties
    .map(({ value }) => (value?.kind === "call" ? scope.qualified(value.callee) : ""))
    .join(" ");
  if (/django\.db\.models\.Model\b/.test(bases) || /django\.db\.models\.(\w+Field|ForeignKey)\b/.test(makers))
    return "Django";
  if (/\bsqlmodel\./.test(bases + makers)) return "SQLModel";
  if (/\b(Column|mapped_column)\b/.test(makers) || /\bdb\.Model\b/.test(bases)) return "SQLAlchemy";
  return /\bpydantic\.BaseModel\b/.test(bases) ? "Pydantic" : undefined;
});

/** Receivers of signals, and Celery's tasks. */
const consumers: Recognizer = {
  routine(routine, scope) {
    const { line, name } = routine;
    const consumer = { role: "consume", line, handler: { line, name } } as const;
    for (const signal of itemsOf(decoratorOf(routine, /^receiver$/)?.args[0])) {
      const identity = scope.reference(signal);
      if (identity) scope.facts.channels.push({ ...consumer, broker: "signal", topic: { identity } });
    }
    const task = decoratorOf(routine, /^(task|shared_task)$/);
    if (!task) return;
    const module = scope.path.replace(/(\/__init__)?\.py$/, "").replaceAll("/", ".");
    const given = optionOf(task, "name");
    const topic = given ? scope.template(given) : [`${module}.${name}`];
    scope.bind(name ?? "", { kind: "queue", name: topic });
    scope.facts.channels.push({ ...consumer, broker: "celery", topic });
  },
};

const foreignCalls: Recognizer = {
  call({ callee, line }, scope) {
    if (callee.kind !== "member" || !scope.imports(/^(ctypes|cffi)$/)) return;
    const library = scope.reference(callee.object);
    if (library) scope.facts.foreignCalls.push({ name: callee.name, library, mechanism: "ctypes or cffi", line });
  },
};

export const bridges: BridgeRules = {
  hasClue: (source) => clue.test(source),
  recognizers: [pythonRouters, django, consumers, foreignCalls, models],
  routers: [
    [/^(flask|quart)\.(Flask|Quart|Blueprint)$/, "Flask"],
    [/^fastapi\.(routing\.)?(FastAPI|APIRouter)$/, "FastAPI"],
    [/^rest_framework\.routers\.\w+Router$/, "Django"],
  ],
  chains: /^as_view$/,
  requests:
    /^((requests|httpx)\.(get|post|put|patch|delete|head|options|request|stream)|urllib\.request\.(urlopen|Request))$/,
  clients:
    /^(requests\.[Ss]ession|httpx\.(Async)?Client|aiohttp\.ClientSession|[\w.]+\.(TestClient|test_client|APIClient))$/,
  libraries: /^(ctypes\.(\w+\.)?(CDLL|WinDLL|PyDLL|LoadLibrary)|\w+\.dlopen)$/,
  channels: [
    { callee: /\.send_task$/, role: "publish", broker: "celery" },
    { callee: /\.(delay|apply_async)$/, role: "publish", broker: "celery", place: "receiver" },
    {
      callee: /^(?!.*([pP]roducer|[kK]afka)\w*\.send$).*\.a?send(_robust)?$/,
      role: "publish",
      broker: "signal",
      place: "receiver",
    },
    { callee: /\.connect$/, role: "consume", broker: "signal", place: "receiver" },
  ],
  launchers:
    /^(subprocess\.(run|call|check_call|check_output|Popen|getoutput)|os\.(system|popen)|asyncio\.create_subprocess_(exec|shell))$/,
};
