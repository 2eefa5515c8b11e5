//! C++ snippets, from text to verdict.

use ir::spec::{Datum, NativeFn, OpSpec, TypeRelation};
use ir::{Attr, Context, DYNAMIC, DefName, Type, TypeKind};

use crate::{context, import, registry};

const DEFS: &str = r#"
    def Mode : EnumInfo<"Mode", [Case<"slow", 0>, Case<"fast", 4>]>;
    def ModeAttr : AttrDef<"ModeAttr", "mode", (ins "Mode":$value)>;
    def Sized : TypeInterface<"Sized">;
    def Box : TypeDef<"BoxType", "box", (ins "::mlir::Type":$content, "unsigned":$address_space)> { let traits = [Sized]; }
"#;

/// The op `toy.op` whose remaining template arguments are `rest`.
fn op(rest: &str) -> (Context, OpSpec) {
    let import = import(&format!("{DEFS} def Toy_Op : Op<\"op\", {rest}>;"));
    let spec = import.dialects[0].ops["toy.op"].clone();
    let is_even: NativeFn =
        |cx, arguments| Datum::from(arguments[0].as_type().and_then(|ty| Some(ty.bit_width(cx)? % 2 == 0)));
    (context(registry(import).with_natives([("toy::isEven", is_even)])), spec)
}

fn verdicts<const N: usize>(predicate: &str, types: impl Fn(&Context) -> [Type; N]) -> [Option<bool>; N] {
    let (cx, spec) = op(&format!("(ins TypeConstraint<{predicate}>:$x)"));
    types(&cx).map(|ty| spec.operands[0].constraint.predicate.holds_for_type(&cx, ty))
}

fn attr_verdicts<const N: usize>(text: &str, attrs: impl Fn(&Context) -> [Attr; N]) -> [Option<bool>; N] {
    let (cx, spec) = op(&format!("(ins Attr<[{{ {text} }}]>:$x)"));
    attrs(&cx).map(|attr| spec.attributes[0].constraint.predicate.holds_for_attr(&cx, attr))
}

fn boxed(cx: &Context, content: Type, space: i64) -> Type {
    cx.dialect_type(DefName::new("toy.box"), &[Some(cx.type_attr(content)), Some(cx.integer_attr(space, Type::I64))])
}

fn opaque(cx: &Context, text: &str) -> Type {
    cx.ty(TypeKind::Opaque(text.into()))
}

const YES: Option<bool> = Some(true);
const NO: Option<bool> = Some(false);

#[test]
fn a_container_predicate_is_assembled_from_text() {
    let predicate = r#"And<[CPred<"::llvm::isa<::mlir::VectorType>($_self)">,
        Concat<"[](::mlir::Type e) { return ", Subst<"$_self", "e", CPred<"$_self.isF32() || $_self.isSignlessInteger(8)">>,
               "; }(::llvm::cast<::mlir::ShapedType>($_self).getElementType())">]>"#;
    let types =
        |cx: &Context| [Type::F32, Type::I8, Type::I16, Type::UNKNOWN].map(|element| cx.vector_type(&[2], element));
    assert_eq!(verdicts(predicate, types), [YES, YES, NO, None]);
    assert_eq!(verdicts(predicate, |_| [Type::F32, Type::UNKNOWN]), [NO, None]);
}

#[test]
fn an_unreadable_leaf_is_unknown_and_spares_the_rest() {
    let (known, unreadable) = (r#"CPred<"$_self.isIndex()">"#, r#"CPred<"for (;;) @">"#);
    assert_eq!(verdicts(&format!("Or<[{unreadable}, {known}]>"), |_| [Type::INDEX, Type::I1]), [YES, None]);
    assert_eq!(verdicts(&format!("And<[{unreadable}, {known}]>"), |_| [Type::INDEX, Type::I1]), [None, NO]);
}

#[test]
fn a_snippet_nested_without_end_is_unknown() {
    for (open, close) in [("(", ")"), ("!", ""), ("", ".front()"), ("", " + 1"), ("[]{ return ", "; }()")] {
        let text = format!("{}$_self{}", open.repeat(20_000), close.repeat(20_000));
        assert_eq!(verdicts(&format!("CPred<\"{text}\">"), |_| [Type::I1]), [None]);
    }
}

#[test]
fn variables_that_double_do_not_exhaust_memory() {
    let text = format!("[]{{ auto a = $_self; {} return a; }}()", "auto a = a + a; ".repeat(60));
    assert_eq!(verdicts(&format!("CPred<\"{text}\">"), |_| [Type::I1]), [None]);
}

#[test]
fn a_lambda_may_use_both_its_argument_and_the_subject() {
    let predicate = r#"CPred<"llvm::all_of(cast<TensorType>($_self).getShape(), [&](int64_t d) { return d >= cast<TensorType>($_self).getRank(); })">"#;
    let types = |cx: &Context| [&[2, 3][..], &[2, 1], &[DYNAMIC]].map(|shape| cx.tensor_type(shape, Type::F32));
    assert_eq!(verdicts(predicate, types), [YES, NO, NO]);
}

#[test]
fn nested_tuples_are_checked_by_their_leaves() {
    let predicate =
        r#"CPred<"llvm::all_of(getFlattenedTypes(cast<TupleType>($_self)), [](Type t) { return t.isF32(); })">"#;
    let tuple = |cx: &Context, last| cx.ty(TypeKind::Tuple([Type::F32, last].into()));
    assert_eq!(verdicts(predicate, |cx| [Type::F32, Type::I1].map(|leaf| tuple(cx, tuple(cx, leaf)))), [YES, NO]);
}

#[test]
fn an_interfaces_method_is_not_taken_for_a_builtin_one() {
    assert_eq!(verdicts(r#"CPred<"cast<Sized>($_self).isSigned()">"#, |cx| [boxed(cx, Type::I1, 0)]), [None]);
}

#[test]
fn getters_read_a_dialect_types_parameters() {
    let predicate = r#"CPred<"isa<BoxType>($_self) && cast<toy::BoxType>($_self).getAddressSpace() == 3 && cast<BoxType>($_self).getContent().isF64()">"#;
    let types = |cx: &Context| {
        let known = [(Type::F64, 3), (Type::F64, 1), (Type::I1, 3)].map(|(content, space)| boxed(cx, content, space));
        [known[0], known[1], known[2], opaque(cx, "!other.box"), opaque(cx, "!toy.box<?>")]
    };
    assert_eq!(verdicts(predicate, types), [YES, NO, NO, NO, None]);
}

#[test]
fn an_interface_that_a_type_does_not_list_may_still_be_attached() {
    assert_eq!(verdicts(r#"CPred<"isa<Sized>($_self)">"#, |cx| [boxed(cx, Type::I1, 0), Type::I1]), [YES, None]);
}

#[test]
fn a_native_function_is_unknown_unless_supplied() {
    let types = |cx: &Context| [Type::I8, Type::I1, opaque(cx, "!other.t")];
    assert_eq!(verdicts(r#"CPred<"isEven($_self)">"#, types), [YES, NO, None]);
    assert_eq!(verdicts(r#"CPred<"isOdd($_self)">"#, types), [None; 3]);
}

#[test]
fn integer_attributes_extend_by_their_width() {
    let attrs =
        |cx: &Context| [cx.integer_attr(-1, Type::I8), cx.integer_attr(-1, Type::I16), cx.integer_attr(7, Type::I8)];
    assert_eq!(attr_verdicts("cast<IntegerAttr>($_self).getValue().getZExtValue() == 0xff", attrs), [YES, NO, NO]);
    assert_eq!(attr_verdicts("!cast<IntegerAttr>($_self).getValue().isNegative()", attrs), [NO, NO, YES]);
    assert_eq!(attr_verdicts("!(cast<IntegerAttr>($_self).getValue().getZExtValue() & ~(7u))", attrs), [NO, NO, YES]);
}

#[test]
fn arrays_are_checked_by_element() {
    let text = "llvm::all_of(cast<ArrayAttr>($_self), [&](Attribute a) { return a && isa<StringAttr>(a); })";
    let attrs = |cx: &Context| {
        [cx.string_attr("a"), Attr::UNIT, Attr::UNKNOWN].map(|item| cx.array_attr([cx.string_attr("b"), item]))
    };
    assert_eq!(attr_verdicts(text, attrs), [YES, NO, None]);
}

#[test]
fn defaults_are_built() {
    let (cx, spec) = op(r#"(ins Attr<"true", "$_builder.getIntegerAttr($_builder.getIntegerType(8), $0)", "255">:$a,
        Attr<"true", "ModeAttr::get($_builder.getContext(), $0)", "toy::Mode::fast">:$b,
        Attr<"true", "$_builder.getDenseI32ArrayAttr($0)", "{1, 2}">:$c,
        Attr<"true", "$_builder.getStringAttr($0)", "defaultName()">:$d)"#);
    let built: Vec<_> =
        spec.attributes.iter().map(|attribute| attribute.default.as_ref().unwrap().build_attr(&cx)).collect();
    let fast = cx.dialect_attr(DefName::new("toy.mode"), &[Some(cx.integer_attr(4, Type::I64))]);
    assert_eq!(built, [cx.integer_attr(-1, Type::I8), fast, cx.dense_array_attr(Type::I32, [1, 2]), Attr::UNKNOWN]);
}

#[test]
fn types_are_built() {
    let (cx, spec) = op(r#"(ins Ty<"true", "::mlir::VectorType::get({4}, $_builder.getBF16Type())">:$a,
        Ty<"true", "$_builder.getType<BoxType>($_builder.getIndexType(), 2)">:$b, Ty<"true", "Other::get($_ctxt)">:$c)"#);
    let built: Vec<_> =
        spec.operands.iter().map(|operand| operand.constraint.buildable.as_ref().unwrap().build_type(&cx)).collect();
    assert_eq!(built, [cx.vector_type(&[4], Type::BF16), boxed(&cx, Type::INDEX, 2), Type::UNKNOWN]);
}

#[test]
fn a_transformer_may_have_statements() {
    let (cx, spec) = op(r#"(ins Any:$a), (ins Any:$r), [TypesMatchWith<"a", "r", [{ [&]() -> VectorType {
        auto from = cast<VectorType>($_self);
        VectorType::Builder to(from);
        if (from.getRank() == 0) { return from; } // Nothing to triple.
        return to.setDim(0, from.getDimSize(0) * 3);
    }() }]>]"#);
    let TypeRelation::Derived { transformer, .. } = &spec.type_relations[0] else { panic!("not derived") };
    let vector = |shape| cx.vector_type(shape, Type::I8);
    let transformed = [vector(&[2, 5]), vector(&[]), Type::I8].map(|ty| transformer.transform_type(&cx, ty));
    assert_eq!(transformed, [vector(&[6, 5]), vector(&[]), Type::UNKNOWN]);
}
