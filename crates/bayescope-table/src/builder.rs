//! Builds a table's columns from the rows of a source.

use std::ops::ControlFlow;

use crate::categories::find_similar_label;
use crate::cell::{Cell, trim};
use crate::column::{ColumnBuilder, ColumnType};
use crate::layout::Layout;
use crate::message::{Occurrences, truncate};
use crate::options::Version;
use crate::records::Records;
use crate::source::{
    HiddenRanges, Record, Source, borrow_cells, is_comment_or_markup, starts_with_digit, to_owned_cells,
};
use crate::summary::{self, Statistic};
use crate::table::LineMap;
use crate::{
    Column, Decimal, Key, Message, MissingPolicy, Options, RowPolicy, Separator, SkipReason, SkippedLine, Table,
    limits, missing_code,
};

/// Column types are inferred from this many rows. If later rows disagree, the source is scanned again.
const TYPE_SAMPLE_ROW_COUNT: usize = 200;
const ROWS_PER_PROGRESS_REPORT: usize = 1 << 14;
const MAX_FOOTER_ROW_COUNT: usize = 20;
/// For each [`SkipReason`].
const MAX_LISTED_SKIPPED_LINES: usize = 500;

/// `separator` is `None` for a worksheet.
pub(crate) fn build_table(
    source: &mut dyn Source,
    layout: &Layout,
    separator: Option<Separator>,
    options: &Options,
    progress: &mut dyn FnMut(f64),
) -> Result<Table, Message> {
    let mut table = build_columns(source, layout, separator, options, progress)?;
    if options.keep_records == Some(true) {
        table.records =
            Some(Records::read(source, layout, separator, &|row| (row < table.row_count).then(|| table.line(row)))?);
    }
    Ok(table)
}

fn build_columns(
    source: &mut dyn Source,
    layout: &Layout,
    separator: Option<Separator>,
    options: &Options,
    progress: &mut dyn FnMut(f64),
) -> Result<Table, Message> {
    let mut kept_lines = options.keep_lines.clone().unwrap_or_default();
    kept_lines.sort_unstable();
    let hidden = if options.version() == Version::V1 { HiddenRanges::default() } else { source.hidden_ranges() };
    let mut config = BuildConfig { layout, separator, options, hidden, kept_lines, summary_lines: Vec::new() };
    let (mut table, numeric_column_labels) = scan_source(source, &config, progress)?;
    if options.version() == Version::V1 {
        return Ok(table);
    }
    if options.summary_rows != Some(RowPolicy::Keep) && !layout.is_list {
        let mut summaries = summary::find_summary_rows(&table, &numeric_column_labels);
        summaries.retain(|summary| !config.is_kept(table.line(summary.row)));
        let (skipped, uncertain): (Vec<_>, Vec<_>) =
            summaries.iter().partition(|summary| summary.is_certain || options.summary_rows == Some(RowPolicy::Skip));
        let question = uncertain.first().map(|first| {
            Message::at(Key::AmbiguousSummary, table.line(first.row), &table.format_row(first.row))
                .count(uncertain.len())
        });
        if !skipped.is_empty() {
            // A second scan also removes these rows' labels, and their effect on the column types.
            config.summary_lines = skipped.iter().map(|summary| table.line(summary.row)).collect();
            drop(table);
            table = scan_source(source, &config, progress)?.0;
        }
        table.question = question;
    }
    missing_code::resolve_missing_codes(&mut table);
    Ok(table)
}

struct BuildConfig<'a> {
    layout: &'a Layout,
    /// `None` for a worksheet.
    separator: Option<Separator>,
    options: &'a Options,
    hidden: HiddenRanges,
    /// Sorted.
    kept_lines: Vec<u32>,
    /// Sorted.
    summary_lines: Vec<u32>,
}

impl BuildConfig<'_> {
    fn is_kept(&self, line: u32) -> bool {
        self.kept_lines.binary_search(&line).is_ok()
    }
}

/// Returns the table, and the rows in which a numeric column holds the name of a statistic.
fn scan_source(
    source: &mut dyn Source,
    config: &BuildConfig,
    progress: &mut dyn FnMut(f64),
) -> Result<(Table, Vec<(usize, Statistic)>), Message> {
    let mut scan_rows = |types: &[ColumnType], max_row_count: usize| {
        let mut builder = TableBuilder::new(config, types);
        source.scan(&mut |record| {
            builder.add_record(record)?;
            if builder.row_count % ROWS_PER_PROGRESS_REPORT == ROWS_PER_PROGRESS_REPORT - 1 {
                progress(record.progress);
            }
            Ok(if builder.row_count < max_row_count { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        Ok::<_, Message>(builder)
    };
    let sample = scan_rows(&[], TYPE_SAMPLE_ROW_COUNT)?;
    let sample_types: Vec<_> = sample.infer_types().map(Result::unwrap_or_default).collect();
    let mut builder =
        if sample.row_count < TYPE_SAMPLE_ROW_COUNT { sample } else { scan_rows(&sample_types, usize::MAX)? };
    let types = builder.infer_types().collect::<Result<Vec<_>, _>>()?;
    if builder.columns.iter().zip(&types).any(|(column, column_type)| column.column_type != *column_type) {
        drop(builder);
        builder = scan_rows(&types, usize::MAX)?;
    }
    let numeric_column_labels = std::mem::take(&mut builder.numeric_column_labels);
    Ok((builder.finish()?, numeric_column_labels))
}

/// The state of one scan through the rows.
struct TableBuilder<'a> {
    config: &'a BuildConfig<'a>,
    version: Version,
    columns: Vec<ColumnBuilder>,
    row_count: usize,
    lines: LineMap,
    /// Possible footnotes, which become data if data follow them.
    footer: Vec<(u32, Vec<String>)>,
    /// In version 1, whether a label such as "average" has occurred among the data, and so is a category.
    has_summary_label_in_data: bool,
    /// The line after the last record.
    next_line: u32,
    follows_summary: bool,
    numeric_column_labels: Vec<(usize, Statistic)>,
    skipped_lines: Vec<SkippedLine>,
    /// Indexed by [`SkipReason`].
    skipped: [Occurrences; 3],
    short_rows: Occurrences,
    multiline_cells: Occurrences,
}

impl<'a> TableBuilder<'a> {
    fn new(config: &'a BuildConfig<'a>, types: &[ColumnType]) -> Self {
        Self {
            config,
            version: config.options.version(),
            columns: types.iter().copied().map(ColumnBuilder::new).collect(),
            row_count: 0,
            lines: LineMap::default(),
            footer: Vec::new(),
            has_summary_label_in_data: false,
            next_line: 0,
            follows_summary: false,
            numeric_column_labels: Vec::new(),
            skipped_lines: Vec::new(),
            skipped: Default::default(),
            short_rows: Occurrences::default(),
            multiline_cells: Occurrences::default(),
        }
    }

    fn add_record(&mut self, &Record { cells, line, line_count, .. }: &Record) -> Result<(), Message> {
        let config = self.config;
        let follows_blank_line = line > std::mem::replace(&mut self.next_line, line.saturating_add(line_count));
        let follows_summary = std::mem::take(&mut self.follows_summary);
        if !config.is_kept(line) {
            let starts_with_digit = starts_with_digit(cells);
            if line < config.layout.first_line
                || !starts_with_digit && (is_comment_or_markup(cells) || self.repeats_header(cells))
            {
                if !config.layout.header_lines.contains(&line) {
                    self.skip_line(line, cells, SkipReason::Annotation);
                }
                return Ok(());
            }
            if config.hidden.contains_line(line) && config.options.hidden_rows != Some(RowPolicy::Keep) {
                self.skip_line(line, cells, SkipReason::Hidden);
                return Ok(());
            }
            if config.summary_lines.binary_search(&line).is_ok() {
                self.skip_line(line, cells, SkipReason::Summary);
                self.follows_summary = true;
                return Ok(());
            }
            self.has_summary_label_in_data |= self.row_count < 2 && is_v1_summary(cells);
            if !starts_with_digit && self.may_be_footer(cells, follows_blank_line || follows_summary) {
                self.footer.push((line, to_owned_cells(cells)));
                return Ok(());
            }
        }
        if line_count > 1 {
            self.multiline_cells.add(line, "");
        }
        if !self.footer.is_empty() {
            self.has_summary_label_in_data = true;
            for (line, cells) in std::mem::take(&mut self.footer) {
                self.add_row(line, &borrow_cells(&cells))?;
            }
        }
        self.add_row(line, cells)
    }

    fn skip_line(&mut self, line: u32, cells: &[&str], reason: SkipReason) {
        let occurrences = &mut self.skipped[reason as usize];
        if occurrences.count < MAX_LISTED_SKIPPED_LINES {
            let text = truncate(&iter_non_empty(cells).take(30).collect::<Vec<_>>().join(" "));
            occurrences.add(line, &text);
            self.skipped_lines.push(SkippedLine { line, reason, text });
        } else {
            occurrences.count += 1;
        }
    }

    /// Concatenated files repeat their header.
    fn repeats_header(&self, cells: &[&str]) -> bool {
        let names = &self.config.layout.names;
        names.len() > 1
            && cells.len() >= names.len()
            && names.iter().zip(cells).all(|(name, cell)| name == trim(cell))
            && names.iter().any(|name| Cell::parse(name) == Cell::Text)
    }

    fn may_be_footer(&self, cells: &[&str], is_detached: bool) -> bool {
        const NOTE_PREFIXES: [&str; 9] =
            ["Source", "Note", "Data from", "Last Updated", "*", "※", "注", "資料", "出典"];
        if self.row_count < 2 || self.config.layout.span < 2 || self.footer.len() == MAX_FOOTER_ROW_COUNT {
            return false;
        }
        let is_single_text =
            || iter_non_empty(cells).count() == 1 && iter_non_empty(cells).all(|text| Cell::parse(text) == Cell::Text);
        let is_detached = is_detached || !self.footer.is_empty();
        match self.version {
            Version::V1 => is_detached && is_single_text() || !self.has_summary_label_in_data && is_v1_summary(cells),
            Version::Current => {
                let has_note_prefix = || NOTE_PREFIXES.iter().any(|prefix| cells[0].starts_with(prefix));
                (is_detached || cells.get(1).is_none_or(|cell| cell.is_empty()) && has_note_prefix())
                    && is_single_text()
            }
        }
    }

    fn add_row(&mut self, line: u32, cells: &[&str]) -> Result<(), Message> {
        let &BuildConfig { layout, separator, .. } = self.config;
        let name_count = layout.names.len();
        // A restored line may have any number of cells.
        let is_checked = separator.is_some() && !self.config.is_kept(line);
        let make_uneven_error = || Message::at(Key::UnevenRow, line, "").count(cells.len()).limit(layout.span as f64);
        if cells.len() < name_count && is_checked {
            // With runs of spaces as the separator, the position of the absent cell is unknown.
            if separator == Some(Separator::Space) && cells.iter().any(|cell| cell.parse::<f64>().is_ok()) {
                return Err(make_uneven_error());
            }
            self.short_rows.add(line, "");
        }
        for (index, text) in cells.iter().copied().map(trim).enumerate().filter(|(_, text)| !text.is_empty()) {
            if index >= name_count && cells.len() > layout.span && is_checked {
                return Err(make_uneven_error());
            }
            if index >= self.columns.len() {
                limits::check_shape(self.row_count, index + 1)?;
                self.columns.resize_with(index + 1, ColumnBuilder::default);
            }
            let column = &mut self.columns[index];
            if matches!(column.set_cell(self.row_count, line, text, self.version), Cell::Text)
                && column.column_type != ColumnType::Text
            {
                self.numeric_column_labels
                    .extend(Statistic::from_label(text).map(|statistic| (self.row_count, statistic)));
            }
        }
        self.lines.push(self.row_count, line);
        self.row_count += 1;
        limits::check_shape(self.row_count, self.columns.len().max(name_count))
    }

    fn column_name(&self, index: usize) -> &'a str {
        self.config.layout.names.get(index).map_or("", String::as_str)
    }

    fn infer_types(&self) -> impl Iterator<Item = Result<ColumnType, Message>> {
        let mark_counts = [0, 1].map(|mark| self.columns.iter().map(|column| column.profile.mark_counts()[mark]).sum());
        self.columns.iter().enumerate().map(move |(index, column)| {
            let column_type = column.profile.infer_type(mark_counts, self.config.options, self.config.separator);
            column_type.map_err(|question| question.column(self.column_name(index), index))
        })
    }

    fn finish(mut self) -> Result<Table, Message> {
        let &BuildConfig { layout, separator, options, .. } = self.config;
        let mut builders = std::mem::take(&mut self.columns);
        builders.resize_with(builders.len().max(layout.names.len()), ColumnBuilder::default);
        let uses_na_for_missing =
            builders.iter().any(|builder| builder.na_cells.count > 0 && !builder.may_have_na_label());
        let has_decimal_comma =
            builders.iter().any(|builder| builder.column_type == ColumnType::Numbers(Decimal::Comma));
        let mut columns = Vec::new();
        let mut notes = Vec::new();
        let mut assumptions = Vec::<Message>::new();
        for (index, builder) in builders.into_iter().enumerate() {
            let name = self.column_name(index).split_whitespace().collect::<Vec<_>>().join(" ");
            if name.is_empty() && builder.profile.is_empty() && builder.uncomputed_formulas.count == 0 {
                continue;
            }
            let attach_column = |note: Message| note.column(&name, columns.len());
            let mut column_assumptions = Vec::from_iter(builder.marked_negatives.to_message(Key::MarkedNegative));
            if let (ColumnType::Numbers(mark), None) = (builder.column_type, options.decimal) {
                column_assumptions.extend(builder.profile.list_assumptions(mark, separator));
            }
            column_assumptions.retain(|note| assumptions.iter().all(|other| other.key != note.key));
            assumptions.extend(column_assumptions.into_iter().map(attach_column));
            notes.extend(builder.percentages.to_message(Key::Percent).map(attach_column));
            let invalid_cells = [
                builder.non_numeric.to_message(Key::NonNumericCell).map(attach_column),
                builder.uncomputed_formulas.to_message(Key::UncomputedFormula).map(attach_column),
            ];
            notes.extend(invalid_cells.iter().flatten().cloned());
            let na_policy = if builder.may_have_na_label() {
                options.na_labels.or(uses_na_for_missing.then_some(MissingPolicy::Missing))
            } else {
                Some(MissingPolicy::Missing)
            };
            let question =
                builder.na_cells.to_message(Key::AmbiguousNa).filter(|_| na_policy.is_none()).map(attach_column);
            let values = builder.into_values(self.row_count, na_policy.unwrap_or(MissingPolicy::Value));
            notes.extend(find_similar_label(&values, &self.lines).map(attach_column));
            let is_hidden = self.config.hidden.contains_column(index);
            notes.extend(is_hidden.then(|| attach_column(Message::new(Key::HiddenColumn))));
            columns.push(Column {
                name,
                values,
                is_hidden,
                invalid_cell: invalid_cells.into_iter().flatten().next(),
                question,
            });
        }
        if self.row_count == 0 || columns.is_empty() {
            return Err(Message::new(Key::NoRows));
        }
        for (occurrences, key) in
            std::mem::take(&mut self.skipped).iter().zip([Key::SkippedLines, Key::SummaryRows, Key::HiddenRows])
        {
            notes.extend(occurrences.to_message(key));
        }
        for (line, cells) in std::mem::take(&mut self.footer) {
            self.skip_line(line, &borrow_cells(&cells), SkipReason::Annotation);
        }
        self.skipped_lines.sort_by_key(|skipped| skipped.line);
        notes.extend(self.skipped[SkipReason::Annotation as usize].to_message(Key::SkippedLines));
        notes.extend(self.short_rows.to_message(Key::ShortRow));
        notes.extend(self.multiline_cells.to_message(Key::MultilineCell));
        notes.extend(assumptions.into_iter().chain(layout.notes.iter().cloned()));
        Ok(Table {
            columns,
            row_count: self.row_count,
            has_header: !layout.header_lines.is_empty(),
            notes,
            question: None,
            skipped_lines: self.skipped_lines,
            sheets: Vec::new(),
            files: Vec::new(),
            has_decimal_comma,
            records: None,
            lines: self.lines,
            options: options.clone(),
        })
    }
}

/// Version 1 identified summary rows by their label alone.
fn is_v1_summary(cells: &[&str]) -> bool {
    const LABELS: &str = "total|totals|grand total|sum|summe|mean|average|median|std|stdev|合計|総計|計|平均|標準偏差";
    let mut texts = iter_non_empty(cells);
    let label = texts.next().unwrap_or_default().trim_end_matches(':');
    LABELS.split('|').any(|known| known.eq_ignore_ascii_case(label))
        && texts.all(|text| Cell::parse_as(text, Version::V1) != Cell::Text)
}

fn iter_non_empty<'a>(cells: &[&'a str]) -> impl Iterator<Item = &'a str> {
    cells.iter().copied().map(trim).filter(|text| !text.is_empty())
}
