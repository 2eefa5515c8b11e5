//! A value per op.

use std::marker::PhantomData;
use std::sync::OnceLock;

use super::{OpName, OpSet};

#[derive(Clone, Debug)]
pub struct OpMap<V> {
    values: Vec<Option<V>>,
}

impl<V> Default for OpMap<V> {
    fn default() -> Self {
        Self { values: Vec::new() }
    }
}

impl<V> OpMap<V> {
    #[inline]
    pub fn get(&self, name: OpName) -> Option<&V> {
        self.values.get(usize::from(name))?.as_ref()
    }

    /// Replaces any earlier value, as declaring a conversion target's entry again does.
    pub fn insert(&mut self, name: OpName, value: V) -> Option<V> {
        self.slot(name).replace(value)
    }

    pub fn insert_all(&mut self, names: impl Into<OpSet>, value: V)
    where
        V: Clone,
    {
        for name in names.into().iter() {
            self.insert(name, value.clone());
        }
    }

    pub fn get_or_default(&mut self, name: OpName) -> &mut V
    where
        V: Default,
    {
        self.slot(name).get_or_insert_default()
    }

    fn slot(&mut self, name: OpName) -> &mut Option<V> {
        let index = usize::from(name);
        if self.values.len() <= index {
            self.values.resize_with(index + 1, || None);
        }
        &mut self.values[index]
    }
}

/// A value per [`OpName`] or [`super::DefName`], made on first use, that threads share without locking.
pub struct LazyMap<K, V> {
    /// Names are numbered as they are first used, so few processes get past these.
    first: [OnceLock<Box<V>>; FIRST_KEYS],
    /// Bucket `n` has `2^n` slots, so any key fits and few are allocated.
    buckets: [OnceLock<Bucket<V>>; 32],
    key: PhantomData<K>,
}

const FIRST_KEYS: usize = 512;

type Bucket<V> = Box<[OnceLock<Box<V>>]>;

impl<K, V> Default for LazyMap<K, V> {
    fn default() -> Self {
        Self { first: [const { OnceLock::new() }; _], buckets: Default::default(), key: PhantomData }
    }
}

impl<K: Into<usize>, V> LazyMap<K, V> {
    #[inline]
    pub fn get_or_init(&self, key: K, make: impl FnOnce() -> V) -> &V {
        let key = key.into();
        self.first.get(key).unwrap_or_else(|| self.later_slot(key)).get_or_init(|| Box::new(make()))
    }

    #[inline(never)]
    fn later_slot(&self, key: usize) -> &OnceLock<Box<V>> {
        let bucket = key.ilog2();
        let slots = self.buckets[bucket as usize].get_or_init(|| (0..1 << bucket).map(|_| OnceLock::new()).collect());
        &slots[key - (1 << bucket)]
    }
}
