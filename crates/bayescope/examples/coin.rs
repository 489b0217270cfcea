//! Updates the posterior of a coin's bias after each toss, and prints the log Bayes factor against a fair coin.
//!
//! Run it with `cargo run -p bayescope --example coin`.

use bayescope::{Bernoulli, BernoulliModel, Beta, Conjugate, Result, Rng, Statistic, Univariate};

fn main() -> Result<()> {
    let coin = Bernoulli::new(0.4)?;
    let model = BernoulliModel::new(Beta::new(1.0, 1.0)?);
    let mut rng = Rng::new(1, 0, 0);
    let mut statistic = model.empty();

    println!("tosses  P(next heads)  95% interval    ln Bayes factor against fair");
    for toss_count in 1..=1024_u32 {
        statistic.add(&[coin.sample(&mut rng)], 1.0);
        if toss_count.is_power_of_two() {
            let posterior = model.posterior(&statistic);
            let heads_probability = model.predictive(&posterior).p();
            let (low, high) = posterior.interval(0.95);
            let log_bayes_factor = model.log_evidence(&statistic) - statistic.weight() * 0.5_f64.ln();
            println!("{toss_count:>6}  {heads_probability:>13.3}  {low:.3} to {high:.3}  {log_bayes_factor:>7.2}");
        }
    }
    Ok(())
}
