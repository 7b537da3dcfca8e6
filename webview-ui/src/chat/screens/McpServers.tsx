import type { ReactNode } from "react";
import {
  getMcpServers,
  mcpChanged,
  openOwnFile,
  restartMcpServer,
  signInToMcpServer,
} from "../../../../src/protocol/chat-screens";
import type { McpServerStatus } from "../../../../src/protocol/mcp";
import { useEvent, useQuery } from "../../channel";
import { Button, Icon, IconButton, Spinner } from "../../controls";
import { plural } from "../../plural";
import { useAct } from "../actions";
import { CopyButton } from "../markdown/CodeBlock";
import { Problems } from "./parts";

const states: Record<McpServerStatus["state"], [label: string, colour: string]> = {
  connecting: ["connecting", "muted"],
  ready: ["ready", "good"],
  failed: ["failed", "bad"],
  unconfirmed: ["needs your consent", "warn"],
  signed_out: ["signed out", "warn"],
  stopped: ["stopped", "muted"],
};

export function McpServers(): ReactNode {
  const act = useAct();
  const { data, error, refresh } = useQuery(getMcpServers, {});
  useEvent(mcpChanged, refresh);
  return (
    <>
      <Problems of={[error, ...(data?.problems ?? [])]} />
      {data?.servers.length === 0 && (
        <p className="muted">No servers yet. They come from your settings, .vscode/mcp.json and .mcp.json.</p>
      )}
      {data?.servers.map((server) => (
        <Server key={server.name} server={server} />
      ))}
      <Button onClick={() => act(openOwnFile, { file: "mcp" })}>Edit this workspace's servers</Button>
    </>
  );
}

function Server({
  server: { name, source, target, state, error, signInUrl, tools },
}: {
  server: McpServerStatus;
}): ReactNode {
  const act = useAct();
  const [label, colour] = states[state];
  return (
    <section className="card item" aria-label={name}>
      <div className="line">
        {state === "connecting" ? <Spinner /> : <Icon name="circle-filled" className={colour} />}
        <strong className="ellipsis">{name}</strong>
        <span className="muted small grow">{label}</span>
        <IconButton icon="debug-restart" label={`Restart ${name}`} onClick={() => act(restartMcpServer, { name })} />
      </div>
      <div className="ellipsis muted small" title={`${target}\nFrom ${source}`}>
        {source} · {target}
      </div>
      {state === "failed" && (
        <p className="plain-text small server-error" tabIndex={0}>
          {error}
        </p>
      )}
      {state === "signed_out" && (
        <>
          {signInUrl && (
            <p className="line muted small" role="status">
              <Spinner />
              <span className="grow">Finish signing in in your browser.</span>
              <CopyButton label="Copy the sign-in page's address" text={signInUrl} />
            </p>
          )}
          <Button primary onClick={() => act(signInToMcpServer, { name })}>
            {signInUrl ? "Open the sign-in page again" : "Sign in"}
          </Button>
        </>
      )}
      {state === "unconfirmed" && (
        <Button primary onClick={() => act(restartMcpServer, { name })}>
          Review and start
        </Button>
      )}
      {tools.length > 0 && (
        <details>
          <summary className="small">{plural(tools.length, "tool")}</summary>
          <dl className="mcp-tools">
            {tools.map((tool) => (
              <div key={tool.name}>
                <dt>
                  <code>{tool.name}</code>
                </dt>
                <dd className="muted small" title={tool.description}>
                  {tool.description}
                </dd>
              </div>
            ))}
          </dl>
        </details>
      )}
    </section>
  );
}
