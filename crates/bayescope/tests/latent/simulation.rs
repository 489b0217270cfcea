//! Data with a planted structure.

use bayescope::{Dirichlet, Rng};

use crate::support::compute_dot;

pub type Columns = Vec<Vec<f64>>;

/// A chain that stays with probability `persistence`, and otherwise moves to any other state.
pub fn sample_chain(state_count: usize, persistence: f64, step_count: usize, rng: &mut Rng) -> Vec<usize> {
    let mut state = 0;
    let mut advance = || {
        if rng.uniform() > persistence {
            state = (state + 1 + (rng.uniform() * (state_count - 1) as f64) as usize) % state_count;
        }
        state
    };
    (0..step_count).map(|_| advance()).collect()
}

/// A low-rank table without noise, and the same with noise and with cells missing. Component m has scale 0.7ᵐ.
pub fn sample_table(
    [row_count, column_count, rank]: [usize; 3],
    noise: f64,
    missing: f64,
    rng: &mut Rng,
) -> [Columns; 2] {
    let latents: Columns = (0..row_count).map(|_| rng.normals(rank)).collect();
    let sample_column = |_| {
        let loadings: Vec<f64> = (0..rank).map(|component| rng.normal() * 0.7_f64.powi(component as i32)).collect();
        let mean = 3.0 * rng.normal();
        latents.iter().map(|latent| compute_dot(latent, &loadings) + mean).collect()
    };
    let truth: Columns = (0..column_count).map(sample_column).collect();
    let mut observe = |value: &f64| if rng.uniform() < missing { f64::NAN } else { value + noise * rng.normal() };
    let observed = truth.iter().map(|column| column.iter().map(&mut observe).collect()).collect();
    [truth, observed]
}

/// The rows and the columns of a `size` × `size` grid, each as a distribution over its cells.
pub fn create_bars(size: usize) -> Columns {
    let is_in_bar = |bar: usize, cell: usize| if bar < size { cell / size == bar } else { cell % size == bar - size };
    (0..2 * size)
        .map(|bar| (0..size * size).map(|cell| f64::from(is_in_bar(bar, cell)) / size as f64).collect())
        .collect()
}

pub fn sample_topics(topic_count: usize, vocabulary_size: usize, beta: f64, rng: &mut Rng) -> Columns {
    (0..topic_count).map(|_| Dirichlet::new(vec![beta; vocabulary_size]).unwrap().sample(rng)).collect()
}

/// The columns `[documentIndex, wordIndex]`.
pub fn sample_tokens(topics: &Columns, alpha: f64, [document_count, length]: [usize; 2], rng: &mut Rng) -> Columns {
    let mut columns = vec![Vec::new(); 2];
    for document in 0..document_count {
        let proportions = Dirichlet::new(vec![alpha; topics.len()]).unwrap().sample(rng);
        for _ in 0..length {
            let topic = rng.index(&proportions);
            columns[0].push(document as f64);
            columns[1].push(rng.index(&topics[topic]) as f64);
        }
    }
    columns
}

/// Counts whose rows mix `parts`, with exponential activations of this mean.
pub fn sample_counts(parts: &Columns, mean_activation: f64, row_count: usize, rng: &mut Rng) -> Columns {
    let mut columns = vec![Vec::new(); parts[0].len()];
    for _ in 0..row_count {
        let activations: Vec<f64> = parts.iter().map(|_| -mean_activation * rng.uniform().ln()).collect();
        for (index, column) in columns.iter_mut().enumerate() {
            column.push(
                rng.poisson(parts.iter().zip(&activations).map(|(part, activation)| part[index] * activation).sum()),
            );
        }
    }
    columns
}

pub struct TensorDesign {
    pub shape: [usize; 3],
    pub rank: usize,
    /// The mean of every factor entry, whose standard deviation is 1.
    pub factor_mean: f64,
    pub noise: f64,
    pub observed_fraction: f64,
}

/// The long table of the observed cells with noise, and that of the other cells without.
pub fn sample_tensor(design: &TensorDesign, rng: &mut Rng) -> [Columns; 2] {
    let [rows, columns, mut times]: [Columns; 3] = design.shape.map(|length| {
        (0..length).map(|_| (0..design.rank).map(|_| design.factor_mean + rng.normal()).collect()).collect()
    });
    for time in 1..times.len() {
        times[time] = times[time - 1].iter().map(|value| value + 0.3 * rng.normal()).collect();
    }
    let mut tables = [vec![Vec::new(); 4], vec![Vec::new(); 4]];
    for (row, u) in rows.iter().enumerate() {
        for (column, v) in columns.iter().enumerate() {
            for (time, s) in times.iter().enumerate() {
                let value: f64 = (0..design.rank).map(|component| u[component] * v[component] * s[component]).sum();
                let (table, value) = if rng.uniform() < design.observed_fraction {
                    (0, value + design.noise * rng.normal())
                } else {
                    (1, value)
                };
                let cell = [row as f64, column as f64, time as f64, value];
                tables[table].iter_mut().zip(cell).for_each(|(column, entry)| column.push(entry));
            }
        }
    }
    tables
}
