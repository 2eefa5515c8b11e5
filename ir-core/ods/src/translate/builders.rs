//! Calls that build a type or an attribute: `$_builder.getI32Type()`, `VectorType::get(…)`.

use ir::spec::{Class, Expr};

use super::Translator;
use crate::cpp::{Name, unqualified};
use crate::index::{Entity, def_name};

impl Translator<'_, '_> {
    /// `Class::get(arguments)`.
    pub(super) fn construct(&mut self, class: &str, arguments: &[Expr]) -> Option<Expr> {
        let (name, is_type) = match self.index.find(class, self.scope)? {
            Entity::Def(def) => (def_name(def), def.is_a("TypeDef")),
            Entity::Builtin => (unqualified(class).to_owned(), class.ends_with("Type")),
            Entity::EnumAttr(info) => {
                return Some(scalar_attr(integer_type(info.int("bitwidth")?), arguments.first()?));
            }
            _ => return None,
        };
        if let (Some(element), [values]) = (dense_array_element(&name), arguments) {
            return Some(attr("DenseArrayAttr", vec![element, values.clone()]));
        }
        Some(if is_type { Expr::MakeType(name, arguments.into()) } else { Expr::MakeAttr(name, arguments.into()) })
    }

    pub(super) fn builder_method(&mut self, method: &Name, arguments: &[Expr]) -> Option<Expr> {
        if let [class] = &method.template_arguments[..] {
            return Some(
                self.construct(class, arguments)
                    .unwrap_or_else(|| self.native(&format!("{class}::get"), arguments.into())),
            );
        }
        let class = method.path.strip_prefix("get")?;
        let element = |suffix| scalar_type(class.strip_suffix(suffix)?);
        match (class, arguments) {
            ("IntegerAttr" | "FloatAttr", [ty, value]) => Some(scalar_attr(ty.clone(), value)),
            ("StringAttr", [Expr::List(empty)]) if empty.is_empty() => {
                Some(attr(class, vec![Expr::Str(String::new())]))
            }
            (_, []) if element("Type").is_some() => element("Type"),
            (_, [value]) if let Some(ty) = element("IntegerAttr").or(element("FloatAttr")).or(element("Attr")) => {
                Some(scalar_attr(ty, value))
            }
            (_, [Expr::List(items)]) if class.ends_with("ArrayAttr") && !class.starts_with("Dense") => {
                let items = items.iter().map(|item| match (element("ArrayAttr"), class) {
                    (Some(ty), _) => scalar_attr(ty, item),
                    (None, "StrArrayAttr") => attr("StringAttr", vec![item.clone()]),
                    (None, "ArrayAttr") => item.clone(),
                    (None, _) => Expr::Unknown,
                });
                Some(attr("ArrayAttr", vec![Expr::List(items.collect())]))
            }
            ("AffineMapArrayAttr", [maps]) => Some(attr("ArrayAttr", vec![maps.clone()])),
            _ => self.construct(&format!("::{class}"), arguments),
        }
    }
}

fn attr(class: &str, arguments: Vec<Expr>) -> Expr {
    Expr::MakeAttr(class.to_owned(), arguments)
}

/// An integer or float attribute, as its type decides.
pub fn scalar_attr(ty: Expr, value: &Expr) -> Expr {
    let is_value_initialized = matches!(value, Expr::List(items) if items.is_empty());
    let is_float = matches!(&ty, Expr::MakeType(class, _) if class.contains("Float"));
    let value = if is_value_initialized { Expr::Int(0) } else { value.clone() };
    attr(if is_float { "FloatAttr" } else { "IntegerAttr" }, vec![ty, value])
}

pub fn integer_type(width: i64) -> Expr {
    Expr::MakeType("IntegerType".to_owned(), vec![Expr::Int(width)])
}

/// The type that a part of a method's name stands for: `I32`, `UI8`, `F16`, `Bool`, `Index`.
fn scalar_type(name: &str) -> Option<Expr> {
    let width = |prefix| name.strip_prefix(prefix)?.parse().ok();
    let with_sign = |width, is_signed| Expr::MakeType("IntegerType".to_owned(), vec![Expr::Int(width), is_signed]);
    match name {
        "Bool" => Some(integer_type(1)),
        "Index" => Some(Expr::MakeType("IndexType".to_owned(), Vec::new())),
        _ => (width("I").map(integer_type))
            .or_else(|| width("SI").map(|width| with_sign(width, Expr::True)))
            .or_else(|| width("UI").map(|width| with_sign(width, Expr::False)))
            .or_else(|| Some(Expr::MakeType(float_class(name)?, Vec::new()))),
    }
}

/// The class of the float type that methods abbreviate as `F32`, `BF16` or `F8E5M2`.
pub fn float_class(short: &str) -> Option<String> {
    let class = match short {
        "BF16" => "BFloat16Type".to_owned(),
        "TF32" => "FloatTF32Type".to_owned(),
        _ => format!("Float{}Type", short.strip_prefix("Float").or(short.strip_prefix('F'))?),
    };
    Class::builtin_names().any(|name| name == class).then_some(class)
}

/// The element type of a class such as `DenseI64ArrayAttr`.
pub fn dense_array_element(class: &str) -> Option<Expr> {
    scalar_type(class.strip_prefix("Dense")?.strip_suffix("ArrayAttr")?)
}
