//! Whatever the pages hold, reading them ends, and covers each page once.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use uketori_invoice::Field;
use uketori_page::{Line, Origin, Page, Rect};

use super::drawing::{PLAIN_INVOICE, TODAY, draw};
use super::examples::example_files;
use crate::{Context, extract, learn};

/// Pieces of real invoices, extreme numbers and stray marks, run together.
fn text() -> impl Strategy<Value = String> {
    let examples = example_files().flat_map(str::split_whitespace).map(str::to_owned);
    let piece = prop_oneof![
        6 => prop::sample::select(examples.collect::<Vec<_>>()),
        2 => "[-▲(¥$]?[0-9]{1,17}([.,/ -][0-9]{0,7}){0,2}[%円)]?",
        1 => "[ \t:()#.,㈱ﾞ\u{301}年月T様銀行-]{1,3}",
        1 => "\\PC{1,3}",
    ];
    prop::collection::vec((piece, prop::sample::select(vec!["", " "])), 1..4)
        .prop_map(|pieces| pieces.into_iter().map(|(piece, gap)| piece + gap).collect())
}

fn page() -> impl Strategy<Value = Page> {
    let width = prop_oneof![20 => 10.0..120.0_f32, 1 => prop::sample::select(vec![0.0, -30.0, f32::NAN, f32::MAX])];
    let line = (text(), 0..8_u8, 0..25_u8, width).prop_map(|(text, column, row, width)| {
        let (left, top) = (f32::from(column) * 70.0, f32::from(row) * 15.0);
        Line::new(text, Rect::new(left, top, left + width, top + 10.0), 0.9)
    });
    (prop::collection::vec(line, 0..40), any::<bool>(), any::<bool>()).prop_map(
        |(mut lines, is_scan, over_invoice)| {
            if over_invoice {
                lines.append(&mut draw(PLAIN_INVOICE)[0].lines);
            }
            Page {
                lines,
                origin: if is_scan { Origin::Ocr } else { Origin::Text },
                ..Page::default()
            }
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_pages_are_read_and_covered(pages in prop::collection::vec(page(), 0..3)) {
        let lessons = learn(&pages, Field::Total, "110000").into_iter().collect();
        let mut next_page = 0;
        for reading in extract(&pages, &Context { lessons, ..Context::default() }) {
            prop_assert_eq!(reading.pages.start + usize::from(reading.part > Some(0)), next_page);
            prop_assert!(reading.sources.values().all(|source| reading.pages.contains(&source.page)));
            prop_assert!(reading.invoice.total.is_some() || reading.findings(TODAY).iter().any(|finding| finding.blocking));
            next_page = reading.pages.end;
        }
        prop_assert_eq!(next_page, pages.len());
    }
}
