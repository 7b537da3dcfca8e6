import { decoratorOf } from "../shared/bridges/file-context";
import { modelClasses } from "../shared/bridges/models";
import { anyOf, type BridgeRules, type Recognizer } from "../shared/bridges/rules";
import { textOf, type Code } from "../shared/program/model";
import { isNextFile, nest, next, nodeRouters } from "./routes";

const clue = anyOf(
  /[(,]\s*f?["'`](\$?\{[\w.]+\})?\/[a-z][\w-]*[/?"'`]/,
  /\.(get|post|put|patch|delete|route)(<.*>)?\(\s*["'`]\/|\.route\(\{/,
  /["'](node:)?(express|fastify|hono|koa|@koa|@nestjs|axios|ky|got|swr|mongoose|sequelize|typeorm|drizzle-orm|bullmq|bull|kafkajs|amqplib|child_process|worker_threads|execa|cross-spawn|python-shell|koffi|ffi-napi|bindings|node-gyp-build)[-/"']|\.node["']/,
  /^[^*\n]*\b(fetch\(|new (Worker|EventSource)\(|fastify\.|sequelize\.define)/,
  /\b(app|\w*[rR]outer|api|http|\w*[cC]lient)\.(get|post|put|patch|delete|use|route|register)[(<]/,
  /\.(emit|on|once|publish|subscribe|sendToQueue|consume)\(\s*(["'`]|[A-Z]\w*[.,])|[qQ]ueue\.(add|process)\(/,
);

const modelTypes = modelClasses((code, scope) => {
  if (decoratorOf(code, /^(Entity|Document|Table)$/)) return scope.imports(/sequelize/) ? "Sequelize" : "TypeORM";
  if (decoratorOf(code, /^Schema$/)) return "Mongoose";
  return code.bases.some((base) => /\bsequelize\.Model\b/.test(scope.qualified(base))) ? "Sequelize" : undefined;
});

const modelMakers: [maker: RegExp, framework: string][] = [
  [/^mongoose\.model$/, "Mongoose"],
  [/^drizzle-orm.*Table$/, "Drizzle"],
  [/sequelize.*\.define$/i, "Sequelize"],
];

const modelCalls: Recognizer = {
  call({ callee, args, line }, scope) {
    const name = textOf(args[0]);
    if (!name || !args[1]) return;
    const framework = modelMakers.find(([maker]) => maker.test(scope.qualified(callee)))?.[1];
    if (framework) scope.facts.models.push({ name, framework, line, fields: keysOf(scope.valueOf(args[1])) });
  },
};

function keysOf(code: Code | undefined): string[] {
  if (code?.kind === "call") return keysOf(code.args[0]);
  return code?.kind === "record" ? code.fields.flatMap(({ key }) => key ?? []) : [];
}

/** koffi, ffi-napi and Node addons. */
const addons: Recognizer = {
  call({ callee, args, line }, scope) {
    if (callee.kind !== "member" || !scope.imports(/^(koffi|ffi|ffi-napi|bindings|node-gyp-build)$|\.node$/)) return;
    const library = scope.reference(callee.object);
    if (!library) return;
    // koffi declares a function by its name, or by its C prototype.
    const declared = callee.name === "func" ? /(\w+)\s*(\(|$)/.exec(textOf(args[0]) ?? "")?.[1] : undefined;
    scope.facts.foreignCalls.push({ name: declared ?? callee.name, library, mechanism: "native addon", line });
  },
};

export const bridges: BridgeRules = {
  hasClue: (source, path) => isNextFile(path) || clue.test(source),
  recognizers: [nodeRouters, nest, next, modelTypes, modelCalls, addons],
  routers: [
    [/^express(\.Router)?$/, "Express"],
    [/^fastify(\.[fF]astify)?$/, "Fastify"],
    [/^(hono[\w/]*\.Hono|@hono\/zod-openapi\.OpenAPIHono)$/, "Hono"],
    [/^(@koa\/router|koa-router|koa)$/, "Koa"],
  ],
  chains: /^(get|post|put|patch|delete|all|options|head|on|use|route|register|routes)$/,
  groups: /^basePath$/,
  requests:
    /^((window\.|globalThis\.)?fetch|node-fetch|cross-fetch|\$fetch|ofetch(\.\w+)?|useFetch|swr|EventSource|navigator\.sendBeacon|(axios|ky|got|superagent|undici|\$|jQuery)(\.(get|post|put|patch|delete|head|options|request|fetch|stream|ajax|getJSON))?)$/,
  clients: /^((axios|ky|got|ofetch(\.ofetch)?)\.(create|extend)|supertest(\.agent)?)$/,
  queues: /^(bullmq\.Queue|bull|bee-queue)$/,
  libraries: /^(\w+\.dlopen|koffi\.load|ffi(-napi)?\.Library|bindings|node-gyp-build)$/,
  channels: [
    { callee: /^bullmq\.Worker$/, role: "consume", broker: "bull" },
    { callee: /queue\w*\.add$/i, role: "publish", broker: "bull", place: "receiver" },
    { callee: /queue\w*\.process$/i, role: "consume", broker: "bull", place: "receiver" },
  ],
  launchers:
    /^(child_process\.(spawn|exec|execFile|fork)(Sync)?|execa(\.\w+)?|cross-spawn(\.\w+)?|python-shell\.PythonShell(\.run)?|(worker_threads\.)?Worker)$/,
};
