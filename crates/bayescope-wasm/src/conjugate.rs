//! The bindings for `update` and `logDensity`.

use bayescope::plain::{Input, Plain, Value};
use bayescope::{Distribution, Model, PointShape, check};
use wasm_bindgen::prelude::*;

use crate::data::Data;
use crate::input::{Field, JsInput, Result};
use crate::output::{list_update_properties, write_value};
use crate::summary::update_from_summary;

#[wasm_bindgen]
pub fn update(model: JsValue, data: JsValue) -> Result<JsValue> {
    let model = Model::read(&Field::new("model", model))?;
    if JsInput::from(data.clone()).is_object() {
        return update_from_summary(&model, &Field::new("data", data));
    }
    let update = model.update_from(&Data::new(data, model.dimension())?)?;
    Ok(write_value(&Value::Object(list_update_properties(&update))))
}

#[wasm_bindgen(js_name = logDensity)]
pub fn log_density(distribution: JsValue, point: JsValue) -> Result<f64> {
    let distribution = Distribution::read(&Field::new("distribution", distribution))?;
    let point = Field::new("point", point);
    let read_matrix = |field: &Field, dimension: usize| match field.read_square_matrix()? {
        (row_count, entries) if row_count == dimension => Ok(entries),
        _ => Err(field.must_be(&format!("a {dimension} × {dimension} matrix"))),
    };
    let coordinates = match distribution.point_shape() {
        PointShape::Vector(_) => point.read_vector()?,
        PointShape::Matrix(dimension) => read_matrix(&point, dimension)?,
        PointShape::VectorAndMatrix(dimension) => {
            check::length("point", point.read_length("a vector and a matrix", usize::MAX)?, 2)?;
            let mean = point.item(0).read_vector()?;
            check::length("point[0]", mean.len(), dimension)?;
            [mean, read_matrix(&point.item(1), dimension)?].concat()
        }
    };
    Ok(distribution.log_density(&coordinates)?)
}
