//! The Newton basis of polynomials, which keeps regression well conditioned where monomials are nearly collinear.

/// The features 1, v₀, v₀v₁, … of vₖ = (x − nodeₖ) / scale. If all nodes are equal, they are monomials about that node.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct NewtonBasis {
    /// The length is the number of features minus 1.
    pub nodes: Vec<f64>,
    pub scale: f64,
}

impl NewtonBasis {
    /// Whether every node equals `center`.
    pub fn is_centered_at(&self, center: f64) -> bool {
        self.nodes.iter().all(|&node| node == center)
    }

    pub fn compute_features(&self, x: f64) -> Vec<f64> {
        let mut features = vec![1.0; self.nodes.len() + 1];
        for (k, node) in self.nodes.iter().enumerate() {
            features[k + 1] = features[k] * ((x - node) / self.scale);
        }
        features
    }

    /// Evaluates the polynomial with coefficients `weights` at `x`, by Horner's method.
    pub fn evaluate(&self, weights: &[f64], x: f64) -> f64 {
        let last = weights.last().copied().unwrap_or_default();
        weights.iter().zip(&self.nodes).rev().fold(last, |sum, (weight, node)| sum * ((x - node) / self.scale) + weight)
    }

    /// Converts `features` in place to the basis `target`, which has the same scale. `features` holds the leading
    /// features of one point, or a weighted sum of such vectors.
    pub fn convert_features(&self, features: &mut [f64], target: &Self) {
        for pass in (1..features.len()).filter(|_| self != target) {
            for k in (pass..features.len()).rev() {
                features[k] += (self.nodes[k - pass] - target.nodes[pass - 1]) / self.scale * features[k - 1];
            }
        }
    }
}
