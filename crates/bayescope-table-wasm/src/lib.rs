//! JavaScript bindings for the table reader. Errors and questions about a file are thrown as `Message` values.

use bayescope_table::{DataSchema, Message, NonNumericPolicy, Options, Separator, SkippedLine, Values, limits};
use js_sys::{Array, Float64Array, Function, Uint32Array};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

fn to_exception(error: &Message) -> JsValue {
    serde_wasm_bindgen::to_value(error).unwrap_or_else(JsValue::from)
}

/// Throws if a file of `length` bytes exceeds the limit, so that it need not be fetched or copied.
#[wasm_bindgen(js_name = checkLength)]
pub fn check_length(length: f64) -> Result<(), JsValue> {
    limits::check_bytes(length as u64).map_err(|error| to_exception(&error))
}

/// Decodes plain text in any encoding. The result is undefined for a workbook or an archive.
#[wasm_bindgen(js_name = readPlainText)]
#[allow(clippy::needless_pass_by_value, reason = "wasm-bindgen passes its arguments by value")]
pub fn read_plain_text(bytes: &[u8], options: Ts<Options>) -> Result<Option<String>, JsValue> {
    let options = options.to_rust().map_err(JsError::from)?;
    bayescope_table::decode_text(bytes, &options).map_err(|error| to_exception(&error))
}

/// A table's metadata, with its first and last rows.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TablePreview {
    row_count: usize,
    columns: Vec<ColumnPreview>,
    /// The line of each previewed row.
    lines: Vec<u32>,
    /// The position in `lines` before which rows are omitted, if any are.
    gap_index: Option<usize>,
    skipped_lines: Vec<SkippedLine>,
    notes: Vec<Message>,
    /// The first unresolved ambiguity about the rows or about any column.
    question: Option<Message>,
    sheets: Vec<String>,
    files: Vec<String>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ColumnPreview {
    name: String,
    is_text: bool,
    is_row_number: bool,
    is_hidden: bool,
    cells: Vec<String>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Dataset {
    names: Vec<String>,
    categories: Vec<String>,
    /// Whether `categories` have one entry for each column: its labels, separated by line feeds.
    #[tsify(optional)]
    has_column_labels: bool,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Float64Array[]")]
    columns: Array,
    omitted_row_count: usize,
    /// Notes on how the values were converted.
    #[tsify(optional)]
    notes: Vec<Message>,
}

/// A file's rows as text: see `bayescope_table::Records`.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Records {
    text: String,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Uint32Array")]
    cell_offsets: Uint32Array,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Uint32Array")]
    first_cells: Uint32Array,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Uint32Array")]
    sheet_rows: Uint32Array,
    /// The index of the record that each observation of the dataset came from.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Uint32Array")]
    #[serde(rename = "observationRecords")]
    record_by_observation: Uint32Array,
    header_record: Option<usize>,
    first_data_record: u32,
    column_count: usize,
    is_worksheet: bool,
    uses_semicolons: bool,
    has_decimal_comma: bool,
}

#[wasm_bindgen]
pub struct Table(bayescope_table::Table);

// wasm-bindgen passes its arguments by value.
#[allow(clippy::needless_pass_by_value)]
#[wasm_bindgen]
impl Table {
    #[wasm_bindgen(constructor)]
    pub fn new(
        bytes: &[u8],
        options: Ts<Options>,
        #[wasm_bindgen(unchecked_param_type = "(fraction: number) => void")] progress: &Function,
    ) -> Result<Table, JsValue> {
        let options = options.to_rust().map_err(JsError::from)?;
        let mut report_progress = |fraction: f64| drop(progress.call1(&JsValue::NULL, &fraction.into()));
        bayescope_table::read(bytes, &options, &mut report_progress).map(Self).map_err(|error| to_exception(&error))
    }

    pub fn preview(&self, head_count: usize, tail_count: Option<usize>) -> Result<Ts<TablePreview>, JsError> {
        let table = &self.0;
        let head_end = head_count.min(table.row_count);
        let tail_start = table.row_count.saturating_sub(tail_count.unwrap_or(0)).max(head_end);
        let rows = (0..head_end).chain(tail_start..table.row_count);
        let columns = table.columns.iter().enumerate().map(|(index, column)| ColumnPreview {
            name: column.name.clone(),
            is_text: matches!(column.values, Values::Text { .. }),
            is_row_number: table.is_row_number(index),
            is_hidden: column.is_hidden,
            cells: rows.clone().map(|row| column.values.format_cell(row)).collect(),
        });
        let preview = TablePreview {
            row_count: table.row_count,
            columns: columns.collect(),
            lines: rows.map(|row| table.line(row)).collect(),
            gap_index: (tail_start > head_end).then_some(head_end),
            skipped_lines: table.skipped_lines.clone(),
            notes: table.notes.clone(),
            question: table.first_question().cloned(),
            sheets: table.sheets.clone(),
            files: table.files.clone(),
        };
        Ok(preview.into_ts()?)
    }

    #[wasm_bindgen(unchecked_return_type = "Float64Array | string[]")]
    pub fn values(&self, index: usize) -> JsValue {
        match self.0.columns.get(index).map(|column| &column.values) {
            None => JsValue::UNDEFINED,
            Some(Values::Numbers(numbers)) => Float64Array::from(&numbers[..]).into(),
            Some(Values::Text { labels, codes }) => {
                let labels: Vec<_> = labels.iter().map(JsValue::from).collect();
                let missing = JsValue::from("");
                codes.iter().map(|&code| labels.get(code as usize).unwrap_or(&missing)).collect::<Array>().into()
            }
        }
    }

    #[wasm_bindgen(js_name = convertToDays)]
    pub fn convert_to_days(&self, index: usize) -> Option<Vec<f64>> {
        self.0.columns.get(index).and_then(|_| self.0.convert_to_days(index))
    }

    #[wasm_bindgen(js_name = suggestColumns)]
    pub fn suggest_columns(&self, schema: Ts<DataSchema>) -> Result<Vec<usize>, JsError> {
        Ok(self.0.suggest_columns(&schema.to_rust()?))
    }

    #[wasm_bindgen(js_name = satisfiesSchema)]
    pub fn satisfies_schema(&self, schema: Ts<DataSchema>, selected: &[usize]) -> Result<bool, JsError> {
        Ok(self.0.to_dataset(&schema.to_rust()?, selected, NonNumericPolicy::OmitRow).is_ok())
    }

    /// Moves the records out of a table that was read with `keepRecords`. The arguments are those of `dataset`.
    #[wasm_bindgen(js_name = takeRecords)]
    pub fn take_records(
        &mut self,
        schema: Ts<DataSchema>,
        selected: &[usize],
        omit_non_numeric: bool,
    ) -> Result<Ts<Records>, JsValue> {
        let rows = self.convert_columns(&schema, selected, omit_non_numeric)?.rows;
        self.take_records_of_rows(&rows)
    }

    /// Likewise, for observations that came from the table's `rows`.
    #[wasm_bindgen(js_name = takeRecordsOfRows)]
    pub fn take_records_of_rows(&mut self, rows: &[u32]) -> Result<Ts<Records>, JsValue> {
        let records = self.0.records.take().ok_or_else(|| JsError::new("the table was read without keepRecords"))?;
        let observation_records: Vec<u32> = rows.iter().map(|&row| records.data_records[row as usize]).collect();
        let records = Records {
            cell_offsets: records.cell_offsets[..].into(),
            first_cells: records.first_cells[..].into(),
            sheet_rows: records.sheet_rows[..].into(),
            record_by_observation: observation_records[..].into(),
            header_record: records.header_record,
            first_data_record: records.data_records[0],
            column_count: records.column_count,
            is_worksheet: records.separator.is_none(),
            uses_semicolons: records.separator == Some(Separator::Semicolon),
            has_decimal_comma: self.0.has_decimal_comma,
            text: records.text,
        };
        Ok(records.into_ts().map_err(JsError::from)?)
    }

    #[wasm_bindgen(js_name = dataset)]
    pub fn to_dataset(
        &self,
        schema: Ts<DataSchema>,
        selected: &[usize],
        omit_non_numeric: bool,
    ) -> Result<Ts<Dataset>, JsValue> {
        let bayescope_table::Dataset { names, categories, columns, omitted_row_count, notes, .. } =
            self.convert_columns(&schema, selected, omit_non_numeric)?;
        let columns = columns.iter().map(|column| Float64Array::from(&column[..])).collect();
        let has_column_labels = schema.to_rust().map_err(JsError::from)?.has_column_labels();
        let dataset = Dataset { names, categories, has_column_labels, columns, omitted_row_count, notes };
        Ok(dataset.into_ts().map_err(JsError::from)?)
    }
}

impl Table {
    fn convert_columns(
        &self,
        schema: &Ts<DataSchema>,
        selected: &[usize],
        omit_non_numeric: bool,
    ) -> Result<bayescope_table::Dataset, JsValue> {
        let schema = schema.to_rust().map_err(JsError::from)?;
        let policy = if omit_non_numeric { NonNumericPolicy::OmitRow } else { NonNumericPolicy::Reject };
        self.0.to_dataset(&schema, selected, policy).map_err(|error| to_exception(&error))
    }
}
