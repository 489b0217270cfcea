//! Panels shared by the multivariate Gaussian demos, over the two selected columns.

pub mod covariance;

use bayescope::{Distribution, MvGaussian, Update};
use bayescope_scene::conjugate::PosteriorSnapshot;
use bayescope_scene::data::dataset::Dataset;
use bayescope_scene::frame::{ColorRole, MarkVariant, Panel, PanelKind, Shape, Style};
use bayescope_scene::interaction::{PointLayout, VerticalLayout};
use bayescope_scene::interval::{self, PlotDomain};
use bayescope_scene::message::Message;
use bayescope_scene::metadata::Group;
use bayescope_scene::parameter::declaration::{Domain, Parameter};
use bayescope_scene::parameter::key::ParameterKey;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::plot::{Ellipse, EllipticalContours, MAX_DOTS, RenderContext};
use bayescope_scene::question::Quantity;
use bayescope_scene::random;

use crate::keys;

/// The view options that [`MultivariateView`] reads, besides [`Parameter::PLOTTED_COLUMNS`] and
/// [`Parameter::FIXED_DOMAIN`].
pub const DATA_AS: Parameter =
    Parameter::new(keys::DATA_STYLE, Group::View, Domain::Choice(&["data-as.points", "data-as.heat-map"]), &[0.0]);
pub const GUIDES: Parameter = Parameter::toggle(keys::GUIDES, true);
pub const LEVELS: Parameter = Parameter::toggle(keys::LEVELS, false).visible_when(|settings| settings.is_simulated);

/// Up to this many points, the overlay draws them large and outlined, so that they stand out from the filled contours.
const MAX_LARGE_DOTS: usize = 40;
const SAMPLE_GUIDE: Style = Style::new(ColorRole::Data).variant(MarkVariant::Dotted).size(1.2);
const POSTERIOR_GUIDE: Style = Style::POSTERIOR.size(1.0).opacity(0.45);

/// Samples the scene's points from the two-dimensional Gaussian `truth`.
pub fn simulate_data(settings: &Settings, truth: &MvGaussian) -> Vec<Vec<f64>> {
    let ellipse = Ellipse::from_gaussian(truth);
    random::simulate_columns(settings, &mut |rng, point| ellipse.sample_gaussian(rng, point))
}

/// Adds a quantity for each of `data`'s columns, from its index and name.
pub fn add_column_quantities(
    quantities: &mut Vec<Quantity>,
    data: &Dataset,
    create_quantity: &dyn Fn(usize, &Message) -> Quantity,
) {
    for (column, name) in data.names.iter().enumerate() {
        quantities.push(create_quantity(column, name).with_index(column));
    }
}

pub fn format_mean_label(column_name: &Message) -> Message {
    Message::new("axis.mean-of").with_argument(column_name.clone())
}

pub struct MultivariateView<'a> {
    pub pair: [usize; 2],
    /// Contains the truth to three standard deviations, and all the points.
    pub domain: PlotDomain,
    snapshot: &'a PosteriorSnapshot<'a>,
    context: &'a RenderContext<'a>,
    truth: Option<EllipticalContours>,
    predictive: EllipticalContours,
}

impl<'a> MultivariateView<'a> {
    pub fn new(
        snapshot: &'a PosteriorSnapshot<'a>,
        context: &'a RenderContext<'a>,
        truth: Option<&MvGaussian>,
    ) -> Result<Self, Message> {
        let pair = snapshot.settings.plotted_columns();
        let truth = truth.map(|truth| EllipticalContours::gaussian(truth, pair));
        let predictive = EllipticalContours::from_distribution(&snapshot.interpolated.predictive, pair)
            .ok_or(Message::new("problem.mismatch"))?;
        let points = pair.map(|column| snapshot.extents[column]);
        let domain = match &truth {
            Some(truth) => interval::union_domains(truth.ellipse.bounds(3.0), points),
            None if snapshot.data.row_count() < 2 && snapshot.data.summary.is_none() => {
                interval::union_domains(predictive.bounds(2), points)
            }
            None => points.map(interval::Interval::to_axis_range),
        };
        Ok(Self { pair, domain: interval::pad_domain(domain, 0.05), snapshot, context, truth, predictive })
    }

    /// The points over the true density, whose center handle sets the parameter `true_mean_key`.
    pub fn draw_data_panel(&self, true_mean_key: ParameterKey) -> Panel {
        let Self { snapshot, context, pair, .. } = *self;
        let mut panel = context.create_panel("data", PanelKind::Main, "panel.data", self.domain, self.names());
        let points = pair.map(|column| snapshot.column(column));
        if snapshot.settings.is_enabled(keys::DATA_STYLE) {
            let max_count = panel.add_heat_map(context, points);
            panel.add_legend_entry(
                Shape::Area,
                Style::new(ColorRole::Data),
                Message::numbers("legend.heat-map", &[max_count]),
            );
            if let Some(truth) = &self.truth {
                panel.add_elliptical_contours(truth, Style::TRUTH.size(1.0));
            }
        } else {
            if let Some(truth) = &self.truth {
                panel.add_filled_ellipses(truth, Style::TRUTH.opacity(0.35));
            }
            panel.add_scatter(context, points, None);
            panel.add_legend_entry(Shape::Dots, Style::POINT, "legend.data");
            if let Some(truth) = self.truth.as_ref().filter(|_| snapshot.n > MAX_DOTS) {
                panel.add_elliptical_contours(truth, Style::new(ColorRole::Paper).size(2.0).opacity(0.7));
                panel.add_elliptical_contours(truth, Style::TRUTH.size(1.0));
            }
        }
        self.draw_guides(&mut panel);
        if let Some(truth) = &self.truth {
            panel.label_elliptical_contours(truth, Style::TRUTH);
            panel.add_legend_entry(Shape::Line, Style::TRUTH, "legend.truth");
            self.add_handle(&mut panel, true_mean_key, truth.center(), ColorRole::Truth);
        }
        if snapshot.settings.is_enabled(keys::GUIDES) {
            panel.add_legend_entry(Shape::Line, SAMPLE_GUIDE, "legend.sample-mean");
        }
        self.draw_latest_point(&mut panel);
        panel.enable_point_editing(PointLayout {
            x: pair[0],
            y: VerticalLayout::Column(pair[1]),
            visible_count: snapshot.n,
        });
        panel.caption = match self.sample_mean() {
            Some([x, y]) => Message::numbers("caption.points", &[snapshot.n as f64, x, y]),
            None => "caption.no-points".into(),
        };
        panel
    }

    /// The posterior of the mean, which `marginal` extracts from an update. The domain zooms in as it contracts.
    /// `likelihood` is the distribution that the likelihood is proportional to, if that is shown.
    pub fn draw_mean_panel(
        &self,
        marginal: &dyn Fn(&Update) -> Option<Distribution>,
        likelihood: Option<&MvGaussian>,
        prior_mean_key: ParameterKey,
    ) -> Result<Panel, Message> {
        let Self { snapshot, pair, .. } = *self;
        let compute_contours = |update: &Update| EllipticalContours::from_distribution(&marginal(update)?, pair);
        let (posterior, at_step) = compute_contours(&snapshot.interpolated)
            .zip(compute_contours(&snapshot.at_step))
            .ok_or(Message::new("problem.mismatch"))?;
        let pinned = snapshot.pinned.and_then(compute_contours);
        let likelihood = likelihood.map(|likelihood| EllipticalContours::gaussian(likelihood, pair));
        let factors = compute_contours(snapshot.prior).zip(likelihood).map(<[_; 2]>::from);
        let has_fixed_axes = snapshot.has_fixed_axes();
        let domain = if has_fixed_axes {
            self.domain
        } else {
            let domain = posterior.tracking_domain(self.truth.as_ref().map(EllipticalContours::center));
            posterior.extend_to_factors(domain, factors.as_ref())
        };
        let domain = EllipticalContours::extend_to_pinned(domain, pinned.as_ref());
        let title = if snapshot.n == 0 { "panel.prior-mean" } else { "panel.posterior-mean" };
        let (style, legend) = snapshot.posterior_style();
        let mut panel = self.context.create_panel("posterior", PanelKind::Main, title, domain, self.mean_names());
        for (update, opacity) in &snapshot.earlier_updates {
            if let Some(contours) = &compute_contours(update) {
                panel.add_95_contour(contours, Style::POSTERIOR.size(1.0).opacity(*opacity));
            }
        }
        panel.add_filled_ellipses(&posterior, style);
        panel.add_legend_entry(Shape::Area, style.opacity(0.5), legend);
        panel.add_factor_ellipses(factors.as_ref());
        panel.add_pinned_contour(pinned.as_ref());
        self.draw_guides(&mut panel);
        if let Some(truth) = &self.truth {
            panel.add_dots(&truth.center(), Style::TRUTH_MARK);
            panel.add_legend_entry(Shape::Dots, Style::TRUTH_MARK, "legend.true-mean");
        }
        self.draw_latest_point(&mut panel);
        panel.label_elliptical_contours(&posterior, style);
        if !has_fixed_axes && snapshot.n > 0 {
            panel.add_minimap(self.domain, &|minimap| {
                if let Some(truth) = &self.truth {
                    minimap.add_95_contour(truth, Style::TRUTH.size(0.8));
                }
                minimap.add_area(posterior.ellipse.to_path(posterior.radii[2], minimap), style.opacity(0.6));
                if let Some(point) = &self.latest_point() {
                    minimap.add_dots(point, Style::LATEST_POINT.size(2.0));
                }
            });
        }
        if snapshot.n == 0 {
            self.add_handle(&mut panel, prior_mean_key, posterior.center(), ColorRole::Prior);
        }
        panel.set_bivariate_tooltip(marginal(&snapshot.interpolated), pair);
        panel.caption = at_step.extent_caption("caption.mean");
        Ok(panel)
    }

    /// The prior over the mean, whose center can be dragged at any step.
    pub fn draw_prior_panel(&self, prior: &EllipticalContours, prior_mean_key: ParameterKey) -> Panel {
        let domain = interval::pad_domain(interval::union_domains(self.domain, prior.outer_bounds(6.0)), 0.05);
        let mut panel =
            self.context.create_panel("prior", PanelKind::Minor, "panel.prior-mean", domain, self.mean_names());
        panel.add_filled_ellipses(prior, Style::PRIOR);
        if let Some(truth) = &self.truth {
            panel.add_dots(&truth.center(), Style::TRUTH_MARK);
        }
        if let Some(mean) = &self.sample_mean() {
            panel.add_dots(mean, Style::LATEST_POINT.size(3.0));
        }
        panel.label_elliptical_contours(prior, Style::PRIOR);
        self.add_handle(&mut panel, prior_mean_key, prior.center(), ColorRole::Prior);
        panel.set_bivariate_tooltip(Some(self.snapshot.model.prior()), self.pair);
        panel.caption = "caption.prior-mean".into();
        panel
    }

    /// The predictive over the dashed truth.
    pub fn draw_predictive_panel(&self) -> Panel {
        let Self { snapshot, pair, .. } = *self;
        let has_fixed_axes = snapshot.has_fixed_axes();
        let domain = if has_fixed_axes {
            self.domain
        } else {
            interval::union_domains(self.domain, interval::pad_domain(self.predictive.outer_bounds(6.0), 0.04))
        };
        let pinned = snapshot.pinned.and_then(|pinned| EllipticalContours::from_distribution(&pinned.predictive, pair));
        let domain = EllipticalContours::extend_to_pinned(domain, pinned.as_ref());
        let mut panel =
            self.context.create_panel("predictive", PanelKind::Main, "panel.predictive", domain, self.names());
        let levels = self
            .truth
            .as_ref()
            .filter(|_| snapshot.settings.is_enabled(keys::LEVELS))
            .map(EllipticalContours::density_levels);
        let predictive = levels.into_iter().fold(self.predictive.clone(), EllipticalContours::with_density_levels);
        panel.add_filled_ellipses(&predictive, Style::PREDICTIVE);
        let legend = levels.map_or("legend.predictive".into(), |levels| Message::numbers("legend.levels", &levels));
        panel.add_legend_entry(Shape::Area, Style::PREDICTIVE.opacity(0.5), legend);
        if let Some(truth) = &self.truth {
            panel.add_elliptical_contours(truth, Style::TRUTH.size(1.2));
            panel.add_legend_entry(Shape::Line, Style::TRUTH, "legend.truth");
        } else {
            panel.add_scatter(self.context, pair.map(|column| snapshot.column(column)), None);
            panel.add_legend_entry(Shape::Dots, Style::POINT, "legend.data");
        }
        panel.add_pinned_contour(pinned.as_ref());
        self.draw_guides(&mut panel);
        if snapshot.settings.is_enabled(keys::GUIDES) {
            panel.add_legend_entry(Shape::Line, POSTERIOR_GUIDE, "legend.believed-mean");
        }
        panel.label_elliptical_contours(&predictive, Style::PREDICTIVE);
        panel.set_bivariate_tooltip(Some(snapshot.interpolated.predictive.clone()), pair);
        if let Some(at_step) = EllipticalContours::from_distribution(&snapshot.at_step.predictive, pair) {
            panel.caption = at_step.extent_caption("caption.next-point");
        }
        panel
    }

    /// Adds the posterior over the mean, and the points, to the predictive panel, and makes the points editable there.
    pub fn add_mean_overlay(&self, panel: &mut Panel) {
        let Self { snapshot, pair, .. } = *self;
        let (style, legend) = snapshot.posterior_style();
        if let Some(posterior) = EllipticalContours::from_distribution(&snapshot.interpolated.posterior, pair) {
            panel.add_filled_ellipses(&posterior, style);
            panel.add_95_contour(&posterior, style.size(2.0));
            panel.add_legend_entry(Shape::Area, style.opacity(0.5), legend);
        }
        let [xs, ys] = pair.map(|column| snapshot.column(column));
        if snapshot.n <= MAX_LARGE_DOTS {
            let points: Vec<f64> = xs.iter().zip(ys).flat_map(|(&x, &y)| [x, y]).collect();
            panel.add_dots(&points, Style::new(ColorRole::Paper).size(6.5));
            panel.add_dots(&points, Style::new(ColorRole::Data).size(5.0));
        } else {
            panel.add_scatter(self.context, [xs, ys], None);
        }
        if self.truth.is_some() {
            panel.add_legend_entry(Shape::Dots, Style::POINT, "legend.data");
        }
        panel.enable_point_editing(PointLayout {
            x: pair[0],
            y: VerticalLayout::Column(pair[1]),
            visible_count: snapshot.n,
        });
    }

    pub fn add_handle(&self, panel: &mut Panel, key: ParameterKey, position: [f64; 2], role: ColorRole) {
        panel.add_handle(key, self.pair.map(Some), position, role);
    }

    pub fn names(&self) -> [Message; 2] {
        self.pair.map(|column| self.snapshot.data.names[column].clone())
    }

    fn mean_names(&self) -> [Message; 2] {
        self.pair.map(|column| {
            if self.snapshot.settings.is_simulated {
                Message::numbers("axis.mean-of-index", &[column as f64 + 1.0])
            } else {
                format_mean_label(&self.snapshot.data.names[column])
            }
        })
    }

    fn draw_guides(&self, panel: &mut Panel) {
        if self.snapshot.settings.is_enabled(keys::GUIDES) {
            if let Some(truth) = &self.truth {
                panel.add_crosshair(truth.center(), Style::TRUTH_GUIDE);
            }
            panel.add_crosshair(self.predictive.center(), POSTERIOR_GUIDE);
            if let Some(mean) = self.sample_mean() {
                panel.add_crosshair(mean, SAMPLE_GUIDE);
            }
        }
    }

    fn draw_latest_point(&self, panel: &mut Panel) {
        if let Some(point) = self.latest_point() {
            panel.add_latest_point(point, self.snapshot.step_fraction);
        }
    }

    fn latest_point(&self) -> Option<[f64; 2]> {
        self.snapshot.latest_point().map(|point| self.pair.map(|column| point[column]))
    }

    fn sample_mean(&self) -> Option<[f64; 2]> {
        (self.snapshot.n > 0).then(|| self.pair.map(|column| self.snapshot.moments.mean()[column]))
    }
}
