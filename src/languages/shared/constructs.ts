interface Pattern {
  name: string;
  pattern: RegExp;
  /** What takes its place in a language that lacks it. */
  instead: string;
  /** It is looked for only in languages that say that they have it. */
  isRare?: boolean;
}

/** Constructs that some languages lack, and that make a port harder. */
export const constructs = {
  eval: {
    name: "evaluating text as code",
    pattern: /(?<![.\w])(eval|exec|new Function)\(/,
    instead: "a parser or a table of functions",
    isRare: true,
  },
  reflection: {
    name: "members chosen at run time",
    pattern: /\b([gs]etattr\(|__getattr__|new Proxy\(|Reflect\.)/,
    instead: "an interface or a map",
  },
  exceptions: { name: "exceptions", pattern: /^\s*(raise|throw|try)\b/, instead: "returned errors" },
  generators: { name: "generators", pattern: /\byield\b/, instead: "an iterator type" },
  await: { name: "async and await", pattern: /\bawait\b/, instead: "blocking calls on lightweight threads" },
  decorators: {
    name: "decorators",
    pattern: /^\s*@(?!staticmethod|classmethod|Override)\w/,
    instead: "explicit wrapping",
  },
  inheritance: {
    name: "class inheritance",
    pattern: /\bclass \w+(\([A-Z]| extends )/,
    instead: "composition and interfaces",
  },
  multipleInheritance: {
    name: "multiple inheritance",
    pattern: /\bclass \w+\([\w.]+, *[A-Z]/,
    instead: "interfaces or mixins",
    isRare: true,
  },
  keywordArguments: {
    name: "keyword argument collection",
    pattern: /\*\*kw\w*/,
    instead: "an options type",
    isRare: true,
  },
  operatorOverloading: {
    name: "operator overloading",
    pattern: /\bdef __(add|sub|mul|eq|lt|getitem)__/,
    instead: "named methods",
  },
  channels: {
    name: "goroutines and channels",
    pattern: /^\s*go \w|\bchan\b/,
    instead: "tasks and queues",
    isRare: true,
  },
  dom: {
    name: "the browser's DOM",
    pattern: /\b(document|window)\.\w|<\/[A-Za-z]\w*>/,
    instead: "leaving this part in the browser",
    isRare: true,
  },
  unsafe: { name: "unsafe memory access", pattern: /\bunsafe\b/, instead: "a native extension", isRare: true },
} satisfies Record<string, Pattern>;

export type Construct = keyof typeof constructs;
