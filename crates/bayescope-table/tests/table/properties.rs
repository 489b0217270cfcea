//! Seeded properties: no input causes a panic, and numbers round-trip exactly.

use bayescope_table::{DataKind, DataSchema, Decimal, NonNumericPolicy, Options, Separator, Shape, Values};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use proptest::{collection, option};

use crate::datasets::make_schema;
use crate::workbooks::{ROWS, build_workbook};
use crate::{read_table, read_with};

const FRAGMENTS: &[&str] = &[
    ",", ",", ";", "\t", " ", "\n", "\n", "\n", "\r", "\r\n", "\"", "#", "0", "1", "234", "2019", ".", "-", "e", "NA",
    "x", "yes", "total", "１", "、", "　", "[", "]", "|", "---", "\u{feff}", "(m)", "(", ")", "%", "$", "'", "H",
    "[1] ", "2024-01-", ":", "/", "▲", "-99", "mean", "count", "年", "?",
];

fn generate_options() -> impl Strategy<Value = Options> {
    let separator =
        option::weighted(0.3, select(&[Separator::Comma, Separator::Space, Separator::Tab, Separator::None][..]));
    let decimal = option::weighted(0.3, select(&[Decimal::Point, Decimal::Comma][..]));
    let shape = option::weighted(0.3, select(&[Shape::List, Shape::Table][..]));
    (separator, decimal, option::weighted(0.3, any::<bool>()), shape).prop_map(|(separator, decimal, header, shape)| {
        Options { separator, decimal, header, shape, ..Options::default() }
    })
}

/// Any table that parses can be formatted, and gives an error or a valid dataset.
fn assert_no_panic(bytes: &[u8], options: &Options) {
    let Ok(table) = read_with(bytes, options) else { return };
    assert!(table.line(0) <= table.line(table.row_count - 1));
    for column in &table.columns {
        column.values.format_cell(table.row_count - 1);
    }
    for kind in [DataKind::Binary, DataKind::Category, DataKind::Count, DataKind::Real] {
        for schema in [make_schema(kind, 1), DataSchema { has_response: true, ..make_schema(kind, 2) }] {
            let Ok(data) = table.to_dataset(&schema, &table.suggest_columns(&schema), NonNumericPolicy::OmitRow) else {
                continue;
            };
            let bound = if data.categories.is_empty() { 1e100 } else { data.categories.len() as f64 - 1.0 };
            assert!(
                data.columns.iter().all(|column| column.len() + data.omitted_row_count == table.row_count)
                    || !data.notes.is_empty()
            );
            assert!(data.columns[schema.min - 1].iter().all(|value| value.abs() <= bound));
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn arbitrary_bytes(bytes in collection::vec(any::<u8>(), 0..100), options in generate_options()) {
        assert_no_panic(&bytes, &options);
    }

    #[test]
    fn text_that_is_nearly_a_table(fragment in collection::vec(select(FRAGMENTS), 0..30), options in generate_options()) {
        assert_no_panic(fragment.concat().as_bytes(), &options);
    }

    /// A quote anywhere takes the text to the general splitter.
    #[test]
    fn both_splitters_agree(fragment in collection::vec(select(&FRAGMENTS[..10]).prop_union(select(&FRAGMENTS[12..22])), 0..30)) {
        let options = Options { separator: Some(Separator::Comma), ..Options::default() };
        let parse = |last: &str| read_with(format!("{}\n{last}", fragment.concat()), &options).map(|table| (crate::format_table(&table), table.line(0)));
        prop_assert_eq!(parse(""), parse("\"\""));
    }

    #[test]
    fn corrupt_workbooks(at: Index, fragment in select(&["", "0", "99999999999", "-", "ZZZZZZZ", "<", "\"", "e308"][..]), byte: Option<u8>) {
        let mut rows = ROWS.to_owned();
        rows.insert_str(at.index(rows.len()), fragment);
        let mut bytes = build_workbook(&[("S", &rows)]);
        if let Some(byte) = byte {
            *at.get_mut(&mut bytes) = byte;
        }
        assert_no_panic(&bytes, &Options::default());
    }

    #[test]
    fn numbers_round_trip_exactly(
        rows in collection::vec([proptest::num::f64::NORMAL | proptest::num::f64::ZERO, proptest::num::f64::NORMAL | proptest::num::f64::SUBNORMAL], 1..12),
        (separator, mark) in select(&[(",", "."), (";", ","), ("\t", ","), ("\t", "."), (" ", ".")][..]),
        ending in select(&["\n", "\r\n", "\r"][..]),
    ) {
        let lines: Vec<_> = rows.iter().map(|[a, b]| format!("{a:e}{separator}{b:e}").replace('.', mark)).collect();
        let table = read_table(format!("a{separator}b{ending}{}", lines.join(ending)));
        for (index, column) in table.columns.iter().enumerate() {
            prop_assert_eq!(&column.values, &Values::Numbers(rows.iter().map(|row| row[index]).collect()));
        }
        prop_assert_eq!(table.columns.len(), 2);
    }
}
