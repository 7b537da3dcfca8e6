// Credentials for the clouds that lead only to loopback.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { onTestFinished } from "vitest";
import { tempFolder, writeFiles } from "./folders";

/** Google's workload identity, whose token service may be any address. It gives the token `google-token`. */
export async function googleCredentials() {
  const server = createServer((_request, response) =>
    response
      .writeHead(200, { "content-type": "application/json" })
      .end(JSON.stringify({ access_token: "google-token", token_type: "Bearer", expires_in: 3600 })),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const folder = tempFolder({ "subject.txt": "subject" });
  const credentials = {
    type: "external_account",
    audience: "sample",
    subject_token_type: "urn:ietf:params:oauth:token-type:jwt",
    token_url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/token`,
    credential_source: { file: path.join(folder, "subject.txt") },
  };
  writeFiles(folder, { "credentials.json": JSON.stringify(credentials) });
  return {
    GOOGLE_APPLICATION_CREDENTIALS: path.join(folder, "credentials.json"),
    GOOGLE_CLOUD_PROJECT: "sample-project",
  };
}
