//! The forms of common ops whose syntax is hand-written, so that ODS does not describe it. Parsing never uses these.
//!
//! `%a` is an operand, `#a` an attribute, `!a` a type, `{}` a region, and `*a` anything. `...` makes a list of an
//! operand or a type. `?[a | b]` holds optional clauses.

use std::iter::Peekable;

use syntax::{FormKind, FormPart, Tok, Token, lexer};

const TEMPLATES: &[(&[&str], &str)] = &[
    (&["func.func"], "?[public | private | nested] #sym_name(*arguments) ?[-> !results] ?[attributes *attributes] {}"),
    (
        &["llvm.func"],
        "?[private | internal | linkonce | linkonce_odr | weak | weak_odr | external | hidden | protected] \
         #sym_name(*arguments) ?[-> !result] ?[attributes *attributes] {}",
    ),
    (&["gpu.func"], "#sym_name(*arguments) ?[-> !results] ?[workgroup(*buffers) | private(*buffers) | kernel] {}"),
    (&["llvm.call"], "#callee(%callee_operands...) ?[vararg(!type)] : (!inputs...) -> !result"),
    (&["llvm.alloca"], "?[inalloca] %arraySize x !element : (!size) -> !result"),
    (
        &["scf.for"],
        "?[unsigned] %iv = %lowerBound to %upperBound step %step ?[iter_args(*initArgs) -> !results] ?[: !type] {}",
    ),
    (&["scf.if"], "%condition ?[-> !results] {} ?[else {}]"),
    (&["scf.while"], "(*inits) : (!inputs...) -> (!results...) {} do {}"),
    (
        &["scf.parallel"],
        "(*ivs) = (%lowerBound...) to (%upperBound...) step (%step...) ?[init(%initVals...) -> !results] {}",
    ),
    (&["scf.forall"], "(*ivs) in (*upperBounds) ?[shared_outs(*outputs) -> !results] {}"),
    (&["scf.execute_region"], "?[-> !results] ?[no_inline] {}"),
    (&["affine.for"], "%iv = *lowerBound to *upperBound ?[step #step] ?[iter_args(*inits) -> !results] {}"),
    (&["affine.if"], "#condition(%operands...) ?[-> !results] {} ?[else {}]"),
    (&["affine.apply", "affine.min", "affine.max"], "#map(%operands...)"),
    (&["affine.load"], "%memref[*indices] : !memref"),
    (&["affine.store"], "%value, %memref[*indices] : !memref"),
    (&["arith.select"], "%condition, %true_value, %false_value : !result"),
    (&["vector.contract"], "#attributes %lhs, %rhs, %acc : !lhs, !rhs into !acc"),
    (&["vector.mask"], "%mask ?[, %passthru] {} : !mask ?[-> !results]"),
    (&["vector.outerproduct"], "%lhs, %rhs ?[, %acc] : !lhs, !rhs"),
    (&["vector.transfer_read"], "%base[%indices...], %padding ?[, %mask] : !base, !vector"),
    (&["vector.transfer_write"], "%valueToStore, %base[%indices...] ?[, %mask] : !vector, !base"),
    (&["omp.loop_nest"], "(*ivs) : !type = (*lower) to (*upper) ?[inclusive] step (*steps) {}"),
    (
        &["fir.do_loop"],
        "%iv = %lowerBound to %upperBound step %step ?[unordered] ?[iter_args(*initArgs) -> !results] {}",
    ),
    (&["fir.if"], "%condition ?[-> !results] {} ?[else {}]"),
    (&["fir.call"], "#callee(%args...) : (!inputs...) -> !result"),
    (&["linalg.yield"], "%values... : !values..."),
    (&["linalg.generic"], "#attributes ins(%inputs... : !inputs...) outs(%outputs... : !outputs...) {} ?[-> !results]"),
    (
        &[
            "linalg.matmul",
            "linalg.batch_matmul",
            "linalg.fill",
            "linalg.copy",
            "linalg.add",
            "linalg.sub",
            "linalg.mul",
        ],
        "ins(%inputs... : !inputs...) outs(%outputs... : !outputs...) ?[-> !results]",
    ),
];

pub(super) fn form_of(op: &str) -> Option<Vec<FormPart>> {
    let (_, template) = TEMPLATES.iter().find(|(ops, _)| ops.contains(&op))?;
    Some(parts(template, &mut lexer::tokens(template).peekable(), false))
}

fn parts(template: &str, tokens: &mut Peekable<impl Iterator<Item = Token>>, is_clause: bool) -> Vec<FormPart> {
    let mut form = Vec::new();
    while let Some(token) = tokens.next_if(|token| !(is_clause && matches!(token.kind, Tok::Bar | Tok::RSquare))) {
        let text = &template[token.range.bytes()];
        let list = text[1..].strip_suffix("...");
        let name = list.unwrap_or(&text[1..]);
        let (kind, name) = match token.kind {
            Tok::Value => (if list.is_some() { FormKind::Operands } else { FormKind::Operand }, name),
            Tok::Bang => (if list.is_some() { FormKind::Types } else { FormKind::Type }, name),
            Tok::Hash => (FormKind::Attr, name),
            Tok::Star => (FormKind::Custom(Vec::new()), tokens.next().map_or("", |word| &template[word.range.bytes()])),
            Tok::LBrace => (FormKind::Region, tokens.next().map_or("", |_| "body")),
            Tok::Question => {
                let mut clauses = Vec::new();
                while tokens.next().is_some_and(|separator| separator.kind != Tok::RSquare) {
                    clauses.push(parts(template, tokens, true));
                }
                (FormKind::Clauses(clauses), "")
            }
            _ => (FormKind::Literal, text),
        };
        let before = &template[..token.range.start as usize];
        let is_spaced = before.is_empty() || before.ends_with(' ') || (before.ends_with("?[") && text != ",");
        form.push(FormPart { kind, name: name.to_owned(), is_spaced });
    }
    form
}
