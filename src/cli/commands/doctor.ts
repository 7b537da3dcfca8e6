import type { Command } from "commander";
import type { ModelFlags } from "../../agent/models/registry";
import type { Cli } from "../cli";
import { withProviderOptions } from "../model-options";

type DoctorOptions = Omit<ModelFlags, "model"> & { json?: boolean; model?: string | true };

const marks = { ok: "ok     ", missing: "missing", broken: "BROKEN " };

export function register(program: Command, cli: Cli): void {
  withProviderOptions(program.command("doctor"))
    .description("say what works and what is missing here, with the fix")
    .option("--json", "print the checks as JSON")
    .option("--model [name]", "try the model in a short conversation, which costs a few cents, and check nothing else")
    .action(({ json, model, ...flags }: DoctorOptions) =>
      cli.withCore(async (core, { signal }) => {
        core.models.override({ ...flags, model: model === true ? undefined : model });
        const checks = await (model ? core.models.tryOut(signal) : core.checkHealth());
        const lines = checks.map(
          ({ name, status, detail, fix }) =>
            `${marks[status]} ${name}: ${detail}${fix && status !== "ok" ? `\n        ${fix}` : ""}`,
        );
        console.log(json ? JSON.stringify(checks) : lines.join("\n"));
        return checks.some(({ status }) => status === "broken") ? 1 : 0;
      }),
    );
}
