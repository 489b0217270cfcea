//! The range and scale of each control's sliders.

use crate::interval::Interval;
use crate::metadata::SliderValue;
use crate::parameter::declaration::{Domain, Parameter};
use crate::parameter::key::ParameterKey;
use crate::parameter::settings::{MatrixForm, Settings};
use crate::prepared_scene::PreparedScene;
use crate::round;

/// An integer slider whose maximum is at least this is logarithmic.
const MIN_LOG_INTEGER_RANGE: u32 = 1000;
/// An integer whose maximum is at least this is a typed count, and its slider reaches twice the initial value.
const MIN_UNBOUNDED_INTEGER_RANGE: u32 = 4_000_000_000;

/// The settings and data extents of the scene as it was loaded. Slider ranges derive from these, so that they stay
/// constant while the user drags.
pub struct SliderRanges {
    settings: Settings,
    extents: Vec<Interval>,
}

#[derive(Clone, Copy, PartialEq)]
enum Scale {
    Linear,
    Log,
}

impl SliderRanges {
    pub fn new(prepared: &PreparedScene) -> Self {
        Self { settings: prepared.scene.settings.clone(), extents: prepared.data.extents() }
    }

    /// A slider for each entry of a scalar or vector parameter.
    pub fn create_vector_sliders(
        &self,
        parameter: &Parameter,
        settings: &Settings,
        instance_index: usize,
    ) -> Vec<SliderValue> {
        let initial_values = self.settings.instance(parameter.key, instance_index);
        let create_entry = |(index, &value): (usize, &f64)| {
            let initial_value = initial_values.get(index).or(initial_values.last()).copied().unwrap_or(value);
            let limits = parameter.domain.limits(settings.dimension);
            let (range, scale) = match parameter.domain {
                Domain::Real(min, max) => (Interval::new(min, max), Scale::Linear),
                Domain::Location => {
                    let extent = self.extents.get(index).copied().unwrap_or(Interval::EMPTY);
                    (round_range(extent.including(initial_value).to_axis_range().padded(0.5)), Scale::Linear)
                }
                Domain::Coefficient => {
                    let radius = self.extents.last().map_or(1.0, |extent| extent.to_axis_range().width() / 2.0);
                    let center = initial_values.get(index).copied().unwrap_or_default();
                    (round_range(Interval::from_center(center, radius).to_axis_range()), Scale::Linear)
                }
                Domain::Index { count, .. } => (Interval::new(0.0, settings.number(count) - 1.0), Scale::Linear),
                Domain::Scale => (compute_log_range(initial_value), Scale::Log),
                // A logarithmic range cannot include 0, so the thumb stays at the left end.
                Domain::NonNegative(min, max) if value == 0.0 => {
                    return SliderValue { value, min, max, log: true, integer: false };
                }
                Domain::Shape(min, max) | Domain::NonNegative(min, max) => (Interval::new(min, max), Scale::Log),
                Domain::DegreesOfFreedom => (Interval::new(settings.dimension as f64 - 0.9, 1000.0), Scale::Log),
                Domain::Integer(_, MIN_UNBOUNDED_INTEGER_RANGE..) => {
                    (Interval::new(0.0, limits.clamp(2.0 * initial_value).max(10.0)), Scale::Linear)
                }
                Domain::Integer(_, MIN_LOG_INTEGER_RANGE..) => (limits, Scale::Log),
                _ => (limits, Scale::Linear),
            };
            SliderValue { integer: parameter.domain.is_integer(), ..create_slider(value, range, scale) }
        };
        settings.instance(parameter.key, instance_index).iter().enumerate().map(create_entry).collect()
    }

    /// A slider for each entry of a matrix parameter in the given `form`, in row-major order.
    pub fn create_matrix_sliders(
        &self,
        key: ParameterKey,
        settings: &Settings,
        instance_index: usize,
        form: MatrixForm,
    ) -> Vec<SliderValue> {
        let get_entries =
            |settings: &Settings| Some(settings.matrix(key, instance_index, form).ok()?.entries().into_owned());
        let values = get_entries(settings).unwrap_or_default();
        let initial_values = get_entries(&self.settings).filter(|entries| entries.len() == values.len());
        let order = values.len().isqrt();
        let create_entry = |(index, &value): (usize, &f64)| {
            let (row, column) = (index / order, index % order);
            if row == column {
                let initial_value = initial_values.as_ref().map_or(value, |entries| entries[index]);
                return create_slider(value, compute_log_range(initial_value), Scale::Log);
            }
            // The range covers correlations from −0.98 to 0.98.
            let bound = values[row * (order + 1)].sqrt() * values[column * (order + 1)].sqrt();
            create_slider(
                value,
                Interval::from_center(0.0, round::to_significant_digits(0.98 * bound, 3)),
                Scale::Linear,
            )
        };
        values.iter().enumerate().map(create_entry).collect()
    }
}

/// A real-valued slider over `range`, extended to include `value`.
fn create_slider(value: f64, range: Interval, scale: Scale) -> SliderValue {
    let Interval { min, max } = range.including(value);
    SliderValue { value, min, max, log: scale == Scale::Log, integer: false }
}

/// Four orders of magnitude on each side of `value`.
fn compute_log_range(value: f64) -> Interval {
    Interval::new(round::to_significant_digits(value / 1e4, 1), round::to_significant_digits(value * 1e4, 1))
}

fn round_range(range: Interval) -> Interval {
    let [min, max] = [range.min, range.max].map(|end| round::to_resolution(end, range.width() / 10.0));
    Interval::new(min, max)
}
