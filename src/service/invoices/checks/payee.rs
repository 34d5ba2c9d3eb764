//! Whether the seller and the account are the ones on file, and whether a bank would take them.

use uketori_export::Error as Refusal;
use uketori_export::bank::BankDetails;
use uketori_invoice::identifier::looks_like_iban;
use uketori_invoice::{Field, Finding};
use uketori_store::Tx;
use uketori_store::accounts::{self, Account, State};
use uketori_store::invoices::neighbours::{self, Earlier};
use uketori_store::invoices::{Record, Status};
use uketori_store::suppliers::{self, Key, Supplier};

use super::habits;
use crate::error::Result;
use crate::service::invoices::payable::printed_account;
use crate::service::suppliers::{bank, matching};

pub async fn findings(tx: &Tx, record: &Record) -> Result<Vec<Finding>> {
    let supplier = match record.supplier_id {
        Some(id) => suppliers::get(tx, id).await?,
        None => None,
    };
    let Some(supplier) = supplier else {
        let is_named = record.invoice.seller_name.is_some();
        return Ok(Vec::from_iter(is_named.then(new_supplier)));
    };
    let recent = neighbours::recent(tx, record).await?;
    let mut findings = Vec::new();
    if let Some(printed) = printed_account(&record.invoice) {
        let accounts = accounts::of_supplier(tx, supplier.id).await?;
        let same = bank::find(&accounts, &printed);
        findings.extend(account(record, &supplier, (&printed, same), &accounts, &recent));
        findings.extend(unpayable(record, same.map_or(&printed, |filed| &filed.details)));
    }
    if !record.review.is_submitted() {
        findings.extend(identity(tx, record, &supplier).await?);
        findings.extend(habits::unusual_amount(record, &recent));
        findings.extend(habits::due_date_absent(record, &recent));
    }
    Ok(findings)
}

fn new_supplier() -> Finding {
    Finding::blocking("new_supplier", Field::SellerName)
}

/// Whether the seller is surely the supplier that it was matched to.
async fn identity(tx: &Tx, record: &Record, supplier: &Supplier) -> Result<Vec<Finding>> {
    let invoice = &record.invoice;
    let name = invoice.seller_name.as_deref().and_then(Key::name);
    let namesakes = suppliers::with_key(tx, name.as_ref()).await?;
    let other = namesakes.iter().find(|other| other.known && other.id != supplier.id);
    let about = |code, supplier: &Supplier| {
        Finding::blocking(code, Field::SellerName).with("supplier", &supplier.name)
    };
    if !supplier.known {
        let lookalike = other.map(|other| about("supplier_lookalike", other));
        return Ok([new_supplier()].into_iter().chain(lookalike).collect());
    }
    let has_name = namesakes.iter().any(|namesake| namesake.id == supplier.id);
    let by_number = matching::has_tax_id(tx, supplier, invoice).await?;
    let by_account = async || matching::holds_account(tx, supplier, invoice).await;
    let finding = match (by_number, has_name) {
        _ if record.review.supplier_chosen => None,
        (Some(true), true) => None,
        (None, true) if other.is_none() => None,
        (Some(true), false) | (None, true) if by_account().await? => None,
        (None, true) => Some(about("supplier_ambiguous", supplier)),
        _ => Some(about("supplier_differs", supplier)),
    };
    Ok(Vec::from_iter(finding))
}

fn account(
    record: &Record,
    supplier: &Supplier,
    (printed, same): (&BankDetails, Option<&Account>),
    accounts: &[Account],
    recent: &[Earlier],
) -> Option<Finding> {
    let stop =
        |code| Finding::blocking(code, Field::BankAccount).with("account", bank::describe(printed));
    match same.map(|account| account.state) {
        Some(State::Confirmed) => return None,
        Some(State::Retired) => return Some(stop("bank_account_retired")),
        Some(State::Proposed) if record.review.is_submitted() => {
            return Some(Finding::warning("bank_account_unconfirmed", Field::BankAccount));
        }
        _ => {}
    }
    let former = bank::other_than(accounts, same);
    // Until an account is on file, the supplier's earlier invoices show what is usual.
    let live = recent.iter().filter(|earlier| Status::OPEN.contains(&earlier.status));
    let first_seen = live.rev().find_map(|earlier| earlier.account_number.clone());
    let first_seen = first_seen.filter(|number| {
        accounts.is_empty() && Key::account(number) != Key::account(&printed.number)
    });
    match former.map(|account| bank::describe(&account.details)).or(first_seen) {
        Some(former) => Some(stop("bank_account_changed").with("former", former)),
        None => supplier.known.then(|| stop("bank_account_new")),
    }
}

/// What a payment run would refuse, said while the paper is still in front of someone.
fn unpayable(record: &Record, details: &BankDetails) -> Vec<Finding> {
    let by_bank_file = if looks_like_iban(&details.number) { "EUR" } else { "JPY" };
    if record.invoice.currency.as_deref() != Some(by_bank_file) {
        return Vec::new();
    }
    let finding = |refusal: Refusal| {
        let field = match refusal {
            Refusal::BankMissing | Refusal::BankUnknown { .. } => Field::BankName,
            Refusal::BranchMissing | Refusal::BranchUnknown { .. } => Field::BranchName,
            Refusal::AccountTypeMissing => Field::AccountType,
            Refusal::BicInvalid { .. } => Field::Bic,
            Refusal::HolderMissing
            | Refusal::HolderNotKana { .. }
            | Refusal::HolderNotLatin { .. } => Field::AccountHolder,
            // The invoice's own checks say so.
            Refusal::IbanInvalid { .. } => return None,
            _ => Field::BankAccount,
        };
        let finding =
            Finding::warning("bank_account_unpayable", field).with("cause", refusal.code());
        Some(refusal.values().into_iter().fold(finding, |it, (name, value)| it.with(name, value)))
    };
    details.resolve().err().into_iter().flatten().filter_map(finding).collect()
}
