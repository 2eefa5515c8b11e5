//! The functions and globals that patterns add to a module.

use ir::{Attr, BlockId, Name, NewOp, OpId, OpName, Type, ValueId, def_name, op_name};

use super::{Builder, types};
use crate::Cause;
use crate::driver::{Rewritten, Values};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    External = 0,
    Private = 8,
}

impl Builder<'_, '_> {
    pub fn linkage(&self, linkage: Linkage) -> Attr {
        self.cx.dialect_attr(def_name!("llvm.linkage"), &[Some(self.cx.integer_attr(linkage as i64, Type::I64))])
    }

    /// An `llvm.func` with external linkage and an empty region.
    pub fn draft_function(&mut self, name: Attr, ty: Type) -> NewOp {
        let attrs = [
            ("sym_name", name),
            ("function_type", self.cx.type_attr(ty)),
            ("linkage", self.linkage(Linkage::External)),
        ];
        let mut new = self.draft(op_name!("llvm.func"), &[], &[], &attrs);
        new.regions.push(self.create_region());
        new
    }

    /// The body of the module around the op being converted.
    pub fn module_body(&self) -> Rewritten<BlockId> {
        let ir = self.ir();
        let module = ir.ancestors(self.subject).find(|&op| ir[op].name == OpName::MODULE);
        module.and_then(|module| ir.blocks_of(module).next()).ok_or(Cause::MALFORMED)
    }

    /// Creates an op at the top of the module.
    pub fn create_at_top(&mut self, new: NewOp) -> Rewritten<OpId> {
        let top = self.start_of(self.module_body()?);
        Ok(self.elsewhere(top, |b| b.create(new)))
    }

    /// The module's `llvm.func` of this name, if that is the first symbol so named.
    pub fn find_function(&self, name: &str) -> Rewritten<Option<OpId>> {
        let ir = self.ir();
        let named = ir.symbols_named(self.module_body()?, self.cx.string_attr(name)).iter().copied();
        let first = named.reduce(|a, b| if ir.is_before(a, b) { a } else { b });
        Ok(first.filter(|&op| ir[op].name == op_name!("llvm.func")))
    }

    /// A function of the runtime, which is declared at the top of the module on first use.
    pub fn runtime_function(&mut self, name: &str, params: &[Type], result: Type) -> Rewritten<OpId> {
        let ty = types::function(self.cx, result, params, false);
        let Some(function) = self.find_function(name)? else {
            let new = self.draft_function(self.cx.string_attr(name), ty);
            return self.create_at_top(new);
        };
        let declared = self.function_type(function)?;
        if declared != ty {
            let declared = declared.quoted(self.cx);
            let message =
                format!("redefinition of reserved function '{name}' of different type {declared} is prohibited");
            self.error(function, message);
            return Err(Cause::Declined("a function that it needs is declared with another type"));
        }
        Ok(function)
    }

    fn function_type(&self, function: OpId) -> Rewritten<Type> {
        self.required_attr(function, "function_type")?.as_type(self.cx).ok_or(Cause::MALFORMED)
    }

    /// Calls an `llvm.func`, and returns its result if it has one.
    pub fn call(&mut self, function: OpId, arguments: &[ValueId]) -> Rewritten<Values> {
        let result = types::as_function(self.cx, self.function_type(function)?).ok_or(Cause::MALFORMED)?.result;
        let callee = self.symbol_of(function)?;
        let call = self.create(self.draft_call(arguments, result).with_attr(self.name("callee"), callee));
        Ok(self.results(call))
    }

    /// A reference to the symbol that an op defines.
    pub fn symbol_of(&self, op: OpId) -> Rewritten<Attr> {
        let name = self.ir()[op].attr(Name::SYM_NAME).ok_or(Cause::MALFORMED)?;
        Ok(self.cx.attr(ir::AttrKind::SymbolRef([name].into())))
    }

    /// `stem` if no symbol of the module has that name, else `stem_0`, `stem_1` and so on.
    pub fn unused_symbol(&self, stem: &str) -> Rewritten<Attr> {
        let (body, mut name) = (self.module_body()?, self.cx.string_attr(stem));
        while !self.ir().symbols_named(body, name).is_empty() {
            let suffix = self.types.next_suffix.replace(self.types.next_suffix.get() + 1);
            name = self.cx.string_attr(format!("{stem}_{suffix}"));
        }
        Ok(name)
    }
}
