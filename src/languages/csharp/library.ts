// The notation is described in shared/queried/library.ts.
export const described = `
class Iterable IEnumerable IQueryable IAsyncEnumerable IOrderedEnumerable<T>
  Where OrderBy OrderByDescending ThenBy ThenByDescending DistinctBy SkipWhile TakeWhile FindAll Include: ((T) -> bool) -> List<T>
  Any All Count Sum Min Max Average ForEach Exists RemoveAll FindIndex TrueForAll AnyAsync CountAsync: ((T) -> bool) -> bool
  First FirstOrDefault Last LastOrDefault Single SingleOrDefault MinBy MaxBy Find ElementAt FirstAsync FirstOrDefaultAsync SingleAsync SingleOrDefaultAsync FindAsync: ((T) -> bool) -> T
  ToList ToArray ToHashSet ToListAsync ToArrayAsync AsEnumerable AsQueryable AsReadOnly AsSpan AsNoTracking Distinct Reverse Skip Take Concat Union Except Append Slice: () -> List<T>
  Select ConvertAll: <U>((T) -> U) -> List<U>
  SelectMany: <U>((T) -> Iterable<U>) -> List<U>
  OfType Cast: <U>() -> List<U>
  GroupBy: <K>((T) -> K) -> List<List<T>>
  ToDictionary: <K>((T) -> K, (T) -> _) -> Map<K, T>
  GetEnumerator: () -> IEnumerator<T>
class IEnumerator<T>: Iterable<T>
  Current: T
class List IList ICollection IReadOnlyList IReadOnlyCollection Collection ReadOnlyCollection ObservableCollection HashSet ISet SortedSet LinkedList Queue Stack ConcurrentQueue ConcurrentBag ImmutableArray ImmutableList Span ReadOnlySpan DbSet<T>: Iterable<T>
  Peek Pop Dequeue: () -> T
  Sort: ((T, T) -> int) -> void
  TryDequeue TryPeek TryPop TryTake: (T) -> bool
class Map Dictionary IDictionary IReadOnlyDictionary SortedDictionary SortedList ConcurrentDictionary ImmutableDictionary<K, V>: Iterable<KeyValuePair<K, V>>
  []: V
  GetValueOrDefault GetOrAdd: (K, (K) -> V) -> V
  TryGetValue TryRemove Remove: (K, V) -> bool
  Keys: List<K>
  Values: List<V>
class KeyValuePair<K, V>
  Key: K
  Value: V
class Lazy ThreadLocal AsyncLocal IOptions IOptionsSnapshot Mock<T>
  Value Object: T
<>: <T>() -> T
class Any
  Value Result: Self
  ConfigureAwait GetAwaiter GetResult GetValueOrDefault MemberwiseClone: () -> Self
`;
