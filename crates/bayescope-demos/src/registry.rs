//! The registry of demos, from which the engines, the element's catalog and the site's contents are generated.

use bayescope_scene::demo::{Demo, DemoGroup};

use crate::{
    ab_test, approximation, bayes_rule, classification, distribution_explorer, glm, hierarchical, hmm, matrix, mixture,
    multivariate, regression, samplers, tensor, topics, univariate,
};

/// Every demo, in the order of the site's contents. `cargo xtask` reads the engine names from this file's text.
const REGISTRY: &[Entry] = &[
    Entry { engine: "bayes_rule", demo: &bayes_rule::declaration::DEMO },
    Entry { engine: "distributions", demo: &distribution_explorer::declaration::DEMO },
    Entry { engine: "discrete", demo: &univariate::bernoulli::DEMO },
    Entry { engine: "discrete", demo: &univariate::categorical::DEMO },
    Entry { engine: "discrete", demo: &univariate::poisson::DEMO },
    Entry { engine: "ab_test", demo: &ab_test::declaration::DEMO },
    Entry { engine: "gaussian", demo: &univariate::gaussian_mean::DEMO },
    Entry { engine: "gaussian", demo: &univariate::gaussian_precision::DEMO },
    Entry { engine: "gaussian", demo: &univariate::gaussian::DEMO },
    Entry { engine: "multivariate", demo: &multivariate::mv_gaussian_mean::DEMO },
    Entry { engine: "multivariate", demo: &multivariate::mv_gaussian_precision::DEMO },
    Entry { engine: "multivariate", demo: &multivariate::mv_gaussian::DEMO },
    Entry { engine: "regression", demo: &regression::linear_regression::DEMO },
    Entry { engine: "approximation", demo: &approximation::declaration::DEMO },
    Entry { engine: "logistic", demo: &classification::logistic::declaration::DEMO },
    Entry { engine: "network", demo: &classification::network::declaration::DEMO },
    Entry { engine: "sampling", demo: &samplers::declaration::DEMO },
    Entry { engine: "sampling", demo: &hierarchical::declaration::DEMO },
    Entry { engine: "glm", demo: &glm::declaration::DEMO },
    Entry { engine: "poisson_mixture", demo: &mixture::poisson_mixture::DEMO },
    Entry { engine: "gaussian_mixture", demo: &mixture::gaussian_mixture::DEMO },
    Entry { engine: "hmm", demo: &hmm::declaration::DEMO },
    Entry { engine: "factorization", demo: &matrix::ppca::declaration::DEMO },
    Entry { engine: "topics", demo: &topics::declaration::DEMO },
    Entry { engine: "factorization", demo: &matrix::nmf::declaration::DEMO },
    Entry { engine: "factorization", demo: &tensor::declaration::DEMO },
];

pub static ALL: &[DemoGroup] = &[&select_demos::<{ REGISTRY.len() }>(ALL_ENGINE).demos];

/// The engine of a quick build, which links every demo.
const ALL_ENGINE: &str = "all";

struct Entry {
    /// The WebAssembly module that links the demo. Demos that share most of their code share an engine.
    engine: &'static str,
    demo: &'static Demo,
}

impl Entry {
    const fn is_in_engine(&self, engine: &str) -> bool {
        // Unlike `==`, this comparison is available in a `const fn`.
        engine.eq_ignore_ascii_case(self.engine) || engine.eq_ignore_ascii_case(ALL_ENGINE)
    }
}

/// The demos of one engine, and the index of each in the registry.
pub struct Selection<const N: usize> {
    pub demos: [&'static Demo; N],
    pub indices: [usize; N],
}

pub const fn count_demos(engine: &str) -> usize {
    let mut count = 0;
    let mut index = 0;
    while index < REGISTRY.len() {
        count += REGISTRY[index].is_in_engine(engine) as usize;
        index += 1;
    }
    count
}

/// `N` must equal `count_demos(engine)`. Evaluated in a constant, the result links no demo of another engine.
pub const fn select_demos<const N: usize>(engine: &str) -> Selection<N> {
    let mut selection = Selection { demos: [REGISTRY[0].demo; N], indices: [0; N] };
    let mut count = 0;
    let mut index = 0;
    while count < N {
        if REGISTRY[index].is_in_engine(engine) {
            selection.demos[count] = REGISTRY[index].demo;
            selection.indices[count] = index;
            count += 1;
        }
        index += 1;
    }
    selection
}

/// The build fails if two demos have the same id or link code.
const _: () = {
    let mut index = 0;
    while index < REGISTRY.len() {
        let mut earlier_index = 0;
        while earlier_index < index {
            let demo = REGISTRY[index].demo;
            let earlier = REGISTRY[earlier_index].demo;
            assert!(demo.link_code != earlier.link_code, "two demos have the same link_code");
            assert!(!demo.id.eq_ignore_ascii_case(earlier.id), "two demos have the same id");
            earlier_index += 1;
        }
        index += 1;
    }
};
