//! The payment pages.

mod import;
mod invoice;
mod runs;
mod setup;

use axum::Router;
use axum::response::Response;
use uketori_store::payments::Event;

use super::Shell;
use crate::app::App;
use crate::service::payments::view::PaymentView;
use crate::service::payments::{ASKED, Reversal};

pub fn routes() -> Router<App> {
    runs::routes().merge(invoice::routes()).merge(setup::routes()).merge(import::routes())
}

fn reversed(shell: &Shell, to: &str, outcome: Reversal) -> Response {
    match outcome {
        Reversal::Done => shell.done(to, shell.t("pay-reopened")),
        Reversal::AwaitsSecondPerson => shell.done(to, shell.t("pay-awaits-second")),
    }
}

fn awaits_second_person(log: &[Event]) -> bool {
    log.iter().any(|event| event.action == ASKED)
}

/// The message that offers to reopen a payment.
fn reopening(payment: &PaymentView) -> &'static str {
    if payment.run_id.is_some() { "pay-bounce" } else { "pay-withdraw" }
}

impl Shell {
    fn may_reverse(&self) -> bool {
        self.actor.require_second().is_ok()
    }
}
