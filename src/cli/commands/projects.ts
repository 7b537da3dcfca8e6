import path from "node:path";
import type { Command } from "commander";
import type { Cli } from "../cli";
import { printTool } from "../print-tool";

interface Named {
  name?: string;
  path?: string;
}

export function register(program: Command, cli: Cli): void {
  const projects = program.command("projects").description("name projects, so that tools can reach them from anywhere");
  projects
    .command("list", { isDefault: true })
    .description("list the workspace and the registered projects")
    .option("--json", "print them as JSON")
    .action(({ json }: { json?: boolean }) => printTool(cli, "list_projects", {}, json));
  projects
    .command("register")
    .description("give a folder a name")
    .argument("[name]", "default: the folder's name")
    .argument("[path]", "default: the workspace")
    .option("--name <name>")
    .option("--path <path>")
    .action((first: string | undefined, second: string | undefined, options: Named) => {
      const isPath =
        first !== undefined && second === undefined && (/[\\/]|^\.\.?$/.test(first) || options.name !== undefined);
      const [name, folder] = isPath ? [options.name, first] : [first ?? options.name, second ?? options.path];
      return printTool(cli, "register_project", { name, path: folder && path.resolve(folder) });
    });
  projects
    .command("unregister")
    .description("forget a project; its index is kept")
    .argument("[name]")
    .option("--name <name>")
    .option("--path <path>")
    .action((name: string | undefined, options: Named) =>
      printTool(cli, "unregister_project", {
        name: name ?? options.name,
        path: options.path && path.resolve(options.path),
      }),
    );
}
