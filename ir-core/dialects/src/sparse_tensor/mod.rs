//! `sparse_tensor`.

mod encoding;
mod encoding_syntax;
mod iteration;
mod level;
mod loop_syntax;
mod maps;
mod regions;
mod storage;
mod tensors;
mod types;

use crate::Hooks;

pub(crate) fn register(hooks: &mut Hooks) {
    encoding::register(hooks);
    encoding_syntax::register(&mut hooks.syntax);
    types::register(&mut hooks.syntax);
    loop_syntax::register(&mut hooks.syntax);
    iteration::register(hooks);
    storage::register(hooks);
    regions::register(&mut hooks.verify);
    tensors::register(&mut hooks.verify);
}
