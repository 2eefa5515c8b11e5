//! `tensor`. All of its ops have declarative formats.

mod construction;
pub(crate) mod fold;
mod reshapes;
mod slices;

use crate::Hooks;

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.syntax.name_result_groups(&[
        ("tensor.cast", "cast"),
        ("tensor.collapse_shape", "collapsed"),
        ("tensor.concat", "concat"),
        ("tensor.dim", "dim"),
        ("tensor.expand_shape", "expanded"),
        ("tensor.extract", "extracted"),
        ("tensor.extract_slice", "extracted_slice"),
        ("tensor.from_elements", "from_elements"),
        ("tensor.gather", "gather"),
        ("tensor.generate", "generated"),
        ("tensor.insert", "inserted"),
        ("tensor.insert_slice", "inserted_slice"),
        ("tensor.pad", "padded"),
        ("tensor.rank", "rank"),
        ("tensor.reshape", "reshape"),
        ("tensor.scatter", "scatter"),
        ("tensor.splat", "splat"),
    ]);
    for register in [construction::register, reshapes::register, slices::register] {
        register(&mut hooks.verify);
    }
}
