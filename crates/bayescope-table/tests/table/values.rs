//! Negative marks, thousands separators, missing-value marks and missing-value codes.

use bayescope_table::{DataKind, Key, MissingPolicy, NonNumericPolicy, Options};

use crate::datasets::make_schema;
use crate::formats::assert_all_parse_to;
use crate::{format_table, read_error, read_table, read_with};

#[test]
fn accounting_marks_are_negative() {
    for cell in ["(310.25)", "▲310.25", "△ 310.25", "310.25-", "($310.25)", "$(310.25)", "（３１０.２５）", "(31025%)"]
    {
        assert_all_parse_to("x: -310.25 5.5 -310.25", &[&format!("x\n{cell}\n5.5\n{cell}")]);
    }
    assert_all_parse_to("x: -1020.5 7 | y: 1 -35", &["x;y\n1.020,50-;1\n7;▲35"]);
    assert_all_parse_to("age: '0-14' '15-64' '65-'", &["age\n0-14\n15-64\n65-"]);
}

#[test]
fn three_decimals_beside_integers_are_a_question() {
    for text in ["a\tn\nA\t12.500\nB\t950", "a,n\nA,12.345\nB,950", "a;n\nA;12,500\nB;950", "n\n1.250\n80\n3.400"] {
        assert_eq!(read_error(text).key, Key::AmbiguousDecimal, "{text:?}");
    }
    assert_all_parse_to("x: 3.125 4 12.375", &["x\n3.125\n4\n12.375"]);
    assert_all_parse_to("x: 12.5 950 | y: 0.5 1", &["x,y\n12.500,0.5\n950,1"]);
}

#[test]
fn missing_marks_are_missing() {
    for mark in [".", "..", "...", "?", ":", "***", "///"] {
        let table = read_table(format!("x,y\n1.5,1\n{mark},7\n4,2"));
        assert_eq!((format_table(&table).as_str(), table.notes.len()), ("x: 1.5 _ 4 | y: 1 7 2", 0));
    }
    assert_all_parse_to("s: 'a' _ 'a' | y: 1 7 2", &["s,y\na,1\n?,7\na,2"]);
}

#[test]
fn an_outlying_code_is_a_question_about_its_column() {
    for code in ["-99.99", "9999", "-999", "999.9", "-9", "-32768", "1e20", "99"] {
        let text = format!("x,y\n12.5,1\n{code},8\n17,3\n{code},5\n14.1,2");
        let table = read_table(&text);
        let to_dataset = |index| table.to_dataset(&make_schema(DataKind::Real, 1), &[index], NonNumericPolicy::Reject);
        let question = to_dataset(0).unwrap_err();
        assert_eq!(
            (question.key, question.line, question.value.as_str(), question.count),
            (Key::AmbiguousMissingCode, 3, code, 2)
        );
        assert!(to_dataset(1).is_ok());
        let answer = |policy| {
            format_table(&read_with(&text, &Options { missing_codes: Some(policy), ..Options::default() }).unwrap())
        };
        assert_eq!(answer(MissingPolicy::Missing), "x: 12.5 _ 17 _ 14.1 | y: 1 8 3 5 2");
        assert!(!answer(MissingPolicy::Value).contains('_'));
    }
    for text in ["x\n71\n99\n85\n99\n60", "x\n-1\n1\n-1\n0\n1", "x\n499\n999\n999\n1299\n199", "x\n1\n9\n9\n2\n1"] {
        assert_eq!(read_table(text).first_question(), None, "{text:?}");
    }
}

#[test]
fn na_among_codes_may_be_a_label() {
    let text = "region,n\nEU,12\nNA,30\nAS,25";
    assert_eq!(read_table(text).first_question().unwrap().key, Key::AmbiguousNa);
    for (policy, expected) in [(MissingPolicy::Value, "'NA'"), (MissingPolicy::Missing, "_")] {
        let table = read_with(text, &Options { na_labels: Some(policy), ..Options::default() }).unwrap();
        assert_eq!(format_table(&table), format!("region: 'EU' {expected} 'AS' | n: 12 30 25"));
    }
    assert_all_parse_to("state: 'NY' _ 'CA' | n: 1 2 _", &["state,n\nNY,1\nNA,2\nCA,NA"]);
    assert_all_parse_to("element: 'K' 'Na' 'Cl' | z: 19 11 17", &["element,z\nK,19\nNa,11\nCl,17"]);
}
