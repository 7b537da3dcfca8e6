// The notation is described in shared/queried/library.ts.
export const described = `
class Iterable Stream<T>
  forEach any every listen removeWhere indexWhere: ((T) -> void) -> void
  where takeWhile skipWhile: ((T) -> bool) -> List<T>
  firstWhere lastWhere singleWhere firstWhereOrNull elementAt removeAt removeLast: ((T) -> bool) -> T
  first last single firstOrNull lastOrNull: T
  reversed: List<T>
  toList toSet take skip sublist: () -> List<T>
  sort: ((T, T) -> int) -> void
  map: <U>((T) -> U) -> List<U>
  expand: <U>((T) -> Iterable<U>) -> List<U>
  whereType cast: <U>() -> List<U>
  fold: <U>(U, (U, T) -> U) -> U
class List Set Queue<T>: Iterable<T>
class Map HashMap<K, V>
  []: V
  putIfAbsent remove: () -> V
  forEach: ((K, V) -> void) -> void
  keys: List<K>
  values: List<V>
  entries: List<MapEntry<K, V>>
class MapEntry<K, V>
  key: K
  value: V
class State<T>
  widget: T
<>: <T>() -> T
class Any
  then: <U>((Self) -> U) -> U
`;
