//! Headers of years, stacked headers, descriptions and prose, in the layouts of public data sources.

use bayescope_table::Key;

use crate::formats::assert_all_parse_to;
use crate::{read_error, read_table};

#[track_caller]
fn assert_shape(text: &str, names: &str, row_count: usize) {
    let table = read_table(text);
    let actual: Vec<_> = table.columns.iter().map(|column| column.name.as_str()).collect();
    assert_eq!((actual.join("|").as_str(), table.row_count), (names, row_count), "{text:?}");
}

#[test]
fn years_name_columns() {
    let rows = "A,AAA,GDP,,70.1,3\nB,BBB,GDP,,81.3,\nC,CCC,GDP,,64.6,5";
    assert_shape(
        &format!("Data Source,WDI\n\nName,Code,Indicator,1960,1961,1962\n{rows}"),
        "Name|Code|Indicator|1960|1961|1962",
        3,
    );
    assert_shape("Country,2020,2015,2010\nA,5,7,2\nB,9,4,3", "Country|2020|2015|2010", 2);
    assert_shape(
        ",Men,,Women,\nAge,2019,2020,2019,2020\nyoung,5,7,2,1\nold,9,4,3,8",
        "Age|Men 2019|Men 2020|Women 2019|Women 2020",
        2,
    );
    assert_shape("Ada,1815,1852\nAlan,1912,1954\nEmmy,1882,1935", "||", 3);
    assert_shape("name,born,score\nAda,1990,2000\nBo,5,7", "name|born|score", 2);
    for text in
        ["Country,Code,2020\nA,AAA,5.5\nB,BBB,7", "name,1,2,3\nAnn,5,3,4\nBo,7,1,1", "dose,10,20\n1,0.5,0.7\n2,0.6,0.9"]
    {
        assert_eq!(read_error(text).key, Key::AmbiguousHeader, "{text:?}");
    }
}

#[test]
fn stacked_headers_are_merged() {
    let rows = "Ann,1.5,2,3,4\nBo,5,6,7,8.5";
    assert_shape(
        &format!("Name,Height,,Weight,\n,mean,sd,mean,sd\n{rows}"),
        "Name|Height mean|Height sd|Weight mean|Weight sd",
        2,
    );
    assert_shape(&format!(",h,h,w,w\n,mean,std,mean,std\nname,,,,\n{rows}"), "name|h mean|h std|w mean|w std", 2);
    let weather = "ダウンロードした時刻：2025/04/01\n\n,東京,東京,東京\n年月日,気温(℃),気温(℃),気温(℃)\n,,,\n,,品質情報,均質番号\n2024/1/1,5.7,8,1\n2024/1/2,8.4,8,1";
    assert_shape(weather, "年月日|気温(℃)|気温(℃) 品質情報|気温(℃) 均質番号", 2);
}

#[test]
fn rows_under_the_header_describe_the_columns() {
    for description in [
        "Start,\"On a scale of 1 to 5,\nhow well?\",Your age\n\"{\"\"ImportId\"\":1}\",\"{\"\"ImportId\"\":2}\",\"{\"\"ImportId\"\":3}\"",
        "UTC,degrees_north,degree_C",
        "20d,14n,14n",
        "(1),(2),(3)",
    ] {
        assert_shape(&format!("t,a,b\n{description}\n2024-03-01,2,31\n2024-03-02,5,47"), "t|a|b", 2);
    }
    assert_shape("Q1,Q2\nPet?,Home?\n\"{\"\"Id\"\":1}\",\"{\"\"Id\"\":2}\"\ncat,flat\ncat,house", "Q1|Q2", 2);
}

#[test]
fn a_first_row_of_missing_marks_is_data() {
    for mark in [".", "..", "?", "-", "ND"] {
        let expected = "DATE: '2024-01-01' '2024-01-02' '2024-01-03' | RATE: _ 3.95 3.91";
        assert_all_parse_to(expected, &[&format!("DATE,RATE\n2024-01-01,{mark}\n2024-01-02,3.95\n2024-01-03,3.91")]);
    }
    assert_all_parse_to(
        "s: 'A' 'B' 'C' | x: _ 1 5 | y: _ 2 9",
        &["s,x,y\nA,-,-\nB,1,2\nC,5,9", "s,x,y\nA,..,..\nB,1,2\nC,5,9"],
    );
}

#[test]
fn prose_and_comments_above_the_table_are_skipped() {
    let prose = "This file has monthly means, from 36 stations.\nIt was revised in 2019\nContact the author before you publish any of it.\n";
    for preamble in [prose.to_owned(), prose.repeat(4), prose.repeat(90)] {
        for separator in [",", " ", "\t", ";"] {
            let table = "Year,Month,Anomaly\n1900,1,-0.41\n1900,2,0.3\n1900,3,0.25\n".replace(',', separator);
            assert_shape(&format!("{preamble}{table}"), "Year|Month|Anomaly", 3);
            assert_shape(&format!("{preamble}\n{table}"), "Year|Month|Anomaly", 3);
        }
    }
    assert_shape(
        "% Mean: 8.7 +/- 0.1\n%\n% Year, Month,  Anomaly\n% \n 1900  1  -0.41\n 1900  2  NaN",
        "Year|Month|Anomaly",
        2,
    );
    assert_shape("#YY MM WSPD\n#yr mo m/s\n2024 01 5.5\n2024 02 7.0", "YY|MM|WSPD", 2);
    assert_shape("yyyy mm tmax rain\n degC mm\n1853 1 8.4 62.8\n1853 2 3.2 29.3", "yyyy|mm|tmax|rain", 2);
    assert_shape("% fat,weight\n12.5,70\n20,81", "% fat|weight", 2);
    assert_shape("measure,value\n% of GDP,3.5\n% of exports,7", "measure|value", 2);
}

#[test]
fn long_multiline_cells_do_not_change_the_separator() {
    let cell = "In 2019 we saw 12 birds, and 3 nests.\n".repeat(80);
    for row_count in [5, 800] {
        let rows: Vec<_> = (0..row_count).map(|row| format!("{row},\"{cell}\",{}.5\n", row % 9)).collect();
        assert_shape(&format!("id,text,score\n{}", rows.concat()), "id|text|score", row_count);
    }
}
