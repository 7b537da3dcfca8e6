// The notation is described in shared/queried/library.ts.
export const described = `
class Iterable Sequence Flow<T>
  forEach collect any all none count sumOf indexOfFirst indexOfLast removeAll retainAll sortBy joinToString: ((T) -> void) -> void
  forEachIndexed: ((int, T) -> void) -> void
  filter filterNot onEach sortedBy sortedByDescending distinctBy takeWhile dropWhile: ((T) -> bool) -> List<T>
  first firstOrNull last lastOrNull single singleOrNull find findLast minBy maxBy minByOrNull maxByOrNull getOrNull getOrElse elementAt random removeAt: ((T) -> bool) -> T
  toList toMutableList toSet toMutableSet toTypedArray asSequence asIterable asFlow filterNotNull sorted sortedWith reversed asReversed distinct shuffled take takeLast drop dropLast plus minus orEmpty: () -> List<T>
  map mapNotNull: <U>((T) -> U) -> List<U>
  mapIndexed: <U>((int, T) -> U) -> List<U>
  flatMap: <U>((T) -> Iterable<U>) -> List<U>
  filterIsInstance: <U>() -> List<U>
  fold: <U>(U, (U, T) -> U) -> U
  groupBy: <K>((T) -> K) -> Map<K, List<T>>
  associateBy: <K>((T) -> K) -> Map<K, T>
  partition: ((T) -> bool) -> (List<T>, List<T>)
  withIndex: () -> List<Pair<int, T>>
  zip: <U>(Iterable<U>) -> List<Pair<T, U>>
class List MutableList MutableSet MutableCollection Array<T>
class Map MutableMap<K, V>: Iterable<Entry<K, V>>
  getValue getOrPut getOrElse: () -> V
  forEach: ((Entry<K, V>) -> void) -> void
  keys: List<K>
  values: List<V>
  entries: List<Entry<K, V>>
class Pair<A, B>
  first: A
  second: B
class Result Deferred Lazy StateFlow MutableStateFlow LiveData MutableLiveData<T>: Iterable<T>
  value: T
  getOrNull getOrThrow getOrElse getOrDefault await: () -> T
  onSuccess: ((T) -> void) -> Result<T>
listOf listOfNotNull mutableListOf setOf mutableSetOf arrayOf arrayListOf sequenceOf emptyList: <T>(T) -> List<T>
mapOf mutableMapOf hashMapOf emptyMap: <K, V>() -> Map<K, V>
lazy run remember withContext coroutineScope runBlocking synchronized: <T>(() -> T) -> T
<>: <T>() -> T
runCatching async: <T>(() -> T) -> Result<T>
with: <T, R>(T, T.() -> R) -> R
requireNotNull checkNotNull: <T>(T) -> T
class Any
  let use: <R>((Self) -> R) -> R
  also takeIf takeUnless: ((Self) -> void) -> Self
  run: <R>(Self.() -> R) -> R
  apply: (Self.() -> void) -> Self
  copy: () -> Self
`;
