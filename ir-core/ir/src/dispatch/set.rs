//! Sets of ops, as bits.

use super::OpName;

#[derive(Clone, Debug, Default)]
pub struct OpSet {
    words: Vec<u64>,
}

impl OpSet {
    pub fn insert(&mut self, name: OpName) {
        let word = name.0 as usize / 64;
        if self.words.len() <= word {
            self.words.resize(word + 1, 0);
        }
        self.words[word] |= 1 << (name.0 % 64);
    }

    #[inline]
    pub fn contains(&self, name: OpName) -> bool {
        self.words.get(name.0 as usize / 64).is_some_and(|word| word >> (name.0 % 64) & 1 == 1)
    }

    /// The members, in the order of their text, which is the same in every run.
    pub fn iter(&self) -> impl Iterator<Item = OpName> + use<> {
        let mut names = smallvec::SmallVec::<[OpName; 4]>::new();
        for (first, &word) in (0..).step_by(64).zip(&self.words).filter(|(_, word)| **word != 0) {
            let mut rest = word;
            while rest != 0 {
                names.push(OpName(first + rest.trailing_zeros()));
                rest &= rest - 1;
            }
        }
        names.sort_by_key(|name| name.text());
        names.into_iter()
    }
}

impl<N: Into<OpName>> Extend<N> for OpSet {
    fn extend<I: IntoIterator<Item = N>>(&mut self, names: I) {
        names.into_iter().for_each(|name| self.insert(name.into()));
    }
}

impl<N: Into<OpName>> FromIterator<N> for OpSet {
    fn from_iter<I: IntoIterator<Item = N>>(names: I) -> Self {
        let mut set = Self::default();
        set.extend(names);
        set
    }
}

impl From<OpName> for OpSet {
    fn from(name: OpName) -> Self {
        Self::from_iter([name])
    }
}

impl From<&str> for OpSet {
    fn from(name: &str) -> Self {
        Self::from_iter([name])
    }
}

impl<N: Into<OpName>, const COUNT: usize> From<[N; COUNT]> for OpSet {
    fn from(names: [N; COUNT]) -> Self {
        Self::from_iter(names)
    }
}

impl From<&OpSet> for OpSet {
    fn from(set: &OpSet) -> Self {
        set.clone()
    }
}

/// A `&'static OpSet` of literals, built once.
#[macro_export]
macro_rules! op_set {
    ($($text:literal),+ $(,)?) => {{
        static SET: ::std::sync::LazyLock<$crate::OpSet> = ::std::sync::LazyLock::new(|| $crate::OpSet::from([$($text),+]));
        &*SET
    }};
}
