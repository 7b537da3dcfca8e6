import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readAll } from "node:stream/consumers";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { createServer as createReferenceServer } from "@modelcontextprotocol/server-everything/dist/server/index.js";
import { onTestFinished } from "vitest";

/**
 * The reference server behind OAuth. Its metadata is only where its 401 says, it wants the scope that the 401 names,
 * and with `presetClient` it registers nobody.
 */
export async function startRemote(presetClient?: string, onEnd: (close: () => void) => void = onTestFinished) {
  let challenge = "";
  const sessions = new Map<string, StreamableHTTPServerTransport>();
  const http = createServer(async (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url!, origin);
    const send = (status: number, value: object, headers = {}) =>
      void response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(value));
    if (pathname === "/metadata")
      return send(200, { resource: `${origin}/mcp`, authorization_servers: [`${origin}/auth`] });
    if (pathname === "/.well-known/oauth-authorization-server/auth")
      return send(200, {
        issuer: `${origin}/auth`,
        authorization_endpoint: `${origin}/auth/authorize`,
        token_endpoint: `${origin}/auth/token`,
        registration_endpoint: presetClient ? undefined : `${origin}/auth/register`,
        response_types_supported: ["code"],
        code_challenge_methods_supported: ["S256"],
      });
    if (pathname === "/auth/register")
      return send(201, { ...JSON.parse(await readAll(request)), client_id: "registered" });
    if (pathname === "/auth/authorize") {
      challenge = query.get("code_challenge")!;
      const isRight = query.get("scope") === "tools:use" && query.get("client_id") === (presetClient ?? "registered");
      return send(
        302,
        {},
        {
          location: `${query.get("redirect_uri")}?${isRight ? "code=c" : "error=invalid_scope"}&state=${query.get("state")}`,
        },
      );
    }
    if (pathname === "/auth/token") {
      const verifier = new URLSearchParams(await readAll(request)).get("code_verifier") ?? "";
      const isRight = createHash("sha256").update(verifier).digest("base64url") === challenge;
      return isRight
        ? send(200, { access_token: "granted", token_type: "Bearer" })
        : send(400, { error: "invalid_grant" });
    }
    if (pathname !== "/mcp") return send(404, {});
    if (request.headers.authorization !== "Bearer granted")
      return send(401, {}, { "www-authenticate": `Bearer resource_metadata="${origin}/metadata", scope="tools:use"` });
    let transport = sessions.get(String(request.headers["mcp-session-id"]));
    if (!transport) {
      transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (id) => void sessions.set(id, transport!),
      });
      await createReferenceServer().server.connect(transport);
    }
    await transport.handleRequest(request, response);
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  onEnd(() => void http.close().closeAllConnections());
  const origin = `http://127.0.0.1:${(http.address() as AddressInfo).port}`;
  return `${origin}/mcp`;
}
