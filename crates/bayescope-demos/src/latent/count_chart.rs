//! The chart of the ELBO against the number of components.

use std::cell::RefCell;
use std::rc::Rc;

use bayescope::iterative::Progress;
use bayescope::mixture::find_best;
use bayescope_scene::data::dataset::Dataset;
use bayescope_scene::demo::AnimationInput;
use bayescope_scene::frame::{ColorRole, MarkVariant, Panel, PanelKind, Style, Ticks};
use bayescope_scene::interval::Interval;
use bayescope_scene::iterative::set_curve_tooltip;
use bayescope_scene::message::Message;
use bayescope_scene::parameter::key::ParameterKey;
use bayescope_scene::plot::RenderContext;

use super::count_search::CountSearch;
use super::params::read_component_count;
use crate::keys;

/// A search, with the inputs that it was created for and its last result.
struct CachedSearch {
    search: CountSearch,
    data: Dataset,
    dependency_values: Vec<f64>,
    elbos: Vec<(usize, f64)>,
}

/// The panel `by-count` of one scene. By default, and while the parameter `by-count` is off, it does nothing.
#[derive(Default)]
pub struct CountChart {
    cache: Option<Rc<RefCell<CachedSearch>>>,
    current: usize,
    is_preview: bool,
}

impl CountChart {
    /// Keeps the fits of `previous` during a gesture, and while the data, `run-seed` and `dependencies` are unchanged.
    /// `dependencies` are the other parameters that `create_search` reads.
    pub fn open(
        input: &AnimationInput,
        previous: Option<&Self>,
        dependencies: &[ParameterKey],
        create_search: &dyn Fn() -> Result<CountSearch, Message>,
    ) -> Result<Self, Message> {
        let AnimationInput { settings, data, is_preview, .. } = *input;
        let parameter_keys = dependencies.iter().chain(&[keys::RUN_SEED]);
        let dependency_values: Vec<f64> = parameter_keys.flat_map(|&key| settings.numbers(key)).copied().collect();
        let is_valid =
            |cache: &CachedSearch| cache.dependency_values == dependency_values && have_same_cells(&cache.data, data);
        let cache = match previous.and_then(|previous| previous.cache.clone()) {
            _ if !settings.is_enabled(keys::ELBO_BY_K) => None,
            Some(cache) if is_preview || is_valid(&cache.borrow()) => Some(cache),
            _ => Some(Rc::new(RefCell::new(CachedSearch {
                search: create_search()?,
                data: data.clone(),
                dependency_values,
                elbos: Vec::new(),
            }))),
        };
        Ok(Self { cache, current: read_component_count(settings), is_preview })
    }

    /// Does one slice of the search, for `prepare_frame`.
    pub fn advance(&self) -> Progress<()> {
        let Some(cache) = &self.cache else { return Progress::Done(()) };
        let cache = &mut *cache.borrow_mut();
        if self.is_preview && !cache.elbos.is_empty() {
            return Progress::Done(());
        }
        cache.search.advance(self.current).map(|elbos| cache.elbos = elbos)
    }

    pub fn draw(&self, context: &RenderContext) -> Option<Panel> {
        let cache = self.cache.as_ref()?.borrow();
        let best_count = find_best(&cache.elbos).filter(|_| cache.data.row_count() > 0).map(|(count, _)| count as f64);
        let caption = best_count.map(|best_count| match cache.search.subsample_size {
            Some(size) => Message::numbers("caption.by-count.sample", &[best_count, size as f64]),
            None => Message::numbers("caption.by-count", &[best_count]),
        });
        Some(plot_elbo_by_count(context, &cache.elbos, self.current, "axis.below-best", caption))
    }
}

/// Missing cells are equal to each other.
fn have_same_cells(a: &Dataset, b: &Dataset) -> bool {
    let is_same_column =
        |(a, b): (&Vec<f64>, &Vec<f64>)| a.iter().map(|x| x.to_bits()).eq(b.iter().map(|x| x.to_bits()));
    Rc::ptr_eq(&a.columns, &b.columns)
        || (a.columns.len() == b.columns.len() && a.columns.iter().zip(b.columns.iter()).all(is_same_column))
}

/// Plots `elbos`, which are in ascending order of count, relative to the best. With a `caption`, the best is ringed.
/// A click sets `k`.
pub fn plot_elbo_by_count(
    context: &RenderContext,
    elbos: &[(usize, f64)],
    current: usize,
    y_label: &'static str,
    caption: Option<Message>,
) -> Panel {
    let current = current as f64;
    let (best_count, best_elbo) = find_best(elbos).unwrap_or_default();
    let points: Vec<[f64; 2]> = elbos.iter().map(|&(count, elbo)| [count as f64, elbo - best_elbo]).collect();
    let compute_range =
        |points: &[[f64; 2]]| points.iter().fold(Interval::EMPTY, |span, point| span.including(point[1]));
    // Too few components can score so badly that the rest would look level, so the range follows the last points.
    let best_index = elbos.iter().position(|&(count, _)| count == best_count).unwrap_or(0);
    let last_points = &points[best_index.min(points.len().saturating_sub(4))..];
    let y_range = compute_range(&points).clamp_to(compute_range(last_points).padded(1.5));
    let max_count = points.last().map_or(current, |point| point[0].max(current));
    let window = [Interval::new(0.5, max_count + 0.5), y_range.including(-1.0).padded(0.2)];
    let labels = ["axis.k".into(), y_label.into()];
    let mut panel = context.create_panel("by-count", PanelKind::Minor, "panel.by-count", window, labels);
    panel.x.ticks = Ticks::Integer;
    panel.add_bars(vec![current - 0.5, panel.y.min, current + 0.5, panel.y.max], Style::POSTERIOR.opacity(0.1));
    panel.add_line(points.concat(), Style::POSTERIOR.opacity(0.6));
    panel.add_dots(points.as_flattened(), Style::POSTERIOR.size(3.0));
    if let Some((best, caption)) = points.get(best_index).zip(caption) {
        panel.add_dots(best, Style::new(ColorRole::Text).variant(MarkVariant::Ring).size(6.0));
        panel.caption = caption;
    }
    set_curve_tooltip(&mut panel, vec![(y_label.into(), points)]);
    panel.set_click_parameter(keys::CLUSTER_COUNT);
    panel
}
