export { ConversationChanges } from "./ConversationChanges";
export { HunkNotes, type RenderHunkNote } from "./hunk-notes";
export { ReceiptCard } from "./ReceiptCard";
export { ReviewCard } from "./ReviewCard";
