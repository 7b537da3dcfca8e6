import { bisectTest } from "./bisect-test";
import { jobKill } from "./job-kill";
import { jobList } from "./job-list";
import { jobOutput } from "./job-output";
import { manageTerminal } from "./manage-terminal";
import { runSkillScript } from "./run-skill-script";
import { runTerminalCommand } from "./run-terminal-command";
import { runTests } from "./run-tests";
import { verify } from "./verify";

export const terminalTools = [
  runTerminalCommand,
  jobOutput,
  jobList,
  jobKill,
  manageTerminal,
  runTests,
  verify,
  bisectTest,
  runSkillScript,
];
