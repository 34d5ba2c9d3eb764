//! How the paper says that it is paid. A bill that is also debited or charged would be paid twice.

use uketori_invoice::{Field, PaymentMethod};

use crate::draft::Draft;
use crate::layout::Token;
use crate::words::Label;
use crate::words::term::*;

/// What a paper's words say of the ways to pay.
pub struct Ways {
    /// Under a label such as `お支払方法`.
    stated: Option<PaymentMethod>,
    mentioned: Terms,
    /// Whether a sentence says outright that it will be debited.
    announces_debit: bool,
}

impl Ways {
    pub fn of<'a>(tokens: impl Iterator<Item = Token<'a>> + Clone) -> Self {
        let labels = tokens.clone().map(|token| token.label()).filter(|label| !label.any(CHARGE));
        let announces = |token: Token| {
            token.label().any(DIRECT_DEBIT)
                && !token.cell_label().any(CONDITION | TRANSFER | CHARGE)
        };
        Self {
            stated: tokens.clone().find_map(stated),
            mentioned: labels.fold(Label::default(), Label::join).terms,
            announces_debit: tokens.clone().any(announces),
        }
    }

    pub fn is_debit(&self) -> bool {
        let only_debit = self.mentioned.any(DIRECT_DEBIT) && !self.mentioned.any(TRANSFER);
        self.stated.map_or(only_debit, |stated| stated == PaymentMethod::DirectDebit)
    }

    pub fn record(&self, draft: &mut Draft, has_account: bool) {
        draft.invoice.payment_method = self.stated.or(match () {
            _ if self.is_debit() => Some(PaymentMethod::DirectDebit),
            _ if has_account || self.mentioned.any(TRANSFER) => Some(PaymentMethod::Transfer),
            _ if self.mentioned.any(CARD) => Some(PaymentMethod::Card),
            _ => self.mentioned.any(CASH).then_some(PaymentMethod::Cash),
        });
        if self.stated.is_none() && self.announces_debit && !self.is_debit() {
            draft.unconfirmed(Field::PaymentMethod);
        }
    }
}

/// The one method that a label introduces. Cash is left out: in trade it often means a transfer.
fn stated(label: Token) -> Option<PaymentMethod> {
    label.label().any(METHOD).then_some(())?;
    let method = |words: Label| {
        let known = [
            (TRANSFER, PaymentMethod::Transfer),
            (DIRECT_DEBIT, PaymentMethod::DirectDebit),
            (CARD, PaymentMethod::Card),
        ];
        let mut named = known.into_iter().filter(|(term, _)| words.any(*term));
        named.next().filter(|_| named.next().is_none() && !words.any(CONDITION)).map(|(_, it)| it)
    };
    // A form may list every method beside the label, each with a box to tick.
    let beside =
        label.rightwards().take(4).map(|next| next.label()).fold(label.label(), Label::join);
    let below = || label.below(1.5).filter(|_| !beside.any(TRANSFER | DIRECT_DEBIT | CARD));
    method(beside).or_else(|| method(below()?.cell_label()))
}
