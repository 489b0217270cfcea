//! What the demos of latent-variable models share: their run, the chart of its ELBO, and the choice of the number of
//! components. The strings are in `www/content/latent/`.

mod count_chart;
mod count_search;
pub mod params;
mod restarts;
mod run;
mod run_chart;

pub use count_chart::{CountChart, plot_elbo_by_count};
pub use count_search::CountSearch;
pub use restarts::Restarted;
pub use run::{ElboTracer, LatentInference, LatentRun, create_run, create_timeline, describe_status};
pub use run_chart::{draw_elbo_chart, read_elbo_curve};
