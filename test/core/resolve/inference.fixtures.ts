// How far types are followed in the queried languages: through lambdas, patterns, containers and generated members.
export const inference: Record<string, string> = {
  "Rust: enums, patterns, closures and containers": `
    // file: src/lib.rs
    use std::collections::HashMap;
    pub struct Item;
    impl Item {
        fn «=price»price(&self) -> u8 { 1 }
        fn write(&self) {}
    }
    pub struct Wrapper(Item);
    impl std::ops::Deref for Wrapper {
        type Target = Item;
        fn deref(&self) -> &Self::Target { &self.0 }
    }
    pub enum Line<T> { One(T), Many { items: Vec<Item> }, Boxed(Box<Item>) }
    pub struct Shelf<T> { top: T }
    impl<U> Shelf<U> {
        fn «=top»top(&self) -> Option<&U> { Some(&self.top) }
        fn «=each»each<F>(&self, visit: F) where F: FnMut(&U) {}
    }
    trait Slug { fn slug(&self); }
    impl Slug for str { fn «=slug»slug(&self) {} }
    macro_rules! «=check»check { ($e:expr) => { $e }; }
    fn run(line: Line<Item>, shelf: Shelf<Item>, map: HashMap<u8, Item>, wrapper: Wrapper, title: &str) -> Option<u8> {
        match line {
            Line::One(ref item) => item.«price»price(),
            Line::Many { items } => items.iter().map(|item| item.«price»price()).sum(),
            Line::Boxed(item) if item.«price»price() > 1 => 0,
        };
        let Some(top) = shelf.«top»top() else { return None };
        shelf.«each»each(|item| { item.«price»price(); });
        for (_, item) in &map { item.«price»price(); }
        let (first, _) = (map.get(&1)?, 2);
        let either = if true { first } else { top };
        write!(out, "{}", map[&1].«price»price());
        «check»check!(either.«price»price() + wrapper.«price»price() + wrapper.0.«price»price());
        title.«slug»slug();
        map.values().filter_map(|item| Some(item)).next().map(|item| item.«price»price())
    }`,
  "Go: type arguments and build tags": `
    // file: go.mod
    module example.com/m
    // file: bag/bag.go
    package bag
    type Bag[T any] struct{ item T }
    func (b *Bag[E]) «=get»Get() E { return b.item }
    func «=new»New[T any]() *Bag[T] { return nil }
    func «=fill»Fill[T any](n int) {}
    func «=pair»Pair[A, B any]() {}
    func «=first»First[T any](items []T) T { return items[0] }
    // file: fast.go
    //go:build !js && (linux || darwin)
    package main
    func «=fast»size() {}
    // file: slow.go
    //go:build js
    package main
    func «=slow»size() {}
    // file: main.go
    package main
    import "example.com/m/bag"
    type Item struct{}
    func (i Item) «=price»Price() {}
    func start(items []Item) {
      bag.«fill»Fill[string](3)
      bag.«pair»Pair[int, Item]()
      bag.«new»New[Item]().«get»Get().«price»Price()
      bag.«first»First(items).«price»Price()
      «fast»«?slow»size()
    }`,
  "Java: lambdas, streams, patterns and generated accessors": `
    // file: Item.java
    class Item {
      int «=price»price() { return 1; }
    }
    record Line(Item item) {}
    interface Visitor { void visit(Item item); }
    @Data @Builder class Depot {
      private Item «=field»item;
      void «=each»each(Visitor visitor) { «field»getItem().«price»price(); }
    }
    // file: Main.java
    import java.util.*;
    class Main {
      void run(List<Line> lines, Map<String, Item> map, Optional<Item> maybe, Depot depot, Object any) {
        lines.stream().map(line -> line.item()).filter(item -> item.«price»price() > 1).findFirst().get().«price»price();
        map.forEach((name, item) -> item.«price»price());
        for (var entry : map.entrySet()) entry.getValue().«price»price();
        maybe.ifPresent(item -> { item.«price»price(); });
        depot.«each»each(item -> item.«price»price());
        Depot.builder().item(null).build().«field»getItem().«price»price();
        if (any instanceof Line(Item item)) item.«price»price();
      }
    }`,
  "Kotlin: lambdas, delegates, receivers and extensions": `
    // file: Depot.java
    package shop;
    public class Depot { public Item getItem() { return null; } }
    // file: Item.kt
    package shop
    class «=item»Item {
        fun «=price»price() = 1
    }
    data class Line(val item: Item, val count: Int)
    fun String.«=slug»slug(): String = this
    fun Int.«=number»slug(): String = ""
    fun <T> List<T>.«=second»second(): T = this[1]
    fun «=build»build(block: Item.() -> Unit) {}
    // file: Screen.kt
    package shop
    class Screen(val depot: Depot) {
        private val item by lazy { «item»Item() }
        fun run(lines: List<Line>, title: String, any: Any) {
            item.«price»price()
            depot.item.«price»price()
            lines.map { it.item }.forEach { each -> each.«price»price() }
            for ((first, _) in lines) first.«price»price()
            lines.«second»second().item.let { it.«price»price() }
            item.apply { «price»price() }.«price»price()
            «build»build { «price»price() }
            title.«slug»slug()
            3.«number»slug()
            emptyList<Item>().first().«price»price()
            if (any is Item) any.«price»price()
        }
    }`,
  "Kotlin: builders, private extensions and constructor parameters": `
    // file: Request.kt
    class Line(out: Appendable) { fun «=close»close() {} }
    class Request
    @JvmOverloads
    public constructor(line: String) {
      private var line = Library.make() as Line
      fun update() {
        synchronized(this) {
          if (done) {
            line = null
          }
          open = isOpen
          notifyAll()
        }
      }
      fun «=url»url(url: String) = apply { line.«close»close() }
      fun «=build»build() {}
      inner class Retry {
        fun build() = this@Request.«build»build()
      }
    }
    private fun Buffer.«=skip»skip() {}
    fun Buffer.read() { «skip»skip() }
    // file: Main.kt
    fun main(request: Request, buffer: Buffer) {
      request.«url»url("").«build»build()
      buffer.skip()
    }`,
  "C#: global usings, extension methods, LINQ and out variables": `
    // file: Usings.cs
    global using Shop.Lib;
    // file: Lib.cs
    namespace Shop.Lib;
    public class Item { public int «=price»Price() => 1; }
    public delegate void Visitor(Item item);
    public static class Wiring {
      public static IServiceCollection «=billing»AddBilling(this IServiceCollection services) => services;
      public static string «=slug»Slug(this string text) => text;
      public static T «=second»Second<T>(this IEnumerable<T> items) => default;
      public static void «=each»Each(Visitor visitor) {}
    }
    // file: Main.cs
    namespace Shop.App;
    class Main {
      async void Run(WebApplicationBuilder builder, List<Item> items, Dictionary<string, Item> map, Task<Item> later, int count) {
        builder.Services.«billing»AddBilling().«billing»AddBilling();
        Wiring.«slug»Slug("a".«slug»Slug());
        count.Slug();
        items.Where(item => item.«price»Price() > 1).«second»Second().«price»Price();
        if (map.TryGetValue("a", out var found)) found.«price»Price();
        foreach (var (name, item) in map) item.«price»Price();
        (await later).«price»Price();
        Wiring.«each»Each(item => item.«price»Price());
        builder.Services.GetRequiredService<Item>().«price»Price();
      }
    }`,
  "C++: macros in declarations, includes and containers": `
    // file: gauge.h
    #define «=note»NOTE(x) ((void)(x))
    class KIT_API Gauge {
    public:
      KIT_DEPRECATED("old") bool ready() const KIT_NOEXCEPT;
      Gauge *next GUARDED_BY(mutex);
    };
    KIT_API kit_status (kit_open)(void);
    // file: gauge.cpp
    #include "gauge.h"
    bool Gauge::«=ready»ready() const KIT_NOEXCEPT { return true; }
    // file: open.c
    KIT_API kit_status «=open»kit_open(void)
    {
    #ifdef FAST
      if (a) {
    #else
      if (b) {
    #endif
      }
    }
    static int WINAPI close_all(void) { return «open»kit_open(); }
    // file: other.cpp
    void NOTE(int level) {}
    // file: poll.cpp
    #include "gauge.h"
    void poll(std::map<int, std::unique_ptr<Gauge>> &map, std::vector<Gauge> &all, std::optional<Gauge> maybe) {
      «note»NOTE(«open»kit_open());
      for (const auto &[id, gauge] : map) gauge->next->«ready»ready();
      map.find(1)->second.get()->«ready»ready();
      all.back().«ready»ready();
      maybe.value().«ready»ready();
      std::for_each(all.begin(), all.end(), [](auto &gauge) { gauge.«ready»ready(); });
    }`,
  "Swift: closures, enums and extensions": `
    // file: Shop.swift
    struct «=item»Item {
        func «=price»price() -> Int { 1 }
    }
    enum Line {
        case one(Item)
    }
    extension String {
        func «=slug»slug() {}
    }
    class Screen {
        lazy var item = { «item»Item() }()
        func run(items: [Item], map: [String: Item], line: Line, title: String) {
            item.«price»price()
            items.filter { $0.«price»price() > 1 }.forEach { one in one.«price»price() }
            for (_, one) in map { one.«price»price() }
            items[0].«price»price()
            switch line {
            case .one(let one): one.«price»price()
            }
            #if os(iOS)
            if #available(iOS 16.0, *) { title.«slug»slug() }
            #endif
        }
    }`,
  "PHP: untyped properties and doc comments": `
    // file: shop.php
    <?php
    class Mailer { public function «=deliver»deliver() {} }
    class Signup {
        private $mailer;
        /** @var Mailer[] */
        private $others;
        private $documented;
        /** @param Mailer $old */
        public function __construct(Mailer $mailer, $old) {
            $this->mailer = $mailer;
            $this->documented = $old;
        }
        /** @return array<int, Mailer> */
        public function «=all»all(): array {}
        public function finish() {
            $this->mailer->«deliver»deliver();
            $this->documented->«deliver»deliver();
            foreach ($this->others as $other) $other->«deliver»deliver();
            foreach ($this->«all»all() as $key => $other) $other->«deliver»deliver();
        }
    }`,
  "Ruby: generated readers and blocks": `
    // file: shop.rb
    class «=item»Item
      def «=price»price; end
    end
    class Cart
      attr_reader :item
      def initialize
        @item = «item»Item.new
      end
      def total
        item.«price»price
        [item].each { |each| each.«price»price }
        item.tap { |it| it.«price»price }
      end
    end`,
};
