//! From `irdl.dialect` ops to definitions. The IR may have errors, each of which costs one definition at most.

use ir::spec::Arity;
use ir::{Attr, Op, ValueId};
use rustc_hash::FxHashMap;

use super::{Constraint, Definition, IrdlDialect, RegionRule};

/// The dialects that are defined anywhere within `root`.
pub fn load(root: Op<'_>) -> Vec<IrdlDialect> {
    let dialects: Vec<_> = root.walk().filter(|op| op.name_text() == "irdl.dialect").collect();
    let members = dialects.iter().flat_map(|&dialect| body(dialect));
    let sigils = members.filter_map(|member| match member.name_text() {
        "irdl.type" => Some((full_name(member)?, '!')),
        "irdl.attribute" => Some((full_name(member)?, '#')),
        _ => None,
    });
    let sigils = sigils.collect();
    dialects.iter().filter_map(|&op| dialect(op, &sigils)).collect()
}

/// Of each type and attribute, by its full name.
type Sigils = FxHashMap<String, char>;

fn body(op: Op<'_>) -> impl Iterator<Item = Op<'_>> {
    op.regions().flat_map(|region| region.ops())
}

fn full_name(member: Op<'_>) -> Option<String> {
    Some(format!("{}.{}", member.parent()?.str_attr("sym_name")?, member.str_attr("sym_name")?))
}

fn dialect(op: Op<'_>, sigils: &Sigils) -> Option<IrdlDialect> {
    let name = op.str_attr("sym_name").filter(|name| !name.is_empty() && !name.contains('.') && *name != "builtin")?;
    let mut dialect = IrdlDialect { name: name.to_owned(), ..IrdlDialect::default() };
    for member in body(op) {
        let (table, name) = match (member.name_text(), full_name(member)) {
            ("irdl.operation", Some(name)) => (&mut dialect.ops, name),
            ("irdl.type", Some(name)) => (&mut dialect.types, name),
            ("irdl.attribute", Some(name)) => (&mut dialect.attributes, name),
            _ => {
                dialect.is_incomplete = true;
                continue;
            }
        };
        let mut reader = Reader { sigils, positions: FxHashMap::default(), definition: Definition::default() };
        let is_read = body(member).try_for_each(|part| reader.part(part)).is_some();
        table.insert(
            name,
            if is_read { reader.definition } else { Definition { is_unread: true, ..Default::default() } },
        );
    }
    Some(dialect)
}

struct Reader<'s> {
    sigils: &'s Sigils,
    positions: FxHashMap<ValueId, usize>,
    definition: Definition,
}

impl Reader<'_> {
    /// The constraints that its operands stand for. One that is not defined above it has no valid position.
    fn operands(&self, op: Op<'_>) -> Vec<usize> {
        op.operands().map(|value| self.positions.get(&value.id).copied().unwrap_or(usize::MAX)).collect()
    }

    fn labelled<T>(&self, op: Op<'_>, labels: &[Attr], label: impl Fn(Attr) -> Option<T>) -> Option<Vec<(T, usize)>> {
        let operands = Some(self.operands(op)).filter(|operands| operands.len() == labels.len())?;
        labels.iter().zip(operands).map(|(&attr, operand)| Some((label(attr)?, operand))).collect()
    }

    fn named(&self, op: Op<'_>, names: &str) -> Option<Vec<(String, usize)>> {
        self.labelled(op, op.array_attr(names)?, |name| name.as_str(op.cx()).map(str::to_owned))
    }

    fn counted(&self, op: Op<'_>) -> Option<Vec<(Arity, usize)>> {
        let cx = op.cx();
        let arities = op.attr("variadicity")?.param(cx, "value").and_then(|list| list.as_array(cx));
        let arity =
            |attr: Attr| [Arity::Single, Arity::Optional, Arity::Variadic].get(attr.as_enum(cx)? as usize).cloned();
        self.labelled(op, arities.unwrap_or_default(), arity)
    }

    fn part(&mut self, op: Op<'_>) -> Option<()> {
        match (op.name_text(), op.result_at(0)) {
            (_, Some(result)) => {
                let constraint = self.constraint(op).unwrap_or(Constraint::Unknown);
                self.positions.insert(result.id, self.definition.constraints.len());
                self.definition.constraints.push(constraint);
            }
            ("irdl.parameters", _) => self.definition.parameters = self.named(op, "names")?,
            ("irdl.attributes", _) => self.definition.attributes = self.named(op, "attributeValueNames")?,
            ("irdl.operands", _) => self.definition.operands = self.counted(op)?,
            ("irdl.results", _) => self.definition.results = self.counted(op)?,
            ("irdl.regions", _) if !op.data().is_guessed() => {
                let rule = |region: Op<'_>| RegionRule {
                    blocks: region.int_attr("numberOfBlocks"),
                    arguments: region.has_attr("constrainedArguments").then(|| self.operands(region)),
                };
                self.definition.regions =
                    op.operands().map(|it| it.defining_op().map(rule).unwrap_or_default()).collect();
            }
            _ => return None,
        }
        Some(())
    }

    fn constraint(&self, op: Op<'_>) -> Option<Constraint> {
        let cx = op.cx();
        let referred = |name| {
            let [dialect, member] = op.attr(name)?.as_symbol_ref(cx)? else { return None };
            let name = format!("{}.{}", dialect.as_str(cx)?, member.as_str(cx)?);
            self.sigils.get(&name).map(|sigil| format!("{sigil}{name}"))
        };
        let spelled = || op.str_attr("base_name").filter(|name| name.starts_with(['!', '#'])).map(str::to_owned);
        Some(match op.name_text() {
            _ if op.data().is_guessed() => return None,
            "irdl.any" => Constraint::Any,
            "irdl.is" => Constraint::Is(op.attr("expected").filter(|attr| attr.is_exact())?.show(cx).to_string()),
            "irdl.any_of" => Constraint::AnyOf(self.operands(op)),
            "irdl.all_of" => Constraint::AllOf(self.operands(op)),
            "irdl.base" => Constraint::Base(referred("base_ref").or_else(spelled)?),
            "irdl.parametric" => Constraint::Parametric(referred("base_type")?, self.operands(op)),
            _ => return None,
        })
    }
}
