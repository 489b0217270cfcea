//! Workbooks, generated part by part so that malformed ones can be tested too.

use std::fmt::Write as _;
use std::io::{Cursor, Write};

use bayescope_table::{DataKind, Key, NonNumericPolicy, Options, RowPolicy};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::archives::build_zip;
use crate::datasets::make_schema;
use crate::{find_note, format_table, read_error, read_table, read_with};

/// Each sheet is a name and the XML of its rows or of its whole body. Styles 1 to 3 are a date, a duration and a time,
/// and shared string 0 is "shared".
pub fn build_workbook(sheets: &[(&str, &str)]) -> Vec<u8> {
    const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add_part = |name: &str, xml: &str| {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    };
    let (mut list, mut links) = (String::new(), String::new());
    for (n, (name, rows)) in sheets.iter().enumerate() {
        write!(list, r#"<sheet name="{name}" sheetId="{n}" r:id="r{n}"/>"#).unwrap();
        write!(links, r#"<Relationship Id="r{n}" Type="{RELATIONS}/worksheet" Target="worksheets/{n}.xml"/>"#).unwrap();
        let body =
            if rows.contains("<sheetData>") { (*rows).to_owned() } else { format!("<sheetData>{rows}</sheetData>") };
        add_part(&format!("xl/worksheets/{n}.xml"), &format!("<worksheet>{body}</worksheet>"));
    }
    add_part(
        "_rels/.rels",
        &format!(
            r#"<Relationships><Relationship Id="r" Type="{RELATIONS}/officeDocument" Target="xl/workbook.xml"/></Relationships>"#
        ),
    );
    add_part("xl/workbook.xml", &format!(r#"<workbook xmlns:r="{RELATIONS}"><sheets>{list}</sheets></workbook>"#));
    add_part("xl/_rels/workbook.xml.rels", &format!("<Relationships>{links}</Relationships>"));
    add_part(
        "xl/styles.xml",
        r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="46"/><xf numFmtId="21"/></cellXfs></styleSheet>"#,
    );
    add_part("xl/sharedStrings.xml", "<sst><si><t>shared</t></si></sst>");
    zip.finish().unwrap().into_inner()
}

pub const ROWS: &str = r#"
<row r="1"><c r="B1" t="str"><v>A title</v></c></row>
<row r="3"><c r="B3" t="s"><v>0</v></c><c r="C3" t="inlineStr"><is><t>ok</t></is></c><c r="D3" t="str"><v>day</v></c></row>
<row r="4"><c r="B4"><v>1.234</v></c><c r="C4" t="b"><v>1</v></c><c r="D4" s="1"><v>45292</v></c></row>
<row r="5"><c r="B5" t="e"><v>#N/A</v></c><c r="C5" t="b"><v>0</v></c></row>
<row r="7"><c r="B7"><f>0.1+0.2</f><v>0.30000000000000004</v></c><c r="D7" s="1"><v>45293</v></c></row>
<row r="8"><c r="B8" t="str"><v>oops</v></c><c r="C8" t="b"><v>1</v></c></row>"#;

#[test]
fn cells_of_every_type() {
    let table = read_table(build_workbook(&[("Data", ROWS)]));
    let expected =
        "shared: 1.234 _ 0.30000000000000004 _ | ok: 'TRUE' 'FALSE' _ 'TRUE' | day: '2024-01-01' _ '2024-01-02' _";
    assert_eq!(format_table(&table), expected);
    assert_eq!(find_note(&table, Key::NonNumericCell).line, 8);
}

#[test]
fn the_first_sheet_with_data_is_read_unless_another_is_named() {
    let notes = r#"<row><c t="str"><v>About</v></c></row><row><c t="str"><v>Two sheets follow.</v></c></row>"#;
    let bytes = build_workbook(&[
        ("Empty", ""),
        ("Notes", notes),
        ("One", "<row><c><v>1</v></c></row>"),
        ("Two", "<row><c><v>2</v></c></row>"),
    ]);
    let read_sheet = |name: &str| read_with(&bytes, &Options { sheet: Some(name.into()), ..Options::default() });
    assert_eq!(find_note(&read_table(&bytes), Key::SheetChosen).value, "One");
    assert_eq!(format_table(&read_sheet("Two").unwrap()), ": 2");
    assert_eq!(read_sheet("Three").unwrap_err().key, Key::NoSuchSheet);
}

#[test]
fn a_sparse_sheet_costs_only_its_cells() {
    let build_sparse_sheet = |last: &str| {
        build_workbook(&[("S", &format!(r#"<row><c r="A1"><v>1</v></c></row><row><c r="{last}"><v>2</v></c></row>"#))])
    };
    assert_eq!(format_table(&read_table(build_sparse_sheet("A1048576"))), ": 1 2");
    assert_eq!(read_error(build_sparse_sheet("XFD1048576")).key, Key::TooManyColumns);
}

#[test]
fn declared_sizes_are_limited_and_enforced() {
    let bytes = build_workbook(&[("S", ROWS)]);
    let size_field = bytes.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap() + 24;
    for (size, key) in [(200_000_001_u32, Key::TooManyBytes), (10, Key::CorruptArchive)] {
        let mut altered = bytes.clone();
        altered[size_field..size_field + 4].copy_from_slice(&size.to_le_bytes());
        assert_eq!(read_error(altered).key, key);
    }
    assert_eq!(read_error(&bytes[..bytes.len() / 2]).key, Key::CorruptArchive);
}

#[test]
fn xlsx_hidden_ranges_merges_and_durations() {
    let bytes = build_workbook(&[("Empty", ""), ("S &amp; T", HIDDEN_AND_MERGED)]);
    let table = read_table(&bytes);
    assert_eq!(format_table(&table), "g: 'a' 'a' | h: 5 7 | d: '36:00:00' '12:00:00' | v: 2.5 4");
    assert_eq!(table.suggest_columns(&make_schema(DataKind::Real, 1)), [3]);
    assert_eq!(table.convert_to_days(2).unwrap(), [1.5, 0.5]);
    let with_hidden = Options { hidden_rows: Some(RowPolicy::Keep), ..Options::default() };
    for options in [with_hidden, Options { keep_lines: Some(vec![3]), ..Options::default() }] {
        assert_eq!(read_with(&bytes, &options).unwrap().columns[3].values.format_cell(1), "9");
    }
}

pub const HIDDEN_AND_MERGED: &str = r#"<cols><col min="2" max="2" hidden="1"/></cols><sheetData>
<row r="1"><c t="str"><v>g</v></c><c t="str"><v>h</v></c><c t="str"><v>d</v></c><c t="str"><v>v</v></c></row>
<row r="2"><c r="A2" t="str"><v>a</v></c><c><v>5</v></c><c s="2"><v>1.5</v></c><c><v>2.5</v></c></row>
<row r="3" hidden="1"><c r="B3"><v>1</v></c><c s="2"><v>1</v></c><c><v>9</v></c></row>
<row r="4"><c r="B4"><v>7</v></c><c s="3"><v>0.5</v></c><c><v>4</v></c></row>
</sheetData><mergeCells><mergeCell ref="A2:A4"/></mergeCells>"#;

#[test]
fn a_formula_without_a_cached_result_is_reported() {
    let rows = r"<row><c><v>1.5</v></c><c><f>A1*2</f><v/></c><c><f>A1-A1</f><v>0</v></c></row>
        <row><c><v>2.5</v></c><c><f>A2*2</f></c><c><f>A2-A2</f><v>0</v></c></row>";
    let table = read_table(build_workbook(&[("S", rows)]));
    assert_eq!(format_table(&table), ": 1.5 2.5 | : _ _ | : 0 0");
    let error = table.to_dataset(&make_schema(DataKind::Real, 1), &[1], NonNumericPolicy::Reject).unwrap_err();
    assert_eq!((error.key, error.line, error.count), (Key::UncomputedFormula, 1, 2));
}

pub const XLS: &[u8] = include_bytes!("../fixtures/hidden-and-merged.xls");

#[test]
fn xls_hidden_ranges_merges_and_dates() {
    let table = read_table(XLS);
    let expected = "group: 'ctl' 'ctl' 'drug' | code: 1.5 9.5 16.5 | day: '2024-02-26' '2024-02-28' '2024-02-29' \
        | duration: '12:00:00' '36:00:00' '48:00:00' | value: 1.234 2.5 7";
    assert_eq!(format_table(&table), expected);
    assert_eq!(table.suggest_columns(&make_schema(DataKind::Real, 1)), [4]);
}

fn build_ods(table: &str) -> Vec<u8> {
    let content = format!(
        r#"<office:document-content><table:table table:name="S">{table}</table:table></office:document-content>"#
    );
    let mime_type = b"application/vnd.oasis.opendocument.spreadsheet";
    build_zip(&[
        ("mimetype", mime_type),
        ("META-INF/manifest.xml", b"<manifest/>"),
        ("content.xml", content.as_bytes()),
    ])
}

#[test]
fn ods_hidden_ranges_merges_and_durations() {
    let table = read_table(build_ods(
        r#"<table:table-column/><table:table-column table:visibility="collapse"/>
        <table:table-row><table:table-cell office:string-value="g"/><table:table-cell office:string-value="v"/><table:table-cell office:string-value="d"/></table:table-row>
        <table:table-row><table:table-cell office:string-value="a" table:number-rows-spanned="4"/><table:table-cell office:value="1.5"/><table:table-cell office:time-value="PT26H30M00S"/></table:table-row>
        <table:table-row table:visibility="filter" table:number-rows-repeated="2"><table:covered-table-cell/><table:table-cell office:value="9"/></table:table-row>
        <table:table-row><table:covered-table-cell/><table:table-cell office:value="4"/><table:table-cell office:time-value="PT00H01M02.5S"/></table:table-row>"#,
    ));
    assert_eq!(format_table(&table), "g: 'a' 'a' | v: 1.5 4 | d: '26:30:00' '0:01:02.500'");
    assert!(table.columns[1].is_hidden);
    let repeated = r#"<table:table-row table:number-rows-repeated="90000"><table:table-cell office:value="1" table:number-columns-repeated="900"/></table:table-row>"#;
    assert_eq!(read_error(build_ods(repeated)).key, Key::TooManyCells);
}
