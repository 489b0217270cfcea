//! Identifies a file's container format, and extracts files from zip and gzip archives within the size limit.

use std::io::{self, Cursor, Read};

use flate2::read::MultiGzDecoder;
use zip::ZipArchive;

use crate::{Key, Message, limits};

pub(crate) enum Format {
    Text,
    Gzip,
    /// A zip archive that is not itself a workbook.
    Zip,
    Workbook(WorkbookFormat),
}

#[derive(Clone, Copy)]
pub(crate) enum WorkbookFormat {
    Xlsx,
    Xls,
    Ods,
}

pub(crate) type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub(crate) fn to_corrupt_error<E>(_: E) -> Message {
    Message::new(Key::CorruptArchive)
}

pub(crate) fn open_zip(bytes: &[u8]) -> Result<Archive<'_>, Message> {
    ZipArchive::new(Cursor::new(bytes)).map_err(to_corrupt_error)
}

pub(crate) fn detect_format(bytes: &[u8]) -> Result<Format, Message> {
    const OTHER_FORMATS: [(&str, &str); 4] = [
        ("xl/workbook.bin", "XLSB"),
        ("word/document.xml", "DOCX"),
        ("ppt/presentation.xml", "PPTX"),
        ("Index/Document.iwa", "Apple iWork"),
    ];
    match bytes {
        [0x1f, 0x8b, ..] => Ok(Format::Gzip),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => Ok(Format::Workbook(WorkbookFormat::Xls)),
        [b'P', b'K', 3, 4, ..] => {
            let mut archive = open_zip(bytes)?;
            let contains = |path: &str| archive.index_for_name(path).is_some();
            if let Some((_, format)) = OTHER_FORMATS.iter().find(|(path, _)| contains(path)) {
                Err(Message::at(Key::OtherFormat, 0, format))
            } else if contains("_rels/.rels") || contains("xl/workbook.xml") {
                Ok(Format::Workbook(WorkbookFormat::Xlsx))
            } else if !contains("mimetype") {
                Ok(Format::Zip)
            } else if read_entry(&mut archive, "mimetype")?
                .starts_with(b"application/vnd.oasis.opendocument.spreadsheet")
            {
                Ok(Format::Workbook(WorkbookFormat::Ods))
            } else {
                Err(Message::at(Key::OtherFormat, 0, "OpenDocument/EPUB"))
            }
        }
        _ => Ok(Format::Text),
    }
}

fn read_limited(reader: impl Read) -> Result<Vec<u8>, Message> {
    let mut bytes = Vec::new();
    reader.take(limits::MAX_BYTES + 1).read_to_end(&mut bytes).map_err(to_corrupt_error)?;
    limits::check_bytes(bytes.len() as u64)?;
    Ok(bytes)
}

pub(crate) fn decompress_gzip(bytes: &[u8]) -> Result<Vec<u8>, Message> {
    read_limited(MultiGzDecoder::new(bytes))
}

pub(crate) fn read_entry(archive: &mut Archive, path: &str) -> Result<Vec<u8>, Message> {
    let entry = archive.by_name(path).map_err(to_corrupt_error)?;
    limits::check_bytes(entry.size())?;
    read_limited(entry)
}

pub(crate) struct ExtractedFile {
    pub name: String,
    pub bytes: Vec<u8>,
    /// The paths of all entries that may be tables.
    pub candidates: Vec<String>,
}

/// Extracts the entry at `requested_path` or, by default, the largest table that is not documentation.
pub(crate) fn extract_table(bytes: &[u8], requested_path: Option<&str>) -> Result<ExtractedFile, Message> {
    const EXTENSIONS: [&str; 9] = ["csv", "tsv", "tab", "txt", "dat", "data", "xlsx", "xls", "ods"];
    let mut archive = open_zip(bytes)?;
    let mut entries = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(to_corrupt_error)?;
        let path = entry.name().map_err(to_corrupt_error)?.into_owned();
        let file_name = path.rsplit('/').next().unwrap_or_default().to_lowercase();
        let is_table = file_name.rsplit_once('.').is_some_and(|(_, extension)| EXTENSIONS.contains(&extension));
        if is_table && !file_name.starts_with('.') {
            let is_data = !["readme", "metadata", "licen", "codebook"].iter().any(|word| file_name.contains(word));
            entries.push(((is_data, entry.size()), index, path));
        }
    }
    let (_, index, name) = match requested_path {
        Some(path) => {
            entries.iter().find(|entry| entry.2 == path).ok_or_else(|| Message::at(Key::NoSuchFile, 0, path))?
        }
        None => {
            entries.iter().rev().max_by_key(|entry| entry.0).ok_or_else(|| Message::at(Key::NoSuchFile, 0, "*.csv"))?
        }
    }
    .clone();
    let entry = archive.by_index(index).map_err(to_corrupt_error)?;
    limits::check_bytes(entry.size())?;
    Ok(ExtractedFile {
        name,
        bytes: read_limited(entry)?,
        candidates: entries.into_iter().map(|entry| entry.2).collect(),
    })
}

/// Checks the sum of the declared entry sizes against the limit, and each entry against its declared size.
pub(crate) fn check_decompressed_size(archive: &mut Archive) -> Result<(), Message> {
    let mut total = 0_u64;
    for index in 0..archive.len() {
        total = total.saturating_add(archive.by_index_raw(index).map_err(to_corrupt_error)?.size());
    }
    limits::check_bytes(total)?;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(to_corrupt_error)?;
        let declared_size = entry.size();
        if io::copy(&mut entry.take(declared_size + 1), &mut io::sink()).map_err(to_corrupt_error)? > declared_size {
            return Err(Message::new(Key::CorruptArchive));
        }
    }
    Ok(())
}
