/** A TypeScript front end with a Python back end. */
export const shop = {
  "package.json": JSON.stringify({ name: "shop", type: "module", scripts: { test: "node --test" } }),
  "src/price.ts": `export function round(amount: number): number {
  return Math.round(amount * 100) / 100;
}

export function taxOn(amount: number): number {
  return round(amount * 0.2);
}

export function total(prices: number[]): number {
  const net = prices.reduce((sum, price) => sum + price, 0);
  return round(net + taxOn(net));
}
`,
  "src/cart.ts": `import { total } from "./price.ts";

export class Cart {
  prices: number[] = [];

  add(price: number): void {
    this.prices.push(price);
  }

  due(): number {
    return total(this.prices);
  }
}
`,
  "src/checkout.ts": `import { Cart } from "./cart.ts";
import { total as sum } from "./price.ts";

export async function checkout(cart: Cart): Promise<Response> {
  return fetch("/api/orders", { method: "POST", body: String(cart.due()) });
}

export function quote(price: number, quantity: number): number {
  return sum(Array(quantity).fill(price));
}
`,
  "src/pages.ts": `import { Cart } from "./cart.ts";
import { checkout, quote } from "./checkout.ts";

export function productPage(price: number): string {
  return \`From \${quote(price, 1)}\`;
}

export function cartPage(cart: Cart): string {
  return \`To pay: \${cart.due()}\`;
}

export function payButton(cart: Cart): Promise<Response> {
  return checkout(cart);
}
`,
  "test/price.test.js": `import assert from "node:assert";
import { test } from "node:test";
import { quote } from "../src/checkout.ts";
import { total } from "../src/price.ts";

test("adds tax", () => assert.equal(total([10]), 12));
test("quotes several", () => assert.equal(quote(5, 2), 12));
`,
  "server/app.py": `import os
from flask import Flask, request

app = Flask(__name__)


@app.post("/api/orders")
def create_order():
    os.system("print-label " + request.args["name"])
    return "ok"
`,
};

/** A function with `count` callers, spread over files and folders. */
export function crowd(count: number) {
  const areas = ["billing", "catalog", "orders", "reports", "shipping"];
  const files: Record<string, string> = {
    "lib/log.ts": "export function log(text: string): void {\n  console.log(text);\n}\n",
  };
  for (let at = 0; at < count; at++) {
    const file = `lib/${areas[at % 5]}/part${at % 40}.ts`;
    files[file] ??= 'import { log } from "../log.ts";\n';
    files[file] += `export function step${at}(): void {\n  log("${at}");\n}\n`;
  }
  return files;
}
