//! Making the ops of a rule's result patterns.

use ir::spec::{OpSpec, ResultRule};
use ir::{NewOp, OpId, OpName, Traits, Type};
use ods::rewrite::{Argument, Maker, OpMaker, RewriteRule};

use super::{Bindings, Builder, Entity, without_index};
use crate::driver::{Rewritten, Values};
use crate::{Cause, Types};

pub(super) fn replace<'r>(
    b: &mut Builder<'_, '_>,
    root: OpId,
    rule: &'r RewriteRule,
    bindings: Bindings<'r>,
) -> Rewritten {
    let types = b.result_types(root);
    let mut site = Site { b, bindings };
    let counts: Vec<usize> = rule.results.iter().map(value_count).collect();
    let (mut behind, mut values): (usize, _) = (counts.iter().sum(), Values::new());
    let declared = site.b.cx.registry.op_named(&rule.source.op).map_or(types.len(), |info| info.spec.results.len());
    for (maker, count) in rule.results.iter().zip(counts) {
        // The last values take the types of the results that they replace. One that is variadic takes them all.
        let start = declared.checked_sub(behind).filter(|_| count > 0);
        behind -= count;
        let replaced = start.and_then(|start| types.get(start..if behind == 0 { types.len() } else { start + count }));
        let made = site.make(maker, replaced);
        values.extend(site.values(made, replaced.unwrap_or(&[Type::UNKNOWN][..count.min(1)])));
    }
    if site.bindings.is_undecided || rule.has_supplements {
        b.create_native(&[]);
    }
    b.replace(root, &values[values.len().checked_sub(types.len()).ok_or(Cause::MALFORMED)?..])
}

fn value_count(maker: &Maker) -> usize {
    match maker {
        Maker::Op(op) if op.symbol.as_deref().is_none_or(|symbol| without_index(symbol) == symbol) => op.results,
        Maker::Native { returns, .. } => *returns,
        _ => 1,
    }
}

struct Site<'s, 'm, 'a, 'r> {
    b: &'s mut Builder<'m, 'a>,
    bindings: Bindings<'r>,
}

impl<'r> Site<'_, '_, '_, 'r> {
    /// `replaced` holds the types of the results that it replaces, if it does.
    fn make(&mut self, maker: &'r Maker, replaced: Option<&[Type]>) -> Entity {
        let cx = self.b.cx;
        match maker {
            Maker::Symbol(symbol) => self.bindings.get(symbol),
            Maker::Constant(builder) => Entity::Attr(Some(builder.build_attr(cx))),
            Maker::Type(builder) => Entity::Type(builder.build_type(cx)),
            Maker::Op(op) => self.op(op, replaced),
            Maker::Variadic(items) => Entity::Values(items.iter().flat_map(|item| self.operands(item)).collect()),
            Maker::Native { symbol, arguments, .. } => {
                arguments.iter().for_each(|argument| drop(self.make(argument, None)));
                self.bindings.is_undecided = true;
                self.bindings.symbols.extend(symbol.as_deref().map(|symbol| (without_index(symbol), Entity::Unknown)));
                Entity::Unknown
            }
        }
    }

    /// Where the entity is unknown, values of these types stand in.
    fn values(&mut self, entity: Entity, types: &[Type]) -> Values {
        if let Entity::Values(values) = entity {
            return values;
        }
        let stand_in = self.b.create_native(types);
        self.b.results(stand_in)
    }

    fn operands(&mut self, maker: &'r Maker) -> Values {
        let made = self.make(maker, None);
        self.values(made, &[Type::UNKNOWN])
    }

    fn op(&mut self, maker: &'r OpMaker, replaced: Option<&[Type]>) -> Entity {
        let (cx, name) = (self.b.cx, OpName::new(&maker.op));
        let (mut new, mut groups, mut is_known) = (NewOp::new(name), Vec::new(), true);
        for (argument, maker) in &maker.arguments {
            let Argument::Attribute(name) = argument else {
                groups.push(self.operands(maker));
                continue;
            };
            match self.make(maker, None) {
                Entity::Attr(None) => {}
                Entity::Attr(Some(attr)) if attr != ir::Attr::UNKNOWN => new.set_attr(cx.name(name), attr),
                _ => is_known = false,
            }
        }
        let info = cx.registry.op(name);
        if info.is_some_and(|info| info.traits.contains(Traits::SIZED_OPERANDS)) {
            let (name, sizes) = self.b.segments(&groups.iter().map(Values::len).collect::<Vec<_>>());
            new.set_attr(cx.name(name), sizes);
        }
        let types: Types = match (&maker.types, replaced) {
            (Some(types), _) => types.iter().flat_map(|ty| self.types(ty)).collect(),
            (None, Some(types)) => types.into(),
            (None, None) => {
                let infer = |index| self.inferred(&info?.spec, index, &groups, &new);
                (0..maker.results).map(infer).map(|ty| ty.unwrap_or(Type::UNKNOWN)).collect()
            }
        };
        let operand_types = groups.iter().flatten().map(|&value| self.b.ty(value));
        is_known &= operand_types.chain(types.iter().copied()).all(|ty| ty != Type::UNKNOWN)
            && info.is_none_or(|info| info.spec.regions.is_empty());
        let new = new.with_operands(groups.into_iter().flatten()).with_results(types);
        let op = if is_known { self.b.create_named(new) } else { self.b.create_stand_in(new) };
        let results = Entity::Values(self.b.results(op));
        let Some(symbol) = &maker.symbol else { return results };
        self.bindings.symbols.insert(without_index(symbol), results);
        self.bindings.get(symbol)
    }

    fn types(&mut self, maker: &'r Maker) -> Types {
        match self.make(maker, None) {
            Entity::Values(values) => values.iter().map(|&value| self.b.ty(value)).collect(),
            Entity::Type(ty) => Types::from_slice(&[ty]),
            _ => Types::from_slice(&[Type::UNKNOWN]),
        }
    }

    /// The type that the op's generated builder gives a result.
    fn inferred(&self, spec: &OpSpec, result: usize, operands: &[Values], new: &NewOp) -> Option<Type> {
        let cx = self.b.cx;
        let operand_type = |group: usize| Some(self.b.ty(*operands.get(group)?.first()?));
        match spec.result_rules.get(result) {
            Some(ResultRule::Operand(group, transformer)) => {
                Some(transformer.transform_type(cx, operand_type(*group)?))
            }
            Some(ResultRule::Attribute(index, transformer)) => {
                let attr = ir::find_attr(cx, &new.attrs, &spec.attributes.get(*index)?.name)?;
                Some(transformer.transform_type(cx, attr.type_of(cx)))
            }
            _ if spec.has_trait("SameOperandsAndResultType") => operand_type(0),
            _ => Some(spec.results.get(result)?.constraint.buildable.as_ref()?.build_type(cx)),
        }
    }
}
