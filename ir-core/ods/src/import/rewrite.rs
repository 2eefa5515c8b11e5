//! `Pattern` records.

use ir::spec::Expr;
use tablegen::{Dag, DagArg, Record, Records, Value};

use super::{Importer, code, dag_entries, text, undecorated};
use crate::index;
use crate::rewrite::{Argument, Condition, Maker, Matcher, OpMaker, OpMatcher, RewriteRule};
use crate::translate::{integer_type, scalar_attr};

/// Each doubles the rules. A later one is left undecided.
const MOST_EITHERS: u32 = 6;
/// Below this depth, a dag counts as native code.
const MOST_DEPTH: usize = 32;

impl<'r> Importer<'_, 'r> {
    /// None if the record is malformed in a way that MLIR's own generator refuses.
    pub(super) fn rewrite_rules(&mut self, record: Record<'r>) -> Vec<RewriteRule> {
        let (mut rules, mut swaps, mut orders) = (Vec::new(), 0, 1);
        while swaps < orders {
            let mut reader = Reader { importer: self, records: record.records(), swaps, eithers: 0, ops: 0 };
            rules.extend(reader.rule(record));
            (swaps, orders) = (swaps + 1, 1 << reader.eithers);
        }
        rules
    }
}

struct Reader<'i, 'a, 'r> {
    importer: &'i mut Importer<'a, 'r>,
    records: &'r Records,
    /// A bit for each `either`, which says whether its operands change places.
    swaps: u32,
    eithers: u32,
    /// How many ops the source pattern has.
    ops: i64,
}

fn symbol(name: &Option<std::sync::Arc<str>>) -> Option<String> {
    name.as_deref().filter(|name| *name != "_").map(str::to_owned)
}

fn arguments_of(op: Record<'_>) -> Option<Vec<Argument>> {
    let mut operands = 0..;
    let argument = |(name, entry): (&str, _)| match undecorated(entry).is_a("TypeConstraint") {
        true => operands.next().map(Argument::Operand),
        false => Some(Argument::Attribute(name.to_owned())),
    };
    dag_entries(op, "arguments").ok()?.into_iter().map(argument).collect()
}

impl<'r> Reader<'_, '_, 'r> {
    fn operator(&self, dag: &Dag) -> Option<Record<'r>> {
        self.records.resolve(&dag.operator)
    }

    /// The dag, if it is the directive of this name.
    fn directive<'d>(&self, value: &'d Value, name: &str) -> Option<&'d Dag> {
        value.as_dag().filter(|dag| self.operator(dag).is_some_and(|operator| operator.name() == name))
    }

    fn rule(&mut self, record: Record<'r>) -> Option<RewriteRule> {
        let source = record.dag("sourcePattern")?;
        self.importer.scope = index::namespace(self.operator(source)?);
        let source = self.op_matcher(source, 0)?;
        let dags = |field| record.list(field).unwrap_or_default().iter().filter_map(Value::as_dag);
        let added = record.dag("benefitDelta").and_then(|dag| dag.args.first()?.value.as_int());
        Some(RewriteRule {
            name: if record.is_anonymous() { "" } else { record.name() }.to_owned(),
            origin: self.importer.origin(record),
            benefit: self.ops.saturating_add(added.unwrap_or_default()),
            source,
            conditions: dags("constraints").map(|dag| self.condition(dag)).collect(),
            results: dags("resultPatterns").map(|dag| self.dag_maker(dag, 0)).collect::<Option<_>>()?,
            has_supplements: dags("supplementalPatterns").next().is_some(),
        })
    }

    fn condition(&mut self, dag: &Dag) -> Condition {
        let subject = dag.args.first().map_or(&dag.name, |first| &first.name);
        let constraint = self.operator(dag).filter(|constraint| constraint.is_a("TypeConstraint"));
        let predicate = constraint.map_or(Expr::Unknown, |it| self.importer.constraint(it).predicate);
        Condition { symbol: symbol(subject).unwrap_or_default(), predicate }
    }

    fn op_matcher(&mut self, dag: &Dag, depth: usize) -> Option<OpMatcher> {
        let (op, mut matchers) = (self.operator(dag)?, Vec::new());
        self.ops += 1;
        for argument in &dag.args {
            let Some(either) = self.directive(&argument.value, "either") else {
                matchers.push(self.matcher(argument, depth)?);
                continue;
            };
            let [first, second] = &either.args[..] else { return None };
            if self.eithers == MOST_EITHERS {
                matchers.extend([Matcher::Native, Matcher::Native]);
                continue;
            }
            let is_swapped = self.swaps >> self.eithers & 1 == 1;
            self.eithers += 1;
            let (first, second) = (self.matcher(first, depth)?, self.matcher(second, depth)?);
            matchers.extend(if is_swapped { [second, first] } else { [first, second] });
        }
        let arguments = arguments_of(op).filter(|arguments| arguments.len() == matchers.len())?;
        let arguments = arguments.into_iter().zip(matchers).collect();
        Some(OpMatcher { op: index::op_name(op)?, symbol: symbol(&dag.name), arguments })
    }

    fn matcher(&mut self, argument: &DagArg, depth: usize) -> Option<Matcher> {
        let Some(dag) = argument.value.as_dag() else {
            let predicate = match self.records.resolve(&argument.value) {
                Some(constraint) if constraint.is_a("Constraint") => self.importer.constraint(constraint).predicate,
                None if argument.value.is_unset() => Expr::True,
                _ => Expr::Unknown,
            };
            return Some(Matcher::Leaf { symbol: symbol(&argument.name), predicate });
        };
        Some(match self.operator(dag)? {
            _ if depth == MOST_DEPTH => Matcher::Native,
            op if op.is_a("Op") => Matcher::DefinedBy(self.op_matcher(dag, depth + 1)?),
            directive if directive.name() == "variadic" => Matcher::Variadic {
                symbol: symbol(&dag.name),
                items: dag.args.iter().map(|item| self.matcher(item, depth + 1)).collect::<Option<_>>()?,
            },
            _ => Matcher::Native,
        })
    }

    fn makers<'d>(&mut self, arguments: impl IntoIterator<Item = &'d DagArg>, depth: usize) -> Option<Vec<Maker>> {
        arguments.into_iter().map(|argument| self.maker(argument, depth + 1)).collect()
    }

    fn maker(&mut self, argument: &DagArg, depth: usize) -> Option<Maker> {
        let constant = match (&argument.value, self.records.resolve(&argument.value)) {
            (Value::Dag(dag), _) => return self.dag_maker(dag, depth),
            (Value::Unset, _) => return symbol(&argument.name).map(Maker::Symbol),
            (Value::String(builder), _) => return Some(Maker::Type(self.importer.translator().snippet(builder))),
            (_, Some(constant)) if constant.is_a("ConstantAttr") => {
                let builder = constant.record("attr").and_then(|attr| code(attr, "constBuilderCall"));
                builder
                    .map(|builder| self.importer.translator().snippet(&builder.replace("$0", text(constant, "value"))))
            }
            (_, Some(case)) if case.is_a("EnumCase") => (case.int("width").zip(case.int("value")))
                .map(|(width, value)| scalar_attr(integer_type(width), &Expr::Int(value))),
            _ => None,
        };
        Some(Maker::Constant(constant.unwrap_or(Expr::Unknown)))
    }

    fn dag_maker(&mut self, dag: &Dag, depth: usize) -> Option<Maker> {
        let (operator, symbol) = (self.operator(dag)?, symbol(&dag.name));
        if depth > MOST_DEPTH {
            return Some(Maker::Native { symbol, arguments: Vec::new(), returns: 1 });
        }
        let types = dag.args.iter().find_map(|argument| self.directive(&argument.value, "returnType"));
        let is_trailing =
            |it: &DagArg| ["location", "returnType"].iter().any(|n| self.directive(&it.value, n).is_some());
        let arguments: Vec<_> = dag.args.iter().filter(|argument| !is_trailing(argument)).collect();
        let mut makers = self.makers(arguments, depth)?;
        Some(match operator.name() {
            "replaceWithValue" => makers.pop()?,
            "variadic" => Maker::Variadic(makers),
            _ if operator.is_a("Op") => {
                let arguments = arguments_of(operator).filter(|arguments| arguments.len() == makers.len())?;
                Maker::Op(OpMaker {
                    op: index::op_name(operator)?,
                    symbol,
                    arguments: arguments.into_iter().zip(makers).collect(),
                    results: dag_entries(operator, "results").ok()?.len(),
                    types: types.and_then(|types| self.makers(&types.args, depth)),
                })
            }
            _ => {
                let returns = operator.int("numReturns").unwrap_or(1).clamp(0, u8::MAX.into());
                Maker::Native { symbol, arguments: makers, returns: returns as usize }
            }
        })
    }
}
