export { ConversationChanges } from "./ConversationChanges";
export { HunkNotes, type RenderHunkNote } from "./hunk-notes";
export { ReviewCard } from "./ReviewCard";
