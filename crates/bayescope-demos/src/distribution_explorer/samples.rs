//! Samples from a distribution, split into scalar coordinates that each have a name, a mean and a variance.

use bayescope::{Bernoulli, Distribution, PositiveDefinite, Rng, Univariate, Wishart};
use bayescope_scene::interval::Interval;
use bayescope_scene::message::Message;
use bayescope_scene::plot::Ellipse;
use bayescope_scene::random;
use bayescope_schema::MAX_MAGNITUDE;

/// A symmetric matrix's distinct entries.
const ENTRIES: [(usize, usize); 3] = [(0, 0), (0, 1), (1, 1)];

/// One scalar coordinate of the samples.
pub struct Coordinate {
    pub name: Message,
    pub mean: Option<f64>,
    pub variance: Option<f64>,
    pub values: Vec<f64>,
}

pub struct Samples {
    pub coordinates: Vec<Coordinate>,
    /// The ellipse of the bivariate Gaussian that each sample defines, if it defines one.
    pub ellipses: Vec<Ellipse>,
}

impl Coordinate {
    fn new(symbol: &'static str, index: usize, marginal: &dyn Univariate) -> Self {
        let name = Message::numbers(symbol, &[index as f64 + 1.0]);
        Self { name, mean: marginal.expectation(), variance: marginal.variance(), values: Vec::new() }
    }

    fn entries(wishart: &Wishart) -> [Self; 3] {
        ENTRIES.map(|(row, column)| Self {
            name: Message::numbers("symbol.entry", &[(10 * row + column + 11) as f64]),
            mean: Some(wishart.mean().get(row, column)),
            variance: Some(wishart.variance(row, column)),
            values: Vec::new(),
        })
    }
}

impl Samples {
    pub fn new(distribution: &Distribution, seed: u32, count: usize) -> Result<Self, Message> {
        let mut samples = Self { coordinates: create_coordinates(distribution)?, ellipses: Vec::new() };
        let identity = PositiveDefinite::diagonal("", &[1.0; 2])?;
        for index in 0..count {
            let point = samples.sample_point(distribution, &identity, &mut random::rng_for_sample(seed, index));
            for (coordinate, value) in samples.coordinates.iter_mut().zip(point) {
                // With degrees of freedom near 0 a sample overflows.
                coordinate.values.push(Interval::from_center(0.0, MAX_MAGNITUDE * MAX_MAGNITUDE.sqrt()).clamp(value));
            }
        }
        Ok(samples)
    }

    pub fn count(&self) -> usize {
        self.column(0).len()
    }

    pub fn names(&self) -> Vec<Message> {
        self.coordinates.iter().map(|coordinate| coordinate.name.clone()).collect()
    }

    pub fn column(&self, coordinate: usize) -> &[f64] {
        &self.coordinates[coordinate].values
    }

    pub fn point(&self, index: usize) -> Vec<f64> {
        self.coordinates.iter().map(|coordinate| coordinate.values[index]).collect()
    }

    fn sample_point(&mut self, distribution: &Distribution, identity: &PositiveDefinite, rng: &mut Rng) -> Vec<f64> {
        let entries = |matrix: &PositiveDefinite| ENTRIES.map(|(row, column)| matrix.get(row, column));
        match distribution {
            Distribution::Categorical(d) => {
                let sampled_category = d.sample(rng) as usize;
                (0..3).map(|category| f64::from(category == sampled_category)).collect()
            }
            Distribution::Multinomial(d) => d.sample(rng),
            Distribution::Dirichlet(d) => d.sample(rng),
            Distribution::GaussianGamma(d) => d.sample(rng).to_vec(),
            Distribution::MvStudentT(d) => d.sample(rng),
            Distribution::MvGaussian(d) => {
                let mean = d.sample(rng);
                self.ellipses.push(Ellipse::new(&mean, identity));
                mean
            }
            Distribution::Wishart(d) => {
                let precision = d.sample(rng);
                self.ellipses.push(Ellipse::new(&[0.0; 2], &precision));
                entries(&precision).to_vec()
            }
            Distribution::GaussianWishart(d) => {
                let gaussian = d.sample(rng);
                self.ellipses.push(Ellipse::from_gaussian(&gaussian));
                [gaussian.mean(), &entries(gaussian.precision())].concat()
            }
            _ => distribution.univariate().map(|d| d.sample(rng)).into_iter().collect(),
        }
    }
}

/// The coordinates, named by the book's symbols. A categorical sample is one-hot, as in the book.
fn create_coordinates(distribution: &Distribution) -> Result<Vec<Coordinate>, Message> {
    let mut coordinates = Vec::new();
    let mut add_coordinate =
        |symbol, marginal: &dyn Univariate| coordinates.push(Coordinate::new(symbol, coordinates.len(), marginal));
    match distribution {
        Distribution::Categorical(d) => {
            for &p in d.p() {
                add_coordinate("symbol.s-of", &Bernoulli::new(p)?);
            }
        }
        Distribution::Multinomial(d) => (0..3).for_each(|k| add_coordinate("symbol.m-of", &d.marginal(k))),
        Distribution::Dirichlet(d) => (0..3).for_each(|k| add_coordinate("symbol.pi-of", &d.marginal(k))),
        Distribution::MvGaussian(d) => (0..2).for_each(|i| add_coordinate("axis.x-of", &d.coordinate(i))),
        Distribution::MvStudentT(d) => (0..2).for_each(|i| add_coordinate("axis.x-of", &d.coordinate(i))),
        Distribution::GaussianGamma(d) => {
            add_coordinate("symbol.mu", &d.mean_marginal());
            add_coordinate("symbol.lambda", &d.precision_marginal());
        }
        Distribution::Wishart(d) => coordinates.extend(Coordinate::entries(d)),
        Distribution::GaussianWishart(d) => {
            (0..2).for_each(|i| add_coordinate("axis.mean-of-index", &d.mean_marginal().coordinate(i)));
            coordinates.extend(Coordinate::entries(d.precision_marginal()));
        }
        Distribution::Binomial(d) => add_coordinate("symbol.m", d),
        Distribution::Beta(d) => add_coordinate("symbol.mu", d),
        Distribution::Gamma(d) => add_coordinate("symbol.lambda", d),
        _ => add_coordinate("axis.x", distribution.univariate().ok_or(Message::new("problem.mismatch"))?),
    }
    Ok(coordinates)
}
