// The notation is described in shared/queried/library.ts.
export const described = `
class Iterable<T>
  iterator: () -> Iterator<T>
  forEach removeIf: ((T) -> void) -> void
  stream parallelStream: () -> Stream<T>
class Iterator ListIterator Enumeration<T>: Iterable<T>
  next previous nextElement: () -> T
  forEachRemaining: ((T) -> void) -> void
class List ArrayList LinkedList Collection Set HashSet LinkedHashSet TreeSet SortedSet NavigableSet EnumSet Queue Deque ArrayDeque PriorityQueue BlockingQueue Stack Vector CopyOnWriteArrayList CopyOnWriteArraySet ConcurrentLinkedQueue ConcurrentLinkedDeque LinkedBlockingQueue LinkedBlockingDeque ArrayBlockingQueue AbstractList ImmutableList ImmutableSet<T>: Iterable<T>
  get set remove getFirst getLast removeFirst removeLast first last peek peekFirst peekLast poll pollFirst pollLast pop take element: () -> T
  listIterator descendingIterator: () -> Iterator<T>
  subList reversed toArray: () -> List<T>
  sort: ((T, T) -> int) -> void
  of: <U>(U) -> List<U>
  copyOf: <U>(Iterable<U>) -> List<U>
class Map HashMap LinkedHashMap TreeMap SortedMap NavigableMap EnumMap IdentityHashMap WeakHashMap ConcurrentMap ConcurrentHashMap ImmutableMap<K, V>
  []: V
  get getOrDefault put putIfAbsent remove merge: () -> V
  computeIfAbsent: (K, (K) -> V) -> V
  compute computeIfPresent: (K, (K, V) -> V) -> V
  forEach: ((K, V) -> void) -> void
  keySet: () -> List<K>
  values: () -> List<V>
  entrySet: () -> List<Entry<K, V>>
class Entry<K, V>
  key: K
  value: V
  getKey: () -> K
  getValue: () -> V
class Optional<T>: Iterable<T>
  get orElse orElseGet orElseThrow: () -> T
  filter or ifPresent ifPresentOrElse: ((T) -> bool) -> Optional<T>
  map: <U>((T) -> U) -> Optional<U>
  flatMap: <U>((T) -> Optional<U>) -> Optional<U>
  of ofNullable: <U>(U) -> Optional<U>
class Stream<T>: Iterable<T>
  filter peek takeWhile dropWhile: ((T) -> bool) -> Stream<T>
  sorted: ((T, T) -> int) -> Stream<T>
  distinct limit skip parallel sequential: () -> Stream<T>
  anyMatch allMatch noneMatch mapToInt mapToLong mapToDouble forEachOrdered: ((T) -> bool) -> bool
  map: <U>((T) -> U) -> Stream<U>
  flatMap: <U>((T) -> Iterable<U>) -> Stream<U>
  findFirst findAny min max reduce: ((T, T) -> int) -> Optional<T>
  toList collect: () -> List<T>
  of: <U>(U) -> Stream<U>
class CompletableFuture CompletionStage Future ThreadLocal AtomicReference WeakReference SoftReference<T>
  get join getAndSet: () -> T
  thenAccept whenComplete: ((T) -> void) -> CompletableFuture<T>
  thenApply thenApplyAsync: <U>((T) -> U) -> CompletableFuture<U>
  thenCompose: <U>((T) -> CompletableFuture<U>) -> CompletableFuture<U>
class Arrays Collections
  asList singleton singletonList: <T>(T) -> List<T>
  stream: <T>(Iterable<T>) -> Stream<T>
  unmodifiableList unmodifiableSet unmodifiableCollection unmodifiableMap copyOf copyOfRange: <T>(T) -> T
class Objects Preconditions
  requireNonNull requireNonNullElse checkNotNull: <T>(T) -> T
requireNonNull checkNotNull: <T>(T) -> T
class Function<T, R>
  apply (): (T) -> R
class BiFunction<T, U, R>
  apply (): (T, U) -> R
class Consumer Predicate UnaryOperator ToIntFunction<T>
  accept test apply (): (T) -> T
class BiConsumer BiPredicate<T, U>
  accept test (): (T, U) -> void
class Comparator BinaryOperator<T>
  compare apply (): (T, T) -> T
class Supplier Callable Provider<T>
  get call (): () -> T
class GeneratedBuilder<T>
  build: () -> T
  *: () -> GeneratedBuilder<T>
class Any
  builder toBuilder: () -> GeneratedBuilder<Self>
  clone valueOf: () -> Self
  values: () -> List<Self>
`;
