//! The currency, from the signs beside the amounts.

use std::collections::BTreeMap;

use uketori_invoice::Field;

use crate::draft::Draft;
use crate::layout::{Kind, Script, Sheet, Token};
use crate::score::best;
use crate::words::term::*;

pub fn read(draft: &mut Draft, sheets: &[Sheet]) {
    let tokens = || sheets.iter().flat_map(Sheet::tokens);
    let has_script = |script| sheets.iter().any(|sheet| sheet.script == script);
    let is_bare_dollar =
        |token: Token| token.currency() == Some("USD") && !token.text().contains('U');
    let named_dollar = tokens()
        .filter(|&token| !is_bare_dollar(token))
        .filter_map(|token| token.currency())
        .find(|code| code.ends_with('D') || *code == "MXN");
    // The yuan shares the yen's sign.
    let names_yuan =
        !has_script(Script::Japanese) && tokens().any(|it| it.currency() == Some("CNY"));
    let mut votes = BTreeMap::<&str, f32>::new();
    for token in tokens() {
        let code = if is_bare_dollar(token) {
            named_dollar.or(token.currency())
        } else if names_yuan && token.text().contains('¥') && !token.text().contains("JP") {
            Some("CNY")
        } else {
            token.currency()
        };
        // The sign of the sum to pay outweighs those of an amount converted for the tax office.
        let weight =
            if token.beside().is_some_and(|label| label.is(TOTAL | DUE | CURRENCY | INVOICE)) {
                3.0
            } else {
                1.0
            };
        if let Some(code) = code {
            *votes.entry(code).or_default() += weight;
        }
    }
    for (script, code) in [(Script::Japanese, "JPY"), (Script::Korean, "KRW")] {
        if has_script(script) {
            *votes.entry(code).or_default() += 1.5;
        }
    }
    let Some((code, count)) = best(votes.clone()) else {
        let is_european = tokens().any(|token| {
            matches!(token.kind, Kind::Iban | Kind::TaxId(_))
                && !token.text().starts_with(['T', 'G', 'C'])
        });
        if is_european {
            draft.put(Field::Currency, "EUR", None, true);
            draft.unconfirmed(Field::Currency);
        }
        return;
    };
    draft.put(
        Field::Currency,
        code,
        tokens().find(|token| token.currency() == Some(code)).map(Token::place),
        true,
    );
    if let Some((other, _)) =
        votes.iter().find(|&(&other, &rival)| other != code && rival > 1.5 && rival >= 0.5 * count)
    {
        draft.ambiguous(Field::Currency, other);
    } else if code == "USD"
        && named_dollar.is_none()
        && sheets.iter().any(|sheet| sheet.terms.any(OTHER_DOLLAR))
    {
        draft.unconfirmed(Field::Currency);
    }
}
