//! Initial cluster centers: the best of five greedy k-means++ seedings.

use super::score::Score;
use crate::Rng;
use crate::iterative::Progress;

const SEEDING_COUNT: usize = 5;
const LLOYD_STEP_COUNT: usize = 5;
/// Larger data are represented by this many points, sampled with replacement.
const MAX_SAMPLE_SIZE: usize = 4096;

/// The search, which takes one center or one Lloyd step at a time so that its caller can pause.
pub(crate) struct KMeansInitializer {
    sample: Sample,
    scales: Vec<ColumnScale>,
    cluster_count: usize,
    rng: Rng,
    centers: Vec<f64>,
    /// From each point to its nearest center, squared. It is empty once the seeding is over.
    squared_distances: Vec<f64>,
    lloyd_steps: usize,
    seedings: usize,
    best: (Vec<f64>, f64),
}

impl KMeansInitializer {
    /// Clusters the standardized columns, which must not be empty.
    #[inline]
    pub fn standardized(columns: &[Vec<f64>], cluster_count: usize, mut rng: Rng) -> Self {
        let (sample, scales) = Sample::standardized(columns, &mut rng);
        Self::new(sample, scales, cluster_count, rng)
    }

    /// Clusters the points after `transform` has changed each in place. The columns must not be empty.
    #[inline]
    pub fn transformed(
        columns: &[Vec<f64>],
        transform: &dyn Fn(&mut [f64]),
        cluster_count: usize,
        mut rng: Rng,
    ) -> Self {
        let mut values = Vec::new();
        for row in sample_rows(columns[0].len(), &mut rng) {
            let start = values.len();
            values.extend(columns.iter().map(|column| column[row]));
            transform(&mut values[start..]);
        }
        Self::new(Sample { values, dimension: columns.len() }, Vec::new(), cluster_count, rng)
    }

    #[inline]
    fn new(sample: Sample, scales: Vec<ColumnScale>, cluster_count: usize, rng: Rng) -> Self {
        let (centers, squared_distances, best) = (Vec::new(), Vec::new(), (Vec::new(), f64::INFINITY));
        Self { sample, scales, cluster_count, rng, centers, squared_distances, lloyd_steps: 0, seedings: 0, best }
    }

    /// Adds one center, or does one Lloyd step.
    pub fn advance(&mut self) -> Progress<()> {
        let Self { sample, centers, squared_distances, rng, .. } = self;
        if centers.is_empty() {
            centers.extend_from_slice(sample.point(sample_index(sample.points().len(), rng)));
            *squared_distances = sample.points().map(|point| compute_squared_distance(point, centers)).collect();
        } else if centers.len() < self.cluster_count * sample.dimension
            && squared_distances.iter().any(|&current| current > 0.0)
        {
            centers.extend_from_slice(sample.sample_next_center(
                squared_distances,
                2 + libm::log(self.cluster_count as f64) as usize,
                rng,
            ));
        } else if self.lloyd_steps < LLOYD_STEP_COUNT {
            squared_distances.clear();
            sample.move_to_means(centers);
            self.lloyd_steps += 1;
        } else {
            let cost = sample.points().map(|point| find_nearest(centers, point).1).sum();
            let centers = std::mem::take(centers);
            // Seedings that reach one partition differ only in rounding, which must not choose between them.
            if cost < self.best.1 * (1.0 - 1e-6) {
                self.best = (centers, cost);
            }
            (self.lloyd_steps, self.seedings) = (0, self.seedings + 1);
        }
        Progress::from_counts(self.seedings, SEEDING_COUNT)
    }

    /// In the transformed coordinates. There are fewer than K where the data have fewer distinct points.
    #[inline]
    pub fn centers(&self) -> impl Iterator<Item = &[f64]> {
        self.best.0.chunks(self.sample.dimension)
    }

    /// After [`Self::standardized`]: scores that rank the centers by distance in the standardized columns.
    #[inline]
    pub fn distance_scores(&self) -> Vec<Score> {
        let scales = &self.scales;
        let factor = |row: usize, column: usize| match scales[row].deviation {
            deviation if row == column && deviation > 0.0 => 1.0 / deviation,
            _ => 0.0,
        };
        let score = |center: &[f64]| {
            let center: Vec<f64> =
                center.iter().zip(scales).map(|(z, scale)| scale.mean + z * scale.deviation).collect();
            Score::quadratic(0.0, &center, &factor, None)
        };
        self.centers().map(score).collect()
    }
}

struct ColumnScale {
    mean: f64,
    deviation: f64,
}

/// Standardized points, end to end. Centres are kept the same way.
struct Sample {
    values: Vec<f64>,
    dimension: usize,
}

impl Sample {
    #[inline]
    fn standardized(columns: &[Vec<f64>], rng: &mut Rng) -> (Self, Vec<ColumnScale>) {
        let dimension = columns.len();
        let rows = sample_rows(columns[0].len(), rng);
        let mut values = vec![0.0; rows.len() * dimension];
        let mut scales = Vec::new();
        for (axis, column) in columns.iter().enumerate() {
            let average =
                |of: &dyn Fn(f64) -> f64| rows.iter().map(|&row| of(column[row])).sum::<f64>() / rows.len() as f64;
            // Measured from a reference, the mean of a constant column is exact and its deviation is 0.
            let reference = column[rows[0]];
            let mean = reference + average(&|x| x - reference);
            let deviation = average(&|x| (x - mean) * (x - mean)).sqrt();
            if deviation > 0.0 {
                for (point, &row) in values.chunks_mut(dimension).zip(&rows) {
                    // Rounding makes ties fall the same way whatever units the column was in.
                    point[axis] = f64::from(((column[row] - mean) / deviation) as f32);
                }
            }
            scales.push(ColumnScale { mean, deviation });
        }
        (Self { values, dimension }, scales)
    }

    fn points(&self) -> std::slice::ChunksExact<'_, f64> {
        self.values.chunks_exact(self.dimension)
    }

    fn point(&self, index: usize) -> &[f64] {
        &self.values[index * self.dimension..][..self.dimension]
    }

    /// The best of a few points, sampled in proportion to their `squared_distances`, which it updates.
    fn sample_next_center(&self, squared_distances: &mut Vec<f64>, trials: usize, rng: &mut Rng) -> &[f64] {
        let (mut chosen, mut min_cost, mut updated) = (self.point(0), f64::INFINITY, Vec::new());
        for _ in 0..trials {
            let candidate = self.point(rng.index(squared_distances));
            let closer = |(point, &current): (&[f64], &f64)| match compute_squared_distance(point, candidate) {
                distance if distance < current => distance,
                _ => current,
            };
            let trial: Vec<f64> = self.points().zip(&*squared_distances).map(closer).collect();
            let cost = trial.iter().sum();
            if cost < min_cost {
                (chosen, min_cost, updated) = (candidate, cost, trial);
            }
        }
        *squared_distances = updated;
        chosen
    }

    /// One Lloyd step. A center that no point is nearest to stays where it is.
    fn move_to_means(&self, centers: &mut [f64]) {
        let (mut sums, mut counts) = (vec![0.0; centers.len()], vec![0.0; centers.len() / self.dimension]);
        for point in self.points() {
            let (cluster, _) = find_nearest(centers, point);
            counts[cluster] += 1.0;
            for (sum, z) in sums[cluster * self.dimension..].iter_mut().zip(point) {
                *sum += z;
            }
        }
        for (index, (center, sum)) in centers.iter_mut().zip(sums).enumerate() {
            let count = counts[index / self.dimension];
            if count > 0.0 {
                *center = sum / count;
            }
        }
    }
}

fn sample_rows(row_count: usize, rng: &mut Rng) -> Vec<usize> {
    (0..row_count.min(MAX_SAMPLE_SIZE))
        .map(|row| if row_count > MAX_SAMPLE_SIZE { sample_index(row_count, rng) } else { row })
        .collect()
}

/// An integer below `limit`, from one uniform.
pub(crate) fn sample_index(limit: usize, rng: &mut Rng) -> usize {
    (rng.uniform() * limit as f64) as usize
}

fn find_nearest(centers: &[f64], point: &[f64]) -> (usize, f64) {
    let distances = centers.chunks_exact(point.len()).map(|center| compute_squared_distance(point, center)).enumerate();
    distances.fold((0, f64::INFINITY), |best, next| if next.1 < best.1 { next } else { best })
}

fn compute_squared_distance(from: &[f64], to: &[f64]) -> f64 {
    from.iter().zip(to).map(|(a, b)| (a - b) * (a - b)).sum()
}
