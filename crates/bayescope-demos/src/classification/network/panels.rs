//! The curves from each algorithm, the widths of their bands, and curves from the prior.

use std::rc::Rc;

use bayescope_scene::data::dataset::Dataset;
use bayescope_scene::frame::{ColorRole, MarkVariant, Panel, PanelKind, Shape, Style};
use bayescope_scene::interaction::{PointLayout, VerticalLayout};
use bayescope_scene::interval::{Interval, PlotDomain};
use bayescope_scene::message::Message;
use bayescope_scene::plot::{RenderContext, find_max_y};

use super::ensemble::Ensemble;
use super::model::{Model, QUERY, compute_true_output};
use crate::classification::band::{Band, add_curve};
use crate::classification::sampling::thin_draws;
use crate::monte_carlo::estimate::Estimate;

const CURVE_COUNT: usize = 16;
const PRIOR_CURVE: Style = Style::PRIOR.size(1.0).opacity(0.6);
const MEAN_FIELD: Style = Style::cluster(0);

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Prior,
    /// NUTS is adapting, and Adam is optimizing.
    Warmup,
    /// Short runs, during a gesture.
    Preview,
    Posterior,
}

/// One algorithm's networks, and the output that they give at the query.
pub struct Curves<'a> {
    pub ensemble: &'a Ensemble,
    pub at_query: Estimate,
}

pub struct View<'a> {
    pub context: &'a RenderContext<'a>,
    pub data: &'a Dataset,
    pub model: &'a Model,
    pub stage: Stage,
    pub step_fraction: f64,
    pub has_truth: bool,
    pub query: f64,
    pub seed: u32,
}

impl View<'_> {
    pub fn create_panels(&self, [nuts, mean_field]: &[Curves; 2]) -> Vec<Panel> {
        let mut nuts_panel = self.create_curve_panel("posterior", "panel.nuts");
        let mut mean_field_panel = self.create_curve_panel("mean-field", "panel.mean-field");
        let mut bands = Vec::new();
        match self.stage {
            Stage::Prior => {
                for panel in [&mut nuts_panel, &mut mean_field_panel] {
                    self.add_curves(panel, &nuts.ensemble.draws, PRIOR_CURVE);
                    panel.add_legend_entry(Shape::Line, PRIOR_CURVE, "legend.prior");
                }
                nuts_panel.caption = "caption.start".into();
            }
            Stage::Warmup => {
                self.add_warmup(&mut nuts_panel, &nuts.ensemble.draws);
                nuts_panel.caption = "caption.warmup".into();
            }
            Stage::Preview | Stage::Posterior => {
                let band = self.add_posterior(&mut nuts_panel, nuts, Style::POSTERIOR, "caption.nuts");
                bands.push((band, Style::POSTERIOR.size(2.0), "legend.nuts"));
            }
        }
        if self.stage != Stage::Prior {
            let band = self.add_posterior(&mut mean_field_panel, mean_field, MEAN_FIELD, "caption.mean-field");
            bands.push((band, MEAN_FIELD.size(2.0).variant(MarkVariant::Dotted), "legend.mean-field"));
        }
        self.add_data(&mut nuts_panel);
        self.add_data(&mut mean_field_panel);
        let mut width_panel = self.create_width_panel(nuts_panel.domain()[0], &bands);
        width_panel.caption = match bands.len() {
            2 => Message::numbers("caption.width", &[self.query, nuts.at_query.width(), mean_field.at_query.width()]),
            _ => "caption.width.pending".into(),
        };
        vec![nuts_panel, mean_field_panel, width_panel, self.create_prior_panel()]
    }

    fn compute_domain(&self) -> PlotDomain {
        let x = self.model.x.compute_extent(self.data, 0, 1.5);
        let y = self.model.y.compute_extent(self.data, 1, 1.5);
        // Fewer points leave a wider band.
        let y_padding = (4.0 / (self.data.row_count() as f64).sqrt()).clamp(0.25, 0.8);
        [x.padded(0.2).union(Interval::from_center(self.query, 0.04 * x.width())), y.padded(y_padding)]
    }

    fn create_curve_panel(&self, id: &'static str, title: &'static str) -> Panel {
        let labels = [0, 1].map(|column| self.data.names[column].clone());
        self.context.create_panel(id, PanelKind::Main, title, self.compute_domain(), labels)
    }

    fn add_curves(&self, panel: &mut Panel, draws: &[Vec<f64>], style: Style) {
        for weights in thin_draws(draws, CURVE_COUNT) {
            add_curve(panel, &|x| self.model.compute_output(weights, x), style);
        }
    }

    /// `draws` has at least two iterations, the latest first. The thick curve moves from the second to the first.
    fn add_warmup(&self, panel: &mut Panel, draws: &[Vec<f64>]) {
        self.add_curves(panel, &draws[1..], Style::SAMPLE);
        let interpolate_output = |x| {
            let [latest, previous] = [0, 1].map(|index| self.model.compute_output(&draws[index], x));
            Interval::new(previous, latest).lerp(self.step_fraction)
        };
        add_curve(panel, &interpolate_output, Style::POSTERIOR.size(2.0));
        panel.add_legend_entry(Shape::Line, Style::POSTERIOR.size(2.0), "legend.latest");
    }

    fn add_posterior(&self, panel: &mut Panel, curves: &Curves, style: Style, caption_key: &'static str) -> Rc<Band> {
        let band = curves.ensemble.compute_band(self.model, panel.domain()[0]);
        panel.add_area(band.to_polygon(), style.opacity(0.16));
        self.add_curves(panel, &curves.ensemble.draws, style.size(1.0).opacity(0.3));
        panel.add_line(band.list_points(|estimate| estimate.mean), style.size(2.5));
        panel.add_legend_entry(Shape::Line, style.size(2.5), "legend.mean-curve");
        panel.add_legend_entry(Shape::Area, style.opacity(0.3), "legend.band");
        let Estimate { mean, interval } = curves.at_query;
        panel.add_line(vec![self.query, interval.min, self.query, interval.max], Style::PREDICTIVE.size(2.0));
        let position = [self.query, panel.domain()[1].clamp(mean)];
        panel.add_handle(QUERY, [Some(0), None], position, ColorRole::Predictive);
        panel.caption = Message::numbers(caption_key, &[self.query]).with_argument(curves.at_query.format("estimate"));
        band
    }

    fn add_data(&self, panel: &mut Panel) {
        if self.has_truth {
            add_curve(panel, &compute_true_output, Style::TRUTH);
            panel.add_legend_entry(Shape::Line, Style::TRUTH, "legend.truth");
        }
        panel.add_scatter(self.context, [&self.data.columns[0], &self.data.columns[1]], None);
        let visible_count = self.data.row_count();
        panel.enable_point_editing(PointLayout { x: 0, y: VerticalLayout::Column(1), visible_count });
    }

    fn create_width_panel(&self, x_range: Interval, bands: &[(Rc<Band>, Style, &'static str)]) -> Panel {
        let curves: Vec<Vec<f64>> = bands.iter().map(|(band, ..)| band.list_points(Estimate::width)).collect();
        let max_width = curves.iter().map(|xy| find_max_y(xy)).fold(self.model.noise_sd, f64::max);
        let domain = [x_range, Interval::new(0.0, 1.1 * max_width)];
        let labels = [self.data.names[0].clone(), "axis.width".into()];
        let mut panel = self.context.create_panel("width", PanelKind::Minor, "panel.width", domain, labels);
        for (xy, &(_, style, name)) in curves.into_iter().zip(bands) {
            panel.add_line(xy, style);
            panel.add_legend_entry(Shape::Line, style, name);
        }
        let inputs = self.data.columns[0].iter().step_by(self.data.row_count() / 200 + 1);
        let xy: Vec<f64> = inputs.flat_map(|&x| [x, panel.domain()[1].lerp(0.03)]).collect();
        let style = Style::POINT.variant(MarkVariant::Tick).size(4.0);
        panel.add_dots(&xy, style);
        panel.add_legend_entry(Shape::Dots, style, "legend.data");
        panel
    }

    fn create_prior_panel(&self) -> Panel {
        let draws = self.model.sample_prior(self.seed, CURVE_COUNT);
        // An upper bound of the output's standard deviation, since no activation exceeds 1.
        let network = &self.model.network;
        let max_sd = ((network.hidden_unit_count() + 1) as f64 / network.weight_precision()).sqrt();
        let [low, high] = [-2.2, 2.2].map(|factor| self.model.y.to_data_units(factor * max_sd));
        let domain = [self.compute_domain()[0], Interval::new(low, high)];
        let labels = [0, 1].map(|column| self.data.names[column].clone());
        let mut panel = self.context.create_panel("prior", PanelKind::Minor, "panel.prior", domain, labels);
        self.add_curves(&mut panel, &draws, PRIOR_CURVE);
        panel.caption = Message::numbers("caption.prior-curves", &[network.weight_count() as f64]);
        panel
    }
}
