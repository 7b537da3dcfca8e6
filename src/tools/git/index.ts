import { gitOps } from "./git-ops";
import { gitRead } from "./git-read";
import { githubRead } from "./github-read";
import { openPullRequest } from "./open-pull-request";

export const gitTools = [gitRead, gitOps, githubRead, openPullRequest];
