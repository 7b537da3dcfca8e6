import { isCredential } from "../../base/secrets";

const providers =
  "ANTHROPIC|OPENAI(_COMPATIBLE)?|AZURE_OPENAI|GOOGLE(_GENERATIVE_AI|_GENAI)?|GEMINI|OLLAMA|OPENROUTER|GROQ|XAI|DEEPSEEK|MISTRAL|" +
  "DASHSCOPE|QWEN|GLM|ZAI|ZHIPU(AI)?|LM_?STUDIO|LLAMA_?CPP|VOYAGE|COHERE|JINA|LANCEDB|TAVILY|BRAVE(_SEARCH)?|FIRECRAWL";
const modelKeys = new RegExp(`^((${providers})_(API_KEY|AUTH_TOKEN)|CODEBUDDY_\\w*(KEY|TOKEN))$`, "i");

/** The editor's own wiring, which would make an Electron app or a nested editor misbehave. */
const editorInternals =
  /^(ELECTRON_RUN_AS_NODE|NODE_CHANNEL_FD|VSCODE_(ESM_ENTRYPOINT|AMD_ENTRYPOINT|HANDLES_\w+|IPC_HOOK|PID|CWD))$/;

/** Nobody can answer a pager, an editor or a password prompt. */
const unattended = {
  PAGER: "cat",
  GIT_PAGER: "cat",
  GH_PAGER: "cat",
  MANPAGER: "cat",
  GIT_EDITOR: "true",
  GIT_SEQUENCE_EDITOR: "true",
  EDITOR: "false",
  VISUAL: "false",
  GIT_TERMINAL_PROMPT: "0",
  TERM: "dumb",
  PYTHONUNBUFFERED: "1",
  PYTHONIOENCODING: "utf-8",
};

/** The user's environment, without the keys of model and search services. */
export function inheritedEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(env).filter(([name]) => !modelKeys.test(name) && !editorInternals.test(name)),
  );
}

/** The environment of everything that the agent starts. */
export function commandEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return { ...inheritedEnvironment(env), ...unattended };
}

/** For a command that nobody has approved. */
export function withoutCredentials(env: NodeJS.ProcessEnv, passed: string[]): NodeJS.ProcessEnv {
  const isKept = ([name, value = ""]: [string, string | undefined]): boolean =>
    // The way to the network and to package mirrors is needed by builds. A password in it is masked in results.
    passed.includes(name) || /(_proxy|index_url|registry|goproxy)$/i.test(name) || !isCredential(name, value);
  return Object.fromEntries(Object.entries(env).filter(isKept));
}
