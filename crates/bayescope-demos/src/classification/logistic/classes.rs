//! The two classes of the response, which is column 0.

use bayescope::sampler::Draws;
use bayescope_scene::data::dataset::Dataset;
use bayescope_scene::interval::Interval;
use bayescope_scene::message::Message;

pub struct Classes {
    /// A greater response is in class 1.
    threshold: f64,
    /// The range of the responses in each class, or one value for an empty class.
    ranges: [Interval; 2],
    pub names: [Message; 2],
}

/// The midpoint of a two-valued response. Any other is split at its median.
pub fn choose_threshold(data: &Dataset) -> f64 {
    let (responses, extent) = (&data.columns[0], data.extent(0));
    if responses.iter().all(|&value| value == 0.0 || value == 1.0) {
        0.5
    } else if responses.iter().all(|&value| value == extent.min || value == extent.max) {
        extent.lerp(0.5)
    } else {
        let median = Draws::compute_interval(responses, 0.0).0;
        if median < extent.max { median } else { extent.lerp(0.5) }
    }
}

impl Classes {
    /// Fails if a column has more than two labels, since those have no order.
    pub fn new(data: &Dataset, threshold: f64) -> Result<Self, Message> {
        for (column, name) in data.names.iter().enumerate() {
            let label_count = data.list_labels(column).len();
            if label_count > 2 {
                let error = Message::numbers("problem.too-many-classes", &[label_count as f64]);
                return Err(error.with_argument(name.clone()));
            }
        }
        let mut ranges = [Interval::EMPTY; 2];
        for &value in &data.columns[0] {
            let range = &mut ranges[usize::from(value > threshold)];
            *range = range.including(value);
        }
        let default_values = [threshold.floor(), (threshold.floor() + 1.0).max(threshold.next_up())];
        for (range, value) in ranges.iter_mut().zip(default_values) {
            if *range == Interval::EMPTY {
                *range = range.including(value);
            }
        }
        let labels = data.list_labels(0);
        let get_name = |class: usize| {
            let Interval { min, max } = ranges[class];
            let response_name = if has_default_names(data) { "axis.y".into() } else { data.names[0].clone() };
            // A built-in dataset has a translated category for each class, and a table has literal labels.
            let category = data.categories.get(min as usize).filter(|category| category.args.is_empty());
            match (labels.get(min as usize), category) {
                _ if min < max => {
                    Message::numbers(["class.at-most", "class.above"][class], &[threshold]).with_argument(response_name)
                }
                (Some(label), _) => Message::literal(label),
                (None, Some(category)) => category.clone(),
                (None, None) => Message::numbers("class.equal", &[min]).with_argument(response_name),
            }
        };
        Ok(Self { threshold, ranges, names: [0, 1].map(get_name) })
    }

    pub fn classify(&self, response: f64) -> usize {
        usize::from(response > self.threshold)
    }

    /// The response of a new point in `class`.
    pub fn get_response(&self, class: usize) -> f64 {
        self.ranges[class].min
    }

    /// Whether every response equals its class.
    pub fn is_indicator(&self) -> bool {
        self.ranges == [Interval::new(0.0, 0.0), Interval::new(1.0, 1.0)]
    }

    /// Whether the response has more than two values.
    pub fn is_thresholded(&self) -> bool {
        self.ranges.iter().any(|range| range.width() > 0.0)
    }
}

fn has_default_names(data: &Dataset) -> bool {
    data.names[0].key.starts_with("axis.")
}

/// The name of the response and of each predictor.
pub fn list_column_names(data: &Dataset) -> Vec<Message> {
    if !has_default_names(data) {
        return data.names.clone();
    }
    let predictor_names = (1..data.names.len()).map(|number| Message::numbers("axis.x-of", &[number as f64]));
    std::iter::once("axis.y".into()).chain(predictor_names).collect()
}
