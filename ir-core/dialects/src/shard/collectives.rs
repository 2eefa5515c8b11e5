//! Ops in which a group of devices, those along some axes of a grid, exchange data.

use ir::{Checked, DYNAMIC, Op, ensure_plain};
use verify::{Hook, Hooks};

use super::grid::axis_sizes;
use crate::shaped::{joint_size, source_and_result};

pub(super) fn register(hooks: &mut Hooks) {
    let checks: [(&str, Hook); 12] = [
        ("shard.all_gather", |op| Group::of(op)?.gather()),
        ("shard.all_reduce", |op| Group::of(op).map(drop)),
        ("shard.all_slice", |op| Group::of(op)?.scatter("slice_axis")),
        ("shard.all_to_all", |op| Group::of(op)?.all_to_all()),
        ("shard.broadcast", |op| Group::with_device(op, "root").map(drop)),
        ("shard.gather", |op| Group::with_device(op, "root")?.gather()),
        ("shard.recv", |op| Group::with_device(op, "source").map(drop)),
        ("shard.reduce", |op| Group::with_device(op, "root").map(drop)),
        ("shard.reduce_scatter", |op| Group::of(op)?.scatter("scatter_axis")),
        ("shard.scatter", |op| Group::with_device(op, "root")?.scatter("scatter_axis")),
        ("shard.send", |op| Group::with_device(op, "destination").map(drop)),
        ("shard.shift", shift),
    ];
    for (name, check) in checks {
        hooks.symbol_uses(name, check).complete(name);
    }
}

struct Group<'a> {
    op: Op<'a>,
    sizes: Vec<i64>,
}

impl<'a> Group<'a> {
    fn of(op: Op<'a>) -> Option<Self> {
        Some(Self { op, sizes: axis_sizes(op, "grid_axes")? })
    }

    /// The group, if the attribute `name` is one of its devices or is absent.
    fn with_device(op: Op<'a>, name: &str) -> Option<Self> {
        let group = Self::of(op)?;
        let Some(device) = op.dense_array_attr(name) else { return Some(group) };
        let (found, expected) = (device.len(), group.sizes.len());
        ensure_plain!(
            op,
            found == expected,
            "In-group device \"{name}\" has unexpected multi-index size {found}. Expected {expected}."
        );
        for (index, (&coordinate, &size)) in device.iter().zip(&group.sizes).enumerate() {
            ensure_plain!(
                op,
                size == DYNAMIC || coordinate < size,
                "Out of bounds coordinate {index} for in-group device \"{name}\". Got {coordinate}, but expected value \
                 in the range [0, {}].",
                size - 1
            );
        }
        Some(group)
    }

    fn shapes(&self) -> Option<(&'a [i64], &'a [i64])> {
        let (cx, (source, result)) = (self.op.cx(), source_and_result(self.op)?);
        source.shape(cx).zip(result.shape(cx))
    }

    fn axis(&self, name: &str) -> Option<usize> {
        self.op.int_attr(name)?.try_into().ok()
    }

    /// The size of what all devices have together.
    fn joined(&self, size: i64) -> i64 {
        joint_size(&[joint_size(&self.sizes), size])
    }

    /// The size of each device's share, or the number of devices if that does not divide it.
    fn shared(&self, size: i64) -> Result<i64, i64> {
        match joint_size(&self.sizes) {
            devices if devices <= 0 || size == DYNAMIC => Ok(DYNAMIC),
            devices if size % devices == 0 => Ok(size / devices),
            devices => Err(devices),
        }
    }

    fn check_size(&self, axis: usize, expected: i64) -> Checked {
        let found = *self.shapes()?.1.get(axis)?;
        ensure_plain!(
            self.op,
            found == DYNAMIC || found == expected,
            "Dimension size mismatch for result axis {axis}. Expected {}, but got {found}.",
            if expected == DYNAMIC { "dynamic".to_owned() } else { expected.to_string() }
        );
        Some(())
    }

    fn check_unchanged_except(&self, changed: &[usize]) -> Checked {
        let mut kept = self.shapes()?.0.iter().enumerate().filter(|(axis, _)| !changed.contains(axis));
        kept.try_for_each(|(axis, &size)| self.check_size(axis, size))
    }

    fn gather(&self) -> Checked {
        let ((source, result), gathered) = (self.shapes()?, self.op.int_attr("gather_axis")?);
        let rank = result.len() as i64;
        ensure_plain!(self.op, (0..rank).contains(&gathered), "Gather axis {gathered} is out of bounds [0, {rank}).");
        let expected = |axis: usize, size| if axis as i64 == gathered { self.joined(size) } else { size };
        source.iter().enumerate().try_for_each(|(axis, &size)| self.check_size(axis, expected(axis, size)))
    }

    fn scatter(&self, axis: &str) -> Checked {
        let axis = self.axis(axis)?;
        self.check_unchanged_except(&[axis])?;
        let size = *self.shapes()?.0.get(axis)?;
        match self.shared(size) {
            Ok(share) => self.check_size(axis, share),
            Err(devices) => {
                let fault = format_args!("is not divisible by collective device group size {devices}");
                self.op.error(format_args!("Operand dimension size {size} {fault} for tensor axis {axis}.")).emit()
            }
        }
    }

    fn all_to_all(&self) -> Checked {
        let (source, split, joined) = (self.shapes()?.0, self.axis("split_axis")?, self.axis("concat_axis")?);
        if split == joined {
            return self.check_unchanged_except(&[]);
        }
        self.check_unchanged_except(&[split, joined])?;
        self.check_size(joined, self.joined(*source.get(joined)?))?;
        self.check_size(split, self.shared(*source.get(split)?).unwrap_or(DYNAMIC))
    }
}

fn shift(op: Op<'_>) -> Checked {
    Group::of(op)?;
    let axis = op.int_attr("shift_axis")?;
    let is_grouped = op.dense_array_attr("grid_axes").is_some_and(|axes| axes.contains(&axis));
    ensure_plain!(op, is_grouped, "Invalid shift axis {axis}. It must be one of the grouping grid axes.");
    Some(())
}
