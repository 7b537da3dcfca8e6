import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export type Route = string | ((response: http.ServerResponse, request: http.IncomingMessage) => unknown);

export const redirectTo = (location: string) => (response: http.ServerResponse) =>
  response.writeHead(302, { location }).end();

export const reply =
  (status: number, type: string, body: string | Buffer, headers = {}) =>
  (response: http.ServerResponse) =>
    response.writeHead(status, { "content-type": type, ...headers }).end(body);

/** A server on loopback for the running test. A route that is text is a page. */
export async function startSite(routes: Record<string, Route>) {
  const requests: { url: string; method?: string; headers: http.IncomingHttpHeaders; body: string }[] = [];
  const server = http.createServer(async (request, response) => {
    requests.push({ url: request.url!, method: request.method, headers: request.headers, body: await text(request) });
    const route = routes[request.url!.split("?")[0]] ?? reply(404, "text/plain", "No such page");
    (typeof route === "string" ? reply(200, "text/html; charset=utf-8", route) : route)(response, request);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  const close = () => (server.closeAllConnections(), new Promise<void>((done) => server.close(() => done())));
  onTestFinished(close);
  // The same server under a second name is another host to the gate.
  return { server, port, url: `http://127.0.0.1:${port}`, otherName: `http://localhost:${port}`, requests, close };
}
