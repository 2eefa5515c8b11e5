//! The bodies that the custom forms of structured ops leave out.
//!
//! A body is first drafted, which only works out types. Model files have tens of thousands of named ops, so the draft
//! becomes IR only if it will be printed, or if its types leave the verifier something to find.

use ir::{Attr, AttrKind, Context, FloatKind, NamedAttr, NewOp, OpName, RegionId, Signedness, Type, quoted_types};
use smallvec::SmallVec;
use syntax::Parser;

use crate::region_syntax::push_implicit;

#[derive(Clone, Copy)]
pub(super) enum Body {
    /// One op on floats.
    Unary(&'static str),
    Reciprocal,
    Square,
    Binary(Binary),
    Select,
    Copy,
    Fill,
    MultiplyAdd,
    /// With a zero point for each factor.
    QuantizedMultiplyAdd,
    Pool(Binary),
    Random,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    DivUnsigned,
    Max,
    Min,
    MaxUnsigned,
    MinUnsigned,
    Pow,
}

impl Binary {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "add" => Self::Add,
            "sub" => Self::Sub,
            "mul" => Self::Mul,
            "div" => Self::Div,
            "div_unsigned" => Self::DivUnsigned,
            "max" | "max_signed" => Self::Max,
            "min" | "min_signed" => Self::Min,
            "max_unsigned" => Self::MaxUnsigned,
            "min_unsigned" => Self::MinUnsigned,
            "powf" => Self::Pow,
            _ => return None,
        })
    }

    /// The op for complex numbers, floats, integers and booleans, or why there is none.
    fn ops(self) -> [Result<&'static str, &'static str>; 4] {
        let ordered = |float, integer| [Ok(float), Ok(float), Ok(integer), Ok(integer)];
        let unsigned = |op, reason| [Err(reason), Err(reason), Ok(op), Err(reason)];
        match self {
            Self::Add => ["complex.add", "arith.addf", "arith.addi", "arith.ori"].map(Ok),
            Self::Mul => ["complex.mul", "arith.mulf", "arith.muli", "arith.andi"].map(Ok),
            Self::Sub => [Ok("complex.sub"), Ok("arith.subf"), Ok("arith.subi"), Err("sub with bools")],
            Self::Div => [Ok("complex.div"), Ok("arith.divf"), Ok("arith.divsi"), Err("div with bools")],
            Self::Max => ordered("arith.maximumf", "arith.maxsi"),
            Self::Min => ordered("arith.minimumf", "arith.minsi"),
            Self::DivUnsigned => unsigned("arith.divui", "unsigned div not on uint"),
            Self::MaxUnsigned => unsigned("arith.maxui", "unsigned max not on uint"),
            Self::MinUnsigned => unsigned("arith.minui", "unsigned min not on uint"),
            Self::Pow => [Ok("math.powf"); 4],
        }
    }
}

impl Body {
    /// By the name of an elementwise op, or of a kind of `linalg.elementwise`.
    pub fn of_function(name: &str) -> Option<Self> {
        Some(match name {
            "abs" => Self::Unary("math.absf"),
            "ceil" => Self::Unary("math.ceil"),
            "erf" => Self::Unary("math.erf"),
            "exp" => Self::Unary("math.exp"),
            "floor" => Self::Unary("math.floor"),
            "log" => Self::Unary("math.log"),
            "negf" => Self::Unary("arith.negf"),
            "round" => Self::Unary("math.round"),
            "rsqrt" => Self::Unary("math.rsqrt"),
            "sqrt" => Self::Unary("math.sqrt"),
            "tanh" => Self::Unary("math.tanh"),
            "reciprocal" => Self::Reciprocal,
            "square" => Self::Square,
            "select" => Self::Select,
            "copy" => Self::Copy,
            "fill" => Self::Fill,
            _ => Self::Binary(Binary::named(name)?),
        })
    }

    /// How many operands the op must have, its output among them.
    pub fn arguments(self) -> usize {
        match self {
            Self::Unary(_) | Self::Reciprocal | Self::Square | Self::Copy | Self::Fill => 2,
            Self::Binary(_) | Self::MultiplyAdd | Self::Pool(_) => 3,
            Self::Select | Self::Random => 4,
            Self::QuantizedMultiplyAdd => 5,
        }
    }
}

/// An argument, or the result of a step, by its place among all of them.
type Id = usize;
/// The error is MLIR's message.
type Drafted = Result<Id, String>;

struct Step<'a> {
    name: &'a str,
    operands: SmallVec<[Id; 2]>,
    attrs: Vec<NamedAttr>,
}

pub(super) struct Draft<'a> {
    cx: &'a Context,
    arguments: usize,
    types: SmallVec<[Type; 16]>,
    steps: SmallVec<[Step<'a>; 4]>,
    /// Whether a step may break the rules of its op.
    is_suspect: bool,
}

/// What a structured op's body sees of an operand.
pub(super) fn argument_type(cx: &Context, operand: Type) -> Type {
    let is_indexed = operand.rank(cx).is_some() && !operand.is_vector(cx);
    if is_indexed { operand.element_or_self(cx) } else { operand }
}

impl<'a> Draft<'a> {
    pub fn new(cx: &'a Context, arguments: impl IntoIterator<Item = Type>) -> Self {
        let types: SmallVec<[Type; 16]> = arguments.into_iter().collect();
        let is_suspect = types.iter().any(|ty| ty.signedness(cx).is_some_and(|sign| sign != Signedness::Signless));
        Self { cx, arguments: types.len(), types, steps: SmallVec::new(), is_suspect }
    }

    pub fn step(&mut self, name: &'a str, operands: &[Id], ty: Type, attrs: Vec<NamedAttr>) -> Id {
        self.steps.push(Step { name, operands: operands.into(), attrs });
        self.types.push(ty);
        self.types.len() - 1
    }

    /// Gives the value to yield. There must be as many arguments as `body` takes.
    pub fn compute(&mut self, body: Body, casts_unsigned: bool) -> Drafted {
        let output = self.arguments - 1;
        let (ty, input) = (self.types[output], self.types[0]);
        match body {
            Body::Unary(_) | Body::Reciprocal | Body::Square if !input.is_float(self.cx) => {
                Err("unsupported non numeric type".to_owned())
            }
            Body::Unary(name) => Ok(self.apply(name, &[0], input)),
            Body::Reciprocal => {
                let one = self.float(1.0, input);
                self.binary(Binary::Div, one, 0)
            }
            Body::Square => self.binary(Binary::Mul, 0, 0),
            Body::Binary(function) => self.binary(function, 0, 1),
            Body::Select => {
                self.is_suspect |= input != Type::I1 || self.types[1] != self.types[2];
                Ok(self.apply("arith.select", &[0, 1, 2], self.types[2]))
            }
            Body::Copy => Ok(self.cast(0, ty, casts_unsigned)),
            Body::Fill => Ok(0),
            Body::MultiplyAdd | Body::QuantizedMultiplyAdd => {
                let mut factors = [0, 1];
                for (index, factor) in factors.iter_mut().enumerate() {
                    *factor = self.cast(index, ty, casts_unsigned);
                    if matches!(body, Body::QuantizedMultiplyAdd) {
                        let zero_point = self.cast(index + 2, ty, false);
                        *factor = self.binary(Binary::Sub, *factor, zero_point)?;
                    }
                }
                let product = self.binary(Binary::Mul, factors[0], factors[1])?;
                self.binary(Binary::Add, output, product)
            }
            Body::Pool(combine) => {
                let value = self.cast(0, ty, matches!(combine, Binary::MaxUnsigned | Binary::MinUnsigned));
                self.binary(combine, output, value)
            }
            Body::Random => self.random(),
        }
    }

    /// Two rounds of a linear congruential generator over the indices, scaled into the range of the first arguments.
    fn random(&mut self) -> Drafted {
        let (cx, low, high, seed, output) = (self.cx, 0, 1, 2, 3);
        let integer = |draft: &mut Self, value: i64, ty| {
            let constant = draft.constant(cx.integer_attr(value, Type::I64), Type::I64);
            draft.cast(constant, ty, false)
        };
        let offset = integer(self, i32::MAX.into(), Type::F64);
        let [column, row] = [1, 0].map(|dim| {
            let dim = vec![(cx.name("dim"), cx.integer_attr(dim, Type::I64))];
            let index = self.step("linalg.index", &[], Type::INDEX, dim);
            self.cast(index, Type::I32, false)
        });
        let mut state = seed;
        for index in [row, column] {
            state = self.binary(Binary::Add, index, state)?;
            for (function, constant) in [(Binary::Mul, 1_103_515_245), (Binary::Add, 12345)] {
                let constant = integer(self, constant, Type::I32);
                state = self.binary(function, state, constant)?;
            }
        }
        let state = self.cast(state, Type::F64, false);
        let positive = self.binary(Binary::Add, offset, state)?;
        let range = self.binary(Binary::Sub, high, low)?;
        let unit = self.float(2.328_306_4e-10, Type::F64);
        let scale = self.binary(Binary::Mul, range, unit)?;
        let scaled = self.binary(Binary::Mul, positive, scale)?;
        let value = self.binary(Binary::Add, scaled, low)?;
        Ok(self.cast(value, self.types[output], false))
    }

    fn apply(&mut self, name: &'static str, operands: &[Id], ty: Type) -> Id {
        self.step(name, operands, ty, Vec::new())
    }

    fn constant(&mut self, value: Attr, ty: Type) -> Id {
        self.step("arith.constant", &[], ty, vec![(self.cx.name("value"), value)])
    }

    fn float(&mut self, value: f64, ty: Type) -> Id {
        let bits = ty.float_kind(self.cx).unwrap_or(FloatKind::F64).from_f64(value);
        self.constant(self.cx.attr(AttrKind::Float { bits, ty }), ty)
    }

    fn binary(&mut self, function: Binary, left: Id, right: Id) -> Drafted {
        let (cx, types) = (self.cx, [self.types[left], self.types[right]]);
        let are_all = |test: fn(Type, &Context) -> bool| types.iter().all(|&ty| test(ty, cx));
        let class = if are_all(Type::is_float) {
            1
        } else if are_all(Type::is_integer) {
            2 + usize::from(are_all(|ty, cx| ty.integer_width(cx) == Some(1)))
        } else if are_all(|ty, cx| ty.complex_element(cx).is_some()) {
            0
        } else {
            let [left, right] = types.map(|ty| quoted_types(cx, [ty]));
            let wanted = "expects allComplex, allFloatingPoint, or allInteger";
            return Err(format!("Cannot build binary Linalg operation: {wanted}, got {left} and {right}"));
        };
        let name = function.ops()[class].map_err(|reason| format!("unsupported operation: {reason}"))?;
        self.is_suspect |= types[0] != types[1] || class == 0 || (class != 1 && function == Binary::Pow);
        Ok(self.apply(name, &[left, right], types[0]))
    }

    /// As in MLIR, a value that cannot be converted is left as it is.
    fn cast(&mut self, value: Id, to: Type, is_unsigned: bool) -> Id {
        let (cx, from) = (self.cx, self.types[value]);
        let by_sign = |signed, unsigned| if is_unsigned { unsigned } else { signed };
        let by_width = |wider, narrower| match to.bit_width(cx).cmp(&from.bit_width(cx)) {
            std::cmp::Ordering::Greater => Some(wider),
            std::cmp::Ordering::Less => Some(narrower),
            std::cmp::Ordering::Equal => None,
        };
        let name = match to.complex_element(cx) {
            _ if from == to => None,
            Some(part) if part.is_float(cx) => return self.cast_to_complex(value, to, part, is_unsigned),
            _ if from.is_float(cx) && to.is_float(cx) => by_width("arith.extf", "arith.truncf"),
            _ if from.is_float(cx) && to.is_integer(cx) => Some(by_sign("arith.fptosi", "arith.fptoui")),
            _ if from.is_integer(cx) && to.is_float(cx) => Some(by_sign("arith.sitofp", "arith.uitofp")),
            _ if from.is_integer(cx) && to.is_integer(cx) => {
                by_width(by_sign("arith.extsi", "arith.extui"), "arith.trunci")
            }
            _ => (from == Type::INDEX && to.is_integer(cx)).then_some("arith.index_cast"),
        };
        name.map_or(value, |name| self.apply(name, &[value], to))
    }

    fn cast_to_complex(&mut self, value: Id, to: Type, part: Type, is_unsigned: bool) -> Id {
        let (cx, from) = (self.cx, self.types[value]);
        self.is_suspect = true;
        let parts = match from.complex_element(cx) {
            Some(from) if from.is_float(cx) => {
                let parts = ["complex.re", "complex.im"].map(|name| self.apply(name, &[value], from));
                parts.map(|value| self.cast(value, part, false))
            }
            None if from.bit_width(cx).is_some() => [self.cast(value, part, is_unsigned), self.float(0.0, part)],
            _ => return value,
        };
        self.apply("complex.create", &parts, to)
    }

    /// As `build`, but the region stays empty if nothing will look at its ops.
    pub fn build_if_needed(self, p: &mut Parser<'_>, result: Id) -> RegionId {
        let is_sound = !self.is_suspect && self.types[result] == self.types[self.arguments - 1];
        if is_sound && !p.options.keep_payloads { p.empty_region() } else { self.build(p, Some(result)) }
    }

    /// A region that yields `result`.
    pub fn build(self, p: &mut Parser<'_>, result: Option<Id>) -> RegionId {
        let (cx, region) = (self.cx, p.empty_region());
        let (block, ir) = (p.ensure_block(region), p.inspect(region));
        let (arguments, results) = self.types.split_at(self.arguments);
        let mut values: SmallVec<[_; 16]> = arguments.iter().map(|&ty| ir.add_argument(block, ty)).collect();
        let last = Step { name: "linalg.yield", operands: result.into_iter().collect(), attrs: Vec::new() };
        for (index, step) in self.steps.into_iter().chain([last]).enumerate() {
            let name = cx.registry.op_named(step.name).map_or(OpName::UNREGISTERED, |info| info.name);
            let new = NewOp { attrs: step.attrs.into(), ..NewOp::new(name) };
            let new = new.with_operands(step.operands.iter().map(|&id| values[id]));
            let op = push_implicit(ir, block, new.with_results(results.get(index).copied()));
            if name == OpName::UNREGISTERED {
                ir[op].extras_mut().spelling = Some(cx.name(step.name));
            }
            values.extend_from_slice(ir[op].results());
        }
        region
    }
}
