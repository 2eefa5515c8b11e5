//! What ODS cannot say about each dialect. A dialect's folder has a `register` function that fills the [`Hooks`].

mod arith;
mod builtin;
mod cf;
mod complex;
mod dlti;
pub mod fold;
mod func;
pub mod function_syntax;
mod index;
pub mod index_list;
pub mod llvm;
mod math;
mod scf;
mod toolkit;

pub use toolkit::{Hooks, Toolkit};

fn register_all(hooks: &mut Hooks) {
    let dialects: &[fn(&mut Hooks)] = &[
        // One line per dialect, in alphabetical order.
        builtin::register,
        cf::register,
        dlti::register,
        func::register,
        llvm::register,
        scf::register,
    ];
    dialects.iter().for_each(|register| register(hooks));
}
