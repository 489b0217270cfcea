//! Dates, times and durations as numbers. The reference values are from GNU `date -u +%s`.

use bayescope_table::{DataKind, DateOrder, Key, NonNumericPolicy, Options};

use crate::datasets::{REGRESSION, build_dataset, make_schema};
use crate::{read_table, read_with};

fn make_series(cells: &[&str]) -> String {
    let rows: Vec<_> =
        cells.iter().zip([3.5, 1.25, 8.0]).map(|(cell, value)| format!("\"{cell}\",{value}\n")).collect();
    format!("date,y0\n{}", rows.concat())
}

#[test]
fn common_formats_give_the_same_instant() {
    let leap_day = [
        "2024-02-29",
        "2024/2/29",
        "29.02.2024",
        "29/02/24",
        "2/29/2024",
        "29 Feb 2024",
        "29-Feb-24",
        "February 29th, 2024",
        "Thu, 29 Feb 2024",
        "2024年2月29日",
        "令和6年2月29日(木)",
        "20240229",
        "2024-02-29T09:00:00+09:00",
        "2/29/2024 12:00 AM",
    ];
    let afternoon = ["2024-02-29 13:30", "2024-02-29T13:30:00.000Z", "2/29/2024 1:30:00 PM", "2024年2月29日 13時30分"];
    let april = ["2024-04", "2024/4", "Apr 2024", "Apr-24", "2024Q2", "Q2 2024", "2024M04", "2024年4月", "202404"];
    for (cells, seconds) in [
        (&leap_day[..], 1_709_164_800.0),
        (&afternoon, 1_709_213_400.0),
        (&april, 1_711_929_600.0),
        (&["1900-03-01"], -2_203_891_200.0),
    ] {
        for cell in cells {
            assert_eq!(read_table(make_series(&[cell])).convert_to_days(0), Some(vec![seconds / 86_400.0]), "{cell}");
        }
    }
}

#[test]
fn the_unit_suits_the_range() {
    for (cells, name, expected) in [
        (["2024-02-28", "2024-03-01"], "date − 2024-02-28 (d)", [0.0, 2.0]),
        (["2024-12-31 06:00", "2024-12-31 07:30"], "date − 2024-12-31 (h)", [6.0, 7.5]),
        (["1970-01-01", "2370-01-01"], "date", [1970.0, 2370.0]),
        (["26:30:00", "1:15:00"], "date (h)", [26.5, 1.25]),
        (["59:30", "1:02:00"], "date (min)", [59.5, 62.0]),
        (["9:30", "13:15"], "date", [9.5, 13.25]),
    ] {
        let data = build_dataset(&make_series(&cells), REGRESSION).unwrap();
        assert_eq!((data.names[0].as_str(), &data.columns[0][..]), (name, &expected[..]));
    }
    assert_eq!(
        build_dataset(&make_series(&["2024-01-01", "2024-01-05"]), make_schema(DataKind::Real, 1)).unwrap().names,
        ["y0"]
    );
}

#[test]
fn an_ambiguous_field_order_is_a_question() {
    let text = make_series(&["01/02/2023", "01/03/2023"]);
    assert_eq!(build_dataset(&text, REGRESSION).unwrap_err().key, Key::AmbiguousDate);
    for (order, days) in [(DateOrder::DayFirst, 28.0), (DateOrder::MonthFirst, 1.0)] {
        let table = read_with(&text, &Options { date_order: Some(order), ..Options::default() }).unwrap();
        assert_eq!(table.to_dataset(&REGRESSION, &[0, 1], NonNumericPolicy::Reject).unwrap().columns[0], [0.0, days]);
    }
    assert_eq!(build_dataset(&make_series(&["01/02/2023", "13/02/2023"]), REGRESSION).unwrap().columns[0], [0.0, 12.0]);
}

#[test]
fn an_invalid_date_is_reported_with_its_line() {
    let error = build_dataset(&make_series(&["2023-02-27", "2023-02-28", "2023-02-29"]), REGRESSION).unwrap_err();
    assert_eq!((error.key, error.line), (Key::NotDate, 4));
}

#[test]
fn a_series_of_times_continues_past_midnight() {
    for (cells, expected) in [
        (["22:00", "23:30", "0:30"], [22.0, 23.5, 24.5]),
        (["22:00:00", "23:30:00", "00:30:00"], [22.0, 23.5, 24.5]),
        (["22:00", "9:30", "0:30"], [22.0, 9.5, 0.5]),
    ] {
        assert_eq!(build_dataset(&make_series(&cells), REGRESSION).unwrap().columns[0], expected);
    }
}
