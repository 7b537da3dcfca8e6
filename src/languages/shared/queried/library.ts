// A language's standard library, as far as values of the project pass through it. It is written in a small notation:
//
//     class Option Maybe<T>: Iterable<T>      a class with two names, its parameters and its bases
//       unwrap expect: () -> T                members that share a type
//       map: <U>((T) -> U) -> Option<U>
//     Some: <T>(T) -> Option<T>               a function or a value
//
// A loop over an `Iterable<T>` gives `T`, and `List` is also the class of arrays. `Self` is the receiver's type, `[]`
// is what indexing gives, `()` is what a call runs, and `*` is any other member. Every value has the members of `Any`.
// `<>` is any function that is not described, and is given one type argument.
import { SourceFile } from "../resolve/nodes";
import type { ResolutionRules } from "../resolve/rules";
import { encode } from "../terms/encoding";
import { classTerm, declaration, Flag, list, objectTerm, Op, term, Term, typePrefix } from "../terms/terms";
import { Text } from "./text";
import { typeParameter, TypeReader } from "./type-text";

/** Where several texts declare a class, it has the members of all, and the first to declare a member wins. */
export function library(...texts: string[]): Pick<ResolutionRules, "prelude" | "listClass" | "hasFallbacks"> {
  const builder = new LibraryBuilder();
  for (const line of [...texts, "class Iterable<T>\nclass List<T>: Iterable<T>\nclass Any"].flatMap((it) =>
    it.split("\n"),
  ))
    if (line.trim()) builder.read(line);
  const model = encode(builder.module, [], []);
  return {
    prelude: new SourceFile("", { language: "", definitions: [], model }, true),
    listClass: "List",
    hasFallbacks: true,
  };
}

class LibraryBuilder {
  readonly module = objectTerm();
  private readonly classes = new Map<string, Term>();
  private owner = this.module;
  private parameters = new Map<string, Term>();

  read(line: string): void {
    const header = /^class ([\w ]+)(?:<(.*?)>)?(?:: (.*))?$/.exec(line);
    if (header) return this.openClass(header[1]!.split(" "), header[2]?.split(", ") ?? [], header[3] ?? "");
    if (!line.startsWith(" ")) [this.owner, this.parameters] = [this.module, new Map()];
    const [, names = "", own, type = ""] = /^\s*(.+?): (?:<(.*?)>)?(.*)$/.exec(line)!;
    const parameters = own?.split(", ").map(typeParameter) ?? [];
    const value = this.reader(parameters).read(new Text(type, 0));
    if (value.op === Op.Function) value.kids[2] = list(parameters);
    for (const name of names.split(" ")) this.declare(this.owner, name, value);
  }

  private openClass(names: string[], parameters: string[], bases: string): void {
    const owner = (this.owner = this.classes.get(names[0]!) ?? classTerm(names[0]!, -1));
    if (!this.classes.has(names[0]!)) owner.kids[1] = list(parameters.map(typeParameter));
    this.parameters = new Map(parameters.map((name, at) => [name, owner.kids[1]!.kids[at]!]));
    owner.kids[0]!.kids.push(...this.reader([]).all(new Text(bases, 0).split(",")));
    for (const name of names) {
      if (!this.classes.has(name)) this.classes.set(name, owner);
      for (const prefix of ["", typePrefix]) this.declare(this.module, prefix + name, owner);
    }
  }

  private declare(holder: Term, name: string, value: Term): void {
    if (!holder.kids.some(({ op, text }) => op === Op.Declaration && text === name))
      holder.kids.push(declaration(name, value, -1, Flag.Typed));
  }

  private reader(own: Term[]): TypeReader {
    const { owner, parameters } = this;
    return new TypeReader({}, (name) => {
      if (name === "Self") return term(Op.ClassOf, term(Op.Self, owner));
      return own.find(({ text }) => text === name) ?? parameters.get(name) ?? new Term(Op.Builtin, name);
    });
  }
}
