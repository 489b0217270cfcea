//! Compiles the built-in datasets to fixed-point arrays, so that an engine needs no CSV parser.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

/// Each dataset's constant, id, file stem and columns. Links depend on these, so existing ones must never change.
const DATASETS: &[(&str, &str, &str, &[&str])] = &[
    ("OLD_FAITHFUL", "old-faithful", "old-faithful", &["eruptions", "waiting"]),
    ("PENGUINS", "penguins", "penguins", &["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]),
    ("PENGUIN_SEX", "penguin-sex", "penguins", &["sex"]),
    ("PENGUIN_SPECIES", "penguin-species", "penguins", &["species"]),
    ("PENGUIN_MASS_BY_SEX", "penguin-mass-by-sex", "penguins", &["sex", "body_mass_g"]),
    ("INSECTS_BY_SPRAY", "insects-by-spray", "insect-sprays", &["spray", "count"]),
    ("PENGUIN_SEX_BY_SIZE", "penguin-sex-by-size", "penguins", &["sex", "bill_depth_mm", "body_mass_g"]),
    ("O_RINGS", "o-rings", "o-rings", &["damage", "temperature"]),
    ("MICHELSON", "michelson", "michelson", &["speed"]),
    ("DISCOVERIES", "discoveries", "discoveries", &["discoveries"]),
    ("DISCOVERIES_BY_YEAR", "discoveries-by-year", "discoveries", &["year", "discoveries"]),
    ("COAL_MINING", "coal-mining", "coal-mining", &["disasters"]),
    ("INSECT_SPRAYS", "insect-sprays", "insect-sprays", &["count"]),
    ("STOPPING_DISTANCE", "stopping-distance", "stopping-distance", &["speed", "dist"]),
];
/// Like `DATASETS`, for schemas with `has_column_labels`. Their labels are not translated.
const LABELED_DATASETS: &[(&str, &str, &str, &[&str])] = &[
    ("MOTOR_CARS", "motor-cars", "mtcars", &["mpg", "wt", "hp"]),
    ("CAR_MAKERS", "car-makers", "car-makers", &["hwy", "displ", "manufacturer"]),
    ("WARP_BREAKS", "warp-breaks", "warp-breaks", &["breaks", "tension", "wool"]),
];

fn main() {
    println!("cargo::rerun-if-changed=data");
    let mut code = String::new();
    for dataset @ (constant, id, file, names) in DATASETS.iter().chain(LABELED_DATASETS) {
        let is_labeled = LABELED_DATASETS.contains(dataset);
        let mut reader = csv::Reader::from_path(format!("data/{file}.csv")).unwrap();
        let header = reader.headers().unwrap().clone();
        let column_indices: Vec<usize> =
            names.iter().map(|name| header.iter().position(|title| title == *name).unwrap()).collect();
        let rows: Vec<csv::StringRecord> = reader
            .records()
            .map(Result::unwrap)
            .filter(|row| column_indices.iter().all(|&column| !matches!(&row[column], "" | "NA")))
            .collect();
        let (mut categories, mut column_labels) = (Vec::new(), Vec::new());
        let mut columns = String::new();
        for (name, &column) in names.iter().zip(&column_indices) {
            let cells: Vec<&str> = rows.iter().map(|row| &row[column]).collect();
            let (divisor, values) = encode_column(&cells, &mut categories);
            if is_labeled {
                column_labels.push(std::mem::take(&mut categories).join("\n"));
            }
            write!(columns, "Column {{ name: \"column.{file}.{name}\", divisor: {divisor}, values: &{values:?} }},")
                .unwrap();
        }
        let categories: Vec<String> = categories.iter().map(|name| format!("category.{name}")).collect();
        writeln!(code, "pub static {constant}: BuiltinDataset = BuiltinDataset {{ id: {id:?}, storage: Storage::Compiled {{ categories: &{categories:?}, column_labels: &{column_labels:?}, columns: &[{columns}] }} }};")
            .unwrap();
    }
    fs::write(Path::new(&env::var("OUT_DIR").unwrap()).join("datasets.rs"), code).unwrap();
}

/// Returns a divisor and integer values. Numeric `cells` are multiplied by the divisor, a power of ten; text cells
/// become indices into `categories`, which this fills in sorted order.
fn encode_column<'a>(cells: &[&'a str], categories: &mut Vec<&'a str>) -> (u16, Vec<u16>) {
    let Ok(numbers) = cells.iter().map(|cell| cell.parse()).collect::<Result<Vec<f64>, _>>() else {
        categories.extend(cells);
        categories.sort_unstable();
        categories.dedup();
        return (1, cells.iter().map(|cell| categories.binary_search(cell).unwrap() as u16).collect());
    };
    let decimal_places = cells.iter().filter_map(|cell| cell.split_once('.')).map(|(_, digits)| digits.len()).max();
    let divisor = 10u16.pow(decimal_places.unwrap_or(0) as u32);
    (
        divisor,
        numbers.iter().map(|number| u16::try_from((number * f64::from(divisor)).round() as i64).unwrap()).collect(),
    )
}
