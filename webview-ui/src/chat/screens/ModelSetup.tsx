import { useState, type ReactNode } from "react";
import {
  cancelLocalModel,
  removeProviderKey,
  setUpProvider,
  startLocalModel,
} from "../../../../src/protocol/chat-screens";
import type { ModelStatus, ProviderInfo } from "../../../../src/protocol/models";
import { Button, Spinner } from "../../controls";
import { useAct } from "../actions";
import { useDraft } from "../useDraft";

export function ModelSetup({
  status: { providers, current },
  onDone,
}: {
  status: ModelStatus;
  onDone?(): void;
}): ReactNode {
  const [chosen = current?.provider, setChosen] = useDraft("provider");
  const offered = providers.filter(({ id }) => id !== "local");
  const provider = offered.find(({ id }) => id === chosen) ?? offered[0];
  return (
    <div className="stack">
      <label>
        Provider
        <select className="field" value={provider?.id} onChange={({ target }) => setChosen(target.value)}>
          {offered.map(({ id, label, ready, keyRefused }) => (
            <option key={id} value={id}>
              {label}
              {keyRefused ? " (key refused)" : ready ? " (ready)" : ""}
            </option>
          ))}
        </select>
      </label>
      {provider && (
        <ProviderForm key={provider.id} provider={provider} onDone={() => (setChosen(undefined), onDone?.())} />
      )}
      <div className="or muted small">or, with no key</div>
      <LocalModel onDone={onDone} />
    </div>
  );
}

function ProviderForm({ provider, onDone }: { provider: ProviderInfo; onDone?(): void }): ReactNode {
  const act = useAct();
  // Drafts are stored in the clear, so a key is none.
  const [apiKey, setApiKey] = useState("");
  const [address = provider.baseUrl ?? "", setAddress] = useDraft(`address ${provider.id}`);
  const [busy, setBusy] = useState(false);
  const ownAddress = address.trim() === (provider.baseUrl ?? "") ? undefined : address.trim();
  // A key belongs to its address. A gateway at an address of the user's own may want none.
  const keySource = ownAddress === undefined ? provider.keySource : undefined;
  const lacksKey = provider.key === "required" && !keySource && !provider.ready && !apiKey.trim() && !ownAddress;
  const lacksAddress = provider.baseUrl !== undefined && !address.trim();
  const blocked = busy || lacksKey || lacksAddress;
  const connect = async (): Promise<void> => {
    setBusy(true);
    if (await act(setUpProvider, { provider: provider.id, apiKey: apiKey.trim() || undefined, baseUrl: ownAddress })) {
      setAddress(undefined);
      onDone?.();
    }
    setBusy(false);
  };
  return (
    <div
      className="stack"
      onKeyDown={({ key, target }) => key === "Enter" && target instanceof HTMLInputElement && !blocked && connect()}
    >
      {provider.baseUrl !== undefined && (
        <label>
          Address
          <input
            className="field"
            placeholder="http://localhost:8080/v1"
            value={address}
            onChange={({ target }) => setAddress(target.value)}
          />
        </label>
      )}
      {provider.key !== "none" && (
        <label>
          API key{provider.key === "optional" && " (optional)"}
          <input
            className="field"
            type="password"
            autoComplete="off"
            placeholder={keySource ? "Leave empty to keep the key" : "Kept in the editor's secret storage"}
            value={apiKey}
            onChange={({ target }) => setApiKey(target.value)}
          />
        </label>
      )}
      {keySource && (
        <p className={`line small ${provider.keyRefused ? "warn" : "muted"}`}>
          <span className="grow">
            {keySource === "stored" ? "A key is stored for this address" : `The key comes from ${keySource}`}
            {provider.keyRefused ? ", and was refused." : "."}
          </span>
          {keySource === "stored" && (
            <Button onClick={() => act(removeProviderKey, { provider: provider.id })}>Remove key</Button>
          )}
        </p>
      )}
      {provider.signIn && !keySource && (
        <p className="muted small">
          {provider.key === "none" ? "It uses" : "With no key, it uses"} {provider.signIn.replaceAll("`", "")}.
        </p>
      )}
      <Button primary disabled={blocked} onClick={connect}>
        {busy && <Spinner />} Connect
      </Button>
    </div>
  );
}

function LocalModel({ onDone }: { onDone?(): void }): ReactNode {
  const act = useAct();
  const [busy, setBusy] = useState(false);
  const start = async (): Promise<void> => {
    setBusy(true);
    if (await act(startLocalModel, {})) onDone?.();
    setBusy(false);
  };
  return (
    <>
      {busy ? (
        <Button onClick={() => act(cancelLocalModel, {})}>
          <Spinner /> Starting… Cancel
        </Button>
      ) : (
        <Button onClick={start}>Run a local model</Button>
      )}
      <p className="muted small">
        Downloads a model that fits this machine's memory, once, and runs it with llama.cpp.
      </p>
    </>
  );
}
