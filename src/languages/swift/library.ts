// The notation is described in shared/queried/library.ts.
export const described = `
class Iterable Sequence Collection<T>
  forEach contains allSatisfy firstIndex removeAll: ((T) -> void) -> void
  filter drop prefix suffix dropFirst dropLast reversed shuffled: ((T) -> bool) -> List<T>
  sorted sort: ((T, T) -> bool) -> List<T>
  min max removeFirst removeLast remove popLast randomElement: () -> T
  first last: T
  map compactMap: <U>((T) -> U) -> List<U>
  flatMap: <U>((T) -> Iterable<U>) -> List<U>
  reduce: <U>(U, (U, T) -> U) -> U
  enumerated: () -> List<(int, T)>
class List Array Set ArraySlice<T>: Iterable<T>
class Map Dictionary<K, V>: Iterable<(K, V)>
  []: V
  removeValue: () -> V
  keys: List<K>
  values: List<V>
class Result<T, E>
  get: () -> T
  success: (T) -> void
  failure: (E) -> void
  map: <U>((T) -> U) -> Result<U, E>
class Any
  map flatMap: <U>((Self) -> U) -> U
  some: (Self) -> void
  init: () -> Self
`;
