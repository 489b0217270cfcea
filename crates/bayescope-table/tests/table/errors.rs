//! Ambiguous, malformed and oversized text gets a message that names the cause.

use bayescope_table::{Decimal, Key, Options, Separator, Shape, limits};

use crate::{format_table, read_error, read_table, read_with};

#[test]
fn an_option_resolves_each_ambiguity() {
    let with_decimal = |mark| Options { decimal: Some(mark), ..Options::default() };
    let with_separator = |separator| Options { separator: Some(separator), ..Options::default() };
    let with_shape = |shape| Options { shape: Some(shape), ..Options::default() };
    let with_header = |header| Options { header: Some(header), ..Options::default() };
    for (text, key, line, options, expected) in [
        ("a;b\n1.234;5", Key::AmbiguousDecimal, 2, with_decimal(Decimal::Point), "a: 1.234 | b: 5"),
        ("a;b\n1.234;5", Key::AmbiguousDecimal, 2, with_decimal(Decimal::Comma), "a: 1234 | b: 5"),
        ("a\tb\n7\t5\n1,234\t5", Key::AmbiguousDecimal, 3, with_decimal(Decimal::Point), "a: 7 1234 | b: 5 5"),
        ("a\n1,234\n5,678", Key::AmbiguousDecimal, 2, with_decimal(Decimal::Comma), "a: 1.234 5.678"),
        ("1,5\n2,5", Key::AmbiguousComma, 1, with_separator(Separator::Comma), ": 1 2 | : 5 5"),
        ("1,5\n2,5", Key::AmbiguousComma, 1, with_separator(Separator::None), ": 1.5 2.5"),
        ("1,5\n2,5", Key::AmbiguousComma, 1, with_decimal(Decimal::Comma), ": 1.5 2.5"),
        ("1,5, 2, 3,5", Key::AmbiguousComma, 1, with_separator(Separator::None), ": 1.5 2 3.5"),
        ("[1,5, 2,5]", Key::AmbiguousComma, 1, with_decimal(Decimal::Comma), ": 1.5 2.5"),
        ("1,5, 2,5", Key::AmbiguousComma, 1, with_separator(Separator::Comma), ": 1 5 2 5"),
        ("1,200, 950, 80", Key::AmbiguousComma, 1, with_decimal(Decimal::Point), ": 1200 950 80"),
        ("Größe, cm\n170,5\n175", Key::AmbiguousComma, 2, with_separator(Separator::None), "Größe, cm: 170.5 175"),
        ("Title\n4,2\n4,10", Key::AmbiguousComma, 2, with_separator(Separator::Comma), ": 4 4 | : 2 10"),
        ("1 2 3\n4 5", Key::AmbiguousShape, 2, with_shape(Shape::List), ": 1 2 3 4 5"),
        ("1,2,3\n4,5", Key::AmbiguousShape, 2, with_shape(Shape::Table), ": 1 4 | : 2 5 | : 3 _"),
        ("0,1\n0.5,2.5", Key::AmbiguousHeader, 1, with_header(true), "0: 0.5 | 1: 2.5"),
        ("0,1\n0.5,2.5", Key::AmbiguousHeader, 1, with_header(false), ": 0 0.5 | : 1 2.5"),
        ("0,1\n3.6,79\n1.8,54", Key::AmbiguousHeader, 1, with_header(true), "0: 3.6 1.8 | 1: 79 54"),
        ("0\n3.6\n2.0", Key::AmbiguousHeader, 1, with_header(true), "0: 3.6 2"),
    ] {
        let actual = read_error(text);
        assert_eq!((actual.key, actual.line), (key, line), "{text:?}");
        assert_eq!(format_table(&read_with(text, &options).unwrap()), expected);
    }
}

#[test]
fn errors_report_their_line() {
    for (text, key, line) in [
        ("", Key::NoRows, 0),
        ("x,y\n", Key::NoRows, 0),
        ("x\n", Key::NoRows, 0),
        ("# only a comment\n", Key::NoRows, 0),
        ("x,y\n1,2\n3,4,5\n6,7\n8,9", Key::UnevenRow, 3),
        ("x,y\n1,2,\n3,4,note\n5,6,", Key::UnevenRow, 3),
        ("<!DOCTYPE html>\n<p>1,2", Key::OtherFormat, 0),
        ("[\n  {\"x\": 1}\n]", Key::OtherFormat, 0),
        ("2020,2021\n1.5,2.5", Key::AmbiguousHeader, 1),
        ("x,y\n3,6,79\n1,8,54\n2,5,60", Key::UnevenRow, 2),
        ("x,y\n1,6,79\n2,8,54\n2,5,60", Key::UnevenRow, 2),
        ("x y z\n1 2 3\n4 5\n6 7 8\n9 1 2", Key::UnevenRow, 3),
        ("x,s\n1,a\n2,\"b\n3,c\n", Key::UnclosedQuote, 3),
        ("1\0,\x002\0\n\x003\0,\x004\0", Key::NotText, 0),
    ] {
        let actual = read_error(text);
        assert_eq!((actual.key, actual.line), (key, line), "{text:?}");
    }
}

#[test]
fn limits_are_exact() {
    let make_wide_table = |columns| format!("{}\n", vec!["1.5"; columns].join(",")).repeat(2);
    assert_eq!(read_table(make_wide_table(1000)).columns.len(), 1000);
    assert_eq!(read_error(make_wide_table(1001)).key, Key::TooManyColumns);
    assert_eq!(read_error("1\n".repeat(limits::MAX_ROWS + 1)).key, Key::TooManyRows);
    assert_eq!(read_table(format!("x\n{}\n\n", "1\n".repeat(limits::MAX_ROWS))).row_count, limits::MAX_ROWS);
    assert_eq!(read_error(vec![0; limits::MAX_BYTES as usize + 1]).key, Key::TooManyBytes);
    let sparse = format!("{}{}", make_wide_table(1000).repeat(100), "1\n".repeat(200_000));
    assert_eq!(read_error(sparse).key, Key::TooManyCells);
}

#[test]
fn progress_rises_toward_one() {
    let mut reports = Vec::new();
    bayescope_table::read("1.5,2\n".repeat(100_000).as_bytes(), &Options::default(), &mut |progress| {
        reports.push(progress);
    })
    .unwrap();
    assert!(reports.len() > 3 && reports.is_sorted() && (0.9..=1.0).contains(reports.last().unwrap()), "{reports:?}");
}
