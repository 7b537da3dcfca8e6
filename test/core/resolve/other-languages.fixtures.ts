// One small project for each queried language, with the edges besides calls that it must give.
export const otherLanguages: Record<string, [fixture: string, others: Record<string, string[]>]> = {
  Go: [
    `
    // file: go.mod
    module example.com/shop
    // file: cart/cart.go
    package cart
    type Priced interface {
      «=priced»Price() int
    }
    type Base struct{}
    func (b *Base) «=id»ID() int { return 1 }
    type «=cart»Cart struct {
      Base
      items []*Item
    }
    type Item struct{}
    func «=new»New() (*Cart, error) { return &«cart»Cart{}, nil }
    // file: cart/item.go
    package cart
    func (i Item) «=price»Price() int { return 1 }
    func (c *Cart) «=total»Total(extra Priced) int {
      for _, item := range c.items { item.«price»Price() }
      switch p := extra.(type) {
      case Item:
        p.«price»Price()
      }
      return c.«id»ID() + extra.«priced»Price() + c.items[0].«price»Price()
    }
    // file: main.go
    package main
    import (
      "errors"
      shop "example.com/shop/cart"
    )
    func main() {
      c, _ := shop.«new»New()
      c.«total»Total(nil)
      errors.New("x")
    }`,
    {
      IMPLEMENTS: ["Item > Priced"],
      INHERITS: ["Cart > Base"],
      OVERRIDE: ["Item#Price > Priced#Price"],
      IMPORTS: ["main.go > cart/cart.go", "main.go > cart/item.go"],
    },
  ],
  Rust: [
    `
    // file: Cargo.toml
    [package]
    name = "my-shop"
    // file: src/lib.rs
    mod cart;
    pub mod tax;
    pub use cart::{Cart as Basket, Priced};
    // file: src/tax/mod.rs
    pub fn «=rate»rate() -> u8 { 1 }
    // file: src/cart.rs
    use crate::tax::{self, rate};
    pub trait Priced {
        fn «=priced»price(&self) -> u8;
        fn «=twice»twice(&self) -> u8 { self.«priced»price() * 2 }
    }
    pub struct «=cart»Cart { inner: Option<Box<Cart>> }
    impl Cart {
        pub fn «=new»new() -> Result<Self, ()> { Ok(«cart»Cart { inner: None }) }
    }
    impl Priced for Cart {
        fn «=price»price(&self) -> u8 {
            if let Some(inner) = &self.inner { inner.«twice»twice(); }
            «rate»rate() + tax::«rate»rate() + super::tax::«rate»rate()
        }
    }
    mod tests {
        use super::*;
        fn works() { assert_eq!(«rate»rate(), 1); Cart::«new»new().unwrap().«price»price(); }
    }
    // file: src/bin/till.rs
    use my_shop::Basket;
    fn main() { let cart = Basket::«new»new()?; cart.«price»price(); Vec::new(); }`,
    { IMPLEMENTS: ["Cart > Priced"], OVERRIDE: ["Cart#price > Priced#price"] },
  ],
  Java: [
    `
    // file: shop/Base.java
    package shop;
    public abstract class Base {
      protected void «=log»log() {}
      public static int «=rate»rate() { return 1; }
    }
    // file: shop/Priced.java
    package shop;
    public interface Priced { int «=priced»price(); }
    // file: shop/Cart.java
    package shop;
    import java.util.List;
    public class «=cart»Cart extends Base implements Priced {
      private List<Priced> items;
      Cart() {}
      public int «=price»price() {
        for (var item : items) item.«priced»price();
        items.add(null);
        return items.get(0).«priced»price();
      }
      public Cart «=add1»add(int a) { «log»log(); return this; }
      public Cart «=add2»add(int a, int b) { super.«log»log(); return «add1»add(a); }
    }
    // file: app/Main.java
    package app;
    import shop.Cart;
    import static shop.Base.rate;
    class Main {
      void run() { var cart = new «cart»Cart(); cart.«add2»add(1, «rate»rate()).«price»price(); shop.Base.«rate»rate(); }
    }`,
    {
      INHERITS: ["Cart > Base"],
      IMPLEMENTS: ["Cart > Priced"],
      OVERRIDE: ["Cart#price > Priced#price"],
      IMPORTS: ["app/Main.java > shop/Cart.java", "app/Main.java > shop/Base.java"],
    },
  ],
  Kotlin: [
    `
    // file: shop/Tax.java
    package shop;
    public class Tax { public static int «=rate»rate() { return 1; } }
    // file: shop/Cart.kt
    package shop
    interface Priced {
      fun «=priced»price(): Int
    }
    open class Base {
      fun «=log»log() {}
    }
    class «=cart»Cart(val first: Priced) : Base(), Priced {
      override fun «=price»price(): Int {
        «log»log()
        return first.«priced»price() + Tax.«rate»rate()
      }
      companion object {
        fun «=of»of(item: Priced) = «cart»Cart(item)
      }
    }
    fun Cart.«=twice»twice() = «price»price() * 2
    // file: app/Main.kt
    package app
    import shop.Cart as Basket
    import shop.*
    fun main(item: Priced) {
      val cart = Basket.«of»of(item)
      cart.«twice»twice()
      cart.first.«priced»price()
    }`,
    { INHERITS: ["Cart > Base"], IMPLEMENTS: ["Cart > Priced"], OVERRIDE: ["Cart#price > Priced#price"] },
  ],
  "C#": [
    `
    // file: Shop/Cart.cs
    namespace Shop;
    public interface IPriced { int «=priced»Price(); }
    public class Base { protected void «=log»Log() {} }
    public partial class «=cart»Cart : Base, IPriced {
      public IPriced First { get; set; }
      public int «=price»Price() { base.«log»Log(); this.«clear»Clear(); return First?.«priced»Price() ?? 0; }
    }
    // file: Shop/Cart.Parts.cs
    namespace Shop {
      public partial class Cart { void «=clear»Clear() { «log»Log(); } }
      public static class Extras { public static int «=twice»Twice(this Cart cart) => cart.«price»Price() * 2; }
    }
    // file: App/Program.cs
    using Shop;
    namespace App;
    class Program {
      static void Main() { var cart = new «cart»Cart(); cart.«twice»Twice(); cart.First.«priced»Price(); System.Console.Clear(); }
    }`,
    { INHERITS: ["Cart > Base"], IMPLEMENTS: ["Cart > IPriced"], OVERRIDE: ["Cart#Price > IPriced#Price"] },
  ],
  C: [
    `
    // file: include/cart.h
    typedef struct { int size; } cart_t;
    int cart_total(const cart_t *cart);
    // file: src/cart.c
    #include "cart.h"
    static int «=own»helper(void) { return 1; }
    int «=total»cart_total(const cart_t *cart) { return «own»helper() + cart->size; }
    char *«=name»cart_name(void) { return 0; }
    // file: src/main.c
    #include <stdio.h>
    #include "cart.h"
    static int «=mine»helper(void) { return 2; }
    int main(int (*cart_size)(void)) { cart_t c; char *name = «name»cart_name(); puts(name); return «total»cart_total(&c) + «mine»helper(); }`,
    { IMPORTS: ["src/cart.c > include/cart.h", "src/main.c > include/cart.h"] },
  ],
  "C++": [
    `
    // file: cart.hpp
    namespace shop {
    class Priced { public: virtual int «=priced»price() const = 0; };
    class «=cart»Cart : public Priced {
     public:
      int price() const override;
      Cart& add(int a);
     private:
      std::unique_ptr<Priced> first;
    };
    int rate();
    }
    // file: cart.cpp
    #include "cart.hpp"
    namespace shop {
    int «=rate»rate() { return 1; }
    int Cart::«=price»price() const { return first->«priced»price() + «rate»rate(); }
    Cart& Cart::«=add»add(int a) { this->«price»price(); «price»price(); return *this; }
    }
    // file: main.cpp
    #include "cart.hpp"
    int main() {
      auto cart = new shop::«cart»Cart();
      cart->«add»add(shop::«rate»rate()).«price»price();
      shop::Cart local;
      local.«add»add(std::rate());
    }`,
    { INHERITS: ["Cart > Priced"], OVERRIDE: ["Cart#price > Priced#price"] },
  ],
  Ruby: [
    `
    // file: lib/shop/base.rb
    module Shop
      module Logging
        def «=log»log(text); end
      end
      class Base
        def price; end
      end
    end
    // file: lib/shop/cart.rb
    require_relative "base"
    module Shop
      class «=cart»Cart < Base
        include Logging
        def initialize
          @tax = «tax»Tax.new
        end
        def self.«=empty»empty
          «cart»Cart.new
        end
        def «=price»price
          «log»log "price"
          @tax.«rate»rate
        end
        def twice(other)
          «price»price * other.«?rate»rate
        end
      end
    end
    // file: lib/shop/tax.rb
    class Shop::«=tax»Tax
      def «=rate»rate; end
    end
    // file: main.rb
    require "shop/cart"
    cart = Shop::Cart.«empty»empty
    cart.«price»price`,
    {
      INHERITS: ["Shop.Cart > Shop.Base"],
      IMPLEMENTS: ["Shop.Cart > Shop.Logging"],
      IMPORTS: ["lib/shop/cart.rb > lib/shop/base.rb", "main.rb > lib/shop/cart.rb"],
    },
  ],
  PHP: [
    `
    // file: src/Cart.php
    <?php
    namespace Shop;
    interface Priced { public function «=priced»price(): int; }
    trait Logs { function «=log»log() {} }
    class Base { static function «=rate»rate() {} }
    class «=cart»Cart extends Base implements Priced {
      use Logs;
      public function __construct(private Priced $first) {}
      public function «=add»add(): static { $this->«log»log(); parent::«rate»rate(); return $this; }
      public function «=price»price(): int { return $this->first?->«priced»price() + «round»round_up(); }
    }
    // file: helpers.php
    <?php
    function «=round»round_up() {}
    // file: index.php
    <?php
    namespace App;
    use Shop\\Cart as Basket;
    require_once __DIR__ . '/helpers.php';
    $cart = new «cart»Basket(null);
    $cart->«add»add()->«price»price();
    \\Shop\\Base::«rate»rate();`,
    {
      INHERITS: ["Cart > Base", "Cart > Logs"],
      IMPLEMENTS: ["Cart > Priced"],
      IMPORTS: ["index.php > src/Cart.php", "index.php > helpers.php"],
    },
  ],
  Swift: [
    `
    // file: Cart.swift
    protocol Priced {
      func «=priced»price() -> Int
    }
    class Base {
      func «=log»log() {}
    }
    class «=cart»Cart: Base, Priced {
      var first: Priced?
      func «=price»price() -> Int {
        «log»log()
        guard let item = first else { return 0 }
        return item.«priced»price()
      }
      static func «=empty»empty() -> Cart { return «cart»Cart() }
    }
    // file: Extras.swift
    extension Cart {
      func «=twice»twice(by factor: Int) -> Int { return self.«price»price() }
    }
    func run(other: Priced) {
      let cart = Cart.«empty»empty()
      cart.«twice»twice(by: other.«priced»price())
    }`,
    { INHERITS: ["Cart > Base"], IMPLEMENTS: ["Cart > Priced"], OVERRIDE: ["Cart#price > Priced#price"] },
  ],
  Dart: [
    `
    // file: pubspec.yaml
    name: shop
    // file: lib/shop.dart
    export 'src/item.dart';
    // file: lib/src/item.dart
    abstract class Priced {
      int «=priced»price();
    }
    mixin Logs {
      void «=log»log() {}
    }
    class «=item»Item with Logs implements Priced {
      final Item? next;
      Item(this.next);
      Item.«=free»free() : next = null;
      Item get twin => this;
      int «=price»price() {
        «log»log();
        return next!.«price»price();
      }
    }
    extension Slugs on String {
      String «=slug»slug() => this;
    }
    // file: bin/main.dart
    import 'package:shop/shop.dart';
    import 'package:shop/shop.dart' as shop;
    Future<Item> «=load»load() async => «item»Item(null);
    void main(List<Item> items, Map<String, Item> byName, Priced any, String title) async {
      final item = await «load»load();
      item.twin.«price»price();
      for (final each in items) each.«price»price();
      items.where((it) => it.«price»price() > 1).first.«log»log();
      byName['a']?.«log»log();
      shop.Item.«free»free()
        ..«log»log()
        ..«price»price();
      any.«priced»price();
      title.«slug»slug();
    }`,
    { IMPLEMENTS: ["Item > Priced"], OVERRIDE: ["Item#price > Priced#price"] },
  ],
  Scala: [
    `
    // file: shop/Tax.java
    package shop;
    public class Tax {
      public static int «=rate»rate() { return 1; }
    }
    // file: shop/Item.scala
    package shop
    trait Priced {
      def «=priced»price: Int
    }
    case class «=item»Item(name: String, next: Option[Item]) extends Priced {
      def «=price»price: Int = Tax.«rate»rate()
      def «=plus»plus(other: Item): Item = other
    }
    object Item {
      def «=free»free(): Item = new «item»Item("", None)
    }
    case class Box(item: Item)
    extension (text: String) def «=slug»slug(limit: Int) = text
    // file: app/Main.scala
    package app
    import shop.{Box, Item => Thing, slug}
    object Main {
      def run(items: List[Thing], any: Any, title: String) = {
        val free = Thing.«free»free()
        items.map(_.«price»price)
        items.filter { item => item.«price»price > 1 }.head «plus»plus free
        for (next <- free.next) next.«price»price
        any match {
          case Box(item) => item.«price»price
          case other: Thing => other.«price»price
        }
        title.«slug»slug(3)
      }
    }`,
    { IMPLEMENTS: ["Item > Priced"], OVERRIDE: ["Item#price > Priced#price"] },
  ],
  "Objective-C": [
    `
    // file: Item.h
    @protocol Priced
    - (int)«=priced»price;
    @end
    @interface Item : NSObject <Priced>
    @property (strong) Item *next;
    - (int)price;
    @end
    // file: Item.m
    #import "Item.h"
    int «=round»rounded(int value) { return value; }
    @implementation Item
    + (instancetype)«=make»make { return [[self alloc] init]; }
    - (int)«=price»price { return «round»rounded([_next «price»price]); }
    - (void)«=one»add:(Item *)item { [self «two»add:item count:1]; }
    - (void)«=two»add:(Item *)item count:(int)count {}
    @end
    @implementation NSString (Slugs)
    - (NSString *)«=slug»slug { return self; }
    @end
    // file: main.m
    #import "Item.h"
    void run(NSArray<Item *> *items, NSString *title) {
      Item *item = [Item «make»make];
      [item.next «one»add:item];
      [[items firstObject] «price»price];
      [[[Item alloc] init] «price»price];
      for (Item *each in items) [each «price»price];
      [title «slug»slug];
    }`,
    { IMPLEMENTS: ["Item > Priced"] },
  ],
  Lua: [
    `
    // file: lua/shop/item.lua
    local Item = {}
    Item.__index = Item
    function Item.«=item»new(price)
      local self = setmetatable({}, Item)
      return self
    end
    function Item:«=price»price() return 1 end
    return Item
    // file: lua/shop/init.lua
    local Item = require("shop.item")
    local M = {}
    local Gift = setmetatable({}, { __index = Item })
    function Gift:wrap() return self:«price»price() end
    local function «=round»round(value) return value end
    M.«=total»total = function(unknown)
      local item = Item.«item»new(2)
      return «round»round(item:«price»price()) + unknown:«?price»price()
    end
    function «=log»log(text) end
    return M
    // file: main.lua
    local shop = require "shop"
    local total = require("shop").total
    «log»log(shop.«total»total() + «total»total())`,
    {
      IMPORTS: ["lua/shop/init.lua > lua/shop/item.lua", "main.lua > lua/shop/init.lua"],
      INHERITS: ["Gift > Item"],
    },
  ],
  Bash: [
    `
    // file: lib/log.sh
    «=log»log() { echo "$1"; }
    // file: other.sh
    function «=clean»clean { rm -f out; }
    // file: build.sh
    source "$(dirname "$0")/lib/log.sh"
    «=build»build() { «log»log "start"; make; }
    result=$(«build»build) && «?clean»clean`,
    { IMPORTS: ["build.sh > lib/log.sh"] },
  ],
};
