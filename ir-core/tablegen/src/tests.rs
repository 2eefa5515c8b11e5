//! One test per language feature, and per kind of bad input.

use crate::{ErrorKind, Output, Source, read};

fn run(text: &str) -> Output {
    read(Source::new("main.td", text), &["GIVEN"], &mut |include| {
        let text = match include.path {
            "guarded.td" => "#ifndef GUARD\n#define GUARD\ndef Guarded;\n#endif // GUARD\n",
            "cycle.td" => "include \"cycle.td\"\ninclude \"cycle.td\"",
            _ => return None,
        };
        Some(Source::new(include.path, text))
    })
}

/// The named records, as `Name(field=value, ...)`.
fn summary(output: &Output) -> String {
    let records = &output.records;
    let named = records.iter().filter(|record| !record.is_anonymous()).map(|record| {
        let fields: Vec<_> = record.fields().map(|(name, value)| format!("{name}={}", records.print(value))).collect();
        format!("{}({})", record.name(), fields.join(", "))
    });
    named.collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn check(text: &str, expected: &str) {
    check_errors(text, expected, &[]);
}

#[track_caller]
fn check_errors(text: &str, expected: &str, kinds: &[ErrorKind]) {
    let output = run(text);
    let found: Vec<_> = output.errors.iter().map(|error| error.kind.clone()).collect();
    assert_eq!(found, kinds, "{:?}", output.errors);
    assert_eq!(summary(&output), expected);
}

#[test]
fn fields_bind_late() {
    check("class A { int x = 1; int y = !add(x, 1); } def B : A { let x = 5; }", "B(x=5, y=6)");
}

#[test]
fn template_arguments_have_names_and_defaults() {
    check("class A<int a, int b = a, int c = 0> { list<int> l = [a, b, c]; } def B : A<1, c = 3>;", "B(l=[1, 1, 3])");
}

#[test]
fn superclasses_follow_their_own() {
    let output = run("class A; class B : A; class C;\ndef D : B, C;");
    let record = output.records.find("D").unwrap();
    assert_eq!(record.superclasses().collect::<Vec<_>>(), ["A", "B", "C"]);
    assert_eq!(record.location().to_string(), "main.td:2:5");
    assert_eq!(output.records.derived_from("A").collect::<Vec<_>>(), [record]);
}

#[test]
fn multiclasses_prefix_names_and_take_classes_and_lets() {
    check(
        "class C { int c = 0; } multiclass M<int n> { def _a { int v = n; } def b#NAME; }
         multiclass N : M<1> { defm _in : M<2>; } let c = 7 in defm X : N, C;",
        "X_a(v=1, c=7) bX(c=7) X_in_a(v=2, c=7) bX_in(c=7)",
    );
}

#[test]
fn loops_and_conditions() {
    check("foreach i = {0-1, 4} in { defvar j = !mul(i, 2); if i then def A#j; else def Z; }", "Z() A2() A8()");
}

#[test]
fn defset_deftype_and_defvar() {
    check(
        "class C; deftype L = list<C>; defset L S = { def A : C; } defvar v = S # S; def B { L l = v; }",
        "A() B(l=[A, A])",
    );
}

#[test]
fn a_global_after_a_paste_is_its_spelling() {
    check(r#"defvar g = "v"; def A { string s = g # g # 1; }"#, r#"A(s="vg1")"#);
}

#[test]
fn bits_and_slices() {
    check(
        "def A { bits<4> b = 1; let b{3-2} = 0b10; bits<3> c = {b{0...1}, ?}; list<int> l = [5, 6, 7][2...1, 0]; int i = l[0]; }",
        "A(b={ 1, 0, 0, 1 }, c={ 1, 0, ? }, l=[7, 6, 5], i=7)",
    );
}

#[test]
fn let_appends_and_prepends() {
    check("class A { list<int> l = [1]; } def B : A { let append l = [2]; let prepend l = [0]; }", "B(l=[0, 1, 2])");
}

#[test]
fn anonymous_records_are_shared_and_can_recurse() {
    check(
        "class F<int n> { int v = !if(n, !mul(n, F<!sub(n, 1)>.v), 1); } def A { int v = F<5>.v; bit same = !eq(F<2>, F<2>); }",
        "A(v=120, same=1)",
    );
}

#[test]
fn an_anonymous_record_may_leave_an_unread_field_unresolved() {
    let class = "class C<int i> { int good = i; int bad = [1][i]; }";
    check(&format!("{class} def A {{ int v = C<5>.good; }}"), "A(v=5)");
    check_errors(&format!("{class} def A {{ int v = C<5>.bad; }}"), "", &[ErrorKind::Evaluation]);
}

#[test]
fn instances_are_in_natural_order() {
    check("class C; def a10 : C; def a2 : C; def B { list<C> l = !instances<C>(); }", "a10() a2() B(l=[a2, a10])");
}

#[test]
fn operators() {
    for (ty, expression, expected) in [
        ("list<int>", "[!div(7, 2), !shl(1, 3), !sra(-8, 1), !srl(-1, 63), !logtwo(9)]", "[3, 8, -4, 1, 3]"),
        ("list<int>", "[!and(6, 3), !or(4, 1), !xor(3, 1), !not(2), !lt(\"a\", \"b\")]", "[2, 5, 2, 0, 1]"),
        ("int", "!cond(false : 1, true : 2)", "2"),
        ("int", "!foldl(0, !filter(x, !range(5), !gt(x, 2)), sum, x, !add(sum, x))", "7"),
        ("list<int>", "!listconcat(!range(5, 0, -2), !listsplat(0, 2), !tail([1, 2]))", "[5, 3, 1, 0, 0, 2]"),
        ("list<int>", "!listremove(!listflatten([[1, 2], [3]]), [2])", "[1, 3]"),
        ("string", r#"!interleave(!foreach(s, ["a", "b"], !toupper(s)), "-")"#, r#""A-B""#),
        ("string", r#"!subst("b", "x", !substr("abc", !find("abc", "b")))"#, r#""xc""#),
        ("code", r#"!strconcat([{a}], "b" "c", !repr([1]))"#, "[{abc[1]}]"),
        ("list<bit>", r#"[!match("ab", "^a.$"), !exists<C>("no"), !isa<C>(op), !initialized(?)]"#, "[1, 0, 1, 0]"),
        ("list<C>", r#"!instances<C>("^o") # [!cast<C>("op"), !getdagop<C>((op))]"#, "[op, op, op]"),
        ("dag", r#"!con((op:$n 1:$a), !dag(op, [2], ["b"]), (op $c))"#, "(op:$n 1:$a, 2:$b, ?:$c)"),
        ("dag", r#"!setdagname(!setdagarg((op 1:$a), "a", 2), 0, "b")"#, "(op 2:$b)"),
        ("string", r#"!getdagname((op 1:$a), 0) # !getdagarg<int>((op 1:$a), "a")"#, r#""a1""#),
    ] {
        check(&format!("class C; def op : C; def A {{ {ty} v = {expression}; }}"), &format!("op() A(v={expected})"));
    }
}

#[test]
fn asserts_and_dumps_see_final_values() {
    let output = run(r#"class A { int x = 1; assert x, "zero"; dump "x" # x; } def B : A { let x = 0; }"#);
    assert_eq!(output.errors[0].message, "assertion failed: zero");
    assert_eq!(output.dumps[0].1, "x0");
}

#[test]
fn preprocessor_and_includes() {
    check(
        "include \"guarded.td\"\ninclude \"guarded.td\"\ninclude \"guarded.td\"\n#ifdef GIVEN\ndef A; /* /* */ */\n#else\ndef B;\n#endif",
        "Guarded() A()",
    );
    check_errors("include \"no.td\"\ndef A;", "A()", &[ErrorKind::MissingInclude("no.td".into())]);
}

#[test]
fn crlf_and_a_byte_order_mark_make_no_difference() {
    check("\u{feff}#define X\r\ndef A { code c = [{a\r\nb}]; }\r\n", "A(c=[{a\nb}])");
}

#[test]
fn a_failed_record_costs_only_itself() {
    for value in ["Missing", "!div(1, 0)", "x", "\"text\"", "!future(1)", "[1][1]"] {
        check_errors(&format!("def A {{ int x = {value}; }} def B;"), "B()", &[ErrorKind::Evaluation]);
    }
}

#[test]
fn a_syntax_error_costs_one_statement() {
    check_errors("def A { int x = ; let y = 1; } def B;", "B()", &[ErrorKind::Syntax]);
    check_errors("def A { int x;\ndef B;", "B()", &[ErrorKind::Syntax]);
    check_errors("if 1 then { def A : ; def B; } def C;", "B() C()", &[ErrorKind::Syntax]);
}

#[test]
fn limits_stop_runaway_input() {
    for text in [
        &format!("defvar v = {};", "[".repeat(50_000)),
        "class R<int n> { int v = R<!add(n, 1)>.v; } def A : R<0>;",
        "class R : R; def A : R;",
        "defvar v = !range(9000000000);",
        r#"defvar v = !foldl("x", !range(99), s, i, s # s);"#,
        "def op; defvar v = !foldl((op), !range(999), d, i, (op d));",
        "defvar v = !foldl([1], !range(99), l, i, [l, l]);",
        "foreach i = 0...999999 in foreach j = 0...999999 in {}",
        "include \"cycle.td\"",
    ] {
        let output = run(&format!("{text}\ndef After;"));
        assert_eq!(output.errors[0].kind, ErrorKind::Limit, "{:?}", output.errors[0]);
        assert!(output.records.find("After").is_some());
    }
}

#[test]
fn limits_on_the_whole_input_end_the_reading() {
    let long_comment = format!("//{}", "x".repeat(1 << 20));
    for (included, times, limit) in [
        ("", 50_001, "the number of includes"),
        (&*long_comment, 513, "the size of the input"),
        (&";".repeat(10_000), 801, "the number of tokens"),
        ("assert !size(!range(1000000)), \"\";", 200, "the work for this input"),
    ] {
        let (root, included) = (Source::new("main.td", "include \"a\"\n".repeat(times)), Source::new("a", included));
        let errors = read(root, &[], &mut |_| Some(included.clone())).errors;
        assert!(errors.iter().any(|error| error.kind == ErrorKind::Limit && error.message.contains(limit)), "{limit}");
    }
}

#[test]
fn a_cut_off_file_gives_an_error() {
    let text = r#"class A<list<bits<2>> l = [ {0, 1} ]> : B<"é\n"> { dag d = (op !if(1, l[0]{1}, ?):$a); }"#;
    for (end, _) in text.char_indices().skip(1) {
        assert!(!run(&format!("class B<string s>; {}", &text[..end])).errors.is_empty());
    }
}
