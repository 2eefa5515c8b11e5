//! `arm_sme`.

use ir::{AttrKind, Type, ensure};

use crate::Hooks;

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.verify.op_trait("ArmSMETileOpInterface", |op| {
        if let Some(AttrKind::Integer { ty, .. }) = op.attr("tile_id").map(|id| id.kind(op.cx())) {
            ensure!(op, *ty == Type::I32, "tile ID should be a 32-bit signless integer");
        }
        Some(())
    });
}
