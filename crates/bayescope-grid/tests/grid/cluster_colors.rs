//! Colors and histograms by cluster.

use std::rc::Rc;

use bayescope::Gamma;
use bayescope::mixture::{Assignment, LogRate, ParameterSample};
use bayescope_grid::{AssignedPoints, Bins, interpolate_colors};

const PALETTE: [u32; 2] = [0x00ff_0040, 0x0000_ff40];

#[test]
fn colors_and_bars_follow_the_responsibilities() {
    // Equal rates make every point's responsibilities equal the mixing weights.
    let sample =
        ParameterSample::<Gamma> { log_weights: vec![0.25_f64.ln(), 0.75_f64.ln()], components: vec![LogRate(1.0); 2] };
    let assignment = Assignment::Responsibilities(Rc::new(sample.classifier()));
    let members = AssignedPoints { assignment: &assignment, columns: &[vec![0.0, 3.0, 3.0]], rows: &[0, 1, 2] };
    assert_eq!(members.compute_colors(&PALETTE, 0), [0x003f_bf40; 3]);
    assert_eq!(interpolate_colors(&PALETTE[..1], &PALETTE[1..], 0.75), [0x003f_bf40]);
    for (actual, expected) in
        members.compute_histograms(2, Bins::new(0.0, 4.0, 2)).into_iter().zip([0.25, 0.5, 0.75, 1.5])
    {
        assert!((actual - expected).abs() < 1e-12);
    }
}

#[test]
fn a_point_in_no_cluster_has_its_own_color_and_no_bar() {
    let assignment = Assignment::Labels(Rc::new(vec![0, 1, 0, u8::MAX]));
    let members = AssignedPoints { assignment: &assignment, columns: &[vec![0.0, 3.0]], rows: &[1, 3] };
    assert_eq!(members.compute_colors(&PALETTE, 7), [PALETTE[1], 7]);
    assert_eq!(members.compute_histograms(2, Bins::new(0.0, 4.0, 2)), [0.0, 0.0, 1.0, 0.0]);
}
