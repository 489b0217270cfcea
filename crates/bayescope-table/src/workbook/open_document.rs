//! Reads hidden ranges and merged cells from the XML of an .ods workbook.

use std::collections::BTreeMap;

use calamine::Dimensions;
use quick_xml::events::{BytesStart, Event};

use super::metadata::SheetMetadata;
use super::xml::{get_attribute, get_integer, visit_events};
use crate::archive::{Archive, read_entry};
use crate::{Key, Message, limits};

/// The metadata by sheet name. It is an error if the sheets together exceed the cell limit.
pub(super) fn read_metadata(archive: &mut Archive) -> Result<BTreeMap<String, SheetMetadata>, Message> {
    let mut sheets = BTreeMap::new();
    let mut scanner = SheetScanner::default();
    let mut cell_count = 0_u64;
    visit_events(&read_entry(archive, "content.xml")?, &mut |event| {
        match event {
            Event::Start(element) => scanner.start_element(element),
            Event::End(element) if element.local_name().as_ref() == "table" => {
                let SheetScanner { name, metadata, extent, .. } = std::mem::take(&mut scanner);
                cell_count = cell_count.saturating_add(u64::from(extent.0) * u64::from(extent.1));
                sheets.insert(name, metadata);
            }
            _ => {}
        }
        limits::check(cell_count, limits::MAX_SHEET_CELLS, Key::TooManyCells)
    })?;
    Ok(sheets)
}

#[derive(Default)]
struct SheetScanner {
    name: String,
    metadata: SheetMetadata,
    /// The current row element covers `row..next_row`.
    row: u32,
    next_row: u32,
    column: u32,
    declared_column_count: u32,
    /// The row and column counts of the range from A1 that contains every value.
    extent: (u32, u32),
}

impl SheetScanner {
    fn start_element(&mut self, element: &BytesStart) {
        let get_count = |name| get_integer(element, name).unwrap_or(1).max(1);
        let is_hidden = || get_attribute(element, "visibility").is_some_and(|visibility| visibility != "visible");
        match element.local_name().as_ref() {
            "table" => self.name = get_attribute(element, "name").unwrap_or_default(),
            "table-column" => {
                let first = self.declared_column_count;
                self.declared_column_count = first.saturating_add(get_count("number-columns-repeated"));
                self.metadata.hidden.columns.extend(is_hidden().then_some((first, self.declared_column_count - 1)));
            }
            "table-row" => {
                self.row = self.next_row;
                self.next_row = self.row.saturating_add(get_count("number-rows-repeated"));
                self.column = 0;
                self.metadata.hidden.rows.extend(is_hidden().then_some((self.row, self.next_row - 1)));
            }
            "table-cell" | "covered-table-cell" => {
                let start = (self.row, self.column);
                self.column = self.column.saturating_add(get_count("number-columns-repeated"));
                let end = (
                    start.0.saturating_add(get_count("number-rows-spanned") - 1),
                    start.1.saturating_add(get_count("number-columns-spanned") - 1),
                );
                self.metadata.merged.extend((end != start).then(|| Dimensions::new(start, end)));
                let has_value = ["value-type", "value"].iter().any(|name| get_attribute(element, name).is_some());
                if has_value || get_attribute(element, "formula").is_some() {
                    self.extent = (self.next_row, self.extent.1.max(self.column));
                }
            }
            _ => {}
        }
    }
}
