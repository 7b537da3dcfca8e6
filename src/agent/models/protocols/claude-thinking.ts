import type { BetaOutputConfig, BetaThinkingConfigParam } from "@anthropic-ai/sdk/resources/beta/messages/messages";
import type { ChatModel } from "../chat-model";

const budgets = { low: 2048, medium: 8192, high: 24_000, xhigh: 24_000, max: 24_000 };

export interface ClaudeThinking {
  thinking?: BetaThinkingConfigParam;
  output_config?: BetaOutputConfig;
  betas: string[];
}

/** How a Claude model is asked to think, at Anthropic, on Vertex and on Bedrock. */
export function claudeThinking(model: ChatModel, maxTokens: number): ClaudeThinking {
  const { effort, info } = model;
  if (effort === "none") return { thinking: { type: "disabled" }, betas: [] };
  const isAdaptive = info.adaptiveThinking ?? (effort !== undefined && !info.efforts);
  if (!model.supports("effort") || (!isAdaptive && !effort)) return { betas: [] };
  if (effort && !isAdaptive)
    return { thinking: { type: "enabled", budget_tokens: Math.min(budgets[effort], maxTokens - 1024) }, betas: [] };
  // A signature holds only while all before it is unchanged. After a compaction the service is to drop it, not to fail.
  const binds = model.supports("thinkingBinding");
  return {
    thinking: {
      type: "adaptive",
      display: "summarized",
      block_binding: binds ? { prefix_mismatch_behavior: "drop_block" } : undefined,
    },
    output_config: effort && { effort },
    betas: binds ? ["thinking-binding-controls-2026-08-01"] : [],
  };
}
