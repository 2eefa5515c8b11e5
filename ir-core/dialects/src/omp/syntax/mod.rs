//! The custom directives of the dialect's formats, and its few hand-written ops.

mod keywords;
mod lists;
mod maps;
mod ops;
mod regions;

use syntax::Hooks;

pub(super) fn register(hooks: &mut Hooks) {
    for directive in [keywords::DIRECTIVES, lists::DIRECTIVES, maps::DIRECTIVES, regions::DIRECTIVES].concat() {
        hooks.directive("omp", directive);
    }
    ops::register(hooks);
}
