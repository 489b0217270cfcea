//! `reader_version: 1` reproduces the values by which stored files are matched to links.

use bayescope_table::{DataKind, NonNumericPolicy, Options};

use crate::datasets::make_schema;
use crate::read_with;
use crate::workbooks::{HIDDEN_AND_MERGED, build_workbook};

#[test]
fn version_1_values_are_reproduced() {
    let options = Options { reader_version: Some(1), ..Options::default() };
    let workbook = build_workbook(&[("S", HIDDEN_AND_MERGED)]);
    for (bytes, kind, index, expected) in [
        (b"x\n160\n172\n181\n513".as_slice(), DataKind::Real, 0, &[160.0, 172.0, 181.0, 513.0][..]),
        (b"s,x\na,1\nb,2\naverage,9", DataKind::Real, 1, &[1.0, 2.0]),
        (b"x\n1.5\n(2.5)\n4", DataKind::Real, 0, &[1.5, 4.0]),
        (b"x\n1.5\n-99\n-99\n4", DataKind::Real, 0, &[1.5, -99.0, -99.0, 4.0]),
        (b"s\tx\na\t12.500\nb\t950", DataKind::Real, 1, &[12.5, 950.0]),
        (b"s,c,2019,2020\na,A,1.5,2\nb,B,4,3", DataKind::Real, 2, &[2019.0, 1.5, 4.0]),
        (b"s,n\nheads,70\ntails,30", DataKind::Binary, 0, &[1.0, 0.0]),
        (b"s,n\nEU,1\nNA,7\nAS,2\n?,5", DataKind::Category, 0, &[2.0, 1.0, 0.0]),
        (&workbook, DataKind::Real, 3, &[2.5, 9.0, 4.0]),
    ] {
        let data =
            read_with(bytes, &options).unwrap().to_dataset(&make_schema(kind, 1), &[index], NonNumericPolicy::OmitRow);
        assert_eq!(data.unwrap().columns[0], expected);
    }
}
