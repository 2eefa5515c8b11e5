//! Op names belong to the process, so this test has one to itself.

use dialects::Toolkit;
use ir::OpName;

#[test]
fn starting_up_interns_few_op_names() {
    let toolkit = Toolkit::bundled();
    let interned = usize::from(OpName::new("test.next"));
    assert!(interned < 200, "{interned}");
    assert!(toolkit.registry.op_named("tosa.conv2d").is_some());
}
