import type { Files } from "../../support/folders";

/** Several files in one text, each led by a line `--- path`, and indented as its first line is. */
export function filesOf(text: string): Files & Record<string, string> {
  const indent = /^( *)--- /m.exec(text)![1]!;
  const [, ...parts] = text.replace(new RegExp(`^${indent}`, "gm"), "").split(/^--- (.+)\n/m);
  return Object.fromEntries(
    parts.flatMap((part, place) => (place % 2 ? [] : [[part, `${parts[place + 1]!.trimEnd()}\n`]])),
  );
}

/** A TypeScript front end with a Python back end. */
export const shop = filesOf(`
  --- README.md
  # Shop

  A sample shop with a web front end and an API behind it.
  --- web/package.json
  { "name": "web", "private": true, "dependencies": { "react": "^19.0.0" } }
  --- web/src/api.ts
  const BASE = process.env.API_URL ?? "/api";

  async function request(path: string, init?: RequestInit) {
    const response = await fetch(BASE + path, init);
    return response.json();
  }

  /** Loads one order. */
  export function fetchOrder(id: number) {
    return request(\`/orders/\${id}\`);
  }
  --- web/src/OrderPage.tsx
  import { useEffect } from "react";
  import { fetchOrder } from "./api";

  export function OrderPage({ id }: { id: number }) {
    useEffect(() => void fetchOrder(id), [id]);
    return <main />;
  }
  --- server/__init__.py
  --- server/main.py
  from fastapi import FastAPI
  from .orders import router

  app = FastAPI()
  app.include_router(router, prefix="/api")
  --- server/orders.py
  from fastapi import APIRouter
  from pydantic import BaseModel
  from .pricing import total

  router = APIRouter(prefix="/orders")

  class Order(BaseModel):
      id: int
      price: float

  @router.get("/{order_id}")
  def read_order(order_id: int):
      """Gives one order."""
      return Order(id=order_id, price=total([1, 2]))
  --- server/pricing.py
  import json
  import obscure_tax

  def tax(amount):
      if amount < 0:
          raise ValueError(json.dumps(amount))
      return obscure_tax.rate() * amount

  def total(prices):
      """Adds prices and tax. <b>Never</b> rounds."""
      return sum(prices) + tax(sum(prices))

  def _forgotten(prices):
      return [price for price in prices if price]
  --- tests/test_pricing.py
  from server.pricing import total

  def test_total():
      assert total([1]) > 1

  def test_runs():
      total([])
`);
