//! `cf`.

pub(crate) mod switch;

use crate::Hooks;

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.syntax.directive("cf", switch::CASES);
    hooks.verify.successor_operands("cf.switch", switch::successor_operands).op("cf.switch", switch::check);
    hooks.verify.complete(["cf.br", "cf.cond_br", "cf.switch"]);
}
