/** As `index_status` shows them. Those that derive edges are also the edges' origin. */
export const stageNames = {
  chunks: "chunks",
  history: "history",
  hunks: "chunk history",
  similarity: "similarity",
  blame: "blame",
  model: "embedding model",
  embeddings: "embeddings",
} as const;
