//! Clauses that are given per type of device. The operands `x` have theirs in `xDeviceType`, and counts in `xSegments`.

use ir::{Attr, Checked, Op, ensure, ensure_plain};

use crate::acc::any_device;
use crate::enum_attrs::keyword_of;

/// A clause's keyword, and the names of its operands and of the attribute with their device types.
#[derive(Clone, Copy)]
pub(super) struct Clause {
    pub keyword: &'static str,
    pub operands: &'static str,
    pub devices: &'static str,
    pub counts: &'static str,
}

macro_rules! clauses {
    ($($name:ident $keyword:literal $operands:literal,)*) => {$(
        pub(super) const $name: Clause = Clause {
            keyword: $keyword,
            operands: $operands,
            devices: concat!($operands, "DeviceType"),
            counts: concat!($operands, "Segments"),
        };
    )*};
}

clauses! {
    ASYNC "async" "asyncOperands",
    GANG "gang" "gangOperands",
    NUM_GANGS "num_gangs" "numGangs",
    NUM_WORKERS "num_workers" "numWorkers",
    TILE "tile" "tileOperands",
    VECTOR "vector" "vectorOperands",
    VECTOR_LENGTH "vector_length" "vectorLength",
    WAIT "wait" "waitOperands",
    WORKER "worker" "workerNumOperands",
}

pub(super) fn listed<'a>(op: Op<'a>, name: &str) -> &'a [Attr] {
    op.array_attr(name).unwrap_or_default()
}

/// The first device type that is listed twice.
pub(super) fn repeated(devices: impl IntoIterator<Item = Attr>) -> Option<Attr> {
    let mut seen = rustc_hash::FxHashSet::default();
    devices.into_iter().find(|device| !seen.insert(*device))
}

/// The device types that MLIR compares clauses for. It stops before the last one.
fn compared(op: Op<'_>) -> impl Iterator<Item = Attr> {
    let def = ir::def_name!("acc.device_type");
    let cases = crate::enum_attrs::cases_of(op.cx(), def).map_or(0, |spec| spec.cases.len() as u64);
    (0..cases.saturating_sub(1)).map(move |value| crate::enum_attrs::enum_value(op.cx(), def, value))
}

impl Clause {
    /// For a clause with one operand per device type.
    pub fn has_one_each(self, op: Op<'_>) -> Checked {
        let (count, keyword) = (op.operand_group(self.operands).len(), self.keyword);
        let fits = count == 0 || count == listed(op, self.devices).len();
        ensure!(op, fits, "{keyword} operands count must match {keyword} device_type count");
        Some(())
    }

    /// For a clause with a group of operands per device type.
    pub fn has_groups(self, op: Op<'_>, most: Option<i64>) -> Checked {
        let (counts, keyword) = (op.dense_array_attr(self.counts).unwrap_or_default(), self.keyword);
        if let Some(most) = most {
            let fits = counts.iter().all(|count| *count <= most);
            ensure!(op, fits, "{keyword} expects a maximum of {most} values per segment");
        }
        let (total, devices) = (op.operand_group(self.operands).len() as i64, op.array_attr(self.devices));
        let fits = counts.iter().sum::<i64>() == total && (total == 0 || devices.is_some());
        ensure!(op, fits, "{keyword} operand count does not match count in segments");
        let fits = devices.is_none_or(|devices| devices.len() == counts.len());
        ensure!(op, fits, "{keyword} segment count does not match device_type count");
        Some(())
    }
}

/// `async` and `wait` are either a keyword or have operands, for each device type.
pub(super) fn is_synchronized_one_way(op: Op<'_>) -> Checked {
    let has_both = |clause: Clause, keyword: &str, device| {
        listed(op, clause.devices).contains(&device) && listed(op, keyword).contains(&device)
    };
    if !op.has_attr("asyncOnly") && !op.has_attr("waitOnly") {
        return Some(());
    }
    for device in compared(op) {
        let fits = !has_both(ASYNC, "asyncOnly", device);
        ensure_plain!(op, fits, "asyncOnly attribute cannot appear with asyncOperand");
        ensure_plain!(op, !has_both(WAIT, "waitOnly", device), "wait attribute cannot appear with waitOperands");
    }
    Some(())
}

/// A routine has at most one level of parallelism on each device.
pub(super) fn routine(op: Op<'_>) -> Checked {
    const MESSAGE: &str = "only one of `gang`, `worker`, `vector`, `seq` can be present at the same time";
    let levels = |device| {
        let has = |name: &&str| listed(op, name).contains(&device);
        usize::from(["gang", "gangDimDeviceType"].iter().any(has))
            + ["worker", "vector", "seq"].into_iter().filter(has).count()
    };
    let everywhere = levels(any_device(op.cx()));
    ensure_plain!(op, everywhere <= 1, "{MESSAGE}");
    for device in compared(op).skip(1) {
        let name = keyword_of(op.cx(), device)?;
        ensure_plain!(op, everywhere + levels(device) <= 1, "{MESSAGE} for device_type `{name}`");
    }
    Some(())
}
