//! How the OpenMP constructs of a file will be lowered, in the form that both the command and the request give.

use document::Analysis;
use ir::{Op, TextRange, View};
use lowering::openmp::{self, Construct, Side};
use serde::Serialize;

/// `P` holds the fields that say where an op's name is.
#[derive(Serialize)]
pub struct LoweringTree<P> {
    pub kernels: Vec<Kernel<P>>,
    pub constructs: Vec<Node<P>>,
}

#[derive(Serialize)]
pub struct Node<P> {
    #[serde(flatten)]
    pub place: P,
    pub op: String,
    pub side: Side,
    pub treatment: String,
    pub handler: String,
    pub becomes: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kernel: Option<Kernel<P>>,
    pub children: Vec<Node<P>>,
}

#[derive(Clone, Serialize)]
pub struct Kernel<P> {
    #[serde(flatten)]
    pub place: P,
    pub mode: String,
    pub has_trip_count: bool,
    pub obstacle: Option<Obstacle<P>>,
}

#[derive(Clone, Serialize)]
pub struct Obstacle<P> {
    #[serde(flatten)]
    pub place: P,
    pub op: String,
    pub reason: String,
}

impl<P: Clone> LoweringTree<P> {
    /// Without a side, it is the one that the file was analysed for.
    pub fn new(analysis: &Analysis, side: Option<Side>, place_of: &dyn Fn(TextRange) -> P) -> Self {
        let mut options = analysis.settings().openmp();
        options.side = side.or(options.side);
        let mut tree = Self { kernels: Vec::new(), constructs: Vec::new() };
        for section in analysis.sections() {
            let view = View::new(section.cx(), section.ir());
            for construct in openmp::constructs(view.op(section.ir().root()), options) {
                let node = tree.node(&construct, &|op| place_of(op.range().moved(section.start)));
                tree.constructs.push(node);
            }
        }
        tree
    }

    fn node(&mut self, construct: &Construct<'_>, place_of: &dyn Fn(Op<'_>) -> P) -> Node<P> {
        let (lowering, place) = (construct.lowering, place_of(construct.lowering.op));
        let kernel = lowering.kernel.map(|kernel| Kernel {
            place: place.clone(),
            mode: kernel.mode.name().into(),
            has_trip_count: kernel.has_trip_count,
            obstacle: kernel.obstacle.map(|it| Obstacle {
                place: place_of(it.op),
                op: it.op.name_text().into(),
                reason: it.reason.into(),
            }),
        });
        self.kernels.extend(kernel.clone());
        Node {
            place,
            op: lowering.op.name_text().into(),
            side: lowering.side,
            treatment: lowering.treatment.name().into(),
            handler: lowering.handler.name.into(),
            becomes: lowering.handler.summary.into(),
            kernel,
            children: construct.children.iter().map(|child| self.node(child, place_of)).collect(),
        }
    }
}
