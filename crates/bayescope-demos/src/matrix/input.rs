//! The limits of a matrix, samples of its rows, and whether they are images.

use bayescope::iterative::{sample_stratified_rows, select_rows};
use bayescope_scene::interval::Interval;
use bayescope_scene::metadata::Group;
use bayescope_scene::parameter::declaration::{Domain, Parameter};
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::{ColorRole, Dataset, Message, random};

use super::digits::is_handwritten;
use crate::keys;
use crate::latent::CountSearch;

/// Within these, a scene's unsliced passes over the cells take tens of milliseconds.
const MAX_ROW_COUNT: usize = 200_000;
const MAX_CELL_COUNT: usize = 2_000_000;
const MAX_SIMULATED_ROW_COUNT: u32 = 2000;
const MIN_IMAGE_SIDE: usize = 4;
/// A smaller square number of columns is more often a table's than an image's.
const MIN_DETECTED_IMAGE_SIDE: usize = 7;

bayescope_scene::parameter_keys! {
    IMAGES = "images",
}

pub const fn declare_images(is_enabled: bool) -> Parameter {
    Parameter::toggle(IMAGES, is_enabled).visible_when(|settings| find_square_side(settings.dimension).is_some())
}

pub const fn declare_row_count(default: &'static [f64]) -> Parameter {
    Parameter::new(keys::SAMPLE_SIZE, Group::Truth, Domain::Integer(0, MAX_SIMULATED_ROW_COUNT), default)
        .role(ColorRole::Data)
}

pub fn check_size(data: &Dataset) -> Result<(), Message> {
    let (row_count, column_count) = (data.row_count(), data.columns.len());
    if row_count <= MAX_ROW_COUNT && row_count * column_count <= MAX_CELL_COUNT {
        return Ok(());
    }
    let numbers = [row_count, column_count, MAX_ROW_COUNT, MAX_CELL_COUNT].map(|count| count as f64);
    Err(Message::numbers("problem.matrix-size", &numbers))
}

/// Sets the number of components to the one with the highest ELBO, unless the user set it or `data` are the digits.
pub async fn select_component_count(
    mut settings: Settings,
    data: Dataset,
    create_search: fn(&Settings, &Dataset) -> Result<CountSearch, Message>,
) -> Settings {
    let needs_search =
        !is_handwritten(&data) && !settings.is_user_set(keys::CLUSTER_COUNT) && check_size(&data).is_ok();
    if needs_search && let Ok(search) = create_search(&settings, &data) {
        let count = search.select_count().await.unwrap_or(1);
        settings.set_unchecked(keys::CLUSTER_COUNT, &[count as f64]);
    }
    settings
}

fn find_square_side(column_count: usize) -> Option<usize> {
    let side = column_count.isqrt();
    (side >= MIN_IMAGE_SIDE && side * side == column_count).then_some(side)
}

/// The side of the images, if the rows are shown as images.
pub fn read_image_side(settings: &Settings) -> Option<usize> {
    find_square_side(settings.dimension).filter(|_| settings.is_enabled(IMAGES))
}

/// The range of the cells that are not missing.
pub fn compute_value_range(data: &Dataset) -> Interval {
    (0..data.columns.len()).fold(Interval::EMPTY, |range, column| range.union(data.extent(column)))
}

/// Whether the columns fill a square, and most have the same range, as pixels do.
pub fn detect_images(data: &Dataset) -> bool {
    let column_count = data.columns.len();
    find_square_side(column_count).is_some_and(|side| {
        let range = compute_value_range(data);
        let is_full_range = |&column: &usize| data.extent(column).width() > 0.75 * range.width();
        side >= MIN_DETECTED_IMAGE_SIDE && 2 * (0..column_count).filter(is_full_range).count() > column_count
    })
}

/// Up to `max_count` indices below `count`, ascending and evenly spread. They are the same in every call.
pub fn sample_indices(count: usize, max_count: usize) -> Vec<usize> {
    let indices = sample_stratified_rows(count, max_count, &mut random::auxiliary_rng(0));
    indices.into_iter().map(|index| index as usize).collect()
}

/// The columns of at most `max_row_count` rows, and that number if it omits any row.
pub fn subsample_rows(data: &Dataset, max_row_count: usize) -> (Vec<Vec<f64>>, Option<usize>) {
    let rows = sample_stratified_rows(data.row_count(), max_row_count, &mut random::auxiliary_rng(0));
    (select_rows(&data.columns, &rows), (rows.len() < data.row_count()).then_some(rows.len()))
}
