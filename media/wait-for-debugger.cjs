// Preloaded into a Node program that is debugged in the sandbox. Unlike `--inspect-brk`, it does not also stop the
// program's children, which the debugger attaches to by itself.
if (process.env.CODEBUDDY_INSPECT) {
  delete process.env.CODEBUDDY_INSPECT;
  process.getBuiltinModule("node:inspector").open(0, "127.0.0.1", true);
}
