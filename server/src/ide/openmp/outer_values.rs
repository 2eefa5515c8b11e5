//! Quick fixes for a value from outside that a kernel uses. Where its size is not known, there is none.

use dialects::omp::{Kernel, clause_arguments, variables};
use dialects::pointers::pointee;
use ir::{Fix, Op, Rule, TextRange, Traits, Type, Value, View, op_name};

use super::header::Header;
use crate::ide::code::Code;
use crate::ide::{Action, Selection};

type Edits = Vec<(TextRange, String)>;

pub fn outer_value_fixes(selection: &Selection<'_>) -> Vec<Action> {
    let mut actions = Vec::new();
    for diagnostic in selection.diagnostics.iter().filter(|found| found.rule == Rule::Isolation) {
        let (code, offset) = Code::at(selection.document, diagnostic.range.start);
        let view = View::new(code.cx, code.ir);
        let Some(user) = code.ir.op_at(offset).map(|op| view.op(op)) else { continue };
        let mut seen = rustc_hash::FxHashSet::default();
        for value in user.operands().filter(|value| seen.insert(value.id)) {
            view.clear_doubt();
            let fix = OuterUse::new(code, user, value).and_then(OuterUse::fix).filter(|_| !view.is_unsure());
            actions.extend(fix.map(|(title, edits)| {
                let edits = edits.into_iter().map(|(range, text)| (code.in_file(range), text)).collect();
                Action::fixing(diagnostic, Fix { title, edits })
            }));
        }
    }
    actions
}

#[derive(Clone, Copy)]
struct OuterUse<'a> {
    code: Code<'a>,
    target: Op<'a>,
    user: Op<'a>,
    value: Value<'a>,
}

impl<'a> OuterUse<'a> {
    /// Unset unless the value is defined outside the user's kernel, where that kernel can name it.
    fn new(code: Code<'a>, user: Op<'a>, value: Value<'a>) -> Option<Self> {
        let target = isolation_of(user).filter(|op| op.is(op_name!("omp.target")))?;
        let holder = value.block()?.parent_op()?;
        let scope = if holder.has(Traits::ISOLATED) { holder } else { isolation_of(holder)? };
        let is_alone = value.defining_op().is_none_or(|op| op.results().len() == 1);
        (is_alone && isolation_of(target) == Some(scope)).then_some(Self { code, target, user, value })
    }

    fn fix(self) -> Option<(String, Edits)> {
        self.use_mapped().or_else(|| self.evaluate_on_host()).or_else(|| self.copy_constant()).or_else(|| self.map())
    }

    fn use_mapped(self) -> Option<(String, Edits)> {
        let mut maps = variables(self.target, "map_vars").zip(clause_arguments(self.target, "map_vars"));
        let is_its = |map: Op<'_>| map.is(op_name!("omp.map.info")) && map.operand("var_ptr") == Some(self.value);
        let (_, argument) =
            maps.find(|(map, argument)| map.defining_op().is_some_and(is_its) && argument.ty() == self.value.ty())?;
        let name = self.name_of(argument);
        Some((format!("Use `{name}`, which maps `{}`", self.name()), self.rename_all(name)))
    }

    /// Only the loop whose trip count the host needs may use the new argument.
    fn evaluate_on_host(self) -> Option<(String, Edits)> {
        let kernel = Kernel::of(self.target);
        (kernel.has_trip_count() && kernel.captured == self.user).then_some(())?;
        let inner = self.fresh_name("host");
        let edits = [self.pass("host_eval", self.name(), &inner)?, self.rename(self.user, &inner).collect()];
        Some((format!("Pass `{}` through `host_eval`", self.name()), edits.concat()))
    }

    fn copy_constant(self) -> Option<(String, Edits)> {
        let is_number = |op: &Op<'_>| op.has(Traits::CONSTANT) && !op.is(op_name!("llvm.mlir.addressof"));
        let constant = self.value.defining_op().filter(is_number)?;
        let range = TextRange::new(constant.range().start, self.code.ir.span(constant.id)?.range.end);
        let (window, inner) = (self.code.window(range), self.fresh_name("copy"));
        let text = (window.range() == range).then(|| format!("{inner} = {}", window.text(range)))?;
        let edits = [vec![self.line_before(self.target.body()?.ops().next()?, &text)], self.rename_all(&inner)];
        Some((format!("Copy the constant `{}` into the kernel", self.name()), edits.concat()))
    }

    fn map(self) -> Option<(String, Edits)> {
        let (cx, name, map, inner) = (self.code.cx, self.name(), self.fresh_name("map"), self.fresh_name("mapped"));
        let (pointer, data) = (self.value.ty().show(cx), self.data_type()?.show(cx));
        let text = format!(
            "{map} = omp.map.info var_ptr({name} : {pointer}, {data}) map_clauses(tofrom) capture(ByRef) -> {pointer}"
        );
        let edits = [
            vec![self.line_before(self.target, &text)],
            self.pass("map_entries", &map, &inner)?,
            self.rename_all(&inner),
        ];
        Some((format!("Map `{name}` to and from the device"), edits.concat()))
    }

    /// The type of all that the value points to.
    fn data_type(self) -> Option<Type> {
        let (cx, source) = (self.code.cx, self.value.defining_op());
        match source {
            Some(op) if op.is(op_name!("llvm.alloca")) => {
                op.type_attr("elem_type").filter(|_| op.operand_at(0).and_then(Value::constant_int) == Some(1))
            }
            Some(op) if op.is(op_name!("llvm.mlir.addressof")) => {
                op.lookup_symbol(op.attr("global_name")?)?.type_attr("global_type")
            }
            _ => {
                self.value.ty().instance(cx)?;
                pointee(cx, self.value.ty()).filter(|scalar| scalar.bit_width(cx).is_some())
            }
        }
    }

    fn pass(self, clause: &str, operand: &str, argument: &str) -> Option<Edits> {
        let ty = self.value.ty().show(self.code.cx).to_string();
        Header::of(self.code, self.target.id)?.extend_clause(clause, &format!("{operand} -> {argument}"), &ty)
    }

    fn rename_all(self, name: &str) -> Edits {
        let mut users: Vec<_> = self.value.users().filter(|&user| isolation_of(user) == Some(self.target)).collect();
        users.dedup();
        users.into_iter().flat_map(|user| self.rename(user, name)).collect()
    }

    fn rename(self, user: Op<'a>, name: &str) -> impl Iterator<Item = (TextRange, String)> {
        let uses = user.data().operands().iter().filter(move |operand| operand.value == Some(self.value.id));
        let ranges = uses.filter_map(move |operand| self.code.ir.spelled_range(self.code.cx, user.id, operand.spelled));
        ranges.map(move |range| (range, name.to_owned()))
    }

    fn line_before(self, op: Op<'_>, text: &str) -> (TextRange, String) {
        let start = self.code.ir.start_of(op.id);
        (TextRange::empty(start), format!("{text}{}", self.code.line_break_at(start)))
    }

    fn name(self) -> &'a str {
        self.name_of(self.value)
    }

    fn name_of(self, value: Value<'_>) -> &'a str {
        self.code.ir[value.id].spelled.name.text(self.code.cx)
    }

    fn fresh_name(self, suffix: &str) -> String {
        let stem = self.name().trim_start_matches('%');
        // A name that starts with a digit can have nothing but digits.
        let name = format!("%{}{stem}_{suffix}", if stem.starts_with(|c: char| c.is_ascii_digit()) { "v" } else { "" });
        let numbered = (2..).map(|number: u32| format!("{name}{number}"));
        let is_unused = |name: &String| self.code.cx.existing_name(name).is_none();
        std::iter::once(name.clone()).chain(numbered).find(is_unused).unwrap_or_default()
    }
}

fn isolation_of(op: Op<'_>) -> Option<Op<'_>> {
    op.ancestors().find(|around| around.has(Traits::ISOLATED))
}
