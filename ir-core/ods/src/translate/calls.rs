//! Calls of functions and methods from MLIR's and LLVM's C++ API.

use ir::spec::{BinaryOp, Class, Expr, Function, Part};

use super::simplify::{all_of, any_of, binary, choose, not, with};
use super::{Translator, builders};
use crate::cpp::{self, Cpp, Name, normalized, unqualified};
use crate::index::{Entity, is_getter};

const MAX_INLININGS: usize = 4;

impl Translator<'_, '_> {
    pub(super) fn call(&mut self, callee: &Cpp, arguments: &[Cpp]) -> Expr {
        match callee {
            Cpp::Name(name) => self.function(name, arguments),
            Cpp::Member(receiver, method) => self.method(receiver, method, arguments),
            Cpp::Lambda(parameters, body) => {
                let arguments = self.exprs(arguments);
                self.apply(parameters, body, arguments)
            }
            Cpp::Call(functor, _) => match (&**functor, arguments) {
                (Cpp::Name(name), [left, right]) if unqualified(&name.path) == "equal_to" => {
                    binary(BinaryOp::Eq, self.expr(left), self.expr(right))
                }
                _ => self.unread("a call of a call's result"),
            },
            _ => self.unread("a call of a computed function"),
        }
    }

    fn function(&mut self, name: &Name, arguments: &[Cpp]) -> Expr {
        let path = normalized(&name.path);
        let path = ["llvm::", "std::"].iter().find_map(|prefix| path.strip_prefix(prefix)).unwrap_or(path);
        if let ("all_of" | "any_of" | "none_of", [list, Cpp::Lambda(parameters, body)]) = (path, arguments) {
            return self.quantifier(path, list, parameters, body);
        }
        let arguments = self.exprs(arguments);
        let size_is = |op, list: &Expr, count: &Expr| binary(op, call(Function::Size, [list]), count.clone());
        match (path, &arguments[..]) {
            ("isa", [value]) => self.isa(value, name),
            ("isa_and_nonnull" | "isa_and_present", [value]) => all_of(vec![value.clone(), self.isa(value, name)]),
            ("dyn_cast" | "dyn_cast_or_null" | "dyn_cast_if_present", [value]) => {
                choose(self.isa(value, name), value.clone(), Expr::Null)
            }
            ("bool", [value]) => not(not(value.clone())),
            ("SmallVector", [count, element]) => call(Function::Repeat, [count, element]),
            ("ArrayRef" | "SmallVector" | "TypeRange", []) => Expr::List(Vec::new()),
            ("cast" | "static_cast" | "ArrayRef" | "SmallVector" | "TypeRange" | "to_vector", [value])
            | ("StringRef" | "int64_t" | "uint64_t" | "int32_t" | "uint32_t" | "APFloat", [value])
            | ("Type" | "VectorType" | "VectorType::Builder" | "RankedTensorType::Builder", [value])
            | ("APInt", [_, value, ..]) => value.clone(),
            ("getElementTypeOrSelf", [value]) => call(Function::ElementTypeOrSelf, [value]),
            // Many dialects define this helper, each to the same effect.
            ("getI1SameShape", [ty]) => call(Function::BoolOfSameShape, [ty]),
            ("is_contained", [list, element]) => call(Function::Contains, [list, element]),
            ("getFlattenedTypes", [tuple]) => call(Function::Leaves, [tuple]),
            ("min" | "max", [a, b]) => {
                let op = if path == "min" { BinaryOp::Lt } else { BinaryOp::Gt };
                choose(binary(op, a.clone(), b.clone()), a.clone(), b.clone())
            }
            ("Type" | "Attribute", []) => Expr::Null,
            (_, []) if matches!(self.index.find(&name.path, self.scope), Some(Entity::Builtin | Entity::Def(_))) => {
                Expr::Null
            }
            ("is_sorted", [list]) => call(Function::IsSorted, [list]),
            ("isPowerOf2_32" | "isPowerOf2_64", [value]) => call(Function::IsPowerOfTwo, [value]),
            ("equal", [left, right]) => binary(BinaryOp::Eq, left.clone(), right.clone()),
            ("hasNItems", [list, count]) => size_is(BinaryOp::Eq, list, count),
            ("hasNItemsOrMore", [list, count]) => size_is(BinaryOp::Ge, list, count),
            ("hasNItemsOrLess", [list, count]) => size_is(BinaryOp::Le, list, count),
            ("hasSingleElement", [list]) => size_is(BinaryOp::Eq, list, &Expr::Int(1)),
            ("ShapedType::isDynamic", [size]) => binary(BinaryOp::Eq, size.clone(), Expr::Int(i64::MIN)),
            ("ShapedType::isStatic", [size]) => binary(BinaryOp::Ne, size.clone(), Expr::Int(i64::MIN)),
            _ => (name.path.strip_suffix("::get").and_then(|class| self.construct(class, &arguments)))
                .or_else(|| self.op_method(path, &arguments))
                .unwrap_or_else(|| self.native(&self.index.qualified(&name.path, self.scope), arguments)),
        }
    }

    fn quantifier(&mut self, function: &str, list: &Cpp, parameters: &[String], body: &Cpp) -> Expr {
        let list = Box::new(self.expr(list));
        let element = Expr::Element(self.open_loops);
        self.open_loops += 1;
        let test = Box::new(self.apply(parameters, body, vec![element]));
        self.open_loops -= 1;
        match function {
            "all_of" => Expr::All(list, test),
            "any_of" => Expr::Any(list, test),
            _ => not(Expr::Any(list, test)),
        }
    }

    fn isa(&mut self, value: &Expr, function: &Name) -> Expr {
        let tests = function.template_arguments.iter().map(|path| match self.index.find(path, self.scope) {
            _ if matches!(normalized(path), "Type" | "Attribute") => Expr::True,
            Some(Entity::EnumAttr(info)) if self.open_inlinings < MAX_INLININGS => {
                let Some(base) = info.record("baseAttrClass") else { return Expr::Unknown };
                with(value.clone(), self.inlined(|this| this.predicate(base)))
            }
            _ => {
                let class = self.index.class(path, self.scope);
                if let Class::Native(name) = &class {
                    *self.gaps.natives.entry(name.clone()).or_default() += 1;
                }
                is(value, class)
            }
        });
        any_of(tests.collect())
    }

    fn inlined(&mut self, translate: impl FnOnce(&mut Self) -> Expr) -> Expr {
        self.open_inlinings += 1;
        let result = translate(self);
        self.open_inlinings -= 1;
        result
    }

    /// A method of the op: one of `Operation`'s, a generated getter, or one defined inline.
    fn op_method(&mut self, method: &str, arguments: &[Expr]) -> Option<Expr> {
        let op = self.op?;
        let (operands, results) = (&Expr::Part(Part::Operands), &Expr::Part(Part::Results));
        if arguments.is_empty() {
            if let Some(part) = self.part(|name| is_getter(method, name)) {
                let is_attribute = matches!(part, Expr::Part(Part::Attribute(_)));
                return Some(if is_attribute { call(Function::Value, [&part]) } else { part });
            }
            if let Some(part) = self.part(|name| method.strip_suffix("Attr").is_some_and(|rest| is_getter(rest, name)))
            {
                return Some(part);
            }
        }
        Some(match (method, arguments) {
            ("getOperation", []) => Expr::Part(Part::Op),
            ("getOperands" | "getOperandTypes", []) => operands.clone(),
            ("getResults" | "getResultTypes", []) => results.clone(),
            ("getNumOperands", []) => call(Function::Size, [operands]),
            ("getNumResults", []) => call(Function::Size, [results]),
            ("getOperand", [position]) => call(Function::At, [operands, position]),
            ("getResult", [position]) => call(Function::At, [results, position]),
            ("getResult" | "getType", []) => call(Function::At, [results, &Expr::Int(0)]),
            (_, []) if self.open_inlinings < MAX_INLININGS => {
                let body = cpp::inline_method(op.class_body, method)?;
                self.inlined(|this| this.expr(&body))
            }
            _ => return None,
        })
    }

    fn method(&mut self, receiver: &Cpp, method: &Name, arguments: &[Cpp]) -> Expr {
        let mut arguments = self.exprs(arguments);
        if matches!(receiver, Cpp::Name(name) if name.path == "$_builder") {
            return self.builder_method(method, &arguments).unwrap_or_else(|| self.unread(&method.path));
        }
        let (this, name) = (self.expr(receiver), method.path.as_str());
        let class = cast_class(receiver).unwrap_or_default();
        let known = match (self.index.find(class, self.scope), name) {
            _ if this == Expr::Part(Part::Op) => self.op_method(name, &arguments),
            (_, "isa") => Some(self.isa(&this, method)),
            (_, "cast") => Some(this.clone()),
            (_, "hasTrait" | "hasPromiseOrImplementsInterface") => {
                method.template_arguments.first().map(|path| is(&this, Class::Interface(unqualified(path).to_owned())))
            }
            (Some(Entity::Def(def)), _) => {
                let parameters = def.dag("parameters").into_iter().flat_map(|dag| &dag.args);
                let parameter = parameters.filter_map(|arg| arg.name.as_deref()).find(|found| is_getter(name, found));
                let is_shaped =
                    def.record_list("traits").any(|found| found.string("cppInterfaceName") == Some("ShapedType"));
                (parameter.map(|parameter| Expr::Parameter(this.clone().into(), parameter.to_owned())))
                    .or_else(|| builtin_method(&this, name, &arguments).filter(|_| is_shaped))
            }
            // A hand-written class may mean anything by a familiar name.
            (None | Some(Entity::Interface(_)), _) if !class.is_empty() => None,
            (None, "isSigned" | "isUnsigned" | "isSignless") => None,
            _ => builtin_method(&this, name, &arguments),
        };
        known.unwrap_or_else(|| {
            arguments.insert(0, this);
            let owner = if class.is_empty() { String::new() } else { self.index.qualified(class, self.scope) };
            self.native(&format!("::{owner}::{name}"), arguments)
        })
    }
}

/// The class in `cast<Class>(value)` or `value.cast<Class>()`.
fn cast_class(cpp: &Cpp) -> Option<&str> {
    let Cpp::Call(callee, _) = cpp else { return None };
    let (Cpp::Name(name) | Cpp::Member(_, name)) = &**callee else { return None };
    let class = name.template_arguments.first()?;
    matches!(unqualified(&name.path), "cast" | "dyn_cast").then_some(class)
}

fn call<const N: usize>(function: Function, arguments: [&Expr; N]) -> Expr {
    Expr::Call(function, arguments.map(Expr::clone).into())
}

fn is(value: &Expr, class: Class) -> Expr {
    match value {
        Expr::Subject => Expr::Is(class),
        value => Expr::Isa(value.clone().into(), class),
    }
}

fn builtin_method(this: &Expr, method: &str, arguments: &[Expr]) -> Option<Expr> {
    let function = match method {
        "isInteger" => Function::IsInteger,
        "isSignlessInteger" | "isSignless" => Function::IsSignless,
        "isSignedInteger" | "isSigned" => Function::IsSigned,
        "isUnsignedInteger" | "isUnsigned" => Function::IsUnsigned,
        "getType" | "getTypes" if matches!(this, Expr::Part(Part::Operand(_) | Part::Result(_))) => {
            return Some(this.clone());
        }
        "getType" => Function::TypeOf,
        "getTypes" => Function::Members,
        "getTypeID" => Function::ClassOf,
        "getWidth" | "getIntOrFloatBitWidth" => Function::BitWidth,
        "getElementType" => Function::ElementType,
        "hasRank" => Function::HasRank,
        "hasStaticShape" if arguments.is_empty() => Function::HasStaticShape,
        "getRank" => Function::Rank,
        "getShape" => Function::Shape,
        "getScalableDims" => Function::ScalableDims,
        "getNumElements" => Function::NumElements,
        "isStrided" => Function::IsStrided,
        "getInputs" => Function::Inputs,
        "getResults" => Function::Outputs,
        "setElementType" => Function::WithElementType,
        "setShape" if arguments.len() == 1 => Function::WithShape,
        "setDim" => Function::WithDim,
        "dropDim" => Function::WithoutDim,
        "getValue" | "asArrayRef" => Function::Value,
        "getInt" | "getSInt" => Function::Signed,
        "getUInt" => Function::Unsigned,
        "size" => Function::Size,
        "drop_front" if arguments.is_empty() => Function::DropFront,
        "drop_back" if arguments.is_empty() => Function::DropBack,
        _ => return derived_method(this, method, arguments),
    };
    Some(Expr::Call(function, std::iter::once(this).chain(arguments).cloned().collect()))
}

/// Methods that are a combination of others.
fn derived_method(this: &Expr, method: &str, arguments: &[Expr]) -> Option<Expr> {
    let of = |function| call(function, [this]);
    let is_builtin = |name: &str| is(this, Class::Builtin(name.to_owned()));
    // An `APInt` here is always an attribute's value, and the attribute knows its width.
    let bits = |function| match this {
        Expr::Call(Function::Value, attribute) => Expr::Call(function, attribute.clone()),
        _ => this.clone(),
    };
    let compare = |op, left, right| binary(op, left, Expr::Int(right));
    let scalable = |value| call(Function::Contains, [&of(Function::ScalableDims), &value]);
    Some(match (method, arguments) {
        ("isIndex", []) => is_builtin("IndexType"),
        ("isFloat", []) => is_builtin("FloatType"),
        ("isFloat", [width]) => {
            all_of(vec![is_builtin("FloatType"), binary(BinaryOp::Eq, of(Function::BitWidth), width.clone())])
        }
        ("isIntOrIndex", []) => any_of(vec![of(Function::IsInteger), is_builtin("IndexType")]),
        ("isIntOrFloat", []) => any_of(vec![of(Function::IsInteger), is_builtin("FloatType")]),
        ("isSignlessIntOrIndex", []) => any_of(vec![of(Function::IsSignless), is_builtin("IndexType")]),
        ("isSignlessIntOrFloat", []) => any_of(vec![of(Function::IsSignless), is_builtin("FloatType")]),
        ("isIntOrIndexOrFloat", []) => {
            any_of(vec![of(Function::IsInteger), is_builtin("IndexType"), is_builtin("FloatType")])
        }
        ("isSignlessIntOrIndexOrFloat", []) => {
            any_of(vec![of(Function::IsSignless), is_builtin("IndexType"), is_builtin("FloatType")])
        }
        ("getElementTypeBitWidth", []) => call(Function::BitWidth, [&of(Function::ElementType)]),
        ("getDimSize", [position]) => call(Function::At, [&of(Function::Shape), position]),
        ("isScalable", []) => scalable(Expr::True),
        ("allDimsScalable", []) => all_of(vec![scalable(Expr::True), not(scalable(Expr::False))]),
        ("getNumInputs", []) => call(Function::Size, [&of(Function::Inputs)]),
        ("getNumResults", []) => call(Function::Size, [&of(Function::Outputs)]),
        ("getInput", [position]) => call(Function::At, [&of(Function::Inputs), position]),
        ("getResult", [position]) => call(Function::At, [&of(Function::Outputs), position]),
        ("clone", [shape @ Expr::List(_)]) => call(Function::WithShape, [this, shape]),
        ("clone", [element]) | ("cloneWith", [Expr::Null, element]) => call(Function::WithElementType, [this, element]),
        ("cloneWith", [Expr::List(shape), element]) if shape.is_empty() => {
            call(Function::WithElementType, [this, element])
        }
        ("scaleElementBitwidth", [scale]) => {
            let width = call(Function::BitWidth, [&of(Function::ElementType)]);
            let scaled = Expr::MakeType("IntegerType".to_owned(), vec![binary(BinaryOp::Mul, width, scale.clone())]);
            let holds_integers = call(Function::IsSignless, [&of(Function::ElementType)]);
            choose(holds_integers, call(Function::WithElementType, [this, &scaled]), Expr::Unknown)
        }
        ("getSExtValue", []) => bits(Function::Signed),
        ("getZExtValue", []) => bits(Function::Unsigned),
        ("isNegative", []) => compare(BinaryOp::Lt, bits(Function::Signed), 0),
        ("isNonNegative", []) => compare(BinaryOp::Ge, bits(Function::Signed), 0),
        ("isStrictlyPositive", []) => compare(BinaryOp::Gt, bits(Function::Signed), 0),
        ("isZero", []) => compare(BinaryOp::Eq, bits(Function::Signed), 0),
        ("isPowerOf2", []) => call(Function::IsPowerOfTwo, [&bits(Function::Unsigned)]),
        ("eq", [Expr::Int(value)]) => {
            compare(BinaryOp::Eq, bits(if *value < 0 { Function::Signed } else { Function::Unsigned }), *value)
        }
        ("isIdentity", []) => match this {
            Expr::Native(name, memref) if name.ends_with("MemRefType::getLayout") => {
                Expr::Call(Function::HasIdentityLayout, memref.clone())
            }
            _ => return None,
        },
        ("getBlocks", []) => this.clone(),
        ("empty", []) => compare(BinaryOp::Eq, of(Function::Size), 0),
        ("hasOneBlock", []) => compare(BinaryOp::Eq, of(Function::Size), 1),
        ("front", []) => call(Function::At, [this, &Expr::Int(0)]),
        ("back", []) => call(Function::At, [this, &compare(BinaryOp::Sub, of(Function::Size), 1)]),
        (_, []) => is_builtin(&builders::float_class(method.strip_prefix("is")?)?),
        _ => return None,
    })
}
