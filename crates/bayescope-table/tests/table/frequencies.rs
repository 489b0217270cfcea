//! Frequency tables expand to their observations.

use bayescope_table::{DataKind, FrequencyPolicy, Key, NonNumericPolicy, Options};

use crate::datasets::{build_dataset, make_schema};
use crate::{read_table, read_with};

/// How many of `values` equal 0, 1, 2, …
fn count_values(values: &[f64]) -> Vec<usize> {
    let max = values.iter().copied().fold(0.0, f64::max) as u32;
    (0..=max).map(|value| values.iter().filter(|&&other| other == f64::from(value)).count()).collect()
}

#[test]
fn frequency_tables_are_expanded() {
    for (text, kind, expected) in [
        ("heads,70\ntails,30", DataKind::Binary, &[30, 70][..]),
        ("side,count,percent\nheads,70,70%\ntails,30,30%\nTotal,100,100%", DataKind::Binary, &[30, 70]),
        ("heads,tails\n70,30", DataKind::Binary, &[30, 70]),
        ("won,games\n0,30\n1,70", DataKind::Binary, &[30, 70]),
        ("血液型,人数\nA,40\nB,20\nO,31\nAB,9", DataKind::Category, &[40, 9, 20, 31]),
        ("face,count\n1,9\n2,12\n3,7", DataKind::Category, &[9, 12, 7]),
        ("face,count\n2,12\n1,9\n3,7", DataKind::Category, &[9, 12, 7]),
        ("deaths,Freq\n0,109\n1,65\n2,22\n4,1", DataKind::Count, &[109, 65, 22, 0, 1]),
        (",Admit,Sex,Freq\n1,Yes,M,512\n2,No,M,313\n3,Yes,F,89\n4,No,F,19", DataKind::Binary, &[332, 601]),
    ] {
        assert_eq!(count_values(&build_dataset(text, make_schema(kind, 1)).unwrap().columns[0]), expected, "{text:?}");
    }
    let tosses = build_dataset("heads,70\ntails,30", make_schema(DataKind::Binary, 1)).unwrap();
    assert_eq!(count_values(&tosses.columns[0][..10]), [3, 7]);
    assert_eq!(
        build_dataset("heads,4000000\ntails,1000001", make_schema(DataKind::Binary, 1)).unwrap_err().key,
        Key::TooManyObservations
    );
}

#[test]
fn an_open_class_does_not_hide_the_frequencies() {
    let error = build_dataset("deaths,n\n0,109\n1,65\n2,22\n3+,4", make_schema(DataKind::Count, 1)).unwrap_err();
    assert_eq!(error.key, Key::AmbiguousFrequencies);
}

#[test]
fn counts_that_may_be_frequencies_are_a_question() {
    for (text, kind, total) in [
        ("party,seats\nA,120\nB,45\nC,31", DataKind::Category, 196),
        ("face,times\n1,12\n2,9\n3,14\n4,8\n5,11\n6,6", DataKind::Category, 60),
        ("1 3\n2 5\n3 3\n4 5\n5 3\n6 2", DataKind::Category, 21),
        ("stars,reviews,percent\n5,50,62.5\n4,10,12.5\n3,20,25", DataKind::Category, 80),
        ("size,pairs\n38,4\n40,19\n42,11", DataKind::Category, 34),
        ("goals,matches\n0,23\n1,41\n2,17", DataKind::Count, 81),
        ("persons,households\n1,28\n2,35\n3,15\n4,12\n5,1\n6,2", DataKind::Count, 93),
        ("size,groups\n1,40\n2,12\n3,31", DataKind::Count, 83),
        ("calls,count\n2,31\n3,20\n1,18", DataKind::Count, 69),
        ("stars,reviews\n1,14\n2,9\n3,31\n4,88\n5,140", DataKind::Real, 282),
        ("score,n\n60,5\n70,12\n80,9", DataKind::Real, 26),
        ("chest,soldiers\n36,18\n37,42\n38,75\n39,107\n40,93\n41,37", DataKind::Real, 372),
    ] {
        let schema = make_schema(kind, 1);
        assert_eq!(build_dataset(text, schema).unwrap_err().key, Key::AmbiguousFrequencies, "{text:?}");
        for (policy, length) in
            [(FrequencyPolicy::Expand, total), (FrequencyPolicy::Ignore, read_table(text).row_count)]
        {
            let table = read_with(text, &Options { frequencies: Some(policy), ..Options::default() }).unwrap();
            let data = table.to_dataset(&schema, &table.suggest_columns(&schema), NonNumericPolicy::Reject).unwrap();
            assert_eq!(data.columns[0].len(), length);
        }
    }
}

#[test]
fn observations_are_not_expanded() {
    for (text, kind) in [
        ("day,count\n1,5\n2,9\n3,7", DataKind::Count),
        ("count,spray\n10,A\n7,A\n20,B", DataKind::Category),
        ("trial,face\n1,3\n2,6\n3,3\n4,1\n5,6\n6,6\n7,2\n8,1", DataKind::Category),
        ("plot,insects\n1,10\n2,7\n3,20\n4,14\n5,23\n6,9\n7,17\n8,12\n9,3", DataKind::Count),
        ("dose,response\n1,10\n2,17\n3,20\n4,34", DataKind::Real),
        ("site,count\nA,5\nB,9\nC,7", DataKind::Count),
    ] {
        assert_eq!(
            build_dataset(text, make_schema(kind, 1)).unwrap().columns[0].len(),
            text.lines().count() - 1,
            "{text:?}"
        );
    }
}
