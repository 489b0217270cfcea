//! The worst diagnostics of a finished run, as readouts, a warning and results.

use bayescope::sampler::{LogDensity, Posterior, Warning};
use bayescope_scene::frame::Frame;
use bayescope_scene::message::Message;
use bayescope_scene::results::{ResultValue, Results};

use crate::sampler_messages::describe_warning;

#[derive(Clone, Copy)]
pub struct Convergence {
    pub max_r_hat: f64,
    pub min_effective_size: f64,
    pub draw_count: usize,
    pub divergence_count: usize,
    /// The most serious problem that casts doubt on the draws.
    pub warning: Option<Warning>,
    /// Whether this run replaced one that had not converged.
    pub is_retry: bool,
}

impl Convergence {
    pub fn new(posterior: &Posterior, density: &dyn LogDensity) -> Self {
        let (mut max_r_hat, mut min_effective_size) = (0.0_f64, f64::INFINITY);
        for (index, parameter) in posterior.parameters.iter().enumerate() {
            if density.is_identified(index) {
                let diagnostics = parameter.diagnostics;
                // `min` and `max` replace the NaN of a chain that never moved.
                max_r_hat = max_r_hat.max(diagnostics.r_hat.min(f64::INFINITY));
                min_effective_size = min_effective_size.min(diagnostics.ess_bulk.min(diagnostics.ess_tail).max(0.0));
            }
        }
        Self {
            max_r_hat,
            min_effective_size,
            draw_count: posterior.draws.sample_count(),
            divergence_count: posterior.divergence_count(),
            warning: posterior.warnings.iter().copied().find(|warning| warning.problem.affects_convergence()),
            is_retry: false,
        }
    }

    /// Adds the readouts and any warning, which calls the worst parameter `parameter_name`.
    pub fn add_to_frame(&self, frame: &mut Frame, parameter_name: Message) {
        frame.add_readout("convergence.r-hat", Message::number(self.max_r_hat));
        let sizes = [self.min_effective_size.round(), self.draw_count as f64];
        frame.add_readout("convergence.effective-size", Message::numbers("convergence.effective-size.value", &sizes));
        frame.add_readout("convergence.divergences", Message::numbers("precise", &[self.divergence_count as f64]));
        if self.is_retry {
            frame.add_readout("convergence.retry", "convergence.retry.value".into());
        }
        if let Some(warning) = &self.warning {
            frame.status = "convergence.status".into();
            frame.warning = Some(describe_warning(warning, parameter_name));
        }
    }

    pub fn to_result(self) -> ResultValue {
        let mut fields = vec![
            ("maxRHat", ResultValue::Number(self.max_r_hat)),
            ("minEffectiveSize", ResultValue::Number(self.min_effective_size)),
            ("drawCount", ResultValue::Number(self.draw_count as f64)),
            ("divergenceCount", ResultValue::Number(self.divergence_count as f64)),
            ("runCount", ResultValue::Number(1.0 + f64::from(self.is_retry))),
        ];
        if let Some(warning) = self.warning {
            fields.push(("problem", ResultValue::Tag(warning.problem.name())));
            fields.push(("remedy", ResultValue::Tag(warning.remedy.name())));
        }
        ResultValue::Object(Results(fields))
    }
}
