import { afterAll, beforeAll, expect, test } from "vitest";
import { languageOf } from "../../../src/languages";
import { languages } from "../../../src/languages/registry";
import { openIndexed, type TestProject } from "../../support/indexed";
import { search } from "./support";

/** In each file `pay` calls `share`, which fails. Lines are off, as in a trace from an older version. */
const files = {
  "app/shop/cart.py": "def pay():\n    share(0)\n\n\ndef share(n):\n    return 1 / n\n",
  "app/admin/cart.py": "def share(n):\n    return n\n",
  "web/src/cart.ts":
    "export function pay() {\n  new Cart().share(0);\n}\nclass Cart {\n  share(n) {\n    return n.x.y;\n  }\n}\n",
  "shop/cart.go":
    "package shop\n\nfunc Pay() {\n\tnew(Cart).share(0)\n}\n\ntype Cart struct{}\n\nfunc (c *Cart) share(n int) int {\n\treturn 1 / n\n}\n",
  "src/cart.rs": "fn pay() {\n    share(3);\n}\nfn share(n: usize) -> i32 {\n    vec![1][n]\n}\n",
  "java/com/shop/Cart.java":
    "package com.shop;\nclass Cart {\n  void pay() { share(0); }\n  int share(int n) {\n    return 1 / n;\n  }\n}\n",
  "java/com/admin/Cart.java": "package com.admin;\nclass Cart {\n  int share(int n) { return n; }\n}\n",
  "kotlin/Basket.kt": "fun pay() {\n  share(0)\n}\nfun share(n: Int): Int {\n  return 1 / n\n}\n",
  "Shop/Till.cs":
    "namespace Shop {\nclass Till {\n  void Pay() { Share(0); }\n  int Share(int n) {\n    return 1 / n;\n  }\n}\n}\n",
  "native/cart.c": "int share(int *p) {\n  return *p;\n}\nint pay(void) {\n  return share(0);\n}\n",
  "native/till.cpp":
    "struct Till {\n  int pay() { return share(0); }\n  int share(int *p) const {\n    return *p;\n  }\n};\n",
  "lib/cart.rb": "class Cart\n  def pay\n    share(0)\n  end\n  def share(n)\n    [1].each { |x| x / n }\n  end\nend\n",
  "php/Cart.php":
    "<?php\nclass Cart {\n  function pay() { $this->share(0); }\n  function share($n) {\n    return intdiv(1, $n);\n  }\n}\n",
  "Sources/Cart.swift":
    "struct Cart {\n  func pay() { share(n: 0) }\n  func share(n: Int) -> Int {\n    return 1 / n\n  }\n}\n",
  "lua/cart.lua": "local function share(n)\n  return n.x\nend\nlocal function pay()\n  share()\nend\n",
  "lib/src/cart.dart": "class Cart {\n  void pay() { share(0); }\n  int share(int n) {\n    return 1 ~/ n;\n  }\n}\n",
  "ios/Purse.m":
    "@implementation Purse\n- (void)pay { [self share:0]; }\n- (int)share:(int)n {\n  return 1 / n;\n}\n@end\n",
  "web/src/Basket.vue": "<script setup>\nfunction share(n) {\n  return n.x.y;\n}\n</script>\n",
  "bin/cart.sh": "pay() {\n  share\n}\nshare() {\n  divide 1 0\n}\n",
};

const traces: [file: keyof typeof files, trace: string][] = [
  [
    "app/shop/cart.py",
    `Traceback (most recent call last):
  File "C:\\Users\\sam\\venv\\app\\shop\\cart.py", line 41, in pay
    share(0)
  File "C:\\Users\\sam\\venv\\app\\shop\\cart.py", line 2, in share
    return 1 / n
  File "/usr/lib/python3/fractions.py", line 9, in pay
    raise ZeroDivisionError
ZeroDivisionError: division by zero`,
  ],
  ["app/shop/cart.py", "app/shop/cart.py:2: in pay\n    share(0)\napp/shop/cart.py:6: ZeroDivisionError"],
  [
    "web/src/cart.ts",
    `TypeError: Cannot read properties of undefined (reading 'y')
    at Cart.share (/srv/web/dist/cart.js:31:18)
    at async pay (file:///srv/web/dist/cart.js:20:3)
    at node:internal/main/run_main_module:28:49`,
  ],
  ["web/src/cart.ts", "share@http://localhost:5173/src/cart.ts?t=17:6:12\npay@http://localhost:5173/src/cart.ts:2:14"],
  ["web/src/cart.ts", "TypeError: undefined\n ❯ Cart.share src/cart.ts:6:16\n ❯ pay src/cart.ts:2:14"],
  [
    "shop/cart.go",
    `panic: runtime error: integer divide by zero

goroutine 1 [running]:
example.com/store/shop.(*Cart).share(0xc000012345?, 0x0)
	/root/go/pkg/mod/example.com/store@v1.2.0/shop/cart.go:19 +0x1d
example.com/store/shop.Pay(...)
	/root/go/pkg/mod/example.com/store@v1.2.0/shop/cart.go:4`,
  ],
  [
    "src/cart.rs",
    `thread 'main' (32354) panicked at src/cart.rs:5:12:
index out of bounds: the len is 1 but the index is 3
stack backtrace:
   5: <alloc::vec::Vec<T,A> as core::ops::index::Index<I>>::index
             at /rustc/59807616e1/library/alloc/src/vec/mod.rs:3804:9
   6: shop::cart::share
             at ./src/cart.rs:5:12
   7: shop::cart::pay::{{closure}}
             at ./src/cart.rs:2:5`,
  ],
  [
    "java/com/shop/Cart.java",
    `java.lang.ArithmeticException: / by zero
	at java.base/java.lang.Math.floorDiv(Math.java:1242)
	at com.shop.Cart.lambda$share$0(Cart.java:15)
	at com.shop.Cart.pay(Cart.java:3)`,
  ],
  [
    "kotlin/Basket.kt",
    "java.lang.ArithmeticException\n\tat BasketKt.share(Basket.kt:5)\n\tat BasketKt.pay(Basket.kt:2)",
  ],
  [
    "Shop/Till.cs",
    `System.DivideByZeroException: Attempted to divide by zero.
   at Shop.Till.Share(Int32 n) in C:\\My Work\\Shop\\Till.cs:line 15
   at Shop.Till.<Pay>d__3.MoveNext() in C:\\My Work\\Shop\\Till.cs:line 3`,
  ],
  ["Shop/Till.cs", "System.DivideByZeroException\n   at Shop.Till.Share(Int32 n)\n   at Shop.Till.Pay()"],
  [
    "native/cart.c",
    "#0  0x0000555555555160 in share (p=0x0) at cart.c:2\n#1  0x0000555555555149 in pay () at cart.c:5",
  ],
  ["native/cart.c", "==7== Invalid read\n==7==    at 0x109160: share (cart.c:2)\n==7==    by 0x109148: pay (cart.c:5)"],
  [
    "native/till.cpp",
    `==32375==ERROR: AddressSanitizer: SEGV on unknown address 0x000000000000
    #0 0x559eb253c2e3 in Till::share(int*) const /work/native/till.cpp:4
    #1 0x559eb253c212 in Till::pay() /work/native/till.cpp:2:22`,
  ],
  [
    "lib/cart.rb",
    "lib/cart.rb:6:in `/': divided by 0 (ZeroDivisionError)\n\tfrom lib/cart.rb:6:in `block in share'\n\tfrom lib/cart.rb:3:in 'Cart#pay'",
  ],
  [
    "php/Cart.php",
    `PHP Fatal error:  Uncaught DivisionByZeroError: Division by zero in /var/www/php/Cart.php:5
Stack trace:
#0 /var/www/php/Cart.php(5): intdiv()
#1 /var/www/php/Cart.php(3): Cart->share()
#2 /var/www/index.php(6): Cart->pay()`,
  ],
  [
    "Sources/Cart.swift",
    "0 0x5601 Cart.share(n:) + 104 in shop at /w/Sources/Cart.swift:4:14\n1 0x5602 Cart.pay() + 12 in shop at /w/Sources/Cart.swift:2:16",
  ],
  [
    "lua/cart.lua",
    "lua: attempt to index a nil value\nstack traceback:\n\tlua/cart.lua:2: in upvalue 'share'\n\tlua/cart.lua:5: in local 'pay'",
  ],
  [
    "lib/src/cart.dart",
    "Unhandled exception:\n#0      int.~/ (dart:core-patch/integers.dart:30:7)\n#1      Cart.share (package:shop/src/cart.dart:4:14)\n#2      Cart.pay.<anonymous closure> (package:shop/src/cart.dart:2:16)",
  ],
  [
    "ios/Purse.m",
    "frame #0: 0x0100003f app`-[Purse share:](self=0x6000, n=0) at Purse.m:4:12\nframe #1: 0x0100003a app`-[Purse pay](self=0x6000) at Purse.m:2:15",
  ],
  ["web/src/Basket.vue", "Uncaught TypeError: n is null\n    at Proxy.share (Basket.vue?t=17:3:12)"],
  ["bin/cart.sh", "./bin/cart.sh: line 5: divide: command not found"],
];

let project: TestProject;
beforeAll(async () => void (project = await openIndexed(files)));
afterAll(() => project.dispose());

test.each(traces)("a trace leads to its innermost frame in %s, also when pasted into one line", async (file, trace) => {
  for (const query of [trace, trace.replaceAll("\n", " ")]) {
    const [first] = (await search(project, query)).results;
    expect([first!.path, first!.name?.toLowerCase(), first!.why], query).toEqual([
      file,
      "share",
      expect.stringMatching(/^innermost frame of the trace/),
    ]);
  }
});

test("every language of code has a trace above", () => {
  const tried = traces.map(([file]) => languageOf(file)!.stackTrace);
  const untried = languages.filter(({ isProse, stackTrace }) => !isProse && !tried.includes(stackTrace));
  expect(untried.map(({ id }) => id)).toEqual([]);
});

test("a library's frame, or a sentence, is not taken for a frame of the project", async () => {
  const library =
    'Traceback (most recent call last):\n  File "/venv/orders/cart.py", line 2, in total\nKeyError: share';
  for (const query of [library, "Please look at Shop.Till.Share() and tell me"]) {
    expect((await search(project, query)).results.map(({ why }) => why).join()).not.toContain("trace");
  }
});
