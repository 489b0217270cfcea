//! Each way of saving or typing a table gives the numbers of the clean file.

use bayescope_table::{Charset, Key, Options, Values};

use crate::{find_note, format_table, read_table, read_with};

const CLEAN: &str = "x: 1.5 -2.25 3 | y: 1200.5 40 0.5";
const UNNAMED: &str = ": 1.5 -2.25 3 | : 1200.5 40 0.5";

#[track_caller]
pub fn assert_all_parse_to(expected: &str, inputs: &[&str]) {
    let parse = |input: &str| {
        let table = read_with(input, &Options::default())?;
        table.first_question().cloned().map_or_else(|| Ok(format_table(&table)), Err)
    };
    let failures: Vec<_> = inputs
        .iter()
        .map(|input| (input, parse(input)))
        .filter(|(_, actual)| actual.as_deref() != Ok(expected))
        .collect();
    assert!(failures.is_empty(), "expected {expected}: {failures:#?}");
}

#[test]
fn separators_and_line_endings() {
    let clean = "x,y\n1.5,1200.5\n-2.25,40\n3,0.5\n";
    for separator in [",", ";", "\t", " ", ", ", " ; ", "|", "   ", ",\t", " \t", "　"] {
        for ending in ["\n", "\r\n", "\r", "\r\r\n"] {
            let text = clean.replace(',', separator).replace('\n', ending);
            assert_all_parse_to(CLEAN, &[&text, text.trim_end()]);
        }
    }
    assert!(read_table(clean).notes.is_empty());
}

#[test]
fn ways_of_writing_numbers() {
    assert_all_parse_to(
        CLEAN,
        &[
            "x;y\n1,5;1200,5\n-2,25;40\n3;0,5",
            "x;y\n1,5;1.200,5\n-2,25;40\n3;,5",
            "x\ty\n1,5\t1\u{202f}200,5\n-2,25\t40\n3\t0,5",
            "x y\n1,5 1200,5\n-2,25 40\n3 0,5",
            "x,y\n\"1,5\",\"1200,5\"\n\"-2,25\",40\n3,\"0,5\"",
            "x,y\n1.5,\"1,200.5\"\n-2.25,40\n3,.5",
            "x,y\n15e-1,1.2005E+03\n-2.25e0,+4e1\n3.,5E-1",
            "x,y\n１．５,１２００.５\n－２.２５,４０\n３,0.5",
            "x,y\n1.5,1'200.5\n−2.25,40\n3,0.5",
            "x，y\n1.5，1200.5\n–2.25，40\n3，0.5",
        ],
    );
    assert_all_parse_to(
        "n: 1234 850 2000000",
        &["n\n\"1,234\"\n850\n\"2,000,000\"", "n\n1,234\n850\n2,000,000", "n\n1 234\n850\n2 000 000"],
    );
    assert_all_parse_to("n: 1234 5678", &["n\n\"1,234\"\n\"5,678\""]);
    assert_all_parse_to("x: 3.6 2 1.8", &["x\n3,6\n2\n1,8", "x\n3,6\n2,0\n1,8"]);
    assert_all_parse_to("a: 1.234 5.678 | b: 0.5 2.5", &["a;b\n1,234;0,5\n5,678;2,5", "a;b\n1.234;0.5\n5.678;2.5"]);
}

#[test]
fn encodings() {
    let japanese = "身長,体重\n170.5,60\n165,55.5\n";
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{japanese}").encode_utf16().flat_map(to_bytes).collect::<Vec<_>>()
    };
    let shift_jis = encoding_rs::SHIFT_JIS.encode(japanese).0.into_owned();
    for bytes in [
        japanese.into(),
        format!("\u{feff}{japanese}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        shift_jis,
    ] {
        assert_eq!(format_table(&read_table(bytes)), "身長: 170.5 165 | 体重: 60 55.5");
    }
    assert_eq!(format_table(&read_table(b"Gr\xf6\xdfe;L\xe4nge\n1,5;2\n")), "Größe: 1.5 | Länge: 2");
    let accents = read_table("name,n\nZo\u{e9},1\nZoe\u{301},2");
    assert_eq!(accents.columns[0].values, Values::Text { labels: vec!["Zoé".into()], codes: vec![0, 0] });
}

#[test]
fn an_undetectable_encoding_can_be_hinted_or_specified() {
    let bytes = encoding_rs::SHIFT_JIS.encode("噴火,待ち\n3.6,79\n").0;
    find_note(&read_table(&bytes), Key::EncodingGuessed);
    let hinted = Options { expect_japanese: Some(true), ..Options::default() };
    for options in [hinted, Options { encoding: Some(Charset::ShiftJis), ..Options::default() }] {
        assert_eq!(format_table(&read_with(&bytes, &options).unwrap()), "噴火: 3.6 | 待ち: 79");
    }
}

#[test]
fn titles_comments_and_footers() {
    assert_all_parse_to(
        CLEAN,
        &[
            "Results\nx,y\n1.5,1200.5\n-2.25,40\n3,0.5",
            "Results, 2024\n\nx,y\n1.5,1200.5\n-2.25,40\n3,0.5",
            "Results,\n,\nx,y\n1.5,1200.5\n-2.25,40\n3,0.5",
            "My own results\nx y\n1.5 1200.5\n-2.25 40\n3 0.5",
            "Source,lab\nRows,3\n\nx,y\n1.5,1200.5\n-2.25,40\n3,0.5",
            "# made by hand, today\n#\nx,y\n1.5,1200.5\n# a pause\n-2.25,40\n3,0.5",
            "sep=;\nx;y\n1.5;1200.5\n-2.25;40\n3;0.5",
            "\n\nx,y\n\n1.5,1200.5\n,\n  \n-2.25,40\n3,0.5\n,\n\n",
            "x,y,\n1.5,1200.5,\n-2.25,40,\n3,0.5,",
            "x,y\n1.5,1200.5,\n-2.25,40,\n3,0.5,",
            "x,y\n(m),(kg)\n1.5,1200.5\n-2.25,40\n3,0.5",
            "x,y\n1.5,1200.5\n-2.25,40\n3,0.5\nTotal,1241",
            "```csv\nx,y\n1.5,1200.5\n-2.25,40\n3,0.5\n```",
            "| x | y |\n|---|---|\n| 1.5 | 1200.5 |\n| -2.25 | 40 |\n| 3 | 0.5 |",
            "    x       y\n  1.5  1200.5\n-2.25      40\n    3     0.5",
            "# x y\n1.500e+00 1.2005e+03\n-2.250e+00 4.000e+01\n3.000e+00 5.000e-01",
            "# x,y\n1.500e+00,1.2005e+03\n-2.250e+00,4.000e+01\n3.000e+00,5.000e-01",
        ],
    );
    assert_all_parse_to(
        UNNAMED,
        &["1.5,1200.5\n-2.25,40\n3,0.5", "1,5;1200,5\n-2,25;40\n3;0,5", "Results\n1.5 1200.5\n-2.25 40\n3 0.5"],
    );
    let titled = read_table("Results\n\nx,y\n1,2\n3,4");
    assert_eq!((find_note(&titled, Key::SkippedLines).value.as_str(), titled.line(1)), ("Results", 5));
}

#[test]
fn row_numbers_from_r_and_pandas() {
    let inputs = [
        "\"\",\"x\",\"y\"\n\"1\",1.5,1200.5\n\"2\",-2.25,40\n\"3\",3,0.5",
        "\"\";\"x\";\"y\"\n\"1\";1,5;1200,5\n\"2\";-2,25;40\n\"3\";3;0,5",
        "\"x\" \"y\"\n\"1\" 1.5 1200.5\n\"2\" -2.25 40\n\"3\" 3 0.5",
        "x\ty\n1\t1.5\t1200.5\n2\t-2.25\t40\n3\t3\t0.5",
        ",x,y\n1,1.5,1200.5\n2,-2.25,40.0\n3,3.0,0.5",
    ];
    assert_all_parse_to(&format!(": 1 2 3 | {CLEAN}"), &inputs);
    assert!(inputs.iter().all(|input| read_table(input).is_row_number(0)));
    assert_all_parse_to(
        ": 1 2 | x: 4 7",
        &["\"x\"\n\"1\" 4\n\"2\" 7", "\"x\"\n\"1\",4\n\"2\",7", "\"\",\"x\"\n\"1\",4\n\"2\",7"],
    );
    assert_all_parse_to(": 0 1 | 0: 4.5 7 | 1: 2 3", &[",0,1\n0,4.5,2\n1,7,3"]);
    assert_all_parse_to(": 0 1 | 0: 4 7", &[",0\n0,4\n1,7"]);
    assert_all_parse_to(": 'Fiat 128' 'Valiant' | mpg: 32.4 18.1", &["\"mpg\"\n\"Fiat 128\" 32.4\n\"Valiant\" 18.1"]);
}

#[test]
fn lists_and_single_columns() {
    assert_all_parse_to(
        ": 3 1 4.5",
        &[
            "3 1 4.5",
            "3,1,4.5",
            "3, 1, 4.5\n",
            "3;1;4,5",
            "3\t1\t4.5",
            "[3, 1, 4.5]",
            "c(3, 1, 4.5)",
            "3\n1\n4.5",
            "３、１、４.５",
            "3\n1\n4,5",
        ],
    );
    assert_all_parse_to(": 100 200 300", &["100,200,300", "100 200 300"]);
    assert_all_parse_to(": 7", &["7"]);
    assert_all_parse_to(": 'H' 'T' 'H'", &["H T H", "H,T,H", "H\nT\nH"]);
    assert_all_parse_to(": 'yes' 'no' 'no'", &["yes\nno\nno"]);
    assert_all_parse_to("body mass: 3 1", &["body mass\n3\n1", "A title\nbody mass\n3\n1", "body mass\n(g)\n3\n1"]);
    assert_all_parse_to(
        "kind: 'Rare bird' 'Common gull' 'Common gull'",
        &["kind\nRare bird\nCommon gull\nCommon gull"],
    );
    assert_all_parse_to("kind: 'group 1' 'group 2' 'group 1'", &["kind\ngroup 1\ngroup 2\ngroup 1"]);
    assert_all_parse_to(": 4 4 7 | : 2 10 4", &["4,2\n4,10\n7,4", "4, 2\n4, 10\n7, 4", "Title\n\n4,2\n4,10\n7,4"]);
    assert_all_parse_to(": 1 2 3 4", &["1, 2,3, 4", "[1,2, 3, 4]"]);
    assert_eq!(read_table("1.5 ".repeat(200_000)).row_count, 200_000);
}

#[test]
fn values_copied_from_code() {
    let lists = [
        "x = [3, 1, 4.5]",
        "x <- c(3,1,4.5)",
        "np.array([3. , 1. ,\n  4.5])",
        "[3. 1.\n 4.5]",
        " [1] 3.0 1.0\n [3] 4.5",
        "3, 1,\n4.5",
    ];
    assert_all_parse_to(": 3 1 4.5", &lists);
    assert_all_parse_to(
        ": 1 3 | : 2 4.125",
        &["[[1, 2], [3, 4.125]]", "[[1 2]\n [3 4.125]]", "(1,2),(3,4.125)", "(1, 2)\n(3, 4.125)"],
    );
    assert_all_parse_to(": 'a b' 'c'", &["['a b', 'c']", "c(\"a b\", \"c\")"]);
    assert_all_parse_to(": 'H' 'T' 'T' 'H'", &["HTTH", "H T T\nH"]);
    assert_all_parse_to(": 0 1 1 0", &["0110"]);
    assert_all_parse_to(": 'yes' 'no'", &["yes no"]);
    assert_all_parse_to(": 0 1 | a: 1.5 2.5 | b: 2 3", &["     a  b\n0  1.5  2\n1  2.5  3"]);
}

#[test]
fn formatted_cells() {
    assert_all_parse_to(
        "p: 1200 -9.5 | r: 0.123 1",
        &["p,r\n\"$1,200\",12.3%\n-$9.50,100%", "p;r\n1.200,00 €;12,3 %\n-9,5 €;100 %"],
    );
    assert_eq!(find_note(&read_table("r\n5%\n6%"), Key::Percent).line, 2);
    assert_all_parse_to("x: 3.6 1.8 | y: 79 54", &["x;y\n3,600;79\n1,800;54"]);
}

#[test]
fn footers_are_skipped_unless_they_are_data() {
    let body = "x,y\n1.5,1200.5\n-2.25,40\n3,0.5\n";
    for footer in ["\nSource: lab\nAll rights reserved", ",\nSource: lab,", "Mean,413.7\nTotal,1241", "x,y"] {
        let table = read_table(format!("{body}{footer}"));
        assert_eq!(format_table(&table), CLEAN);
        assert!(table.skipped_lines[0].line >= 5);
    }
    assert_eq!(read_table("grade,n\ngood,1\npoor,2\naverage,3\ngood,4\naverage,5").row_count, 5);
    assert_eq!(read_table("grade,n\naverage,1\npoor,2\ngood,4\naverage,5").row_count, 4);
}

#[test]
fn a_malformed_first_row_is_not_the_header() {
    for cell in ["NaN", "", "n/a", "inf", "oops"] {
        assert_all_parse_to("n: _ 7 9 | s: 'A' 'A' 'B'", &[&format!("n,s\n{cell},A\n7,A\n9,B")]);
    }
    assert_all_parse_to(
        "n: _ 7 9 | s: 'A' 'B' 'C'",
        &["n,s\nNA,A\n7,B\n9,C", "n,s\n,A\n7,B\n9,C", "n,s\n12x,A\n7,B\n9,C"],
    );
    assert_all_parse_to(": _ 7 9 | : 'A' 'A' 'B'", &["NA,A\n7,A\n9,B"]);
}

#[test]
fn missing_cells() {
    assert_all_parse_to(
        "x: _ _ _ _ _ 6 | y: 1 2 3 4 5 _",
        &["x,y\n,1\nNA,2\nNaN,3\n#N/A,4\nn/a,5\n6,", "x y\n 1\nNA 2\nnan 3\n#N/A 4\nnull 5\n6 NA"],
    );
    assert_all_parse_to("x: _ 1 _ 2", &["x\n#N/A\n1\nNA\n2"]);
    assert_all_parse_to(": _ 1 2", &["NA\n1\n2"]);
    assert_all_parse_to("s: 'a' _ 'a' | n: 1 2 _", &["s,n\na,1\nNA,2\na"]);
}

#[test]
fn a_non_numeric_cell_is_reported_with_its_line() {
    for ending in ["\n", "\r\n", "\r"] {
        for text in ["oops", "inf", "#DIV/0!", "1e999", "1.2.3", "approx 3"] {
            let table = read_table(format!("x,y\n1.5,1\n\n\"2.5\",2\n{text},3\n4.5,4").replace('\n', ending));
            assert_eq!(format_table(&table), "x: 1.5 2.5 _ 4.5 | y: 1 2 3 4");
            let note = find_note(&table, Key::NonNumericCell);
            assert_eq!((note.line, note.column.as_str(), note.value.as_str()), (5, "x", text));
        }
    }
    assert_all_parse_to("x: _ 1 2 | y: 3 4 5", &["x,y\noops,3\n1,4\n2,5"]);
    assert_eq!(find_note(&read_table("x\noops\n1\n2"), Key::HeaderAssumed).line, 2);
    assert_all_parse_to("x: _ 1 2", &["x\nabout 3\n1\n2"]);
    assert_all_parse_to("x: 3.333 _ 1.8 2.5", &["x\n3.333\n\"12,5\"\n1.8\n2.5"]);
    assert_eq!(find_note(&read_table("s,x\n\"a\nb\",1\nc,2\nd,-"), Key::NonNumericCell).line, 5);
}

#[test]
fn a_non_numeric_cell_after_a_gap_keeps_the_rows_above() {
    assert_all_parse_to("x: 1 2 _ 3 4 5 6", &["x\n1\n2\n\noops\n3\n4\n5\n6"]);
    assert_all_parse_to(": 1 2 _ 3 4 5 6", &["1\n2\n\noops\n3\n4\n5\n6"]);
    assert_all_parse_to("x: 1 _ 3 5 7 | y: 2 _ 4 6 8", &["x,y\n1,2\n\nlost,lost\n3,4\n5,6\n7,8"]);
    assert_all_parse_to("s: 'a' 'b' 'b' 'a' 'b' | n: 1 _ 3 5 7", &["s,n\na,1\n\nb,lost\nb,3\na,5\nb,7"]);
    assert_all_parse_to("x: 1 2 3", &["2024\n\nx\n1\n2\n3"]);
}

#[test]
fn placeholders_do_not_make_a_text_column() {
    assert_all_parse_to("year: 1 2 3 4 | n: _ _ 7 _", &["year,n\n1,-\n2,?\n3,7\n4,-"]);
    assert_all_parse_to("test: '-' '+' '-' '-'", &["test\n-\n+\n-\n-"]);
}

#[test]
fn late_rows_can_change_how_a_column_is_read() {
    let late_comma = read_table(format!("a;b\n{}2,5;x\n", "1,250;7\n".repeat(2000)));
    assert_eq!(
        (late_comma.columns[0].values.format_cell(0), find_note(&late_comma, Key::NonNumericCell).line),
        ("1.25".into(), 2002)
    );
    let late_text = read_table(format!("a,b\n{}{}", "007,1\n".repeat(600), "bond,1\n".repeat(700)));
    assert_eq!(late_text.columns[0].values.format_cell(0), "007");
}
