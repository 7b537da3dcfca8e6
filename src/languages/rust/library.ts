// The notation is described in shared/queried/library.ts.
export const described = `
class Option<T>: Iterable<T>
  unwrap expect unwrap_or unwrap_or_default unwrap_or_else unwrap_unchecked insert get_or_insert get_or_insert_with: () -> T
  as_ref as_mut as_deref as_deref_mut as_pin_mut cloned copied take replace or or_else: () -> Option<T>
  filter inspect is_some_and is_none_or take_if: ((T) -> bool) -> Option<T>
  map: <U>((T) -> U) -> Option<U>
  and_then: <U>((T) -> Option<U>) -> Option<U>
  map_or map_or_else: <U>(_, (T) -> U) -> U
  ok_or ok_or_else context with_context: () -> Result<T, _>
  iter iter_mut into_iter: () -> Iterator<T>
  Some: (T) -> Option<T>
class Result<T, E>: Iterable<T>
  unwrap expect unwrap_or unwrap_or_default: () -> T
  unwrap_or_else: ((E) -> T) -> T
  unwrap_err expect_err: () -> E
  as_ref as_mut context with_context: () -> Result<T, E>
  ok: () -> Option<T>
  err: () -> Option<E>
  map: <U>((T) -> U) -> Result<U, E>
  and_then: <U>((T) -> Result<U, E>) -> Result<U, E>
  map_or map_or_else: <U>(_, (T) -> U) -> U
  map_err or_else inspect_err: <F>((E) -> F) -> Result<T, F>
  Ok: (T) -> Result<T, E>
  Err: (E) -> Result<T, E>
Some: <T>(T) -> Option<T>
Ok: <T>(T) -> Result<T, _>
class Iterator IntoIterator DoubleEndedIterator ExactSizeIterator IntoIter Drain Peekable Receiver<T>: Iterable<T>
  next next_back peek peek_mut last nth nth_back min max: () -> Option<T>
  recv try_recv recv_timeout: () -> Result<T, _>
  into_iter iter rev cloned copied skip take step_by peekable by_ref chain fuse cycle: () -> Iterator<T>
  filter skip_while take_while inspect: ((T) -> bool) -> Iterator<T>
  find min_by_key max_by_key next_if: ((T) -> bool) -> Option<T>
  min_by max_by reduce: ((T, T) -> T) -> Option<T>
  any all position rposition for_each try_for_each partition: ((T) -> bool) -> bool
  map: <U>((T) -> U) -> Iterator<U>
  filter_map flat_map map_while: <U>((T) -> Iterable<U>) -> Iterator<U>
  find_map: <U>((T) -> Option<U>) -> Option<U>
  fold try_fold: <U>(U, (U, T) -> U) -> U
  enumerate: () -> Iterator<(usize, T)>
  zip: <U>(Iterable<U>) -> Iterator<(T, U)>
  collect: <C>() -> C | List<T>
  scan: <S, U>(S, (S, T) -> Option<U>) -> Iterator<U>
  as_slice as_mut_slice: () -> List<T>
class Iter IterMut<T>: Iterator<T>
class List Vec VecDeque LinkedList BinaryHeap HashSet BTreeSet IndexSet ArrayVec Slab<T>: Iterable<T>
  iter iter_mut into_iter drain: () -> Iterator<T>
  get get_mut first first_mut last last_mut pop pop_front pop_back front front_mut back back_mut peek: () -> Option<T>
  remove swap_remove get_unchecked get_unchecked_mut: () -> T
  as_slice as_mut_slice to_vec split_off into_boxed_slice into_vec: () -> List<T>
  split_first split_first_mut split_last split_last_mut: () -> Option<(T, List<T>)>
  split_at split_at_mut: () -> (List<T>, List<T>)
  chunks chunks_mut chunks_exact windows: () -> Iterator<List<T>>
  retain retain_mut sort_by_key sort_unstable_by_key sort_by_cached_key dedup_by_key binary_search_by partition_point: ((T) -> bool) -> void
  sort_by sort_unstable_by dedup_by: ((T, T) -> bool) -> void
  binary_search_by_key: (_, (T) -> bool) -> void
  new with_capacity: () -> List<_>
  len is_empty contains starts_with ends_with: () -> usize
  map: <U>((T) -> U) -> List<U>
class Map HashMap BTreeMap IndexMap<K, V>: Iterable<(K, V)>
  []: V
  get get_mut remove insert: () -> Option<V>
  iter iter_mut into_iter drain range: () -> Iterator<(K, V)>
  keys into_keys: () -> Iterator<K>
  values values_mut into_values: () -> Iterator<V>
  get_key_value remove_entry first_key_value last_key_value pop_first pop_last get_index get_index_mut: () -> Option<(K, V)>
  get_full get_full_mut: () -> Option<(usize, K, V)>
  entry: () -> MapEntry<K, V>
  retain: ((K, V) -> bool) -> void
class MapEntry OccupiedEntry VacantEntry<K, V>
  or_insert or_insert_with or_default get get_mut into_mut insert remove: () -> V
  key key_mut into_key: () -> K
  and_modify: ((V) -> void) -> MapEntry<K, V>
  Occupied Vacant: (MapEntry<K, V>) -> MapEntry<K, V>
class RefCell Cell UnsafeCell OnceCell OnceLock<T>
  borrow borrow_mut get get_mut into_inner take replace get_or_init: () -> T
  with_borrow with_borrow_mut: <U>((T) -> U) -> U
  new: <U>(U) -> RefCell<U>
class Mutex RwLock<T>
  lock read write try_lock try_read try_write get_mut into_inner: () -> LockResult<T>
  new: <U>(U) -> Mutex<U>
class LockResult<T>: Result<T, _>
  deref: () -> T
class Weak<T>
  upgrade: () -> Option<T>
class NonNull AtomicPtr MaybeUninit<T>
  as_ref as_mut as_ptr as_mut_ptr load swap assume_init assume_init_ref assume_init_mut assume_init_read: () -> T
  new_unchecked from: <U>(U) -> NonNull<U>
class Poll<T>: Iterable<T>
  Ready: (T) -> Poll<T>
class Box Rc Arc Pin ManuallyDrop Cow CachePadded Data Json State Extension Res ResMut<V>
  deref: () -> V
  clone: <T>(T) -> T | V
  new new_unchecked pin from_raw into_raw leak Borrowed Owned make_mut unwrap_or_clone as_ptr: <T>(T) -> T
  get_mut try_unwrap: <T>(T) -> Result<T, _>
  downgrade: <T>(T) -> Weak<T>
class Borrow BorrowMut AsRef AsMut Into Deref<T>
  borrow borrow_mut as_ref as_mut into deref: () -> T
replace take: <T>(T) -> T
<>: <U>() -> U | Result<U, _>
class Any
  clone to_owned as_ref as_mut borrow borrow_mut deref deref_mut default into_owned: () -> Self
  project project_ref get_mut get_unchecked_mut: () -> Self
  cast: <U>() -> U
  with: <U>((Self) -> U) -> U
  try_with: <U>((Self) -> U) -> Result<U, _>
  downcast_ref downcast_mut: <U>() -> Option<U>
`;
