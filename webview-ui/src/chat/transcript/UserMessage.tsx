import { useState, type ReactNode } from "react";
import { forkConversation, openPlace, rerunMessage, restoreTurn } from "../../../../src/protocol/chat";
import { findMentions } from "../../../../src/protocol/mentions";
import { restoreChoices, type Attachment, type Restored } from "../../../../src/protocol/transcript";
import { Button, Icon, IconButton } from "../../controls";
import { useAct } from "../actions";
import { returnFocus } from "../composer/focus";
import { GrowingText, isSubmit } from "../composer/GrowingText";
import { Picture } from "../composer/images";
import { CopyButton } from "../markdown/CodeBlock";
import { useDraft } from "../useDraft";
import type { ItemOf } from "./feed";

interface Props {
  item: ItemOf<"user">;
  conversationId: string;
}

interface Edit {
  text: string;
  restoreFiles: boolean;
}

const restoreLabels: Record<Restored, string> = {
  both: "Files and conversation",
  files: "Files only",
  conversation: "Conversation only",
};

export function UserMessage({ item, conversationId }: Props): ReactNode {
  const act = useAct();
  const [doing, setDoing] = useState<"editing" | "restoring">();
  const [edit, setEdit] = useDraft<Edit>(item.id);
  const { text, images = [], attachments = [] } = item.message;
  const done = (): void => setDoing(undefined);
  if (edit)
    return <MessageEditor {...{ item, conversationId, edit }} takesFocus={doing === "editing"} onChange={setEdit} />;
  return (
    <div className="said" onKeyDown={({ key }) => key === "Escape" && done()}>
      {item.steering && <div className="muted small">Steering</div>}
      <div className="plain-text said-text">{text}</div>
      {images.length + attachments.length > 0 && (
        <div className="chips">
          {attachments.map((attachment) => (
            <AttachmentChip key={attachment.label} {...attachment} />
          ))}
          {images.map((image, index) => (
            <Picture key={index} image={image} className="thumbnail" />
          ))}
        </div>
      )}
      <div className="hover-actions">
        <CopyButton label="Copy message" text={text} />
        <IconButton
          icon="repo-forked"
          label="Fork from this message"
          onClick={() => act(forkConversation, { conversationId, itemId: item.id })}
        />
        {!item.steering && (
          <>
            <IconButton
              icon="edit"
              label="Edit and run again"
              onClick={() => (setDoing("editing"), setEdit({ text, restoreFiles: true }))}
            />
            <IconButton
              icon="discard"
              label="Restore to before this message"
              aria-expanded={doing === "restoring"}
              onClick={() => setDoing(doing === "restoring" ? undefined : "restoring")}
            />
          </>
        )}
      </div>
      {doing === "restoring" && (
        <div className="buttons" role="group" aria-label="Restore">
          {restoreChoices.map((what) => (
            <Button
              key={what}
              primary={what === "both"}
              onClick={() => act(restoreTurn, { conversationId, turnId: item.turnId, what }).then(done)}
            >
              {restoreLabels[what]}
            </Button>
          ))}
        </div>
      )}
    </div>
  );
}

function AttachmentChip({ label, text }: Attachment): ReactNode {
  const act = useAct();
  const [place] = findMentions(label).filter(({ path }) => /[./]/.test(path));
  const preview = text.slice(0, 600);
  if (!place)
    return (
      <span className="chip" title={preview}>
        <Icon name="attach" />
        <span className="ellipsis">{label.replace(/^@/, "")}</span>
      </span>
    );
  const { path, line, endLine, symbol } = place;
  return (
    <button className="chip" title={preview} onClick={() => act(openPlace, { path, line, endLine })}>
      <Icon name={symbol ? "symbol-method" : path.endsWith("/") ? "folder" : "file"} />
      <span className="ellipsis">{symbol ?? label.replace(/^@"?(.*\/(?!"?$))?|"$/g, "")}</span>
    </button>
  );
}

interface EditorProps extends Props {
  edit: Edit;
  /** A draft that comes back into view leaves the focus where it is. */
  takesFocus: boolean;
  onChange(edit: Edit | undefined): void;
}

function MessageEditor({ item, conversationId, edit, takesFocus, onChange }: EditorProps): ReactNode {
  const act = useAct();
  const { text, restoreFiles } = edit;
  const onDone = (): void => (onChange(undefined), returnFocus());
  const [busy, setBusy] = useState(false);
  const run = async (): Promise<void> => {
    if (busy || !text.trim()) return;
    setBusy(true);
    if (await act(rerunMessage, { conversationId, itemId: item.id, text, restoreFiles })) onDone();
    setBusy(false);
  };
  return (
    <div className="said" onKeyDown={({ key }) => key === "Escape" && onDone()}>
      <GrowingText
        autoFocus={takesFocus}
        className="field"
        aria-label="Edited message"
        value={text}
        onChange={({ target }) => onChange({ ...edit, text: target.value })}
        onKeyDown={(event) => isSubmit(event) && run()}
      />
      <label className="check small">
        <input
          type="checkbox"
          checked={restoreFiles}
          onChange={({ target }) => onChange({ ...edit, restoreFiles: target.checked })}
        />
        Undo the file changes made since
      </label>
      <div className="buttons">
        <Button primary disabled={busy || !text.trim()} onClick={run}>
          Run again
        </Button>
        <Button onClick={onDone}>Cancel</Button>
      </div>
    </div>
  );
}
