//! Stamps and notes that say the paper is a reissue, is paid, or is not to be paid.

use uketori_invoice::{DocumentType, Field, Finding};

use crate::amounts::Table;
use crate::draft::Draft;
use crate::layout::{Sheet, Token};
use crate::words::Phrase;
use crate::words::term::*;

pub fn read(draft: &mut Draft, sheets: &[Sheet], table: &Table) {
    let tokens = || sheets.iter().flat_map(Sheet::tokens).filter(|&token| !table.holds(token));
    if let Some(mark) = tokens().find(|token| {
        token.label().any(REISSUE) && (token.label().stray <= 1 || token.label().any(TITLE))
    }) {
        draft.put(Field::Reissue, "true", mark.place(), true);
    }
    let precedes_amount =
        |token: Token| token.rightwards().take(2).any(|next| next.amount().is_some());
    let has_amount = |token: Token| precedes_amount(token) || token.label().any(AMOUNT | TOTAL);
    let says_paid = |token: Token| {
        token.label().any(SETTLED)
            && (token.label().stray == 0 || token.label().any(YEAR_FIRST))
            && !has_amount(token)
            && !token.label().any(SENTENCE | UNTIL)
    };
    if draft.invoice.document_type == DocumentType::Invoice && tokens().any(says_paid) {
        draft.doubt(Finding::blocking("marked_paid", None));
    }
    let denial = tokens().filter(|&token| !precedes_amount(token)).find_map(denial);
    if let Some(words) = denial.filter(|_| draft.invoice.document_type.is_payable()) {
        draft.doubt(Finding::blocking("marked_void", None).with("words", words));
    }
}

/// A stamp, a title or a clause that says nothing but `draft`, `取消` or `do not pay`.
fn denial(token: Token<'_>) -> Option<&str> {
    let is_in_table =
        token.sheet.row(token.row).len() > 3 && token.size() < 1.25 * token.sheet.text_size;
    if !token.label().any(VOID) || (is_in_table && !token.label().any(TITLE)) {
        return None;
    }
    let denies = |clause: &&str| {
        let label = Phrase::read(clause, 0, false).label;
        label.is(VOID)
            && label.terms.only(VOID | TITLE | INVOICE | CREDIT | SENTENCE | PAY | TRANSFER)
    };
    token.text().split(['.', ',', '!', '-', '。', '、']).find(denies).map(str::trim)
}
