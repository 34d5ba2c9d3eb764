//! Paying approved invoices, once each. `docs/payments.md` gives the rules.

pub mod exceptions;
pub mod imports;
mod ledger;
pub mod payers;
pub mod plan;
pub mod runs;
pub mod sums;
pub mod terms;
pub mod view;

pub use ledger::{ASKED, Reversal, Statement};
