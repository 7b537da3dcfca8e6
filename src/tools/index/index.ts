import { budgeted } from "../graph/budget";
import { addDocuments } from "./add-documents";
import { checkIndexCoverage } from "./check-index-coverage";
import { clearIndex } from "./clear-index";
import { createCollection } from "./create-collection";
import { deleteCollection } from "./delete-collection";
import { deleteDocuments } from "./delete-documents";
import { getCollectionInfo } from "./get-collection-info";
import { getIndexMetrics } from "./get-index-metrics";
import { indexCodebase } from "./index-codebase";
import { indexStatus } from "./index-status";
import { listCollections } from "./list-collections";
import { listProjects } from "./list-projects";
import { registerProject } from "./register-project";
import { unregisterProject } from "./unregister-project";

export const indexTools = [
  indexCodebase,
  indexStatus,
  budgeted(checkIndexCoverage),
  clearIndex,
  registerProject,
  unregisterProject,
  listProjects,
  getIndexMetrics,
  budgeted(listCollections),
  getCollectionInfo,
  createCollection,
  addDocuments,
  deleteDocuments,
  deleteCollection,
];
