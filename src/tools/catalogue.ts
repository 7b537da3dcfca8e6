import { agentTools } from "./agent";
import { analysisTools } from "./analysis";
import { debugTools } from "./debug";
import { editTools } from "./edit";
import { filesTools } from "./files";
import { gitTools } from "./git";
import { graphTools } from "./graph";
import { indexTools } from "./index/index";
import { knowledgeTools } from "./knowledge";
import { languageTools } from "./language";
import { searchTools } from "./search";
import { terminalTools } from "./terminal";
import { webTools } from "./web";

/** Every built-in tool. */
export const catalogue = [
  ...agentTools,
  ...filesTools,
  ...editTools,
  ...languageTools,
  ...terminalTools,
  ...debugTools,
  ...webTools,
  ...gitTools,
  ...knowledgeTools,
  ...graphTools,
  ...searchTools,
  ...analysisTools,
  ...indexTools,
];
