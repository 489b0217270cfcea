//! A table's column names, first data line and row width.

use crate::column_names::{find_commented_names, merge_header_rows};
use crate::header::{HeaderPosition, RowProfile};
use crate::source::{Row, Sample};
use crate::{Key, Message, Options, Separator, Shape};

pub(crate) struct Layout {
    /// Empty for a column without a name.
    pub names: Vec<String>,
    pub header_lines: Vec<u32>,
    pub first_line: u32,
    /// How many cells a row has, trailing empty ones included.
    pub span: usize,
    /// Whether all values form one column, regardless of lines.
    pub is_list: bool,
    pub notes: Vec<Message>,
}

impl Layout {
    pub fn for_list(first_line: u32) -> Self {
        let notes = vec![Message::at(Key::ReadAsList, first_line, "")];
        Self { names: vec![String::new()], header_lines: Vec::new(), first_line, span: 1, is_list: true, notes }
    }

    /// `separator` is `None` for a worksheet.
    pub fn detect(sample: &Sample, separator: Option<Separator>, options: &Options) -> Result<Self, Message> {
        let rows = &sample.rows;
        if rows.is_empty() {
            return Err(Message::new(Key::NoRows));
        }
        let profile = RowProfile::new(sample, separator, options.version());
        let mut position = profile.locate_header(options)?;
        match (options.header, position.name_rows.last()) {
            (Some(true), None) => position = HeaderPosition::at(position.data_start),
            (Some(false), Some(&index)) => position = HeaderPosition::without_header(index),
            _ => {}
        }
        let start = position.data_start;
        let first = rows.get(start).ok_or(Message::new(Key::NoRows))?;
        let commented = find_commented_names(sample, profile.extent, separator).filter(|_| options.header.is_none());
        let mut header_rows: Vec<_> = position.name_rows.iter().map(|&index| &rows[index]).collect();
        if header_rows.is_empty() {
            header_rows.extend(&commented);
        }
        let mut layout = Self {
            names: vec![String::new(); profile.extent],
            header_lines: header_rows.iter().map(|row| row.line).collect(),
            first_line: first.line,
            span: profile.span,
            is_list: false,
            notes: Vec::new(),
        };
        if let Some(header) = header_rows.last() {
            layout.names = merge_header_rows(&header_rows);
            layout.span = header.texts.len().max(layout.names.len());
            if profile.lacks_row_name(header, start) {
                layout.names.insert(0, String::new());
                layout.span += 1;
            }
            // The line above may be the header, and this one a data row with text in its numeric columns.
            let has_alternative = header_rows.len() == 1
                && (0..start).any(|index| rows[index].line + 1 == header.line && profile.has_header_shape(index));
            let is_uncertain = has_alternative || profile.numeric_columns.is_empty() || header.has_number();
            if is_uncertain && options.header.is_none() {
                layout.notes.push(Message::at(Key::HeaderAssumed, header.line, &header.join_texts()));
            }
        } else {
            if options.shape == Some(Shape::Table) {
                layout.span = rows[start..].iter().map(Row::extent).fold(layout.span, usize::max);
                layout.names.resize(layout.span, String::new());
            }
            layout.notes.extend(options.header.is_none().then(|| Message::at(Key::NoHeader, first.line, "")));
        }
        Ok(layout)
    }
}
