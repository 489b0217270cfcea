//! Totals, subtotals and other summary rows are skipped or questioned, and coincidences are not.

use bayescope_table::{Key, Options, RowPolicy, SkipReason};

use crate::formats::assert_all_parse_to;
use crate::{format_table, read_table, read_with};

const ROWS: [&str; 4] = ["Ann,160,55", "Bo,172,70", "Cy,181,82", "Di,167,61"];
const EXPECTED: &str = "name: 'Ann' 'Bo' 'Cy' 'Di' | height: 160 172 181 167 | weight: 55 70 82 61";

#[test]
fn summaries_in_any_position_are_skipped() {
    let [a, b, c, d] = ROWS;
    let rows = ROWS.join("\n");
    for body in [
        format!("{rows}\nTotal,680,268\nAverage,170,67\nMax,181,82\nMin,160,55"),
        format!("{rows}\nMin,160,55\nMax,181,82"),
        format!("{rows}\nN,4,4\nMean,170.0,67.0\nMedian,169.5,65.5\nSD,8.83,11.75\nRange,21,27"),
        format!("{rows}\n,680,268"),
        format!("{rows}\nClass average,170,67\nHighest value,181,82"),
        format!("{rows}\nYhteensä,680,268\nKeskiarvo,170,67\nSource: a survey"),
        format!("Everyone,680,268\n{rows}"),
        format!("{a}\n{b}\nTotal,680,268\n{c}\n{d}"),
        format!("{a}\n{b}\n{c}\nTotal,513,207\n{d}"),
        format!("{a}\n{b}\n,332,125\n{c}\n{d}\n,348,143\n,680,268"),
        format!("{a}\n{b}\nSubtotal,332,125\n{c}\n{d}\nSubtotal,348,143\nGrand total,680,268"),
        format!("North,332,125\n{a}\n{b}\nSouth,348,143\n{c}\n{d}"),
        format!("Nation,680,268\nNorth,332,125\n{a}\n{b}\nSouth,348,143\n{c}\n{d}"),
    ] {
        assert_all_parse_to(EXPECTED, &[&format!("name,height,weight\n{body}")]);
    }
    assert_all_parse_to(
        "year: 2001 2002 2003 | n: 5 9 4",
        &["year,n\n2001,5\n2002,9\n2003,4\nTotal,18\nMean,6\nMax,9\nMin,4"],
    );
    assert_all_parse_to("x: 16.12 17.25 18.7 16.91", &["x\n16.12\n17.25\n18.7\n16.91\n68.98"]);
}

#[test]
fn a_total_below_many_rows_is_skipped() {
    let rows: Vec<_> = (0..5000).map(|index| format!("{}.5", index % 7)).collect();
    let total: f64 = rows.iter().map(|row| row.parse::<f64>().unwrap()).sum();
    assert_eq!(read_table(format!("x\n{}\n{total}", rows.join("\n"))).row_count, 5000);
}

#[test]
fn coincidences_are_data() {
    for text in [
        "x\n1\n2\n3",
        "x\n1\n0\n0\n1",
        "a,b,c\n1,0,0\n0,1,0\n0,0,1\n1,1,1",
        "dose,y\n10,1\n20,2\n30,3",
        "x\n1\n1\n2\n3\n5\n8\n13\n21\n34\n55\n89\n144",
        "x,y\n-1,-1\n1,1\n-1,1\n1,-1\n0,0",
        "name,age\nAnn,31\nBo,45\nMax,28",
        "state,n\nND,31\nSC,45\nSD,28",
        "side,n\nheads,50\ntails,30\nedge,20",
        "1 2 3 4 10",
        &format!("hits,runs\n{}{}", "31,12\n17,8\n24,5\n".repeat(30), "0,0\n".repeat(12)),
    ] {
        let table = read_table(text);
        assert_eq!((&table.question, table.skipped_lines.len()), (&None, 0), "{text:?}");
    }
}

#[test]
fn weak_evidence_is_a_question() {
    for text in ["rating,n\ngood,10\npoor,5\naverage,21", "region,n\nAlpha,1234\nBeta,600\nGamma,634"] {
        let table = read_table(text);
        assert_eq!(
            (table.first_question().map(|question| question.key), table.row_count),
            (Some(Key::AmbiguousSummary), 3)
        );
        for (policy, row_count) in [(RowPolicy::Skip, 2), (RowPolicy::Keep, 3)] {
            let table = read_with(text, &Options { summary_rows: Some(policy), ..Options::default() }).unwrap();
            assert_eq!((table.row_count, table.question), (row_count, None));
        }
    }
}

#[test]
fn every_skipped_line_can_be_restored() {
    let text = "A title\nname,n\nAnn,160\n# Bo,172\nCy,181\nTotal,341\n\nSource: lab";
    let skipped = read_table(text).skipped_lines;
    let annotation = SkipReason::Annotation;
    let expected = [(1, annotation), (4, annotation), (6, SkipReason::Summary), (8, annotation)];
    assert_eq!(skipped.iter().map(|entry| (entry.line, entry.reason)).collect::<Vec<_>>(), expected);
    let table = read_with(text, &Options { keep_lines: Some(vec![8, 1, 4, 6]), ..Options::default() }).unwrap();
    assert_eq!(
        format_table(&table),
        "name: 'A title' 'Ann' '# Bo' 'Cy' 'Total' 'Source: lab' | n: _ 160 172 181 341 _"
    );
}
