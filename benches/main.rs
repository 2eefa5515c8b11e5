//! Times every request, subcommand and output format, beside MLIR's own tools where they are installed.

mod commands;
mod editing;
mod figures;
#[path = "../tests/frames.rs"]
mod frames;
mod generated;
mod inputs;
mod server;

use std::fs;
use std::hint::black_box;
use std::path::PathBuf;
use std::time::Instant;

use clap::Parser;
use clap::builder::PossibleValuesParser;
use figures::Figures;
use inputs::Input;

const LOWERING: &str = "convert-scf-to-cf,convert-math-to-llvm,convert-arith-to-llvm,finalize-memref-to-llvm,\
                        convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts";

#[derive(Parser)]
struct Options {
    /// All of them, if none is named
    #[arg(value_parser = PossibleValuesParser::new(inputs::names()))]
    inputs: Vec<String>,
    /// Multiplies the size of each input
    #[arg(long, default_value_t = 1.0)]
    scale: f64,
    #[arg(long, default_value_t = fastrand::u64(..1_000_000))]
    seed: u64,
    /// Where mlir-opt, mlir-lsp-server, mlir-translate, flang and fir-opt are
    #[arg(long, default_value = "/usr/lib/llvm-22/bin")]
    llvm: PathBuf,
    /// Do not time MLIR's tools
    #[arg(long)]
    alone: bool,
    /// Write a chart of the headline ratios to this SVG file
    #[arg(long)]
    chart: Option<PathBuf>,
    /// Leave the inputs in this folder
    #[arg(long)]
    keep: Option<PathBuf>,
    /// Cargo passes it
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Ours,
    Reference,
}

struct Tools {
    product: PathBuf,
    llvm: Option<PathBuf>,
}

impl Tools {
    fn reference(&self, name: &str) -> Option<PathBuf> {
        Some(self.llvm.as_ref()?.join(name)).filter(|path| path.exists())
    }
}

fn main() {
    let mut options = Options::parse();
    let product = PathBuf::from(env!("CARGO_BIN_EXE_mlir-analyzer"));
    let makers = Tools { product: product.clone(), llvm: Some(options.llvm.clone()) };
    let tools = Tools { product, llvm: (!options.alone).then_some(options.llvm) };
    let scratch = tempfile::tempdir().unwrap();
    let folder = options.keep.as_deref().unwrap_or(scratch.path());
    println!("seed {}, scale {}", options.seed, options.scale);
    if options.inputs.is_empty() {
        options.inputs = inputs::names().map(str::to_owned).collect();
        let mut figures = Figures::default();
        commands::run_without_input(&tools, &mut figures);
        figures.print("no input");
    }
    let mut results = Vec::new();
    for name in &options.inputs {
        match inputs::make(name, folder, &makers, options.seed, options.scale) {
            Some(input) => results.push((input.name, measure(&tools, &input))),
            None => println!("\n{name}: skipped, as the tools that make it are not installed"),
        }
    }
    if let Some(path) = options.chart {
        fs::write(path, figures::chart(&results)).unwrap();
    }
}

fn measure(tools: &Tools, input: &Input) -> Figures {
    let (mut figures, mut title) = (Figures::default(), input.name.to_owned());
    if !input.uses.is_only_checked {
        let text = fs::read_to_string(&input.path).unwrap();
        title += &format!(": {} lines, {:.1} MB", text.lines().count(), text.len() as f64 / 1e6);
        editing::run(&tools.product, Side::Ours, input, &text, &mut figures);
        if let Some(server) = tools.reference("mlir-lsp-server").filter(|_| !input.uses.is_flang) {
            editing::run(&server, Side::Reference, input, &text, &mut figures);
        }
        time_decoding_and_lexing(&text, &mut figures);
    }
    commands::run(tools, input, &mut figures);
    figures.print(&title);
    figures
}

/// What any server that read the text on one thread would have to pay before it began to parse.
fn time_decoding_and_lexing(text: &str, figures: &mut Figures) {
    let json = serde_json::to_string(text).unwrap();
    for _ in 0..3 {
        let began = Instant::now();
        black_box(syntax::lexer::tokens(&serde_json::from_str::<String>(&json).unwrap()).count());
        figures.time("only decoding JSON and lexing", Side::Ours, began.elapsed());
    }
}
