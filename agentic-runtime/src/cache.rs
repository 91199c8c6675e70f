//! A cache that is bounded by bytes, so that many small values fit where few large ones would.

use std::hash::Hash;

use lru::LruCache;
use parking_lot::Mutex;

/// It forgets the values that were used longest ago, to stay within `MIB` mebibytes.
pub(crate) struct Cache<K, V, const MIB: usize>(Mutex<Entries<K, V>>);

struct Entries<K, V> {
    values: LruCache<K, (V, usize)>,
    bytes: usize,
}

impl<K: Hash + Eq, V, const MIB: usize> Default for Cache<K, V, MIB> {
    fn default() -> Self {
        Self(Mutex::new(Entries { values: LruCache::unbounded(), bytes: 0 }))
    }
}

impl<K: Hash + Eq, V, const MIB: usize> Cache<K, V, MIB> {
    pub fn get(&self, key: &K) -> Option<V>
    where
        V: Clone,
    {
        self.0.lock().values.get(key).map(|(value, _)| value.clone())
    }

    /// Keeps a value that takes about this many bytes.
    pub fn put(&self, key: K, value: V, bytes: usize) {
        let entries = &mut *self.0.lock();
        entries.bytes += bytes;
        entries.bytes -= entries.values.put(key, (value, bytes)).map_or(0, |(_, bytes)| bytes);
        while entries.bytes > MIB << 20
            && let Some((_, (_, bytes))) = entries.values.pop_lru()
        {
            entries.bytes -= bytes;
        }
    }

    pub fn take(&self, key: &K) -> Option<V> {
        let entries = &mut *self.0.lock();
        let (value, bytes) = entries.values.pop(key)?;
        entries.bytes -= bytes;
        Some(value)
    }
}

#[test]
fn only_bytes_crowd_a_value_out_and_the_least_used_goes_first() {
    let cache = Cache::<u32, u32, 1>::default();
    for _ in 0..2 {
        (0..4096).for_each(|key| cache.put(key, key, 256));
    }
    assert_eq!((cache.get(&0), cache.take(&1)), (Some(0), Some(1)));
    cache.put(9999, 9999, 512);
    assert_eq!([0, 1, 2, 3, 9999].map(|key| cache.get(&key)), [Some(0), None, None, Some(3), Some(9999)]);
}
