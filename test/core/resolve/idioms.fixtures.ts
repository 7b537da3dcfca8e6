// Ways of writing that real projects are full of, and that a grammar or plain inference trips over.
export const idioms: Record<string, string> = {
  "Rust: raw pointers, atomics, ranges and operators": `
    // file: src/lib.rs
    struct Block { next: AtomicPtr<Block>, slots: [Slot; 4], spare: Cell<Option<Slot>>, held: MaybeUninit<Slot> }
    impl Block { fn «=wait»wait(&self) {} }
    struct Slot;
    impl Slot {
        fn «=new»new() -> Slot { Slot }
        fn «=write»write(&self) {}
        fn poll(self: Pin<&mut Self>) { self.get_mut().«write»write(); }
    }
    struct Day;
    struct Span;
    impl Span { fn «=zero»is_zero(&self) {} }
    impl Day { fn is_zero(&self) {} fn «=next»next(&self) {} }
    impl Sub for Day { type Output = Span; fn sub(self, other: Day) -> Self::Output { Span } }
    impl Add<Span> for Day { type Output = Self; fn add(self, span: Span) -> Self { self } }
    unsafe fn run(block: &Block, raw: *const u8, day: Day, by_name: IndexMap<Slot, Day>, slab: Slab<Slot>) {
        (*block.next.load(Acquire)).«wait»wait();
        let cast = raw as *mut Block;
        (*cast).slots.get_unchecked(0).«write»write();
        (*raw.cast::<Block>()).«wait»wait();
        block.held.assume_init_ref().«write»write();
        if let Some(slot) = block.spare.take() { slot.«write»write(); }
        let slots: Vec<_> = (0..4).map(|_| Slot::«new»new()).collect();
        slots.iter().for_each(|val| val.«write»write());
        (day - day).«zero»is_zero();
        (day + Span).«next»next();
        by_name.get_full("a").map(|(_, slot, _)| slot.«write»write());
        if let Entry::Occupied(entry) = by_name.entry(Slot) { entry.key().«write»write(); entry.get().«next»next(); }
        slab[0].«write»write();
    }
    impl Schedule for Arc<Block> { fn release(&self) { self.«wait»wait(); } }`,
  "Rust: a type named Object, locks, and a library's generic functions": `
    // file: src/lib.rs
    enum Object { Null }
    impl Object { fn «=name»name(&self) {} }
    fn run(mut shared: Arc<Object>, lock: Mutex<Object>, queue: Receiver<Object>, bytes: &[u8]) -> Option<()> {
        Arc::make_mut(&mut shared).«name»name();
        lock.lock().«name»name();
        lock.lock().unwrap().«name»name();
        queue.recv().ok()?.«name»name();
        bytes.pread::<Object>(0).ok()?.«name»name();
        serde_json::from_slice::<Object>(bytes).unwrap().«name»name();
        "".parse::<Object>()?.«name»name();
    }`,
  "Rust: collections that begin empty, and pointers by other names": `
    // file: src/lib.rs
    use std::rc::Rc as Shared;
    struct Node;
    impl Node { fn «=walk»walk(&self) {} }
    fn run(node: Node, shared: Shared<Node>, few: SmallVec<[Node; 4]>, state: web::Data<Node>) {
        let mut stack = Vec::with_capacity(4);
        stack.push(node);
        stack.last().unwrap().«walk»walk();
        let mut named = HashMap::new();
        named.insert("a", node);
        for (_, each) in &named { each.«walk»walk(); }
        shared.«walk»walk();
        shared.clone().«walk»walk();
        few[0].«walk»walk();
        state.«walk»walk();
    }`,
  "Rust: types that a macro declares": `
    // file: src/lib.rs
    mod constants;
    fn read(encoding: constants::Encoding) { encoding.«format»format().«format»format(); }
    // file: src/constants.rs
    constants!(
    Encoding(u8) { ABSOLUTE = 0, }
    );
    impl Encoding { pub fn «=format»format(self) -> Encoding { self } }`,
  "C: definitions in the old style, and macros around a name": `
    // file: zip.h
    void ZIP_INTERNAL _inflate_end OF((stream_p stream));
    void ZIP_INTERNAL inflate OF((stream_p stream, unsigned start));
    // file: inflate.c
    #ifdef ASSEMBLER
    #else
    void ZIP_INTERNAL «=inflate»inflate(stream, start)
    stream_p stream;
    unsigned start;  /* where to begin */
    {
        struct state FAR *state;
    }
    #endif
    local crc_t «=crc»crc(data)
        word_t data;
    {
        return 0;
    }
    local void «=flush»flush(stream_p stream) { «crc»crc(1); }
    ZIP_UNUSED(static void «=lock»lock(lock_t* held)) { }
    const Name *FASTCALL
    «=find»find(ZIP_UNUSED const char *key, ZIP_UNUSED Table *table) { return 0; }
    int ZEXPORT run(void) { «find»find(0, 0); «inflate»inflate(0, 1); «flush»flush(0); «lock»lock(0); }`,
  "C++: nested classes, unions and the library's own names": `
    // file: frame.h
    class KIT_EXPORT Frame { public: class Header; Header *header; };
    class KIT_EXPORT Frame::Header
    {
    public:
      int «=size»size() const { return 0; }
    };
    class Reader {
      KIT_OBJECT
    public:
      void «=clone»clone() {}
      KIT_NEW_DELETE
    };
    class Parser {
      typedef Reader reader_type;
      std::unique_ptr<reader_type> reader;
      union { Reader *held; int number; } data;
      struct { Reader first; };
      void copy(const Parser &other) { other.reader->«clone»clone(); data.held->«clone»clone(); first.«clone»clone(); }
    };
    namespace kit { inline const char *getenv(const char *name) { return std::getenv(name); } }
    struct Path { Path operator/(const char *name) const { return *this; } bool «=exists»exists() const { return true; } };
    static Reader shared("a", 1);
    inline void run(Frame frame, Path path) { frame.header->«size»size(); (path / "a").«exists»exists(); shared.«clone»clone(); }
    inline void make(Frame frame) { const Lock one(true ? frame.header->«size»size() : 0); Lock two(one, «total»total(), one); }
    Count KIT_API total();
    inline Count «=total»total() { return 0; }
    // file: verifier.h
    class Verifier KIT_FINAL_CLASS {
     public:
      bool «=offset»offset(int at) const { return true; }
    #define CHECK(at) \\
      if (at) { \\
        /* It is known. */ \\
        return true; \\
      }
      bool verify() { return «offset»offset(1); }
    };`,
  "Kotlin: extensions on values of unknown type, lambdas that have a receiver, and operators": `
    // file: util.kt
    package kit.internal
    fun <T> List<T>.«=frozen»frozen(): List<T> = this
    fun Source.«=discard»discard() {}
    fun Char.«=digit»digit(): Int = 0
    // file: main.kt
    package kit
    import kit.internal.frozen
    import kit.internal.digit
    import kit.internal.discard
    class Body : Source {
      val cash = «cash»Cash()
      fun cash(): Any = cash
      fun «=done»done() {}
      fun close() {
        var done = false
        «done»done()
        «discard»discard()
        cash.«round»round()
      }
    }
    class Writer { fun mark(items: List<String>, inline: Boolean) {} }
    fun «=build»build(block: Writer.() -> Unit) = ""
    class «=cash»Cash { operator fun plus(other: Cash): Cash = other
      fun «=round»round() {}
    }
    class Spec(names: List<String>) {
      private val names = names.«frozen»frozen()
      fun «=own»mark(writer: Writer) {}
      fun show(input: String, session: Session, cash: Cash) {
        «build»build { «own»mark(this) }
        input[0].«digit»digit()
        session.peers().«frozen»frozen()
        session.seconds().«clamp»clamp()
        (cash + cash).«round»round()
      }
      private fun Long.«=clamp»clamp(): Int = 0
    }`,
  "Scala: objects that are called, and operators": `
    // file: ops.scala
    package os
    object «=object»isDir { def «=isDir»apply(path: Path): Boolean = true }
    class Path { def «=slash»/(name: String): Path = this
      def «=last»last(count: Int): String = ""
    }
    // file: run.scala
    package os
    object Run {
      def run(path: Path, all: List[Path], pair: (Path, Int)) = {
        «object»«isDir»isDir(path)
        os.«object»«isDir»isDir(path)
        (path «slash»/ "a").«last»last(1)
        all foreach { _.«last»last(1) }
        all.foreach { _.«last»last(1) }
        val (long, short) = all.partition(_ => true)
        short.map(_.«last»last(1))
        (long ::: short).map(_.«last»last(1))
        pair._1.«last»last(1)
      }
    }`,
  "C#: operators, delegates and conditional access": `
    // file: Cash.cs
    class Cash {
      public static Cash operator +(Cash a, Cash b) => a.«round»Round();
      public Cash «=round»Round() => this;
      void Run(Cash cash, Func<Cash> make, Cash? other, Cash @class) {
        (cash + cash).«round»Round();
        make.Invoke().«round»Round();
        make?.Invoke().«round»Round();
        @class.«round»Round();
      }
    }`,
  "C#: relative and repeated namespaces, aliases, and params": `
    // file: Protocol.cs
    namespace Bus { public class Native { public class «=icon»Icon {} } }
    namespace Bus.Protocol { public class «=rule»Rule { public void «=match»Match() {} } }
    namespace Bus { namespace Writing {
      public class «=writer»Writer {}
      public class Pool<T> { public static void «=fill»Fill() {} }
      public static class Extensions { public static void «=write»Write(this BinaryWriter writer, Writer a, int b) {} }
    } }
    // file: Client.cs
    using W = Bus.Writing;
    using Icon = Bus.Native.Icon;
    namespace Bus.Clients {
      using Protocol;
      using Bus.Writing;
      class Client {
        void «=all»Check(string format, params Rule[] rules) { rules[0].«match»Match(); }
        void Check(int code) {}
        void Run(BinaryWriter stream) {
          «all»Check("", new «rule»Rule(), new Protocol.«rule»Rule());
          stream.«write»Write(new W.«writer»Writer(), 1);
          stream.«?write»Write(1);
          Pool<Rule>.«fill»Fill();
          new «icon»Icon();
        }
      }
    }`,
  "PHP: several namespaces in one file": `
    // file: all.php
    <?php
    namespace Shop;
    class Cart {}
    namespace Shop\\Tax;
    class «=rate»Rate {}
    // file: run.php
    <?php
    use Shop\\Tax\\Rate;
    new «rate»Rate();`,
  "PHP: a type test in the same expression": `
    // file: node.php
    <?php
    class Text { function «=data»data() {} }
    function isBlank($node) { return $node instanceof Text && ctype_space($node->«data»data()); }`,
  "Ruby: a class method that constructs": `
    // file: cart.rb
    class «=cart»Cart
      def self.«=make»make
        «cart»new
      end
      def «=total»total; end
    end
    Cart.«make»make.«total»total`,
};
