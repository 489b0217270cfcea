//! Closed intervals, and the rectangle of data coordinates that a panel shows.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub min: f64,
    pub max: f64,
}

pub type PlotDomain = [Interval; 2];

impl Interval {
    /// The identity element of [`Self::union`].
    pub const EMPTY: Self = Self::new(f64::INFINITY, f64::NEG_INFINITY);
    pub const UNIT: Self = Self::new(0.0, 1.0);

    pub const fn new(min: f64, max: f64) -> Self {
        Self { min, max }
    }

    pub fn from_center(center: f64, radius: f64) -> Self {
        Self::new(center - radius, center + radius)
    }

    pub fn from_values(values: &[f64]) -> Self {
        // Comparisons are single instructions on wasm, which `f64::min` is not.
        values.iter().fold(Self::EMPTY, |Self { min, max }, &value| {
            Self::new(if value < min { value } else { min }, if value > max { value } else { max })
        })
    }

    pub fn width(self) -> f64 {
        self.max - self.min
    }

    /// Linear interpolation, from `min` at `fraction` 0 to `max` at 1.
    pub fn lerp(self, fraction: f64) -> f64 {
        self.min + fraction * self.width()
    }

    pub fn inverse_lerp(self, value: f64) -> f64 {
        (value - self.min) / self.width()
    }

    pub fn contains(self, value: f64) -> bool {
        value >= self.min && value <= self.max
    }

    pub fn clamp(self, value: f64) -> f64 {
        value.max(self.min).min(self.max)
    }

    pub fn union(self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    /// The intersection with `limits`, or the nearest endpoint of `limits` if they are disjoint.
    pub fn clamp_to(self, limits: Self) -> Self {
        Self::new(limits.clamp(self.min), limits.clamp(self.max))
    }

    pub fn including(self, value: f64) -> Self {
        self.union(Self::new(value, value))
    }

    /// Extends to include `values`, by at most `fraction` times the width at each end.
    pub fn extend_toward(self, values: impl IntoIterator<Item = f64>, fraction: f64) -> Self {
        values.into_iter().fold(self, |interval, value| interval.including(self.padded(fraction).clamp(value)))
    }

    /// Adds `fraction` times the width at each end.
    pub fn padded(self, fraction: f64) -> Self {
        if self.min > self.max { self } else { Self::new(self.lerp(-fraction), self.lerp(1.0 + fraction)) }
    }

    /// The nearest interval that an axis can show: finite, and wide enough for ticks to differ.
    pub fn to_axis_range(self) -> Self {
        const AXIS_LIMITS: Interval = Interval::new(-1e300, 1e300);
        if self.width().is_nan() || self.min > self.max {
            return Self::UNIT;
        }
        let interval = Self::new(AXIS_LIMITS.clamp(self.min), AXIS_LIMITS.clamp(self.max));
        let center = interval.lerp(0.5);
        let min_width = center.abs() * 1e-13 + 1e-290;
        if interval.width() == 0.0 {
            Self::from_center(center, if center == 0.0 { 1.0 } else { center.abs() / 10.0 })
        } else if interval.width() < min_width {
            Self::from_center(center, min_width)
        } else {
            interval
        }
    }
}

pub fn union_domains(a: PlotDomain, b: PlotDomain) -> PlotDomain {
    [a[0].union(b[0]), a[1].union(b[1])]
}

pub fn pad_domain(domain: PlotDomain, fraction: f64) -> PlotDomain {
    domain.map(|interval| interval.padded(fraction))
}
