//! A table in pages, whose slots are reused. Threads fill forks of it, which join without renumbering.

use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

pub(super) const PAGE: usize = 512;

pub trait Id: Copy {
    fn from_index(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(NonZeroU32);

        impl Id for $name {
            #[inline]
            fn from_index(index: usize) -> Self {
                Self(NonZeroU32::MIN.saturating_add(index as u32))
            }

            #[inline]
            fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }
    )*};
}

ids! {
    /// An operation. Erasing or reparsing it invalidates the id, and a later op may take it.
    OpId
    /// A result or block argument. It lasts as long as its op or block.
    ValueId
    /// A block. It lasts as long as the op that holds it.
    BlockId
    /// A region. It lasts as long as the op that holds it.
    RegionId
}

#[derive(Clone)]
pub(super) struct Arena<I, T> {
    pages: Vec<Vec<T>>,
    free: Vec<I>,
    /// The page being filled, and the distance to the next one that this arena may take.
    current: usize,
    stride: usize,
    id: PhantomData<I>,
}

impl<I, T> Default for Arena<I, T> {
    fn default() -> Self {
        Self { pages: vec![Vec::new()], free: Vec::new(), current: 0, stride: 1, id: PhantomData }
    }
}

impl<I: Id, T> Arena<I, T> {
    /// The id that the next item will get.
    #[inline(always)]
    pub fn next_id(&mut self) -> I {
        if let Some(&id) = self.free.last() {
            return id;
        }
        if self.pages[self.current].len() == PAGE {
            self.open_page(if self.stride == 1 { self.pages.len() } else { self.current + self.stride });
        }
        I::from_index(self.current * PAGE + self.pages[self.current].len())
    }

    /// The item is made once there is room for it, so that it is not copied.
    #[inline(always)]
    pub fn add(&mut self, make: impl FnOnce() -> T) -> I {
        let id = self.next_id();
        match self.free.pop() {
            Some(_) => self[id] = make(),
            None => self.pages[self.current].extend(std::iter::once_with(make)),
        }
        id
    }

    #[cold]
    fn open_page(&mut self, number: usize) {
        self.pages.resize_with(number, Vec::new);
        self.pages.push(Vec::with_capacity(PAGE));
        self.current = number;
    }

    /// The item stays readable until its slot is taken.
    pub fn release(&mut self, id: I) {
        self.free.push(id);
    }

    /// An empty arena whose ids clash neither with this one's nor with those of the other forks.
    pub fn fork(&self, number: usize, forks: usize) -> Self {
        let mut fork = Self { stride: forks, ..Self::default() };
        fork.open_page(self.pages.len() + number);
        fork
    }

    pub fn join(&mut self, fork: Self) {
        if self.pages.len() < fork.pages.len() {
            self.pages.resize_with(fork.pages.len(), Vec::new);
        }
        for (ours, theirs) in self.pages.iter_mut().zip(fork.pages).filter(|(_, theirs)| !theirs.is_empty()) {
            *ours = theirs;
        }
        self.free.extend(fork.free);
    }

    /// The ids of each page, released ones included.
    pub fn pages(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        self.pages.iter().enumerate().map(|(number, page)| number * PAGE..number * PAGE + page.len())
    }

    pub fn len(&self) -> usize {
        self.pages.iter().map(Vec::len).sum::<usize>() - self.free.len()
    }
}

impl<I: Id, T> Index<I> for Arena<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        &self.pages[id.index() / PAGE][id.index() % PAGE]
    }
}

impl<I: Id, T> IndexMut<I> for Arena<I, T> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.pages[id.index() / PAGE][id.index() % PAGE]
    }
}
