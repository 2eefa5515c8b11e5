//! What was measured on one input, as a table, and the headline ratios as a chart.

use std::fmt::Write;
use std::time::Duration;

use crate::Side;

/// A figure that only doubles does not follow the size of the input. One below `NOISE_MS` says little.
const FLAT: f64 = 2.0;
const NOISE_MS: f64 = 0.3;
/// How much more than in proportion a figure may grow, as a larger input fits caches worse.
const LINEAR: f64 = 1.3;

#[derive(Default)]
pub struct Figures {
    /// The samples of each side, in the order in which the rows were first measured.
    rows: Vec<(String, [Vec<f64>; 2])>,
}

impl Figures {
    pub fn time(&mut self, name: &str, side: Side, time: Duration) {
        self.add(name, side, time.as_secs_f64() * 1000.0);
    }

    pub fn add(&mut self, name: &str, side: Side, sample: f64) {
        let position = self.rows.iter().position(|(other, _)| other == name).unwrap_or_else(|| {
            self.rows.push((name.to_owned(), Default::default()));
            self.rows.len() - 1
        });
        self.rows[position].1[side as usize].push(sample);
    }

    fn median(&self, name: &str, side: Side) -> Option<f64> {
        let mut samples = self.rows.iter().find(|(other, _)| other == name)?.1[side as usize].clone();
        samples.sort_by(f64::total_cmp);
        samples.get(samples.len() / 2).copied()
    }

    fn ratio(&self, name: &str) -> Option<f64> {
        Some(self.median(name, Side::Reference)? / self.median(name, Side::Ours)?)
    }

    pub fn print(&self, title: &str) {
        println!("\n{title}\n  {:40}{:>12}{:>12}{:>10}", "median, in ms", "ours", "reference", "ratio");
        let cell = |figure: Option<f64>, unit| figure.map_or(String::new(), |figure| format!("{figure:.2}{unit}"));
        for (name, _) in &self.rows {
            let [ours, theirs] = [Side::Ours, Side::Reference].map(|side| cell(self.median(name, side), ""));
            println!("  {name:40}{ours:>12}{theirs:>12}{:>10}", cell(self.ratio(name), "x"));
        }
    }

    /// `larger` is of an input `factor` times as large.
    pub fn print_growth(&self, title: &str, larger: &Self, factor: f64) {
        println!("\n{title}\n  {:40}{:>12}{:>12}{:>10}", "median, in ms", "before", format!("at {factor}x"), "growth");
        for (name, _) in &self.rows {
            let [Some(small), Some(large)] = [self, larger].map(|it| it.median(name, Side::Ours)) else { continue };
            let verdict = match large / small {
                growth if growth <= FLAT || large < NOISE_MS => "flat",
                growth if growth <= LINEAR * factor => "follows the input",
                _ => "FASTER THAN THE INPUT",
            };
            println!("  {name:40}{small:>12.2}{large:>12.2}{:>9.1}x  {verdict}", large / small);
        }
    }
}

/// An SVG with a bar for each input and headline figure, on a logarithmic scale.
pub fn chart(results: &[(&str, Figures)]) -> String {
    const BARS: [(&str, &str); 3] = [("open", "#0072b2"), ("check", "#009e73"), ("keystroke", "#d55e00")];
    let x = |ratio: f64| 130.0 + 130.0 * ratio.max(1.0).log10();
    let (mut body, mut y) = (String::new(), 40);
    for (input, figures) in results {
        let bars: Vec<_> = BARS.iter().filter_map(|(name, color)| Some((name, color, figures.ratio(name)?))).collect();
        if !bars.is_empty() {
            writeln!(body, r#"<text x="122" y="{}" text-anchor="end">{input}</text>"#, y + 4 + 7 * bars.len()).unwrap();
            y += 10;
        }
        for (name, color, ratio) in bars {
            let (top, end) = (y - 9, x(ratio));
            writeln!(body, r#"<rect x="130" y="{top}" width="{:.0}" height="12" fill="{color}"/>"#, end - 130.0)
                .unwrap();
            writeln!(body, r#"<text x="{:.0}" y="{}">{name} {ratio:.1}x</text>"#, end + 5.0, y + 1).unwrap();
            y += 14;
        }
    }
    let title = "Times as fast as mlir-lsp-server and mlir-opt (logarithmic)";
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="820" height="{y}" font-family="sans-serif" font-size="12">
<rect width="100%" height="100%" fill="white"/>
<text x="130" y="22" font-weight="bold">{title}</text>
{body}</svg>
"#
    )
}
