//! The structure that the importer reads from records.

use ir::DialectSource;
use ir::spec::{BinaryOp, Class, Expr, Function, ParamKind, Part, ResultRule};
use ods::SpecFile;

use crate::import;

#[test]
fn a_bad_record_costs_only_itself() {
    let import = import("def Bad : Op<\"bad\", (ins Toy:$x)>;\ndef Good : Op<\"good\">;");
    assert_eq!(import.dialects[0].op_names(), ["toy.good"]);
    let [problem] = &import.problems[..] else { panic!("{:?}", import.problems) };
    assert_eq!((&*problem.record, problem.location.line), ("Bad", 2));
    assert_eq!(import.dialects[0].ops["toy.good"].origin.as_ref().unwrap().line, 3);
}

#[test]
fn traits_are_flattened_with_structural_ones_first() {
    let import = import(
        r#"def Base : Interface<"Base">;
        def Parent : NativeTrait<"HasParent<LoopOp, other::Op>::Impl">, StructuralOpTrait;
        def Toy_LoopOp : Op<"loop", (ins), (ins), [TraitList<[Interface<"Derived", [Base]>, Base]>, Parent]>;"#,
    );
    let op = &import.dialects[0].ops["toy.loop"];
    let traits: Vec<String> = op.traits.iter().cloned().map(String::from).collect();
    assert_eq!(traits, ["HasParent toy.loop other::Op", "Base", "Derived"]);
    assert_eq!(op.structural_traits, 1);
}

#[test]
fn result_types_are_derived_only_if_all_are_known() {
    let import = import(
        r#"defvar chain = [TypesMatchWith<"s", "r", "$_self">, TypesMatchWith<"b", "s", "$_self">];
        def A : Op<"all", (ins Any:$a, Any:$b), (ins Any:$r, Any:$s, Ty<"true", "$_builder.getI1Type()">), chain>;
        def B : Op<"some", (ins Any:$b), (ins Any:$r, Any:$s, Any:$t), chain>;"#,
    );
    let (all, some) = (&import.dialects[0].ops["toy.all"], &import.dialects[0].ops["toy.some"]);
    let rules = [ResultRule::Result(1, Expr::Subject), ResultRule::Operand(1, Expr::Subject), ResultRule::Buildable];
    assert_eq!(all.result_rules, rules);
    assert!(all.has_trait("InferTypeOpInterface"));
    assert!(some.result_rules.is_empty() && !some.has_trait("InferTypeOpInterface"));
}

#[test]
fn a_predicate_may_call_getters_and_inline_methods() {
    let import = import(
        r#"def A : Op<"op", (ins Any:$a, Any:$the_input), (ins), [PredTrait<"width() == 8">, PredTrait<"forever()">]> {
          let extraClassDeclaration = [{
            unsigned width() { return getTheInput().getType().getIntOrFloatBitWidth(); }
            bool forever() { return forever(); }
            static StringRef getDefaultDialect() { return "other"; }
          }];
        }"#,
    );
    let op = &import.dialects[0].ops["toy.op"];
    let width = Expr::Call(Function::BitWidth, vec![Expr::Part(Part::Operand(1))]);
    assert_eq!(op.predicates[0].predicate, Expr::Binary(BinaryOp::Eq, width.into(), Expr::Int(8).into()));
    assert_eq!(op.predicates[1].predicate, Expr::Native("toy::forever".to_owned(), Vec::new()));
    assert_eq!(op.default_dialect.as_deref(), Some("other"));
}

#[test]
fn parameter_kinds_come_from_cpp_types() {
    let import = import(
        r#"def T : TypeDef<"NodeType", "node", (ins "::llvm::ArrayRef<int64_t>":$a, "std::optional<uint8_t>":$b,
            "SmallVector<NodeType, 4>":$c, "mlir::StringAttr":$d, "Mystery":$e)>;"#,
    );
    let kinds: Vec<_> = import.dialects[0].spec.types[0].parameters.iter().map(|spec| spec.kind.clone()).collect();
    let expected = [
        ParamKind::Array(ParamKind::Int { width: 64, signed: true }.into()),
        ParamKind::Int { width: 8, signed: false },
        ParamKind::Array(ParamKind::Type(Some(Class::Def("toy.node".to_owned()))).into()),
        ParamKind::Attr(Some(Class::Builtin("StringAttr".to_owned()))),
        ParamKind::Unknown,
    ];
    assert_eq!(kinds, expected);
}

#[test]
fn a_format_keeps_only_the_spaces_that_mean_something() {
    let import = import("def A : Op<\"op\"> { let assemblyFormat = [{\n  `a`   ` `\n  custom<X>(\"a  b\")\n }]; }");
    assert_eq!(import.dialects[0].ops["toy.op"].format.as_deref(), Some("`a` ` ` custom<X>(\"a  b\")"));
}

#[test]
fn a_new_clause_record_gives_a_structure() {
    let import = import(
        r#"class OpenMP_Clause { dag arguments; string optAssemblyFormat = ""; }
        class OpenMP_Op<list<OpenMP_Clause> all> : Op<"op"> { list<OpenMP_Clause> clauseList = all; }
        class ElementsAttrBase;
        class IntElementsAttrBase : Attr<"$_self.getShape() == ArrayRef<int64_t>({2, 3})">, ElementsAttrBase;
        class OpenMP_GridClauseSkip : OpenMP_Clause {
          let arguments = (ins Variadic<Any>:$grid_vars, IntElementsAttrBase<>:$steps);
          let optAssemblyFormat = "`grid` `(` $grid_vars `)`";
        }
        def OpenMP_GridClause : OpenMP_GridClauseSkip;
        def A : OpenMP_Op<[OpenMP_GridClause]>;"#,
    );
    let dialect = &import.dialects[0];
    let [clause] = &dialect.spec.clauses[..] else { panic!("{:?}", dialect.spec.clauses) };
    let fields: Vec<_> =
        clause.fields.iter().map(|field| (&*field.element_type, field.rank, &field.shape[..])).collect();
    assert_eq!((&*clause.name, fields), ("Grid", vec![("::mlir::Value", 1, &[][..]), ("::llvm::APInt", 1, &[2, 3])]));
    assert_eq!(dialect.ops["toy.op"].clauses[0].keywords, ["grid"]);
}

#[test]
fn an_encoded_dialect_reads_back() {
    let import = import(
        r#"def E : EnumInfo<"Loose", [Case<"a", 1>]>;
        def T : TypeDef<"NodeType", "node", (ins "int":$a)>;
        def A : Op<"a", (ins Ty<"$_self.isF32()">:$x, Ty<"$_self.isF32()">:$y, Attr<"isa<UnitAttr>($_self)">:$z)>;
        def B : Op<"b"> { let assemblyFormat = [{ "constraint":"@0" }]; }"#,
    );
    let dialect = &import.dialects[0];
    let text = ods::encode(dialect).unwrap();
    assert_eq!(text.matches("Float32Type").count(), 1);
    let file = SpecFile::new(text);
    assert_eq!((file.spec(), file.op_names()), (dialect.spec(), dialect.op_names()));
    for name in ["toy.a", "toy.b", "toy.c"] {
        assert_eq!(file.op(name), dialect.op(name));
    }
}
