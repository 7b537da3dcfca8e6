import { useState, type ReactNode } from "react";
import { deleteMemory, getMemories, memoriesChanged, saveMemory } from "../../../../src/protocol/chat-screens";
import { memoryCategories, type Memory, type MemoryDraft } from "../../../../src/protocol/knowledge";
import { useEvent, useQuery } from "../../channel";
import { Button, IconButton } from "../../controls";
import { useAct } from "../actions";
import { GrowingText } from "../composer/GrowingText";
import { useDraft } from "../useDraft";
import { DeleteButton, Problems } from "./parts";

const scopeLabels = { project: "This project", user: "All projects" };
const blank: MemoryDraft = { title: "", content: "", keywords: "", category: "Knowledge", scope: "project" };

export function Memories(): ReactNode {
  const { data, error, refresh } = useQuery(getMemories, {});
  const [query, setQuery] = useState("");
  const [adding, setAdding] = useDraft<MemoryDraft>("new memory");
  useEvent(memoriesChanged, refresh);
  const shown = data?.memories.filter(({ title, content, keywords }) =>
    `${title} ${content} ${keywords}`.toLowerCase().includes(query.toLowerCase()),
  );
  return (
    <>
      <div className="line">
        <input
          type="search"
          className="field"
          aria-label="Search memories"
          placeholder="Search"
          value={query}
          onChange={({ target }) => setQuery(target.value)}
        />
        <IconButton icon="add" label="Add a memory" onClick={() => setAdding(adding ?? blank)} />
      </div>
      <Problems of={[error, ...(data?.problems ?? [])]} />
      {adding && <MemoryForm draft={adding} setDraft={setAdding} />}
      {shown?.length === 0 && !adding && (
        <p className="muted">
          {query
            ? "No memory matches."
            : "Nothing is remembered yet. Ask the agent to remember something, or add it here."}
        </p>
      )}
      {shown?.map((memory) => (
        <MemoryCard key={`${memory.scope} ${memory.id}`} memory={memory} />
      ))}
    </>
  );
}

function MemoryCard({ memory }: { memory: Memory }): ReactNode {
  const act = useAct();
  const { id, title, content, category, scope, keywords } = memory;
  const [editing, setEditing] = useDraft<MemoryDraft>(`memory ${scope} ${id}`);
  const name = title || content.slice(0, 40);
  if (editing) return <MemoryForm draft={editing} setDraft={setEditing} />;
  return (
    <section className="card item" aria-label={name}>
      <div className="line">
        <strong className="ellipsis grow">{title}</strong>
        <IconButton
          icon="edit"
          label={`Edit ${name}`}
          onClick={() => setEditing({ id, title, content, category, scope, keywords })}
        />
        <DeleteButton what={name} onDelete={() => act(deleteMemory, { id })} />
      </div>
      <p className="plain-text">{content}</p>
      <p className="muted small">
        {category} · {scopeLabels[scope]}
      </p>
    </section>
  );
}

function MemoryForm({
  draft,
  setDraft,
}: {
  draft: MemoryDraft;
  setDraft(next: MemoryDraft | undefined): void;
}): ReactNode {
  const act = useAct();
  const onDone = (): void => setDraft(undefined);
  const bind = (key: Exclude<keyof MemoryDraft, "id">, label: string): object => ({
    className: "field",
    "aria-label": label,
    placeholder: label,
    value: draft[key],
    onChange: ({ target }: { target: { value: string } }) => setDraft({ ...draft, [key]: target.value }),
  });
  // Escape would close the screen.
  return (
    <div className="card item" onKeyDown={(event) => event.key === "Escape" && event.preventDefault()}>
      <input autoFocus {...bind("title", "Title")} />
      <GrowingText {...bind("content", "What to remember")} />
      <input {...bind("keywords", "Keywords")} />
      <div className="line">
        <select {...bind("category", "Category")}>
          {memoryCategories.map((category) => (
            <option key={category}>{category}</option>
          ))}
        </select>
        <select {...bind("scope", "Scope")}>
          {Object.entries(scopeLabels).map(([scope, label]) => (
            <option key={scope} value={scope}>
              {label}
            </option>
          ))}
        </select>
      </div>
      <div className="buttons">
        <Button
          primary
          disabled={!draft.content?.trim() || !draft.title?.trim()}
          onClick={() => act(saveMemory, draft).then((saved) => saved && onDone())}
        >
          Save
        </Button>
        <Button onClick={onDone}>Cancel</Button>
      </div>
    </div>
  );
}
