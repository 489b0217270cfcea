//! Default columns for each kind of model, and their conversion to datasets.

use bayescope_table::{DataKind, DataSchema, Dataset, Key, Message, NonNumericPolicy};

use crate::read_table;

const PENGUINS: &str = include_str!("../../../bayescope-demos/data/penguins.csv");
const DISCOVERIES: &str = include_str!("../../../bayescope-demos/data/discoveries.csv");
const BIRTHS: &str = "low,age,sex,weight\n0,19,1,2523\n1,33,2,2051\n0,20,2,3557\n1,21,1,1594\n0,18,1,2600";
const REDUNDANT_COLUMNS: &str =
    "depth,celsius,fahrenheit,rain\n2,10.1,50.18,3\n2,25,77,0\n2,-5,23,9\n2,NA,41,4\n2,0,32,1\n2,20,68,3";

pub const fn make_schema(kind: DataKind, column_count: usize) -> DataSchema {
    DataSchema {
        kind,
        min: column_count,
        max: column_count,
        default_column_count: column_count,
        ..DataSchema::univariate(kind)
    }
}

pub const REGRESSION: DataSchema = DataSchema { has_response: true, ..make_schema(DataKind::Real, 2) };
const MIXTURE: DataSchema = DataSchema { min: 1, max: 16, ..make_schema(DataKind::Real, 2) };

pub fn build_dataset(text: &str, schema: DataSchema) -> Result<Dataset, Message> {
    let table = read_table(text);
    table.to_dataset(&schema, &table.suggest_columns(&schema), NonNumericPolicy::Reject)
}

#[test]
fn default_columns() {
    for (text, schema, names) in [
        (PENGUINS, make_schema(DataKind::Binary, 1), "sex"),
        (PENGUINS, make_schema(DataKind::Category, 1), "species"),
        (PENGUINS, make_schema(DataKind::Count, 1), "flipper_length_mm"),
        (PENGUINS, MIXTURE, "bill_length_mm bill_depth_mm"),
        (DISCOVERIES, make_schema(DataKind::Count, 1), "discoveries"),
        (DISCOVERIES, make_schema(DataKind::Real, 1), "discoveries"),
        (DISCOVERIES, MIXTURE, "discoveries"),
        (DISCOVERIES, REGRESSION, "year discoveries"),
        ("sales,year\n5,2001\n9,2003", REGRESSION, "year sales"),
        (",a,b\n7,1.5,2\n3,2.5,4", make_schema(DataKind::Real, 2), "a b"),
        ("ID,age,count\n101,30,2\n205,41,0", make_schema(DataKind::Count, 1), "count"),
        ("k,a\n1,5\n2,9\n3,4", make_schema(DataKind::Real, 1), "a"),
        ("k,a\n1,5\n2,9\n3,4", REGRESSION, "k a"),
        ("k,a,b\n1,5,2\n2,9,2\n3,4,1", REGRESSION, "a b"),
        ("a,b\n1,2\n2,4\n3,6", make_schema(DataKind::Real, 2), "a b"),
        ("k,a,b\n1,5,2\n2,9,2\n3,4,1", make_schema(DataKind::Real, 2), "a b"),
        ("x,y\n1,5\n2,9\n3,4", make_schema(DataKind::Real, 2), "x y"),
        ("w,y,x\n1,5,2\n7,9,2", REGRESSION, "x y"),
        (BIRTHS, make_schema(DataKind::Real, 1), "age"),
        (BIRTHS, make_schema(DataKind::Count, 1), "age"),
        (BIRTHS, make_schema(DataKind::Binary, 1), "low"),
        (BIRTHS, MIXTURE, "age weight"),
        (BIRTHS, REGRESSION, "age weight"),
        (REDUNDANT_COLUMNS, make_schema(DataKind::Real, 1), "celsius"),
        (REDUNDANT_COLUMNS, MIXTURE, "celsius rain"),
        (REDUNDANT_COLUMNS, REGRESSION, "celsius fahrenheit"),
        ("a,b\n4,7\n9,7\n2,7\n8,7\n3,7", MIXTURE, "a"),
        ("a,b\n4,7\n9,7\n2,7\n8,7\n3,7", make_schema(DataKind::Real, 2), "a b"),
        ("a,b\n1e9,1e9\n9,2\n2,7\n8,5\n3,4", MIXTURE, "a b"),
        ("PassengerId,age\n892,34\n17,47", make_schema(DataKind::Real, 1), "age"),
        ("Unnamed: 0.1,Unnamed: 0,a\n4,7,5\n9,2,3", make_schema(DataKind::Real, 1), "a"),
        ("k,a\n101,5\n102,9\n103,4", make_schema(DataKind::Real, 1), "a"),
        ("rare,a,b\n,5,1\n2,9,7\n,4,2", make_schema(DataKind::Real, 2), "a b"),
        (",won\n0,1\n1,0", make_schema(DataKind::Binary, 1), "won"),
        ("name,face\nAnn,6\nBo,1\nCy,6", make_schema(DataKind::Category, 1), "face"),
    ] {
        assert_eq!(
            build_dataset(text, schema).unwrap().names.join(" "),
            names,
            "{schema:?} of {:?}",
            text.lines().next()
        );
    }
}

#[test]
fn a_filtered_index_with_no_header_is_not_the_variable() {
    let rows: Vec<_> = (0..12).map(|row| format!("{},{}.5", row * row, row % 5)).collect();
    assert_eq!(read_table(rows.join("\n")).suggest_columns(&make_schema(DataKind::Real, 1)), [1]);
}

#[test]
fn only_rows_missing_a_selected_cell_are_omitted() {
    let table = read_table("a,b,c\n1,2,NA\n3,,4\n5,6,7");
    let data = table.to_dataset(&MIXTURE, &[1, 0], NonNumericPolicy::Reject).unwrap();
    assert_eq!((data.columns, data.omitted_row_count), (vec![vec![2.0, 6.0], vec![1.0, 5.0]], 1));
}

#[test]
fn labels_and_codes_become_indices() {
    for (text, kind, categories, indices) in [
        ("v\nyes\nNo\nYES", DataKind::Binary, "No yes", [1, 0, 1]),
        ("v\nTRUE\nTRUE\nTRUE", DataKind::Binary, "false TRUE", [1, 1, 1]),
        ("v\nH\nT\nT", DataKind::Binary, "T H", [1, 0, 0]),
        ("v\n表\n裏\n表", DataKind::Binary, "裏 表", [1, 0, 1]),
        ("v\n1\n1\n1", DataKind::Binary, "0 1", [1, 1, 1]),
        ("v\nAa\naa\nAA", DataKind::Category, "AA Aa aa", [1, 2, 0]),
        ("v\n4\n1\n2", DataKind::Category, "1 2 3 4", [3, 0, 1]),
        ("v\n30\n-5\n30", DataKind::Category, "-5 30", [1, 0, 1]),
    ] {
        let data = build_dataset(text, make_schema(kind, 1)).unwrap();
        assert_eq!(
            (data.categories.join(" ").as_str(), &data.columns[0][..]),
            (categories, &indices.map(f64::from)[..])
        );
    }
}

#[test]
fn a_schema_violation_reports_its_line_and_value() {
    let many = (0..33).map(|n| format!("c{n}\n")).collect::<Vec<_>>().concat();
    for (text, kind, key, line, value) in [
        ("n\n3\n\n2.5", DataKind::Count, Key::NotCount, 4, "2.5"),
        ("year,n\n2001,3\n2002,−1", DataKind::Count, Key::NotCount, 3, "-1"),
        ("age,n\n30,3\n41,2.5", DataKind::Count, Key::NotCount, 3, "2.5"),
        ("n\n1000000000\n1000000001", DataKind::Count, Key::CountTooLarge, 3, "1000000001"),
        ("n\n1e100\n-1e101", DataKind::Real, Key::NumberTooLarge, 3, "-1e101"),
        ("n\n1\n2\nthree", DataKind::Real, Key::NotNumber, 4, "three"),
        ("n\na\na", DataKind::Real, Key::NotNumber, 2, "a"),
        ("n\n0\n2", DataKind::Binary, Key::NotBinary, 3, "2"),
        ("n\nyes\nmaybe\nno\nno\nyes", DataKind::Binary, Key::NotBinary, 3, "maybe"),
        ("n\n1\n1.5", DataKind::Category, Key::NotCategory, 3, "1.5"),
        ("n\na\na", DataKind::Category, Key::OneCategory, 2, "a"),
        (&format!("n\n{many}"), DataKind::Category, Key::TooManyCategories, 0, ""),
    ] {
        let actual = build_dataset(text, make_schema(kind, 1)).unwrap_err();
        assert_eq!((actual.key, actual.line, actual.value.as_str(), actual.column.as_str()), (key, line, value, "n"));
    }
    assert_eq!(build_dataset(",a\n0,5\n1,7", make_schema(DataKind::Real, 2)).unwrap_err().key, Key::TooFewColumns);
    assert_eq!(build_dataset("a,b\n1,\n,2", make_schema(DataKind::Real, 2)).unwrap_err().key, Key::NoCompleteRows);
}

#[test]
fn a_non_numeric_cell_blocks_only_its_own_column() {
    let table = read_table("a,b\n1,5\noops,6\n3,7");
    let schema = make_schema(DataKind::Real, 1);
    assert_eq!(table.to_dataset(&schema, &[1], NonNumericPolicy::Reject).unwrap().columns, [[5.0, 6.0, 7.0]]);
    assert_eq!(table.to_dataset(&schema, &[0], NonNumericPolicy::OmitRow).unwrap().columns, [[1.0, 3.0]]);
}
