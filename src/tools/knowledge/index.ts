import { annotate } from "./annotate";
import { annotations } from "./annotations";
import { manageAdr } from "./manage-adr";
import { manageCoreMemory } from "./manage-core-memory";
import { standupIntelligence } from "./standup-intelligence";
import { teamGraph } from "./team-graph";

export const knowledgeTools = [manageCoreMemory, manageAdr, standupIntelligence, teamGraph, annotate, annotations];
