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
use std::process::Command;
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
    /// Also time us on inputs this many times as large, and show how each figure grows
    #[arg(long, value_name = "FACTOR")]
    growth: Option<f64>,
    #[arg(long, default_value_t = fastrand::u64(..1_000_000))]
    seed: u64,
    /// Where mlir-opt, mlir-lsp-server, mlir-translate, flang and fir-opt are
    #[arg(long, default_value = "/usr/lib/llvm-22/bin")]
    llvm: PathBuf,
    /// Time this build of mlir-analyzer, such as an earlier one
    #[arg(long, default_value = env!("CARGO_BIN_EXE_mlir-analyzer"), hide_default_value = true)]
    product: PathBuf,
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

#[derive(Clone)]
struct Tools {
    product: PathBuf,
    llvm: PathBuf,
    is_alone: bool,
}

impl Tools {
    fn installed(&self, name: &str) -> Option<PathBuf> {
        Some(self.llvm.join(name)).filter(|path| path.exists())
    }

    /// A tool of MLIR's to time beside ours.
    fn reference(&self, name: &str) -> Option<PathBuf> {
        self.installed(name).filter(|_| !self.is_alone)
    }
}

fn main() {
    let mut options = Options::parse();
    // Cargo starts it in the package's folder, but paths are given from the repository's.
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/..")).unwrap();
    let tools = Tools { product: options.product, llvm: options.llvm, is_alone: options.alone };
    let scratch = tempfile::tempdir().unwrap();
    let folder = &std::path::absolute(options.keep.as_deref().unwrap_or(scratch.path())).unwrap();
    fs::create_dir_all(folder).unwrap();
    println!("seed {}, scale {}", options.seed, options.scale);
    if options.inputs.is_empty() {
        options.inputs = inputs::names().map(str::to_owned).collect();
        let mut figures = Figures::default();
        // It writes a `.td` file, which would be imported for every input beside it.
        commands::run_without_input(&tools, tempfile::tempdir().unwrap().path(), &mut figures);
        figures.print("no input");
    }
    let mut results = Vec::new();
    for name in &options.inputs {
        let make = |scale| inputs::make(name, folder, &tools, options.seed, scale);
        let Some(input) = make(options.scale) else {
            println!("\n{name}: skipped, as the tools that make it are not installed");
            continue;
        };
        let (title, figures) = measure(&tools, &input);
        figures.print(&title);
        if let Some(factor) = options.growth
            && let Some(larger) = make(options.scale * factor)
        {
            let (title, grown) = measure(&Tools { is_alone: true, ..tools.clone() }, &larger);
            figures.print_growth(&title, &grown, factor);
        }
        results.push((input.name, figures));
    }
    if let Some(path) = options.chart {
        fs::write(path, figures::chart(&results)).unwrap();
    }
}

fn measure(tools: &Tools, input: &Input) -> (String, Figures) {
    let (mut figures, mut title) = (Figures::default(), input.name.to_owned());
    if !input.uses.is_only_checked {
        let text = fs::read_to_string(&input.path).unwrap();
        title += &format!(": {} lines, {:.1} MB", text.lines().count(), text.len() as f64 / 1e6);
        let mut ours = Command::new(&tools.product);
        // It converts bytecode.
        ours.args(tools.installed(input.opt()).into_iter().flat_map(|opt| ["--external-tool".into(), opt]));
        editing::run(&mut ours, Side::Ours, input, &text, &mut figures);
        if let Some(server) = tools.reference("mlir-lsp-server").filter(|_| !input.uses.is_flang) {
            editing::run(&mut Command::new(server), Side::Reference, input, &text, &mut figures);
        }
        time_decoding_and_lexing(&text, &mut figures);
    }
    commands::run(tools, input, &mut figures);
    (title, figures)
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
