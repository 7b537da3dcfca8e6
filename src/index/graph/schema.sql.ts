/** An index of another version is built again. Raise it when the tables, or what extraction stores in them, change. */
export const formatVersion = 12;

/** The graph's tables. Lines count from 1, and paths are relative to the project's root, with `/`. */
export const schema = `
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
-- Every file that is not ignored, parsed or not.
CREATE TABLE files (
  id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, language TEXT,
  hash TEXT, -- of the content; for a file that is never read, its size and time
  size INTEGER NOT NULL, mtime REAL NOT NULL, lines INTEGER NOT NULL, is_test INTEGER NOT NULL,
  skipped TEXT, -- why it was not parsed, if it was not
  ctime REAL NOT NULL DEFAULT 0, -- 0 when it was read so soon after a write that its times prove nothing
  node_id INTEGER, -- its File node
  unparsed TEXT, -- JSON: line ranges with syntax errors
  problem TEXT, -- the error behind 'unreadable' and 'failed'
  retry_at REAL -- when to parse it again, after 'failed'
);
-- A node keeps its id while its file is edited, and an id is never used again.
CREATE TABLE nodes (
  id INTEGER PRIMARY KEY, label TEXT NOT NULL, name TEXT NOT NULL, symbol_id TEXT NOT NULL,
  file_id INTEGER, parent_id INTEGER, start_line INTEGER, end_line INTEGER, name_line INTEGER, name_column INTEGER,
  doc_line INTEGER, signature TEXT, docstring TEXT, complexity INTEGER,
  is_exported INTEGER NOT NULL, is_test INTEGER NOT NULL, is_entry_point INTEGER NOT NULL,
  origin TEXT, -- the stage that derived it; null for what parsing found
  properties TEXT -- JSON
);
-- One row for each place in the source, so two nodes may be joined many times.
CREATE TABLE edges (
  type TEXT NOT NULL, source_id INTEGER NOT NULL, target_id INTEGER NOT NULL, line INTEGER, col INTEGER,
  tier TEXT NOT NULL, confidence REAL NOT NULL, origin TEXT, properties TEXT,
  is_repeat INTEGER NOT NULL DEFAULT 0 -- 0 on one row, the strongest, of those that join two nodes by one type
);
CREATE TABLE external_imports (file_id INTEGER NOT NULL, name TEXT NOT NULL, PRIMARY KEY (file_id, name)) WITHOUT ROWID;
-- By file id, the names that may mean a definition although no edge says so. For a parsed file, \`uses\` has their
-- places as JSON; for another file it is null, and the names are all of its words.
CREATE VIRTUAL TABLE unresolved USING fts5(names, uses UNINDEXED, detail = none, columnsize = 0, tokenize = "ascii tokenchars '_$'");
-- What lets a file be resolved again without parsing: its FileFacts and its definitions' node ids, as JSON.
CREATE TABLE facts (file_id INTEGER PRIMARY KEY, node_ids TEXT NOT NULL, json TEXT NOT NULL);
-- 32-bit hashes of the keys that a file's resolution rests on.
CREATE TABLE dependencies (file_id INTEGER PRIMARY KEY, keys BLOB NOT NULL);
`;

/** Made after the first build has filled the tables, which is several times faster than keeping them up meanwhile. */
export const indexes = `
CREATE INDEX IF NOT EXISTS files_with_problems ON files (path) WHERE problem IS NOT NULL;
CREATE INDEX IF NOT EXISTS nodes_by_name ON nodes (name);
CREATE INDEX IF NOT EXISTS nodes_by_symbol ON nodes (symbol_id);
CREATE INDEX IF NOT EXISTS nodes_by_file ON nodes (file_id);
CREATE INDEX IF NOT EXISTS nodes_by_parent ON nodes (parent_id) WHERE parent_id IS NOT NULL;
CREATE INDEX IF NOT EXISTS nodes_by_origin ON nodes (origin) WHERE origin IS NOT NULL;
CREATE INDEX IF NOT EXISTS edges_by_source ON edges (source_id);
CREATE INDEX IF NOT EXISTS edges_by_target ON edges (target_id);
CREATE INDEX IF NOT EXISTS edges_by_origin ON edges (origin) WHERE origin IS NOT NULL;
`;
