import { InvalidArgumentError, type Command } from "commander";
import { effortChoices } from "../protocol/models";

export function oneOf<Choice extends string>(
  choices: readonly Choice[],
  spellings: Record<string, Choice> = {},
): (given: string) => Choice {
  return (given) => {
    const choice = choices.find((candidate) => candidate === given.toLowerCase()) ?? spellings[given.toLowerCase()];
    if (!choice) throw new InvalidArgumentError(`Use one of: ${choices.join(", ")}.`);
    return choice;
  };
}

/** Adds the flags that go with a command's own `--model`. */
export function withProviderOptions(command: Command): Command {
  return command
    .option(
      "--provider <name>",
      "anthropic, openai, google, azure, bedrock, vertex, ollama, openai-compatible, local, or a preset",
    )
    .option("--base-url <url>", "the provider's address")
    .option("--reasoning <effort>", effortChoices.join(", "), oneOf(effortChoices));
}
