// What a compiler sees only after it has expanded macros, chosen a platform or filled in a template.
export const builds: Record<string, string> = {
  "Rust: items inside macros": `
    // file: src/lib.rs
    macro_rules! «=cfg»cfg_net { ($($item:item)*) => { $($item)* }; }
    macro_rules! «=ok»ok { ($e:expr) => { match $e { Ok(value) => value, Err(error) => return Err(error) } }; }
    «cfg»cfg_net! {
        mod net;
        pub use net::Socket;
        const SIZE: usize = if cfg!(debug_assertions) { 1 } else { 2 };
        fn odd() { trace!(target: "net", size = %SIZE); }
    }
    cfg_if::cfg_if! {
        if #[cfg(unix)] { fn «=unix»pipe() {} } else { fn «=other»pipe() {} }
    }
    bitflags! { pub struct Mode: u8 { const READ = 1; } }
    impl Mode { fn «=reads»reads(&self) {} }
    lazy_static! { static ref SHARED: Socket = Socket::«new»new(); }
    thread_local! { static OWN: RefCell<Socket> = todo!(); }
    fn «=connect»connect() -> Result<Socket, ()> { Err(()) }
    fn run(mode: Mode) {
        «ok»ok!(«connect»connect()).«close»close();
        «unix»«?other»pipe();
        mode.«reads»reads();
        SHARED.«close»close();
        OWN.with(|own| own.borrow().«close»close());
        let generated = quote! { fn connect() {} };
    }
    // file: src/net.rs
    pin_project! { pub struct Socket { #[pin] inner: u8 } }
    impl Socket {
        forward!(inner);
        «cfg»cfg_net! {
            pub fn «=new»new() -> Self { todo!() }
        }
    }
    «cfg»cfg_net!(
        impl Socket { pub fn «=close»close(&self) {} }
    );`,
  "Rust: conditions and default features": `
    // file: Cargo.toml
    [features]
    default = ["fast"] # not "slow"
    fast = [
      "nom",
    ]
    slow = []
    [dependencies]
    // file: src/lib.rs
    #[cfg(not(feature = "nom"))]
    mod parser;
    #[cfg(feature = "nom")]
    #[path = "nom.rs"]
    mod parser;
    #[cfg(any(miri, not(any(windows, target_os = "linux"))))]
    mod pool { pub fn «=inline»spawn() {} }
    #[cfg(all(not(miri), unix))]
    mod pool { pub fn «=threads»spawn() {} }
    mod shim { pub struct Atomic; impl Atomic { pub fn «=load»load(&self) {} } pub fn «=shim»read() {} }
    /// A comment may show #[cfg(windows)]
    mod native { pub fn «=native»read() {} }
    fn native() {}
    #[cfg(target_pointer_width = "32")]
    use shim::Atomic;
    #[cfg(target_pointer_width = "64")]
    use std::sync::Atomic;
    cfg_if! { if #[cfg(feature = "slow")] { pub use shim::*; } else { pub use native::*; } }
    struct Hooks { count: u8 }
    #[cfg(feature = "slow")]
    impl Hooks { fn «=some»remove(&self) {} fn «=count»count(&self) {} }
    #[cfg(not(feature = "slow"))]
    impl Hooks { fn «=none»remove(&self) {} }
    fn run(atomic: Atomic, hooks: Hooks) {
        parser::«nom»«?plain»header();
        pool::«threads»«?inline»spawn();
        atomic.«?load»load();
        «native»«?shim»read();
        hooks.«none»«?some»remove();
        hooks.«count»count();
    }
    // file: src/parser.rs
    pub fn «=plain»header() {}
    // file: src/nom.rs
    pub fn «=nom»header() {}`,
  "C: a body for each platform": `
    // file: clock.c
    #if defined(_WIN32) || defined __CYGWIN__
    static int «=windows»now(void) { return 1; }
    #elif defined(__linux__) && !defined(__ANDROID__)
    static int «=linux»now(void) { return 2; }
    #else
    static int «=other»now(void) { return 3; }
    #endif
    int main(void) { return «linux»«?windows»«?other»now(); }`,
  "Rust: star imports and platforms": `
    // file: src/lib.rs
    mod parse;
    mod tree;
    mod ext;
    pub use self::parse::*;
    pub use self::tree::*;
    #[cfg(windows)]
    #[path = "sys/windows.rs"]
    mod sys;
    #[cfg(unix)]
    #[path = "sys/unix.rs"]
    mod sys;
    fn start() { sys::«unix»«?windows»open(); }
    // file: src/sys/windows.rs
    pub fn «=windows»open() {}
    // file: src/sys/unix.rs
    pub fn «=unix»open() {}
    // file: src/ext.rs
    trait Wake { fn wake(&self); }
    impl Wake for Waker { fn «=wake»wake(&self) {} }
    fn inside(waker: Waker) { waker.«wake»wake(); }
    // file: src/parse.rs
    use crate::Tree;
    use crate::*;
    fn parse(tree: Tree, waker: Waker) { tree.«walk»walk(); waker.wake(); }
    #[cfg(test)]
    mod tests {
        use super::*;
        fn walks(tree: Tree) { tree.«walk»walk(); }
        fn other() { use std::collections::Tree; use crate::tree; Tree::walk(); tree::Tree::«walk»walk(); }
    }
    // file: src/tree.rs
    pub struct Tree;
    impl Tree { pub fn «=walk»walk(&self) {} }`,
  "Rust: modules that have no file, and names that a library has too": `
    // file: src/lib.rs
    pub mod client {
        mod hello;
        mod keys;
        pub use self::hello::greet;
        fn «=shared»shared() {}
    }
    mod io;
    type Outcome<T> = std::result::Result<T, ()>;
    mod list { pub struct List; impl List { pub fn «=empty»empty() {} } }
    fn list() { use crate::list::List; List::«empty»empty(); }
    trait Offset { fn wrapping_add(self, other: Self) -> Self; fn widen(self); }
    impl Offset for u64 { fn wrapping_add(self, other: Self) -> Self { other } fn «=widen»widen(self) {} }
    fn start(at: u64) { client::«greet»greet(); at.wrapping_add(1); at.«widen»widen(); io::Error::«?new»new(); }
    // file: src/client/hello.rs
    use super::keys;
    pub fn «=greet»greet() { keys::«make»make(); super::«shared»shared(); }
    // file: src/client/keys.rs
    use crate::Outcome;
    pub fn «=make»make() {}
    trait Retry { fn retry(self); }
    impl<T> Retry for Outcome<T> { fn «=retry»retry(self) {} }
    fn load(outcome: Outcome<u8>) { outcome.«retry»retry(); }
    // file: Cargo.toml
    [features]
    default = ["std"]
    // file: src/io/mod.rs
    pub use self::imp::Error;
    #[cfg(not(feature = "std"))]
    #[path = "core.rs"]
    mod imp;
    #[cfg(feature = "std")]
    use std::io as imp;
    // file: src/io/core.rs
    pub struct Error;
    impl Error { pub fn «=new»new() {} }`,
  "C++: one name in several namespaces": `
    // file: file.h
    #define KIT_BEGIN namespace impl {
    namespace kit { struct File { void «=seek»seek() {} }; }
    // Helpers
    KIT_BEGIN
    KIT_API size_t «=size»size(const char* text) { return 0; }
    KIT_END

    // file: file.cc
    int kit::«=open»open() { return 0; }
    // file: audio/file.h
    #include "../file.h"
    namespace kit { namespace audio {
    struct File : kit::File { void «=play»play() { «seek»seek(); impl::«size»size(""); kit::«open»open(); } };
    } }
    void run(kit::audio::File& song) { song.«play»play(); song.«seek»seek(); }`,
  "C++: macros beside a name, and the standard namespace": `
    // file: pool.h
    #pragma once
    KIT_NS_BEGIN

    /** ${"A long comment. ".repeat(20)}*/
    class KIT_API Note {
      [[noreturn]] static std::string KIT_API fail(int code);
    };
    namespace std { struct Hash {}; }
    struct Base { void «=lock»lock() {} };
    struct Pool KIT_FINAL : private Base { bool next(); void run(); };
    inline void swap(Pool& a, Pool& b) { std::swap(a, b); }
    KIT_INLINE Pool::Pool(int size): a(size), b(0) {}
    KIT_INLINE bool Pool::operator<=(const Pool& other) const { return true; }
    template <class T> KIT_INLINE T* Pool::operator=(T other) KIT_NOEXCEPT { return 0; }
    bool KIT_INLINE Pool::«=next»next() { return true; }
    void KIT_INLINE Pool::run() { «next»next(); «lock»lock(); }
    namespace marks { struct Mark { static int «=none»none() { return 0; } }; }
    namespace m = ::marks;
    struct Node { int Mark() { return Mark::«none»none() + m::Mark::«none»none(); } };`,
  "Rust: types that are left to the compiler": `
    // file: src/lib.rs
    pub struct Item;
    impl Item { fn «=price»price(&self) -> Option<u8> { None } }
    pub struct Bag<T>(T);
    impl<T> Bag<T> {
        fn «=new»new(item: T) -> Self { todo!() }
        fn «=take»take(self) -> T { self.0 }
    }
    type Sack<T> = Bag<T>;
    impl<T> Sack<T> { fn «=tie»tie(&self) {} }
    type Outcome<T, E = Item> = std::result::Result<T, E>;
    trait Source { type Output: Priced; fn «=get»get(&self) -> Self::Output; }
    trait Priced { fn «=cost»cost(&self); }
    fn run(item: Item, items: Vec<Item>, outcome: Outcome<u8>, source: impl Source) {
        Bag::«new»new(item).«take»take().«price»price();
        items.iter().collect::<Bag<_>>().«tie»tie();
        outcome.unwrap_or_else(|error| error.«price»price());
        source.«get»get().«cost»cost();
        let copies: Vec<_> = items.iter().collect();
        copies[0].«price»price();
        let mut last = None;
        last = items.last();
        last.map(|it| it.«price»price());
        if let Some(item) = item.«price»price() {} else { item.«price»price(); }
    }`,
  "C++: templates, nested classes and twins": `
    // file: list.h
    struct Item { int «=price»price() { return 1; } };
    template <typename T, int N> class Row {
     public:
      T& operator[](int at) { return items[at]; }
      T items[N];
    };
    template <class T> T& «=pick»pick(T& first) { return first; }
    class Shop {
      using Stock = Item;
      class Till;
      Item* «=finder»find(int key) { return (Item*) «found»«?finder»find(key); }
      const Item* «=found»find(int key) const { return 0; }
    };
    struct Env { static int size(); };
    inline int «=label»label(Item item) { return 1; }
    // file: env_windows.cc
    #include "list.h"
    int Env::«=windows»size() { return 2; }
    // file: env_posix.cc
    #include "list.h"
    int Env::«=posix»size() { return 1; }
    // file: debug.h
    #define release(p) debug_release(p)
    // file: main.cc
    #include "list.h"
    DEFINE_FLAG(int, depth, 256 << 10,
                "How deep (in bytes)");
    class Shop::Till { Stock* stock; int total() { return stock->«price»price(); } };
    static int label(Shop shop) { return 0; }
    int run(Row<Item, 3>& row, Item item) {
      «label»label(item);
      std::string text(std::min(row[0].«price»price(), 2), 0);
      release(&item);
      Env::«posix»«?windows»size();
      return «pick»pick(item).«price»price();
    }`,
  "Objective-C: enumerations and methods that macros declare": `
    // file: Cart.m
    #import <Foundation/Foundation.h>
    NS_ASSUME_NONNULL_BEGIN
    typedef NS_ENUM(NSInteger, Size) { Small = 1, Large };
    KIT_EXTERN NSString *const Version;
    @implementation Cart
    KIT_EXPORT_MODULE()
    KIT_CONVERTER(
        Size,
        (@{ @"small": @(Small) }))
    KIT_EXPORT_METHOD(«=add»add : (NSString *)name count : (int)count)
    {
      [self «total»total];
    }
    - (void)«=total»total { [self «add»add:@"" count:1]; }
    @end
    NS_ASSUME_NONNULL_END`,
  "Java: outer instances, fields with lambdas, and overloads that stay open": `
    // file: Cart.java
    import java.util.function.Consumer;
    class Cart {
      static final Consumer<Cart> CLEAR = cart -> cart.«clear»clear();
      void «=clear»clear() {}
      void «=one»add(Cart cart) {}
      void «=many»add(Iterable<Cart> carts) { «one»«?many»add(Library.next()); }
      class View { void clear() { Cart.this.«clear»clear(); } }
    }`,
  "Go: conversions, named slices and constants": `
    // file: page.go
    package db
    type page struct{}
    func (p *page) «=count»count() {}
    type pages []*page
    type Color int
    func (c Color) «=name»String() {}
    const (
      // Black is the default.
      // It is no colour.
      Black Color = iota
      Red
    )
    func read(bytes []byte, all pages) {
      (*page)(unsafe.Pointer(&bytes[0])).«count»count()
      for _, p := range all { p.«count»count() }
      Red.«name»String()
      describe := Red.String
      «?name»describe()
    }`,
};
