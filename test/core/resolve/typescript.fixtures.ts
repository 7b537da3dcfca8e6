export const typescriptFixtures: Record<string, [fixture: string, others?: Record<string, string[]>]> = {
  "a mixin brings the members of the class that it was given": [
    `
    // file: mixins.ts
    class Base { «=save»save() {} }
    function «=Timed»Timed<T extends new () => {}>(base: T) { return class extends base { «=stamp»stamp() {} }; }
    function «=Named»Named(base) { return class extends base {}; }
    class Note extends «Named»Named(«Timed»Timed(Base)) {
      write() { this.«stamp»stamp(); this.«save»save(); }
    }`,
  ],
  "carries values through grouping, settling and iterator helpers": [
    `
    // file: carts.ts
    class Cart { «=sum»sum() {} }
    async function main(carts: Cart[], coming: Promise<Cart>[]) {
      Map.groupBy(carts, (cart) => cart.«sum»sum()).get(1)[0].«sum»sum();
      Object.fromEntries(carts.map((cart) => ["a", cart])).a.«sum»sum();
      carts.flatMap((cart) => cart).values().map((cart) => cart.«sum»sum());
      for (const settled of await Promise.allSettled(coming)) settled.value.«sum»sum();
    }`,
  ],
  "carries values through promises, each at its own place": [
    `
    // file: a.ts
    export function «=a»open() {}
    // file: b.ts
    export function «=b»open() {}
    // file: main.ts
    class «=Cart»Cart { «=sum»sum() {} }
    async function «=load»load() { return new «Cart»Cart(); }
    async function main(ids: string[]) {
      const [a, { open }] = await Promise.all([import("./a"), import("./b")]);
      a.«a»open();
      «b»open();
      for (const cart of await Promise.all(ids.map(() => «load»load()))) cart.«sum»sum();
      (await «load»load().then(() => «load»load())).«sum»sum();
    }`,
  ],
  "narrows by either of two tests, by an assertion and by a guard that filters": [
    `
    // file: shapes.ts
    class Box { «=box»area() {} }
    class Ball { «=ball»area() {} }
    function «=is»isBall(x: unknown): x is Ball { return true; }
    function «=assert»assertBox(x: unknown): asserts x is Box {}
    function measure(a: unknown, b: unknown, c: unknown, all: (Box | Ball)[], boxes: Box[]) {
      if (a instanceof Box || «is»isBall(a)) a.«box»«ball»area();
      «assert»assertBox(b);
      b.«box»area();
      assert(c instanceof Ball);
      c.«ball»area();
      all.filter(isBall)[0].«ball»area();
      boxes.find((box) => box !== a).«box»area();
    }`,
  ],
  "takes this, and type arguments, from the interface that an object literal is given as": [
    `
    // file: plugin.ts
    class «=Editor»Editor { «=emit»emit() {} }
    interface Plugin<State> { make(): State; use(state: State): void; start?: (this: { editor: Editor }) => void }
    function «=define»define<State>(plugin: Plugin<State>) {}
    «define»define({
      make: () => new «Editor»Editor(),
      use(state) { state.«emit»emit(); },
      start() { this.editor.«emit»emit(); },
    });`,
  ],
  "an inherited field keeps its type where a subclass assigns it": [
    `
    // file: walker.ts
    class «=Scope»Scope { «=bind»bind() {} }
    class Base { scope = new «Scope»Scope(); }
    class Walker extends Base {
      walk() { const { scope } = this; scope.«bind»bind(); this.scope = scope; }
    }`,
  ],
  "a method that calls a field's method of its own name does not call itself": [
    `
    // file: cart.ts
    class Log { «=log»add() {} }
    class Cart {
      log = new «log2»Log2();
      tags = new Set<string>();
      «=cart»add(x) { this.log.«log»add(); this.tags.add("a"); x.«?log»add(); }
    }
    class «=log2»Log2 extends Log {}
    function loose(x: any) { x.«?log»«?cart»add(); }`,
  ],
  "follows inherited tsconfig paths, renaming barrels and workspace packages": [
    `
    // file: tsconfig.base.json
    { "compilerOptions": { "paths": { "@app/*": ["./apps/web/src/*"] } }, } // with a comment
    // file: apps/web/tsconfig.json
    { "extends": "../../tsconfig.base" }
    // file: apps/web/package.json
    { "name": "web", "imports": { "#tax": "./src/tax.js" } }
    // file: apps/web/src/tax.ts
    export default function «=tax»tax() {}
    // file: apps/web/src/price/total.ts
    export function «=total»total() {}
    // file: apps/web/src/price/index.ts
    export { total as sum } from "./total.js";
    export * as all from "./total";
    // file: packages/money/package.json
    { "name": "@shop/money", "exports": { ".": { "import": "./dist/index.js" }, "./*": "./dist/*.js" } }
    // file: packages/money/src/index.ts
    export * from "./round";
    // file: packages/money/src/round.ts
    export const «=round»round = () => 1;
    // file: apps/web/src/cart.ts
    import { sum, all } from "@app/price";
    import { round } from "@shop/money";
    import * as deep from "@shop/money/round";
    import vat from "#tax";
    import { total } from "elsewhere";
    «total»sum(); all.«total»total(); «round»round(); deep.«round»round(); «tax»vat(); total();
    const { sum: late } = await import("./price");
    «total»late();`,
  ],
  "an inner name hides an outer one, and a declaration is seen from above it": [
    `
    // file: a.ts
    export function «=outer»run() { «later»later(); }
    function «=later»later() {
      { const «=inner»run = () => 1; «inner»run(); }
      [1].forEach((run: any) => run());
      «outer»run();
    }`,
  ],
  "follows this, super and static members through inheritance": [
    `
    // file: base.ts
    export interface Priced { «=priced»price(): number }
    export class «=base»Base { «=save»save(): this { return this; } static «=make»make() {} }
    // file: cart.ts
    import { Base, type Priced } from "./base";
    export class «=cart»Cart extends Base implements Priced {
      constructor(private readonly first: Priced) { «base»super(); }
      get other() { return this.first; }
      «=own»save() { super.«save»save().«price»price(); return this; }
      «=price»price() { Cart.«make»make(); return this.other.«priced»price(); }
    }
    new «cart»Cart(null!).«own»save().«price»price();`,
    {
      INHERITS: ["Cart > Base"],
      IMPLEMENTS: ["Cart > Priced"],
      OVERRIDE: ["Cart#save > Base#save", "Cart#price > Priced#price"],
    },
  ],
  "carries types through generics, containers, promises and callbacks": [
    `
    // file: item.ts
    export class «=item»Item { «=use»use() {} }
    export class Decoy { use() {} }
    export class Box<T> { constructor(public value: T) {} «=map»map<U>(f: (value: T) => U): Box<U> { return null!; } }
    export async function «=load»load() { return [new «item»Item()]; }
    // file: main.ts
    import { Box, Item, load } from "./item";
    export async function main(byId: Map<string, Item>, byName: Record<string, Item>, box: Box<Item>) {
      for (const [, item] of byId) item.«use»use();
      byName.first.«use»use();
      (await «load»load()).filter(Boolean).forEach((item) => item.«use»use());
      «load»load().then(([first]) => first.«use»use());
      const handlers: { [event: string]: (item: Item) => void } = {};
      handlers.click = (item) => item.«use»use();
      box.«map»map((item) => ({ item })).value.item.«use»use();
    }`,
  ],
  "narrows unions by instanceof, type guards and tags": [
    `
    // file: shapes.ts
    class Circle { kind!: "circle"; «=circle»area() {} }
    class Square { kind!: "square"; «=square»area() {} }
    function «=is»isCircle(value: unknown): value is Circle { return true; }
    export function measure(shape: Circle | Square, value: unknown) {
      shape.«circle»«square»area();
      if (shape.kind === "circle") shape.«circle»area();
      switch (shape.kind) { case "square": shape.«square»area(); }
      if («is»isCircle(value)) value.«circle»area();
      if (shape instanceof Circle) return;
      shape.«square»area();
    }`,
  ],
  "using a component or a decorator calls it": [
    `
    // file: ui.tsx
    export const «=button»Button = () => <div />;
    export namespace Forms { export function «=field»Field() { return null; } }
    export function «=logged»logged() {}
    // file: page.tsx
    import { Button, Forms, logged } from "./ui";
    function div() {}
    export class Page { @«logged»logged render() { return <div><«button»Button /><Forms.«field»Field></Forms.Field></div>; } }`,
  ],
  "reads CommonJS, prototypes and JSDoc": [
    `
    // file: cart.js
    function «=cart»Cart() { this.tax = require("./tax"); }
    Cart.prototype.«=total»total = function () { return this.tax.«rate»rate() + this.«fee»fee(); };
    Cart.prototype.«=fee»fee = function () {};
    module.exports = Cart;
    // file: tax.js
    exports.«=rate»rate = () => 1;
    // file: tools/index.js
    function «=round»round() {}
    module.exports = { round, «=floor»floor() {} };
    // file: main.js
    const Cart = require("./cart");
    const { round, floor } = require("./tools");
    new «cart»Cart().«total»total();
    «round»round(«floor»floor());
    /** @param {Cart} cart */
    function pay(cart) { cart.«fee»fee(); }`,
  ],
  "tells a function passed as a value from other uses": [
    `
    // file: a.ts
    export const limit = 3;
    export interface Options { size: number }
    export function compare() {}
    // file: b.ts
    import { compare, limit, type Options } from "./a";
    export function sort(options: Options) { [limit].sort(compare); }`,
    { CALL_REFERENCE: ["sort > compare"], USAGE: ["sort > Options", "sort > limit"], IMPORTS: ["b.ts > a.ts"] },
  ],
  "reads valid code that the grammar stumbles on": [
    `
    // file: a.ts
    export interface Factory<in T, out U = unknown> {
      <V>(value: V): U
      <V extends string>(name: V, value: T): U
    }
    export function «=make»make() {}
    «make»make()`,
  ],
  "ends on definitions that go round in a circle": [
    `
    // file: a.ts
    export * from "./b";
    import { B } from "./b";
    export class A extends B { «=m»m() { return this.«m»m(); } }
    export type Deep<T> = { next: Deep<Deep<T>> } & Deep<T>;
    // file: b.ts
    export * from "./a";
    import { A, absent, type Deep } from "./a";
    export class B extends A {}
    export function f(b: B, deep: Deep<B>) { b.«m»m().gone(); absent(); deep.next.next.gone(); }`,
  ],
};
