//! The iterative model of docs/adding-a-model.md: one core file and one demo file, with a registry of its own.

mod demo;
mod inference;

use bayescope_scene::demo::DemoGroup;
use bayescope_scene::{Language, LinkData, Session, Viewport};

use crate::support::{assert_near, get_results, load_columns, set_parameter};

static REGISTRY: &[DemoGroup] = &[&[&demo::DEMO]];

fn open_example() -> Session {
    let mut session = Session::open(REGISTRY, "gaussian-gibbs", || 0.0).unwrap();
    load_columns(&mut session, &[vec![2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0]]);
    set_parameter(&mut session, "prior-a", &[2.5]);
    session
}

#[test]
fn the_draws_have_the_means_of_the_exact_posterior() {
    let mut session = open_example();
    let draws: Vec<_> = (1..=4000).map(|step| get_results(&mut session, step)).collect();
    let compute_average = |name: &str| draws.iter().map(|draw| draw[name].as_f64().unwrap()).sum::<f64>() / 4000.0;
    // The data have the mean 5 and the scatter 32, so the precision is Gamma(2.5 + 7 / 2, 1 + 32 / 2).
    // Each tolerance is four Monte Carlo standard errors.
    assert_near(compute_average("mean"), 5.0, 0.042);
    assert_near(compute_average("precision"), 6.0 / 17.0, 0.01);
}

#[test]
fn the_framework_adds_seeking_links_and_the_trace() {
    let mut session = open_example();
    let expected = get_results(&mut session, 77);
    let trace = &session.frame(4000.0, &Viewport::default()).panels[0].marks[0].xy.0;
    assert_eq!(trace.last_chunk::<2>().unwrap()[0], 4000.0);
    assert_eq!(get_results(&mut session, 77), expected);
    let link = session.link(77, Language::Unset, LinkData::Include);
    assert_eq!(get_results(&mut Session::from_link(REGISTRY, &link, || 0.0).unwrap(), 77), expected);
}
