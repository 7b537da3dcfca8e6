import { optionOf, textOf, type Call, type Code } from "../../program/model";
import type { Binding, Template } from "../facts";

/** What is needed of the scope that a call stands in. */
interface Names {
  qualified(code: Code): string;
  template(code: Code | undefined): Template;
}

const routers: [maker: RegExp, framework: string][] = [
  [/^express(\.Router)?$/, "Express"],
  [/^fastify(\.[fF]astify)?$/, "Fastify"],
  [/^(hono[\w/]*\.Hono|@hono\/zod-openapi\.OpenAPIHono)$/, "Hono"],
  [/^(@koa\/router|koa-router|koa)$/, "Koa"],
  [/^(flask|quart)\.(Flask|Quart|Blueprint)$/, "Flask"],
  [/^fastapi\.(routing\.)?(FastAPI|APIRouter)$/, "FastAPI"],
  [/^rest_framework\.routers\.\w+Router$/, "Django"],
  [/^net\/http\.NewServeMux$/, "net/http"],
  [/go-chi\/chi(\/v\d+)?\.New(Router|Mux)$/, "chi"],
  [/gin-gonic\/gin\.(Default|New)$/, "Gin"],
  [/gorilla\/mux\.NewRouter$/, "gorilla/mux"],
  [/labstack\/echo(\/v\d+)?\.New$/, "Echo"],
];

const clients =
  /^((axios|ky|got|ofetch(\.ofetch)?)\.(create|extend)|requests\.[Ss]ession|httpx\.(Async)?Client|aiohttp\.ClientSession|supertest(\.agent)?|[\w.]+\.(TestClient|test_client|APIClient)|[\w.]*(WebClient|RestClient)\.create)$/;
const libraries =
  /^(ctypes\.(\w+\.)?(CDLL|WinDLL|PyDLL|LoadLibrary)|\w+\.dlopen|koffi\.load|ffi(-napi)?\.Library|bindings|node-gyp-build)$/;

/** What a call makes, if it is a router, an HTTP client, a job queue or a native library. */
export function madeBy(call: Call, scope: Names): Binding | undefined {
  const name = scope.qualified(call.callee);
  const framework = routers.find(([maker]) => maker.test(name))?.[1];
  if (framework) return { kind: "router", framework, prefix: scope.template(optionOf(call, "url_prefix", "prefix")) };
  if (clients.test(name)) {
    const base = optionOf(call, "baseURL", "base_url", "baseUrl", "prefixUrl") ?? call.args.find(textOf);
    return { kind: "client", base: scope.template(base) };
  }
  if (/^(bullmq\.Queue|bull|bee-queue)$/.test(name)) return { kind: "queue", name: scope.template(call.args[0]) };
  return libraries.test(name) ? { kind: "library" } : undefined;
}
