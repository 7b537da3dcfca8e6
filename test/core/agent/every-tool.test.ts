import { expect, test } from "vitest";
import { catalogue } from "../../../src/tools/catalogue";
import { openChat } from "../../support/chat";
import { call } from "../../support/model-server";

/** Written out, and not read from the catalogue: these names are a promise, and one that goes missing must fail here. */
const promised = Object.entries({
  agent: "load_tools call_tool task manage_tasks think ask_user read_result",
  files: "analyze_files_for_question list_files find_files ripgrep_search",
  edit: "edit_file compose_files patch ast_edit notebook_edit",
  language: "get_active_editor get_diagnostics search_symbols lsp_query codeactions format rename",
  terminal: "run_terminal_command job_output job_list job_kill manage_terminal run_tests run_skill_script",
  debug: `debug_start debug_breakpoints debug_get_state debug_get_stack_trace debug_get_variables debug_evaluate
    debug_control`,
  web: "web_search web_fetch browser open_web_preview",
  git: "git_read git_ops",
  knowledge: "manage_core_memory manage_adr annotate annotations standup_intelligence team_graph",
  graph: `find_symbol trace_path search_graph search_code query_graph get_graph_schema impact detect_changes find_cycles
    cross_language get_architecture_knowledge visualize ingest_traces`,
  search: "search_vector_db ask_codebase find_similar rank_chunks",
  analysis: "analyze_code find_patterns scan_security review_changes generate_docs plan_migration",
  index: `index_codebase index_status check_index_coverage get_index_metrics clear_index register_project
    unregister_project list_projects list_collections get_collection_info create_collection add_documents
    delete_documents delete_collection`,
}).map(([group, names]) => ({ group, names: names.split(/\s+/) }));

test("the catalogue holds the promised tools, each in its group", () => {
  expect(catalogue.map(({ group, name }) => `${group} ${name}`)).toEqual(
    expect.arrayContaining(promised.flatMap(({ group, names }) => names.map((name) => `${group} ${name}`))),
  );
});

test("load_tools shows the model each group, and a call reaches each tool's own check of its arguments", async () => {
  const { model, conversations } = await openChat([]);
  for (const [group, tools] of Map.groupBy(catalogue, (tool) => tool.group)) {
    const usable = tools.filter(({ needsEditor }) => !needsEditor).map(({ name }) => name);
    const calls = usable.map((name) => ({ name, args: { noSuchArgument: true } }));
    model.play([call("load_tools", { groups: [group] }), { calls }, "Done."]);
    expect(await (await conversations.create()).send({ text: "Go" })).toBe("done");

    const [first, loaded, last] = model.requests.splice(0);
    const defined = [...loaded!.lastResult.matchAll(/^(\w+): .* \{.*\}$/gm)].map(([, name]) => name);
    expect(defined.sort(), group).toEqual(usable.filter((name) => !first!.tools.includes(name)).sort());
    expect(last!.results.slice(1)).toEqual(
      usable.map((name) => expect.stringMatching(new RegExp(`${name}[^]*noSuchArgument`))),
    );
  }
});
