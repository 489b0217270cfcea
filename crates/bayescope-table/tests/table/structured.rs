//! Datasets whose columns have different roles.

use bayescope_table::{DataSchema, Key, NonNumericPolicy};

use crate::datasets::build_dataset;
use crate::read_table;

#[test]
fn an_incomplete_matrix_keeps_its_missing_cells() {
    let data = build_dataset("name,a,b\np,1.5,\nq,NA,4\nr,2.5,7\n", DataSchema::INCOMPLETE_MATRIX).unwrap();
    assert_eq!(data.names, ["a", "b"]);
    assert_eq!(format!("{:?}", data.columns), "[[1.5, NaN, 2.5], [NaN, 4.0, 7.0]]");
}

#[test]
fn a_matrix_of_counts_reports_a_negative_cell() {
    let error = build_dataset("a,b\n1,0\n4,-2\n0,7\n3,1\n", DataSchema::COUNT_MATRIX).unwrap_err();
    assert_eq!((error.key, error.line, error.column.as_str()), (Key::NotCount, 3, "b"));
}

#[test]
fn a_regression_table_puts_the_response_first_and_labels_its_groups() {
    let text =
        "name,dose,sex,subject,y\na,1.5,m,308,9.5\nb,2.5,f,308,3.5\nc,0.5,m,12,4.5\nd,3.5,f,12,\ne,1.5,f,12,1.5\n";
    let data = build_dataset(text, DataSchema::PREDICTORS).unwrap();
    assert_eq!(data.names, ["y", "dose", "sex", "subject"]);
    assert_eq!(data.categories, ["", "", "f\nm", "12\n308"]);
    assert_eq!(data.columns[2..], [[1.0, 0.0, 1.0, 0.0], [1.0, 1.0, 0.0, 0.0]]);
    assert_eq!(data.omitted_row_count, 1);
}

#[test]
fn estimates_come_with_standard_errors_or_from_grouped_rows() {
    let data = build_dataset("school,se,effect\nB,15,28\nA,10,8\nC,16,-3\n", DataSchema::ESTIMATES).unwrap();
    assert_eq!(data.columns, [[28.0, 8.0, -3.0], [15.0, 10.0, 16.0], [0.0, 1.0, 2.0]]);
    assert_eq!(data.categories[2], "B\nA\nC");

    for (text, expected) in [
        ("School,n,mean,sd,se\n1224,47,9.7,7.5,1.1\n1288,25,13.5,7.0,1.4\n", ["mean", "se", "School"]),
        ("trial,dose,log_or,se\na,30,0.3,0.2\nb,75,-0.1,0.4\n", ["log_or", "se", "trial"]),
    ] {
        assert_eq!(build_dataset(text, DataSchema::ESTIMATES).unwrap().names, expected);
    }

    // The squared errors are 2 and 6, on 7 − 3 = 4 degrees of freedom.
    let data = build_dataset("feed,gain\nb,1\nb,3\na,5\na,5\na,8\nc,4\nc,4\n", DataSchema::ESTIMATES).unwrap();
    assert_eq!(data.columns[0], [2.0, 6.0, 4.0]);
    assert_eq!(data.columns[1], [1.0, (2.0_f64 / 3.0).sqrt(), 1.0]);
}

#[test]
fn a_tensor_orders_its_dates_by_time() {
    let text = "date,shop,item,sales\n1/20/2024,s,i,1.5\n12/20/2023,s,j,2.5\n1/20/2024,t,j,3.5\n12/20/2023,t,i,4.5\n";
    let data = build_dataset(text, DataSchema::TENSOR).unwrap();
    assert_eq!(data.names, ["shop", "item", "date", "sales"]);
    assert_eq!(data.categories, ["s\nt", "i\nj", "12/20/2023\n1/20/2024", ""]);
    assert_eq!(data.columns[2], [1.0, 0.0, 1.0, 0.0]);
}

#[test]
fn an_invalid_date_is_reported_or_its_row_is_omitted() {
    let table = read_table(
        "shop,item,date,sales\ns,i,1/20/2024,1.5\ns,j,12/20/2023,2.5\nt,j,2/30/2024,3.5\nt,i,12/22/2023,4.5\n",
    );
    for (schema, selected, position, expected) in [
        (DataSchema::TENSOR, &[0, 1, 2, 3][..], 2, [2.0, 0.0, 1.0]),
        (DataSchema::PREDICTORS, &[3, 2], 1, [31.0, 0.0, 2.0]),
    ] {
        let error = table.to_dataset(&schema, selected, NonNumericPolicy::Reject).unwrap_err();
        assert_eq!((error.key, error.line), (Key::NotDate, 4));
        let data = table.to_dataset(&schema, selected, NonNumericPolicy::OmitRow).unwrap();
        assert_eq!((&data.columns[position][..], data.omitted_row_count), (&expected[..], 1));
    }
}

#[test]
fn counts_in_long_form_are_pivoted() {
    let coded = "origin,destination,Freq\n1,1,50\n2,1,16\n3,1,12\n1,2,19\n2,2,40\n3,2,35\n";
    let labeled = "shop,item,sold\ns,j,1\nt,i,2\ns,i,3\ns,j,4\n";
    for (text, names, columns) in [
        (coded, ["1", "2"], [vec![50.0, 16.0, 12.0], vec![19.0, 40.0, 35.0]]),
        (labeled, ["i", "j"], [vec![3.0, 2.0], vec![5.0, 0.0]]),
    ] {
        let data = build_dataset(text, DataSchema::COUNT_MATRIX).unwrap();
        assert_eq!((data.names, data.columns), (names.map(String::from).into(), columns.into()));
    }
    for (text, names) in [
        ("a,b,c\n1,0,5\n1,0,2\n0,1,3\n0,2,7\n", &["a", "b", "c"][..]),
        ("name,a,b\np,1,5\nq,1,2\nr,4,3\ns,4,7\n", &["a", "b"]),
        ("site,a,b\np,1,5\np,6,2\nq,1,3\nq,9,7\n", &["a", "b"]),
    ] {
        assert_eq!(build_dataset(text, DataSchema::COUNT_MATRIX).unwrap().names, names);
    }
}

#[test]
fn the_variables_of_panel_data_become_the_columns_of_a_tensor() {
    let text = "country,continent,year,life,income\n\
        b,x,2001,70.5,1.5\nb,x,2002,71.5,\nb,x,2003,72.5,3.5\na,x,2001,60.5,4.5\na,x,2002,61.5,5.5\na,x,2003,62.5,6.5\n";
    let data = build_dataset(text, DataSchema::TENSOR).unwrap();
    assert_eq!(data.categories, ["a\nb", "life\nincome", "2001\n2002\n2003", ""]);
    let get_record = |index: usize| data.columns.iter().map(|column| column[index]).collect::<Vec<_>>();
    assert_eq!([get_record(1), get_record(11)], [[1.0, 0.0, 1.0, 71.5], [0.0, 1.0, 2.0, 6.5]]);
    assert!(data.columns[3][7].is_nan());
}
