import "./composer.css";
import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode, type SyntheticEvent } from "react";
import { flushSync } from "react-dom";
import { draftExtended, sendMessage, stopTurn, type Draft, type Suggestion } from "../../../../src/protocol/chat";
import type { PermissionOverview } from "../../../../src/protocol/chat-screens";
import type { ModelStatus } from "../../../../src/protocol/models";
import type { Image } from "../../../../src/protocol/transcript";
import { useEvent, viewState } from "../../channel";
import { IconButton } from "../../controls";
import { useAct } from "../actions";
import type { Feed } from "../transcript/feed";
import { ContextMeter } from "./ContextMeter";
import { GrowingText, isSubmit } from "./GrowingText";
import { maxImages, Picture, readImage } from "./images";
import { EffortPicker, ModelPicker, ModePicker, PlanToggle, ProfilePicker } from "./pickers";
import { SuggestionList } from "./SuggestionList";
import { useSuggestions } from "./useSuggestions";

const steerKeys = navigator.userAgent.includes("Mac") ? "⌘Enter" : "Ctrl+Enter";

export function Composer({
  feed,
  models,
  permissions,
}: {
  feed?: Feed;
  models?: ModelStatus;
  permissions?: PermissionOverview;
}): ReactNode {
  const act = useAct();
  const area = useRef<HTMLTextAreaElement>(null);
  const [text, setText] = useState(() => viewState.get<string>("draft") ?? "");
  const [images, setImages] = useState<Image[]>([]);
  const [imageProblem, setImageProblem] = useState<string>();
  const [caret, setCaret] = useState<number>();
  const suggestions = useSuggestions(caret === undefined ? "" : text.slice(0, caret));
  const busy = feed !== undefined && feed.state.activity !== "idle";
  const isAsked = feed?.items.some((item) => item.kind === "question" && item.status === "waiting");
  const isEmpty = !text.trim() && images.length === 0;
  useEffect(() => viewState.set("draft", text), [text]);

  const write = (before: string, after = ""): void => {
    flushSync(() => setText(before + after));
    area.current?.focus();
    area.current?.setSelectionRange(before.length, before.length);
    setCaret(before.length);
  };
  const spaced = text && !/\s$/.test(text) ? `${text} ` : text;
  useEvent(draftExtended, (more) => write(more ? `${spaced}${more} ` : text));

  const send = async (draft: Draft, whileBusy: "queue" | "steer"): Promise<void> => {
    setText("");
    setImages([]);
    setImageProblem(undefined);
    if (await act(sendMessage, { ...draft, whileBusy })) return;
    // It was refused, so it comes back, before whatever was typed meanwhile.
    setText((since) => (since ? `${draft.text}\n${since}` : draft.text));
    setImages((since) => [...draft.images, ...since]);
    setCaret(undefined);
  };

  const pick = ({ insert, runs }: Suggestion, complete = false): void => {
    const after = text.slice(caret);
    if (runs && !complete && !after.trim() && images.length === 0) return void send({ text: insert, images }, "queue");
    write(`${text.slice(0, (caret ?? 0) - suggestions.word.length)}${insert} `, after.replace(/^ /, ""));
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.nativeEvent.isComposing) return;
    const { key } = event;
    const chosen = suggestions.list[suggestions.active];
    const lastSent = feed?.items.findLast((item) => item.kind === "user");
    if (isSubmit(event)) {
      // A word that is typed in full needs no completing.
      if (chosen && suggestions.fresh && chosen.insert !== suggestions.word) pick(chosen);
      else if (!isEmpty) void send({ text: text.trim(), images }, event.ctrlKey || event.metaKey ? "steer" : "queue");
      return;
    }
    if (chosen && (key === "ArrowDown" || key === "ArrowUp")) suggestions.move(key === "ArrowDown" ? 1 : -1);
    else if (chosen && key === "Tab" && !event.shiftKey) pick(chosen, true);
    else if (chosen && key === "Escape") suggestions.dismiss();
    else if (busy && key === "Escape") void act(stopTurn, { conversationId: feed.state.id });
    else if (!text && key === "ArrowUp" && lastSent) write(lastSent.message.text);
    else return;
    event.preventDefault();
  };

  const takeImages = async (event: SyntheticEvent, data: DataTransfer): Promise<void> => {
    const files = [...data.files].filter(({ type }) => type.startsWith("image/"));
    // Office programs put a picture of the copied text beside the text itself.
    if (files.length === 0 || (data.types.includes("text/rtf") && data.types.includes("text/plain"))) return;
    event.preventDefault();
    try {
      if (images.length + files.length > maxImages) throw new Error(`A message can hold ${maxImages} images.`);
      const read = await Promise.all(files.map(readImage));
      setImages((before) => [...before, ...read]);
      setImageProblem(undefined);
    } catch (error) {
      setImageProblem((error as Error).message);
    }
  };

  const open = suggestions.list.length > 0;
  const trackCaret = ({ currentTarget }: SyntheticEvent<HTMLTextAreaElement>): void =>
    setCaret(currentTarget.selectionStart);
  return (
    <>
      <div className="composer" onDrop={(event) => takeImages(event, event.dataTransfer)}>
        {open && <SuggestionList list={suggestions.list} active={suggestions.active} onPick={pick} />}
        {imageProblem && (
          <p className="bad small" role="alert">
            {imageProblem}
          </p>
        )}
        {images.length > 0 && (
          <div className="chips">
            {images.map((image, index) => (
              <span key={index} className="chip">
                <Picture image={image} className="thumbnail" />
                <IconButton icon="close" label="Remove image" onClick={() => setImages(images.toSpliced(index, 1))} />
              </span>
            ))}
          </div>
        )}
        <GrowingText
          ref={area}
          role="combobox"
          aria-label="Message"
          aria-autocomplete="list"
          aria-expanded={open}
          aria-controls={open ? "suggestions" : undefined}
          aria-activedescendant={open ? `suggestion-${suggestions.active}` : undefined}
          placeholder={
            isAsked
              ? "Type your answer"
              : busy
                ? `Enter queues, ${steerKeys} steers`
                : feed?.state.planMode
                  ? "Describe what to plan"
                  : "Ask, or describe a task"
          }
          value={text}
          onChange={(event) => (setText(event.target.value), trackCaret(event))}
          onSelect={trackCaret}
          onBlur={() => setCaret(undefined)}
          onKeyDown={onKeyDown}
          onPaste={(event) => takeImages(event, event.clipboardData)}
        />
        <div className="line">
          <IconButton icon="mention" label="Add context" onClick={() => write(`${spaced}@`)} />
          <ModelPicker models={models} />
          <EffortPicker models={models} />
          <PlanToggle state={feed?.state} />
          <span className="grow" />
          {busy && (
            <IconButton
              icon="debug-stop"
              label="Stop"
              onClick={() => act(stopTurn, { conversationId: feed.state.id })}
            />
          )}
          {!(busy && isEmpty) && (
            <IconButton
              className="send"
              icon="arrow-up"
              label={busy && !isAsked ? "Queue" : "Send"}
              disabled={isEmpty}
              onClick={() => send({ text: text.trim(), images }, "queue")}
            />
          )}
        </div>
      </div>
      <div className="line status-line">
        {permissions && (
          <>
            <ModePicker permissions={permissions} />
            <ProfilePicker permissions={permissions} />
          </>
        )}
        <span className="grow" />
        {feed && <ContextMeter state={feed.state} />}
      </div>
    </>
  );
}
