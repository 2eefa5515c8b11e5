//! How `gpu.func` and `gpu.launch` are written.

use ir::{Attr, Checked, Op, Type, Value};
use syntax::{Argument, Brackets, Hooks, OpState, Parsed, Parser, Printer, Tok, Use};

use super::directives::{parse_dependencies, print_dependencies};
use super::kernels::{attributions, launch_arguments};
use super::{WORKGROUP_COUNT, types};
use crate::form_parts::{add_form, in_parens, parenthesized, parse_flag, parse_name, print_name};
use crate::function_syntax::{
    FunctionSignature, add_slot_attrs, print_body, print_signature, print_slot_attrs, signature_of,
};
use crate::region_syntax::print_region;

/// Each kind of attribution, and where a function keeps the attributes of those arguments.
const ATTRIBUTIONS: [(&str, &str); 2] = [("workgroup", "workgroup_attrib_attrs"), ("private", "private_attrib_attrs")];

pub(super) fn register(hooks: &mut Hooks) {
    add_form(hooks, "gpu.func", parse_function, print_function);
    add_form(hooks, "gpu.launch", parse_launch, print_launch);
}

/// `workgroup(%a : type) private(%b : type)`.
fn parse_attributions<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>, allows_attrs: bool) -> Parsed<Vec<Argument>> {
    let mut all = Vec::new();
    for (keyword, attrs) in ATTRIBUTIONS {
        let mut buffers = Vec::new();
        if p.eat_keyword(keyword) {
            p.list_in(Brackets::Paren, " in argument list", |p| {
                p.argument_with(true, allows_attrs).map(|buffer| buffers.push(buffer))
            })?;
        }
        if keyword == "workgroup" {
            p.add_attr(op, WORKGROUP_COUNT, p.cx.integer_attr(buffers.len() as u64, Type::I64));
        }
        add_slot_attrs(p, op, attrs, buffers.iter().map(|buffer| buffer.attrs));
        all.extend(buffers);
    }
    Ok(all)
}

fn print_attributions<'a>(out: &mut Printer<'a>, op: Op<'a>, skipped: usize) -> Checked {
    for ((keyword, attrs), buffers) in ATTRIBUTIONS.into_iter().zip(attributions(op, skipped)?) {
        if buffers.is_empty() {
            continue;
        }
        out.write(format_args!(" {keyword}("));
        out.list(buffers.into_iter().enumerate(), |out, (index, buffer)| {
            out.typed_values([buffer]);
            print_slot_attrs(out, op, attrs, index);
        });
        out.text(")");
    }
    Some(())
}

/// `@name(%a: f32) -> f32 workgroup(...) private(...) kernel attributes {...} {...}`.
fn parse_function<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    parse_name(p, op)?;
    let (start, mut signature) = (p.range(), FunctionSignature::parse(p, false)?);
    if signature.arguments.first().is_some_and(|argument| !argument.name.is_written()) {
        return p.fail_at(start, "gpu.func requires named arguments");
    }
    signature.add_type(p, op);
    signature.add_attrs(p, op);
    signature.arguments.extend(parse_attributions(p, op, true)?);
    parse_flag(p, op, "kernel", "gpu.kernel");
    p.optional_attr_dict_with_keyword(op)?;
    p.add_region(op, &signature.arguments).map(drop)
}

fn print_function<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let (inputs, results) = signature_of(op)?;
    print_name(out, op)?;
    print_signature(out, op, inputs, false, results)?;
    print_attributions(out, op, inputs.len())?;
    if let Some(mark) = op.attr("gpu.kernel") {
        out.text((mark == Attr::UNIT).then_some(" kernel")?);
    }
    let [(_, workgroup), (_, private)] = ATTRIBUTIONS;
    let shown =
        ["sym_name", "function_type", "arg_attrs", "res_attrs", "gpu.kernel", WORKGROUP_COUNT, workgroup, private];
    out.attr_dict_with_keyword(op, &shown);
    print_body(out, op);
    Some(())
}

/// One level of a launch: `(%x, %y, %z) in (%sx = %a, %sy = %b, %sz = %c)`.
#[derive(Default)]
struct Level {
    ids: Vec<Use>,
    size_names: Vec<Use>,
    sizes: Vec<Use>,
}

impl Level {
    fn parse(p: &mut Parser<'_>) -> Parsed<Self> {
        let start = p.range();
        let mut level = Self { ids: p.operands(Brackets::Paren)?.into_vec(), ..Self::default() };
        match level.ids.len() {
            // MLIR does not count them, so the last may go without a name.
            2 => level.ids.push(Use::NONE),
            3 => {}
            _ => return p.fail_at(start, "expected 3 operands"),
        }
        p.expect_keyword("in")?;
        for separator in [Tok::LParen, Tok::Comma, Tok::Comma] {
            p.expect(separator)?;
            level.size_names.push(p.operand()?);
            p.expect(Tok::Equal)?;
            level.sizes.push(p.operand()?);
        }
        p.expect(Tok::RParen).map(|()| level)
    }
}

/// `async [%t] clusters(...) blocks(...) threads(...) dynamic_shared_memory_size %n module(@m) function(@f) {...}`.
fn parse_launch<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let (token, awaited) = parse_dependencies(p, op)?;
    op.add_results(token.as_slice());
    op.add_operands(&awaited, types::token(p.cx));
    let clusters = if p.eat_keyword("clusters") { Level::parse(p)? } else { Level::default() };
    let blocks = p.expect_keyword("blocks").and_then(|()| Level::parse(p))?;
    let threads = p.expect_keyword("threads").and_then(|()| Level::parse(p))?;
    [&blocks, &threads, &clusters].into_iter().for_each(|level| op.add_operands(&level.sizes, Type::INDEX));
    let has_memory = p.eat_keyword("dynamic_shared_memory_size");
    if has_memory {
        op.add_operand(p.operand()?, Type::I32);
    }
    for name in ["module", "function"] {
        if p.eat_keyword(name) {
            in_parens(p, Parser::attr).map(|symbol| p.add_attr(op, name, symbol))?;
        }
    }
    let names = [blocks.ids, threads.ids, blocks.size_names, threads.size_names, clusters.ids, clusters.size_names];
    let mut arguments: Vec<_> = names.into_iter().flatten().map(|name| Argument::new(name, Type::INDEX)).collect();
    arguments.extend(parse_attributions(p, op, false)?);
    p.add_region(op, &arguments)?;
    p.optional_attr_dict(op)?;
    let cluster = clusters.sizes.len() / 3;
    p.set_operand_segments(op, [awaited.len(), 1, 1, 1, 1, 1, 1, cluster, cluster, cluster, has_memory.into()]);
    Ok(())
}

fn print_launch<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let (is_async, awaited) = (!op.results().is_empty(), op.operand_group("asyncDependencies"));
    out.text(if is_async || !awaited.is_empty() { " " } else { "" });
    print_dependencies(out, is_async, awaited);
    let arguments: Vec<Value<'a>> = op.body()?.arguments().collect();
    // Where the ids and the size names are among the arguments, and the sizes among the other operands.
    let levels = [(" clusters", 12, 15, 6), (" blocks", 0, 6, 0), (" threads", 3, 9, 3)];
    for (keyword, ids, names, sizes) in levels.into_iter().skip(op.operand("clusterSizeX").is_none().into()) {
        parenthesized(out, keyword, arguments.get(ids..ids + 3)?.iter().copied());
        out.text(" in (");
        let sizes = op.operands().skip(awaited.len() + sizes);
        out.list(arguments.get(names..names + 3)?.iter().zip(sizes), |out, (name, size)| {
            out.value(*name);
            out.text(" = ");
            out.value(size);
        });
        out.text(")");
    }
    if let Some(size) = op.operand("dynamicSharedMemorySize") {
        out.text(" dynamic_shared_memory_size ");
        out.value(size);
    }
    for name in ["module", "function"] {
        op.attr(name).into_iter().for_each(|symbol| out.write(format_args!(" {name}({})", symbol.show(op.cx()))));
    }
    print_attributions(out, op, launch_arguments(op))?;
    print_region(out, op, 0, None)?;
    out.attr_dict(op, &["operandSegmentSizes", WORKGROUP_COUNT, "module", "function"]);
    Some(())
}
