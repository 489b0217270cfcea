//! Reads hidden ranges, merged cells and uncomputed formulas from the XML of an .xlsx worksheet.

use calamine::Dimensions;
use memchr::memmem;
use quick_xml::events::{BytesStart, Event};

use super::metadata::SheetMetadata;
use super::xml::{get_attribute, get_integer, visit_events};
use crate::archive::{Archive, read_entry};
use crate::{Key, Message};

pub(super) fn read_metadata(archive: &mut Archive, sheet_name: &str) -> Result<SheetMetadata, Message> {
    let workbook_target = find_attribute(&read_entry(archive, "_rels/.rels")?, "Target", &|element| {
        get_attribute(element, "Type").is_some_and(|kind| kind.ends_with("/officeDocument"))
    })?;
    let workbook_path = workbook_target.trim_start_matches('/');
    let (directory, file_name) = workbook_path.split_at(workbook_path.rfind('/').map_or(0, |slash| slash + 1));
    let workbook = read_entry(archive, workbook_path)?;
    let id = find_attribute(&workbook, "id", &|element| {
        element.local_name().as_ref() == "sheet" && get_attribute(element, "name").as_deref() == Some(sheet_name)
    })?;
    let relationships = read_entry(archive, &format!("{directory}_rels/{file_name}.rels"))?;
    let target =
        find_attribute(&relationships, "Target", &|element| get_attribute(element, "Id").as_ref() == Some(&id))?;
    let sheet =
        read_entry(archive, &target.strip_prefix('/').map_or_else(|| format!("{directory}{target}"), str::to_owned))?;

    let mut scanner = SheetScanner::default();
    let markers = ["hidden=\"1", "hidden=\"t", "hidden='", "mergeCell", "<f", ":f>", ":f "];
    if markers.iter().any(|marker| memmem::find(&sheet, marker.as_bytes()).is_some()) {
        visit_events(&sheet, &mut |event| {
            scanner.visit(event);
            Ok(())
        })?;
    }
    // Writers without a formula engine store 0 for every formula, and request a recalculation on load.
    let requests_recalculation =
        find_attribute(&workbook, "fullCalcOnLoad", &|element| is_set(element, "fullCalcOnLoad")).is_ok();
    let mut metadata = scanner.metadata;
    if requests_recalculation && !scanner.has_nonzero_result {
        metadata.uncomputed.extend(scanner.zero_results);
    }
    metadata.uncomputed.sort_unstable();
    Ok(metadata)
}

/// The attribute `name` of the first element that satisfies `predicate`.
fn find_attribute(xml: &[u8], name: &str, predicate: &dyn Fn(&BytesStart) -> bool) -> Result<String, Message> {
    let mut value = None;
    visit_events(xml, &mut |event| {
        if let (Event::Start(element), None) = (event, &value) {
            value = predicate(element).then(|| get_attribute(element, name)).flatten();
        }
        Ok(())
    })?;
    value.ok_or(Message::new(Key::CorruptArchive))
}

fn is_set(element: &BytesStart, name: &str) -> bool {
    matches!(get_attribute(element, name).as_deref(), Some("1" | "true"))
}

/// Parses a reference such as `B3` to a `(row, column)` pair from 0.
fn parse_reference(reference: &str) -> Option<(u32, u32)> {
    let (letters, digits) = reference.split_at(reference.bytes().take(3).take_while(u8::is_ascii_uppercase).count());
    let column = letters.bytes().fold(0, |number, letter| number * 26 + u32::from(letter - b'A') + 1);
    Some((digits.parse::<u32>().ok()?.checked_sub(1)?, column.checked_sub(1)?))
}

#[derive(Default)]
struct SheetScanner {
    metadata: SheetMetadata,
    zero_results: Vec<(u32, u32)>,
    has_nonzero_result: bool,
    position: (u32, u32),
    cell: CellState,
}

#[derive(Default)]
struct CellState {
    has_formula: bool,
    /// An empty result is valid for a formula of this type.
    is_string: bool,
    /// The text of the `v` element, once that has started.
    result: Option<String>,
}

impl SheetScanner {
    fn visit(&mut self, event: &Event) {
        match event {
            Event::Start(element) => self.start_element(element),
            Event::Text(text) if self.cell.has_formula => {
                self.cell.result.iter_mut().for_each(|result| result.push_str(text.xml10_content().trim()));
            }
            Event::End(element) if element.local_name().as_ref() == "c" => self.end_cell(),
            Event::End(element) if element.local_name().as_ref() == "row" => {
                self.position = (self.position.0.saturating_add(1), 0);
            }
            _ => {}
        }
    }

    fn start_element(&mut self, element: &BytesStart) {
        let get_index = |name| get_integer(element, name)?.checked_sub(1);
        match element.local_name().as_ref() {
            "col" if is_set(element, "hidden") => {
                self.metadata.hidden.columns.extend(get_index("min").zip(get_index("max")));
            }
            "row" => {
                let row = get_index("r").unwrap_or(self.position.0);
                self.position.0 = row;
                self.metadata.hidden.rows.extend(is_set(element, "hidden").then_some((row, row)));
            }
            "c" => {
                self.position = get_attribute(element, "r")
                    .and_then(|reference| parse_reference(&reference))
                    .unwrap_or(self.position);
                self.cell = CellState {
                    is_string: get_attribute(element, "t").as_deref() == Some("str"),
                    ..CellState::default()
                };
            }
            "f" => self.cell.has_formula = true,
            "v" | "is" => self.cell.result = Some(String::new()),
            "mergeCell" => self.metadata.merged.extend(get_attribute(element, "ref").and_then(|range| {
                let (start, end) = range.split_once(':')?;
                Some(Dimensions::new(parse_reference(start)?, parse_reference(end)?))
            })),
            _ => {}
        }
    }

    fn end_cell(&mut self) {
        let cell = std::mem::take(&mut self.cell);
        match cell.result.as_deref() {
            _ if !cell.has_formula => {}
            Some("") if cell.is_string => {}
            None | Some("") => self.metadata.uncomputed.push(self.position),
            Some("0") => self.zero_results.push(self.position),
            Some(_) => self.has_nonzero_result = true,
        }
        self.position.1 = self.position.1.saturating_add(1);
    }
}
