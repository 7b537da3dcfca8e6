// The notation is described in shared/queried/library.ts.
export const described = `
class List vector list deque array set unordered_set multiset forward_list queue stack priority_queue span initializer_list QList QVector<T>: Iterable<T>
  front back top at data emplace_back begin end cbegin rbegin find lower_bound upper_bound insert first last: () -> T
class Map map unordered_map multimap unordered_multimap flat_hash_map QMap QHash<K, V>: Iterable<pair<K, V>>
  []: V
  at value: () -> V
  begin end cbegin rbegin find lower_bound upper_bound: () -> pair<K, V>
class pair<A, B>
  first: A
  second: B
move forward ref cref as_const exchange: <T>(T) -> T
make_pair: <A, B>(A, B) -> pair<A, B>
<>: <T>() -> T
find find_if min_element max_element for_each any_of all_of count_if remove_if sort transform: <T>(T, T, (T, T) -> bool) -> T
class Any
  get release lock value value_or load shared_from_this: () -> Self
`;
