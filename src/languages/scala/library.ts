// The notation is described in shared/queried/library.ts.
export const described = `
class Iterable IterableOnce<T>
  foreach exists forall count indexWhere: ((T) -> void) -> void
  filter filterNot withFilter sortBy distinctBy takeWhile dropWhile: ((T) -> bool) -> List<T>
  find: ((T) -> bool) -> Option<T>
  minBy maxBy: ((T) -> bool) -> T
  map collect: <U>((T) -> U) -> List<U>
  flatMap: <U>((T) -> Iterable<U>) -> List<U>
  groupBy: <K>((T) -> K) -> Map<K, List<T>>
  head last: T
  headOption lastOption toOption: Option<T>
  tail init reverse distinct sorted toList toSeq toVector toSet toArray iterator view: List<T>
  partition span splitAt: ((T) -> bool) -> (List<T>, List<T>)
  take drop slice ++ :+: () -> List<T>
  zipWithIndex: List<(T, int)>
class List Seq IndexedSeq Array ArrayBuffer ListBuffer Buffer LazyList<T>
  (): (int) -> T
class Option Some Try Success Future<T>: Iterable<T>
  get: T
  getOrElse: () -> T
  orElse: () -> Option<T>
  map: <U>((T) -> U) -> Option<U>
  flatMap: <U>((T) -> Iterable<U>) -> Option<U>
class Either Right<E, T>: Iterable<T>
  value: T
class Map<K, V>: Iterable<(K, V)>
  () getOrElse getOrElseUpdate: (K) -> V
  get: (K) -> Option<V>
  keys keySet: List<K>
  values: List<V>
class Any
  copy: () -> Self
`;
