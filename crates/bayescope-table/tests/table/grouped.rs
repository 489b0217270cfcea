//! Tables of outcomes by group, with the suggested columns.

use bayescope_table::{DataSchema, Dataset, Key, Message, NonNumericPolicy};

use crate::datasets::build_dataset;
use crate::read_table;

fn convert_text(text: &str) -> Result<Dataset, Message> {
    build_dataset(text, DataSchema::GROUPED)
}

#[track_caller]
fn assert_dataset(text: &str, groups: &[&str], columns: &[&[f64]]) {
    let data = convert_text(text).unwrap_or_else(|error| panic!("{error:?} in {text}"));
    assert_eq!(data.categories, groups, "{text}");
    assert_eq!(data.columns, columns, "{text}");
}

#[test]
fn a_row_for_each_group_gives_successes_and_trials() {
    for text in [
        "variant,visitors,conversions\nA,1000,120\nB,1000,145",
        "group\tsuccesses\ttrials\trate\nA\t120\t1,000\t12%\nB\t145\t1,000\t14.5%",
        "page,shown,bought\nA,1000,120\nB,1000,145",
        "A,120,1000\nB,145,1000",
        ",converted,not converted\nA,120,880\nB,145,855",
        "パターン,訪問数,コンバージョン数\nA,1000,120\nB,1000,145",
        "variant,users,clicks\nA,1000,120\nB,1000,145\nTotal,2000,265",
    ] {
        assert_dataset(text, &["A", "B"], &[&[0.0, 1.0], &[120.0, 145.0], &[1000.0, 1000.0]]);
    }
}

#[test]
fn other_summaries_keep_their_rows() {
    let groups: &[f64] = &[0.0, 0.0, 1.0, 1.0];
    assert_dataset(
        "date,variant,sessions,orders\n2024-05-01,A,50,3\n2024-05-02,A,60,4\n2024-05-01,B,55,6\n2024-05-02,B,58,7",
        &["A", "B"],
        &[groups, &[3.0, 4.0, 6.0, 7.0], &[50.0, 60.0, 55.0, 58.0]],
    );
    assert_dataset(
        "arm,cured,Freq\nA,yes,12\nA,no,88\nB,yes,20\nB,no,80",
        &["A", "B"],
        &[groups, &[12.0, 0.0, 20.0, 0.0], &[12.0, 88.0, 20.0, 80.0]],
    );
    assert_dataset(
        "arm,events,person_years\ndrug,41,28.5\nplacebo,60,27.25",
        &["placebo", "drug"],
        &[&[1.0, 0.0], &[41.0, 60.0], &[28.5, 27.25]],
    );
    assert_dataset(
        "group,n,mean,sd\nnew,35,76.5,12\nold,40,72,10.5",
        &["old", "new"],
        &[&[1.0, 0.0], &[76.5, 72.0], &[35.0, 40.0], &[12.0, 10.5]],
    );
}

#[test]
fn a_row_for_each_observation_gives_groups_and_outcomes() {
    let expected: [&[f64]; 2] = [&[1.0, 0.0, 0.0, 1.0, 0.0], &[1.0, 0.0, 1.0, 0.0, 0.0]];
    let text = "user_id,device,group,sessions,converted\n7,pc,treatment,3,1\n9,phone,control,1,0\n4,pc,control,2,1\n\
                2,phone,treatment,5,0\n8,pc,control,1,0";
    assert_dataset(text, &["control", "treatment"], &expected);
    assert_dataset("bought,color\nyes,red\nno,blue\nYes,blue\nno,red\nNO,blue", &["blue", "red"], &expected);
    assert_dataset("y,arm\n1,2\n0,1\n1,1\n0,2\n0,1", &["1", "2"], &expected);
    let text = "variant,status\nB,bought\nA,not bought\nA,bought\nB,not bought\nA,not bought\nB,";
    assert_dataset(text, &["A", "B"], &expected);
    let data = convert_text(text).unwrap();
    assert_eq!((&data.names[1][..], data.omitted_row_count), ("status = bought", 1));
    assert_dataset(
        "len,supp,dose\n4.2,VC,0.5\n11.5,VC,1\n15.2,OJ,0.5\n21.5,OJ,1\n17.6,OJ,2",
        &["OJ", "VC"],
        &[&[1.0, 1.0, 0.0, 0.0, 0.0], &[4.2, 11.5, 15.2, 21.5, 17.6]],
    );
}

#[test]
fn a_column_for_each_group_is_stacked() {
    let groups: &[f64] = &[0.0, 0.0, 0.0, 1.0, 1.0];
    assert_dataset("A,B\n0,1\n1,1\n0,", &["A", "B"], &[groups, &[0.0, 1.0, 0.0, 1.0, 1.0]]);
    assert_dataset("oak,elm\n4.5,3\n6.1,2.5\n5,", &["oak", "elm"], &[groups, &[4.5, 6.1, 5.0, 3.0, 2.5]]);
}

#[test]
fn one_group_or_one_column_is_an_error() {
    assert_eq!(convert_text("x\n1.5\n2.5\n4").unwrap_err().key, Key::TooFewColumns);
    let table = read_table("group,y\nA,1\nA,0\nB,");
    let error = table.to_dataset(&DataSchema::GROUPED, &[0, 1], NonNumericPolicy::Reject).unwrap_err();
    assert_eq!((error.key, &error.value[..]), (Key::OneGroup, "A"));
}
