//! Named types that can hold themselves, perhaps by way of another dialect's type. Inside itself, one is only named.

use std::cell::RefCell;

use ir::Type;

thread_local! {
    static OPEN: RefCell<Vec<Type>> = const { RefCell::new(Vec::new()) };
}

pub(crate) fn is_being_printed(ty: Type) -> bool {
    OPEN.with_borrow(|open| open.contains(&ty))
}

/// Runs what prints the body of `ty`.
pub(crate) fn while_printing<T>(ty: Type, print: impl FnOnce() -> T) -> T {
    OPEN.with_borrow_mut(|open| open.push(ty));
    let result = print();
    OPEN.with_borrow_mut(Vec::pop);
    result
}
