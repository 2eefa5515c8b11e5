//! Puts what a format has read into the op, with the types and sizes that the text leaves out.

use ir::spec::{Arity, Expr, ResultRule};
use ir::{Attr, InferResults, Inputs, Name, Traits, Type};

use super::parse::{Reader, Spelled};
use super::resolution::{Results, Source};
use super::{Count, Group, all_operands, value_spec};
use crate::{Parsed, Types};

/// The types of a group.
enum Found {
    /// One that all of its values have.
    Each(Type),
    /// Those written for this group.
    Written(usize),
    Listed(Types),
}

impl Found {
    #[inline]
    fn as_slice<'s>(&'s self, values: &'s [Spelled]) -> &'s [Type] {
        match self {
            Self::Each(ty) => std::slice::from_ref(ty),
            Self::Written(index) => &values[*index].types,
            Self::Listed(types) => types,
        }
    }
}

impl<'a> Reader<'_, 'a> {
    #[inline]
    pub fn resolve(&mut self) -> Parsed {
        let spec = &self.op.info.spec;
        if !spec.regions.is_empty() || !spec.successors.is_empty() {
            self.add_regions_and_successors();
        }
        if !self.op.new.attrs.is_empty() {
            self.p.rename_segment_sizes(self.op);
        }
        for (index, attribute) in spec.attributes.iter().enumerate() {
            if let Some(value) = self.parts.attrs[index] {
                let name = self.p.name(&attribute.name);
                self.add_unless_written(name, value);
            }
        }
        self.add_operands()?;
        if let Some(properties) = self.properties {
            self.p.take_prop_dict(self.op, properties, &self.format.spelled_attrs)?;
        }
        match self.format.resolution.results {
            Results::Each => self.add_results()?,
            Results::All => self.op.add_results(&self.parts.values[all_operands(spec) + 1].types),
            Results::Inferred(infer) => self.infer_results(infer)?,
        }
        Ok(())
    }

    /// As in MLIR, an entry of the attribute dictionary wins over the rest of the format.
    fn add_unless_written(&mut self, name: Name, value: Attr) {
        if self.op.new.attrs.iter().all(|(written, _)| *written != name) {
            self.op.new.attrs.push((name, value));
        }
    }

    #[inline(never)]
    fn add_regions_and_successors(&mut self) {
        let spec = &self.op.info.spec;
        self.op.new.regions.extend_from_slice(&self.parts.regions[spec.regions.len()]);
        if self.op.new.regions.is_empty() {
            for (region, written) in spec.regions.iter().zip(&self.parts.regions) {
                self.op.new.regions.extend_from_slice(written);
                if written.is_empty() && !region.variadic {
                    self.op.add_region(self.p.empty_region());
                }
            }
        }
        self.op.new.successors.extend(self.parts.successors[..=spec.successors.len()].iter().flatten());
    }

    #[inline]
    fn add_operands(&mut self) -> Parsed {
        let (resolution, spec) = (&self.format.resolution, &self.op.info.spec);
        if resolution.has_all_operands || resolution.has_all_operand_types {
            self.add_operands_together()?;
        } else {
            for (index, (_, source)) in resolution.values[..spec.operands.len()].iter().enumerate() {
                let own = &self.parts.values[index];
                match (&own.uses[..], self.only_type(own, source)) {
                    (&[spelled], Some(ty)) => self.op.add_operand(spelled, ty),
                    ([], _) if own.types.is_empty() && matches!(source, Source::Written | Source::Built(_)) => {}
                    _ => self.add_operand_group(index, source)?,
                }
            }
        }
        if self.format.has_operand_sizes && !resolution.has_all_operands {
            self.add_operand_sizes();
        }
        Ok(())
    }

    /// The type of a group, if the text has just one for it.
    #[inline(always)]
    fn only_type(&self, own: &Spelled, source: &Source) -> Option<Type> {
        let types = match source {
            Source::Written => &own.types,
            Source::Same(from) => &self.parts.values[from.index].types,
            _ => return None,
        };
        if let [ty] = types[..] { Some(ty) } else { None }
    }

    #[inline(never)]
    fn add_operand_group(&mut self, index: usize, source: &'a Source) -> Parsed {
        let found = self.find(index, source)?;
        let Spelled { uses, place, .. } = &self.parts.values[index];
        match found {
            Found::Each(ty) => self.op.add_operands(uses, ty),
            _ => self.p.add_typed_operands(self.op, uses, found.as_slice(&self.parts.values), *place)?,
        }
        Ok(())
    }

    #[inline(never)]
    fn add_operand_sizes(&mut self) {
        let spec = &self.op.info.spec;
        let groups = || self.parts.values.iter().zip(&spec.operands);
        let mut sizes = smallvec::SmallVec::<[(Name, Attr); 2]>::new();
        if self.op.info.traits.contains(Traits::SIZED_OPERANDS) {
            let counts = groups().map(|(values, _)| values.uses.len());
            sizes.push((Name::OPERAND_SEGMENT_SIZES, self.p.segment_sizes(counts)));
        }
        for (values, operand) in groups() {
            if let Arity::VariadicOfVariadic(name) = &operand.arity {
                sizes.push((self.p.name(name), self.p.segment_sizes(values.sizes.iter().copied())));
            }
        }
        sizes.into_iter().for_each(|(name, value)| self.add_unless_written(name, value));
    }

    /// For a format with `operands` or `type(operands)`, which pairs the whole lists.
    #[inline(never)]
    fn add_operands_together(&mut self) -> Parsed {
        let (resolution, spec) = (&self.format.resolution, &self.op.info.spec);
        let all = all_operands(spec);
        let mut types = Types::from_slice(&self.parts.values[all].types);
        if !resolution.has_all_operand_types {
            for (index, (count, source)) in resolution.values[..spec.operands.len()].iter().enumerate() {
                match self.find(index, source)? {
                    // Such a type holds for however many operands the other groups leave.
                    Found::Each(ty) if *count != Count::One => {
                        let spare = (self.parts.values[all].uses.len() + 1).saturating_sub(spec.operands.len());
                        types.extend(std::iter::repeat_n(ty, spare));
                    }
                    found => types.extend_from_slice(found.as_slice(&self.parts.values)),
                }
            }
        }
        let values = &self.parts.values;
        if resolution.has_all_operands {
            return self.p.add_typed_operands(self.op, &values[all].uses, &types, values[all].place);
        }
        let uses = values[..spec.operands.len()].iter().flat_map(|values| values.uses.iter().copied());
        let (uses, place) = (uses.collect::<smallvec::SmallVec<[_; 8]>>(), self.op.name_range);
        self.p.add_typed_operands(self.op, &uses, &types, place)
    }

    #[inline]
    fn add_results(&mut self) -> Parsed {
        let first = self.op.info.spec.operands.len();
        if let [(_, source)] = &self.format.resolution.values[first..]
            && let Some(ty) = self.only_type(&self.parts.values[first], source)
            && !self.op.info.traits.contains(Traits::SIZED_RESULTS)
        {
            self.op.add_result(ty);
            return Ok(());
        }
        self.add_result_groups(first)
    }

    #[inline(never)]
    fn add_result_groups(&mut self, first: usize) -> Parsed {
        let mut sizes = smallvec::SmallVec::<[usize; 4]>::new();
        for (index, (count, source)) in self.format.resolution.values.iter().enumerate().skip(first) {
            let found = match source {
                Source::Unknown if *count != Count::One => return self.p.give_up(),
                Source::Unknown => Found::Each(self.result_by_rule(index - first).unwrap_or(Type::UNKNOWN)),
                _ => self.find(index, source)?,
            };
            let types = found.as_slice(&self.parts.values);
            self.op.add_results(types);
            sizes.push(types.len());
        }
        if self.op.info.traits.contains(Traits::SIZED_RESULTS) {
            let sizes = self.p.segment_sizes(sizes);
            self.add_unless_written(Name::RESULT_SEGMENT_SIZES, sizes);
        }
        Ok(())
    }

    fn result_by_rule(&self, result: usize) -> Option<Type> {
        let ResultRule::Operand(group, transformer) = self.op.info.spec.result_rules.get(result)? else { return None };
        Some(transformer.transform_type(self.p.cx, self.op.new.operands.get(*group)?.written_type))
    }

    #[inline(never)]
    fn infer_results(&mut self, infer: Option<InferResults>) -> Parsed {
        let (info, new) = (self.op.info, &self.op.new);
        let operands: Types = new.operands.iter().map(|operand| operand.written_type).collect();
        match infer.map_or(Err(None), |infer| Inputs::new(self.p.cx, info, &operands, &new.attrs).infer(infer)) {
            Ok(types) => self.op.add_results(&types),
            Err(Some(message)) => return self.p.error_at(self.op.name_range, message),
            Err(None) if info.spec.results.iter().any(|result| result.arity.is_variable()) => return self.p.give_up(),
            Err(None) => {
                for result in &info.spec.results {
                    let built = result.constraint.buildable.as_ref().map(|builder| self.p.built_type(builder));
                    self.op.add_result(built.unwrap_or(Type::UNKNOWN));
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn find(&mut self, index: usize, source: &'a Source) -> Parsed<Found> {
        Ok(match source {
            Source::Written => Found::Written(index),
            Source::Same(Group { index, count: Count::Many | Count::Nested }) => Found::Written(*index),
            Source::Same(from) => Found::Each(self.first_type(*from)),
            Source::Built(builder) => Found::Each(self.p.built_type(builder)),
            Source::Derived(from, transformer) => self.derive(*from, transformer)?,
            Source::Attr(index, transformer) => {
                let ty = self.parts.attrs[*index].map_or(Type::UNKNOWN, |attr| attr.type_of(self.p.cx));
                if matches!(transformer, Expr::Subject) { Found::Each(ty) } else { self.transform(transformer, ty) }
            }
            Source::Unknown => Found::Each(Type::UNKNOWN),
        })
    }

    #[inline]
    fn first_type(&self, group: Group) -> Type {
        self.parts.values[group.index].types.first().copied().unwrap_or(Type::UNKNOWN)
    }

    /// A transformer may assume the constraint of its source, so MLIR checks that first.
    fn derive(&mut self, from: Group, transformer: &'a Expr) -> Parsed<Found> {
        let (cx, first, is_list) =
            (self.p.cx, self.first_type(from), matches!(from.count, Count::Many | Count::Nested));
        let key = (std::ptr::from_ref(transformer).addr(), first);
        if let Some(&ty) = self.p.scratch.formats.types.get(&key).filter(|_| !is_list) {
            return Ok(Found::Each(ty));
        }
        let types = &self.parts.values[from.index].types;
        if let Some(value) = value_spec(&self.op.info.spec, from.index)
            && let Some(ty) = types.iter().find(|&&ty| value.constraint.predicate.holds_for_type(cx, ty) == Some(false))
        {
            let (name, summary, ty) = (&value.name, &value.constraint.summary, ty.quoted(cx));
            return self.p.fail_at(self.op.name_range, format_args!("'{name}' must be {summary}, but got {ty}"));
        }
        Ok(if is_list { found(transformer.evaluate(cx, types[..].into())) } else { self.transform(transformer, first) })
    }

    fn transform(&mut self, transformer: &'a Expr, from: Type) -> Found {
        let found = found(transformer.evaluate(self.p.cx, from.into()));
        if let Found::Each(ty) = found {
            self.p.scratch.formats.types.insert((std::ptr::from_ref(transformer).addr(), from), ty);
        }
        found
    }
}

fn found(value: ir::spec::Datum<'_>) -> Found {
    let known = |item: &ir::spec::Datum<'_>| item.as_type().unwrap_or(Type::UNKNOWN);
    value.items().map_or(Found::Each(known(&value)), |items| Found::Listed(items.map(|item| known(&item)).collect()))
}
