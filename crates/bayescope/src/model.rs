//! An enum of all conjugate models, for callers that choose the model at run time.

use std::ops::Range;

use crate::{Conjugate, Distribution, Result, Source, Statistic, Support, Update};

/// Passes the list of conjugate models to the macro `$callback`. Each line gives a model's `kind`, its variant and
/// type, any known quantity with the method that reads it, and the family of its prior. The model after the semicolon
/// has optional fields, so it implements `Plain` itself.
macro_rules! with_model_list {
    ($callback:ident) => {
        $callback! {
            "bernoulli" => Bernoulli(BernoulliModel) with "beta",
            "categorical" => Categorical(CategoricalModel) with "dirichlet",
            "poisson" => Poisson(PoissonModel) with "gamma",
            "gaussian-mean" => GaussianMean(GaussianMeanModel, precision: read_number) with "gaussian",
            "gaussian-precision" => GaussianPrecision(GaussianPrecisionModel, mean: read_number) with "gamma",
            "gaussian" => Gaussian(GaussianModel) with "gaussian-gamma",
            "mv-gaussian-mean" => MvGaussianMean(MvGaussianMeanModel, precision: read_matrix) with "mv-gaussian",
            "mv-gaussian-precision" => MvGaussianPrecision(MvGaussianPrecisionModel, mean: read_vector) with "wishart",
            "mv-gaussian" => MvGaussian(MvGaussianModel) with "gaussian-wishart";
            "linear-regression" => LinearRegression(LinearRegressionModel)
        }
    };
}
pub(crate) use with_model_list;

/// A type-erased model with the sufficient statistic of the data added so far.
pub trait OnlineUpdater {
    /// See [`Statistic::add`].
    fn add(&mut self, point: &[f64], weight: f64);

    /// See [`Statistic::add_rows`].
    fn add_rows(&mut self, columns: &[&[f64]], rows: Range<usize>);

    /// See [`Conjugate::compute_update`].
    fn compute_update(&self) -> Result<Update>;

    /// Returns an independent copy of the model and its statistic.
    fn clone_box(&self) -> Box<dyn OnlineUpdater>;
}

impl<M: Conjugate + 'static> OnlineUpdater for (M, M::Statistic) {
    fn add(&mut self, point: &[f64], weight: f64) {
        self.1.add(point, weight);
    }

    fn add_rows(&mut self, columns: &[&[f64]], rows: Range<usize>) {
        self.1.add_rows(columns, rows);
    }

    fn compute_update(&self) -> Result<Update> {
        self.0.compute_update(&self.1)
    }

    fn clone_box(&self) -> Box<dyn OnlineUpdater> {
        Box::new(self.clone())
    }
}

macro_rules! define_model_enum {
    (
        $($name:literal => $kind:ident($model:ident $(, $field:ident: $reader:ident)?) with $family:literal),*;
        $custom_name:literal => $custom_kind:ident($custom_model:ident)
    ) => {
        define_model_enum!($($kind($model),)* $custom_kind($custom_model));
    };
    ($($kind:ident($model:ident)),*) => {
        /// A conjugate model of any kind. It serializes to a plain object tagged by `kind`.
        #[derive(Clone, Debug, PartialEq)]
        pub enum Model {
            $(#[doc = concat!("See [`crate::", stringify!($model), "`].")] $kind(crate::$model)),*
        }

        $(impl From<crate::$model> for Model {
            fn from(model: crate::$model) -> Self {
                Self::$kind(model)
            }
        })*

        impl Model {
            /// The prior distribution of the parameters.
            pub fn prior(&self) -> Distribution {
                match self { $(Self::$kind(model) => model.prior().clone().into()),* }
            }

            /// The number of data columns.
            pub fn dimension(&self) -> usize {
                match self { $(Self::$kind(model) => model.dimension()),* }
            }

            /// The values that data may take.
            pub fn support(&self) -> Support {
                match self { $(Self::$kind(model) => model.support()),* }
            }

            /// Creates an online updater for this model, with an empty statistic.
            pub fn online_updater(&self) -> Box<dyn OnlineUpdater> {
                match self { $(Self::$kind(model) => Box::new((model.clone(), model.empty()))),* }
            }

            /// [`Self::update`], for data that may be read in chunks.
            pub fn update_from<S: Source + ?Sized>(&self, source: &S) -> std::result::Result<Update, S::Error> {
                let update = match self { $(Self::$kind(model) => model.compute_update(&model.summarise_from(source)?)),* };
                Ok(update?.representable()?)
            }
        }
    };
}

with_model_list!(define_model_enum);

impl Model {
    /// See [`Conjugate::check`].
    pub fn check(&self, columns: &[&[f64]]) -> Result<usize> {
        self.support().check(self.dimension(), columns)
    }

    /// Validates `columns`, and computes the posterior, the predictive and the evidence.
    ///
    /// ```
    /// use bayescope::{BernoulliModel, Beta, Model};
    /// let model = Model::from(BernoulliModel::new(Beta::new(1.0, 1.0)?));
    /// assert_eq!(model.update(&[&[1.0, 0.0, 1.0]])?.posterior, Beta::new(3.0, 2.0)?.into());
    /// let error = model.update(&[&[1.0, 2.0]]).unwrap_err();
    /// assert_eq!(error.to_string(), "data[0][1] must be an integer from 0 to 1, but is 2");
    /// # Ok::<(), bayescope::Error>(())
    /// ```
    pub fn update(&self, columns: &[&[f64]]) -> Result<Update> {
        self.update_from(columns)
    }
}
