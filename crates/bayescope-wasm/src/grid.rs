//! The bindings for `densityGrid` and `contours`.

use std::cell::RefCell;

use bayescope::plain::Plain;
use bayescope::{Distribution, check};
use bayescope_grid::{Axis, Curve, Grid, MAX_CONTOUR_POINTS, Surface, count_axes};
use js_sys::{Array, Float64Array};
use wasm_bindgen::prelude::*;

use crate::input::{Field, Result};

const MAX_AXIS_POINTS: usize = 4096;
const MAX_LEVELS: usize = 1000;
/// The limit on grid points times mixture components, which takes a few seconds to evaluate.
const MAX_EVALUATIONS: u64 = 1_000_000_000;
/// The number of values computed per chunk, small enough to be copied to JavaScript while still in the CPU cache.
const CHUNK_LENGTH: usize = 65_536;

thread_local!(static SCRATCH: RefCell<Vec<f64>> = RefCell::new(vec![0.0; CHUNK_LENGTH]));

#[wasm_bindgen(js_name = densityGrid)]
pub fn density_grid(distribution: JsValue, axes: JsValue, out: JsValue) -> Result<Float64Array> {
    let distribution = Distribution::read(&Field::new("distribution", distribution))?;
    let axis_count = count_axes(&distribution)
        .ok_or_else(|| JsError::new("distribution must be one- or two-dimensional to be evaluated on a grid"))?;
    let axes = Field::new("axes", axes);
    axes.check_keys(&["x", "y"])?;
    let x = read_axis(&axes.get("x")?, 1)?;
    let y_field = axes.get("y")?;
    let y = if axis_count == 2 {
        Some(read_axis(&y_field, 1)?)
    } else if let Some(unexpected) = y_field.into_optional() {
        return Err(unexpected.must_be("omitted for a one-dimensional distribution"));
    } else {
        None
    };
    let size = x.count * y.map_or(1, |y| y.count);
    if size as u64 * count_components(&distribution) > MAX_EVALUATIONS {
        return Err(JsError::new(&format!(
            "distribution.components times the number of grid points must be at most {MAX_EVALUATIONS}"
        )));
    }
    let out = prepare_output(out, size)?;

    SCRATCH.with_borrow_mut(|scratch| {
        let Some(y) = y else {
            distribution.fill_curve(x, &mut scratch[..size]);
            return out.copy_from(&scratch[..size]);
        };
        let mut offset = 0;
        for ys in y.points().chunks(CHUNK_LENGTH / x.count) {
            let chunk = &mut scratch[..ys.len() * x.count];
            distribution.fill_rows(x, ys, chunk);
            out.subarray(offset, offset + chunk.len() as u32).copy_from(chunk);
            offset += chunk.len() as u32;
        }
    });
    Ok(out)
}

#[wasm_bindgen]
pub fn contours(values: JsValue, axes: JsValue, levels: JsValue) -> Result<Array> {
    let axes = Field::new("axes", axes);
    axes.check_keys(&["x", "y"])?;
    let grid = Grid { x: read_axis(&axes.get("x")?, 2)?, y: read_axis(&axes.get("y")?, 2)? };
    let levels = Field::new("levels", levels).read_numbers(MAX_LEVELS)?;
    check::each("levels", &levels, check::finite)?;
    let values = Field::new("grid", values);
    check::length("grid", values.read_length("numbers", usize::MAX)?, grid.size())?;

    let lines_by_level = bayescope_grid::contours(&values.read_numbers(grid.size())?, grid, &levels).map_err(|_| {
        JsError::new(&format!(
            "levels must give at most {MAX_CONTOUR_POINTS} contour points; pass fewer levels, or smooth the grid"
        ))
    })?;
    Ok(lines_by_level
        .iter()
        .map(|lines| lines.iter().map(|line| Float64Array::from(&line[..])).collect::<Array>())
        .collect())
}

fn read_axis(field: &Field, min_count: usize) -> Result<Axis> {
    if field.read_length("three numbers: [min, max, count]", usize::MAX)? != 3 {
        return Err(field.must_be("[min, max, count]"));
    }
    let mut numbers = [0.0; 3];
    field.copy_to(0, &mut numbers)?;
    let [min, max, count] = numbers;
    if count.fract() != 0.0 || !(min_count as f64..=MAX_AXIS_POINTS as f64).contains(&count) {
        return Err(field.item(2).must_be(&format!("an integer from {min_count} to {MAX_AXIS_POINTS}")));
    }
    if !min.is_finite() {
        return Err(field.item(0).must_be("a finite number"));
    }
    if count == 1.0 && max != min {
        return Err(field.item(1).must_be("equal to the minimum, for one point to include both ends"));
    }
    if count > 1.0 && !(max > min && (max - min).is_finite()) {
        return Err(field.item(1).must_be("above the minimum, by a finite amount"));
    }
    Ok(Axis::new(min, max, count as usize))
}

fn prepare_output(out: JsValue, size: usize) -> Result<Float64Array> {
    if out.is_undefined() {
        return Ok(Float64Array::new_with_length(size as u32));
    }
    let out: Float64Array = out.dyn_into().map_err(|other| Field::new("out", other).must_be("a Float64Array"))?;
    check::length("out", out.length() as usize, size)?;
    Ok(out)
}

fn count_components(distribution: &Distribution) -> u64 {
    match distribution {
        Distribution::Mixture(mixture) => mixture.components().iter().map(count_components).sum(),
        _ => 1,
    }
}
