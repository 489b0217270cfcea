//! Tables inside zip and gzip archives.

use std::io::{Cursor, Write};

use bayescope_table::{Key, Options};
use flate2::Compression;
use flate2::write::GzEncoder;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::workbooks::XLS;
use crate::{find_note, format_table, read_error, read_table, read_with};

pub fn build_zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in entries {
        zip.start_file(*path, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn compress_gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_compressed_table_equals_the_original() {
    for (name, bytes) in [("a.csv", b"x,y\n1.5,2\n4,3".as_slice()), ("a.xls", XLS)] {
        for archive in [compress_gzip(bytes), build_zip(&[("__MACOSX/._a.csv", &[0; 99]), (name, bytes)])] {
            assert_eq!(format_table(&read_table(archive)), format_table(&read_table(bytes)));
        }
    }
}

#[test]
fn the_largest_data_file_is_the_default() {
    let bytes =
        build_zip(&[("Metadata.csv", b"code,text\na,A long description"), ("b.csv", b"x\n1"), ("API.csv", b"x\n2\n5")]);
    assert_eq!(find_note(&read_table(&bytes), Key::FileChosen).value, "API.csv");
    let read_file = |path: &str| read_with(&bytes, &Options { file: Some(path.into()), ..Options::default() });
    assert_eq!(format_table(&read_file("b.csv").unwrap()), "x: 1");
    assert_eq!(read_file("c.csv").unwrap_err().key, Key::NoSuchFile);
}

#[test]
fn other_archives_are_rejected_by_cause() {
    assert_eq!(read_error(build_zip(&[("word/document.xml", b"")])).value, "DOCX");
    assert_eq!(read_error(build_zip(&[("photo.png", b"")])).key, Key::NoSuchFile);
    assert_eq!(read_error(compress_gzip(&compress_gzip(b"1"))).key, Key::OtherFormat);
    assert_eq!(read_error(&compress_gzip(b"x\n1\n2\n3")[..15]).key, Key::CorruptArchive);
}
