//! An invoice's findings: about its own values, and beside all else that was received.

use uketori_invoice::money::{from_minor, to_minor};
use uketori_invoice::{DocumentType, Field, Finding, Reading};
use uketori_store::accounts::{self, State};
use uketori_store::invoices::neighbours::{self, Earlier, Twin};
use uketori_store::invoices::{Record, Status};
use uketori_store::payments::past;
use uketori_store::suppliers::{self, Key, Supplier};
use uketori_store::{Tx, companies};

use super::{flow, payable};
use crate::error::Result;
use crate::service::suppliers::{bank, matching};
use crate::service::{self, approval, today};

/// The findings that stand between an invoice and a second payment, or a stranger's account.
const GUARDS: [&str; 15] = [
    "arrived_long_ago",
    "paid_before",
    "possible_duplicate",
    "possible_reissue",
    "reissue",
    "reissue_arrived",
    "reissue_unmatched",
    "bank_account_changed",
    "bank_account_new",
    "bank_account_retired",
    "new_supplier",
    "supplier_differs",
    "supplier_lookalike",
    "supplier_ambiguous",
    "unusual_amount",
];
/// An amount is unusual above this many times the largest of the supplier's recent ones.
const UNUSUAL_FACTOR: i64 = 3;
const FEWEST_TO_COMPARE: usize = 3;

/// Whether clearing its findings needs a reason.
pub fn needs_reason(record: &Record) -> bool {
    record.open_findings().any(|finding| GUARDS.contains(&finding.code.as_str()))
}

/// The reading with the values in force. A correction settles the doubts about its field.
pub fn corrected_reading(record: &Record) -> Reading {
    let mut reading = Reading { invoice: record.invoice.clone(), ..record.reading.clone() };
    let is_corrected = |field: &Field| record.review.corrections.contains_key(field);
    reading.doubts.retain(|doubt| !doubt.field.as_ref().is_some_and(is_corrected));
    reading.sources.retain(|field, _| !is_corrected(field));
    reading
}

/// Works out the company, findings, route and status anew. It writes nothing.
pub async fn assess(tx: &Tx, record: &mut Record) -> Result<Vec<Twin>> {
    let mut findings = corrected_reading(record).findings(today());
    let addressee = assign_company(tx, record).await?;
    let is_bill = record.invoice.document_type.is_payable();
    let twins = if is_bill { neighbours::twins(tx, record).await? } else { Vec::new() };
    if is_bill && flow::set_aside(&record.review).is_none() {
        findings.extend(addressee);
        findings.extend(repeats(record, &twins));
        findings.extend(
            record.review.from_backlog.then(|| Finding::blocking("arrived_long_ago", None)),
        );
        findings.extend(paid_before(tx, record).await?);
        findings.extend(payee(tx, record).await?);
        findings.extend(service::registry::finding(tx, &record.invoice).await?);
    }
    findings.extend(record.review.returned.iter().map(|returned| {
        Finding::blocking("returned", None)
            .with("by", &returned.by.name)
            .with("why", &returned.note)
    }));
    record.findings = findings;
    record.status = flow::status(record);
    approval::plan(tx, record).await?;
    Ok(twins)
}

async fn assign_company(tx: &Tx, record: &mut Record) -> Result<Option<Finding>> {
    let is_submitted = record.review.is_submitted();
    if record.review.company_chosen || (is_submitted && record.company_id.is_some()) {
        return Ok(None);
    }
    let companies = companies::all(tx).await?;
    let addressed = service::companies::addressed(&companies, &record.invoice);
    let only = companies.first().filter(|_| companies.len() == 1);
    record.company_id = addressed.or(only).map(|company| company.id);
    if addressed.is_some() || companies.is_empty() || is_submitted {
        return Ok(None);
    }
    Ok(match (only, &record.invoice.buyer_name) {
        (None, _) => Some(Finding::blocking("company_unclear", Field::BuyerName)),
        (Some(_), Some(_)) => Some(Finding::warning("buyer_unknown", Field::BuyerName)),
        (Some(_), None) => None,
    })
}

/// The id of the invoice that a finding with this code is about.
pub fn other_invoice(finding: &Finding, code: &str) -> Option<i64> {
    finding.values.get("invoice").filter(|_| finding.code == code)?.parse().ok()
}

fn repeats(record: &Record, twins: &[Twin]) -> Vec<Finding> {
    let about =
        |code, field, twin: &Record| Finding::blocking(code, field).with("invoice", twin.id);
    let is_pending_reissue = |record: &Record| {
        record.invoice.reissue && !record.review.is_submitted() && !record.review.has_replaced
    };
    let mut findings = Vec::new();
    for Twin { record: twin, is_copy } in twins {
        if is_pending_reissue(record) && replaces(record, twin) {
            findings.push(about("reissue", Field::Reissue, twin));
        }
        if is_pending_reissue(twin) && replaces(twin, record) && !twin.review.archived {
            findings.push(about("reissue_arrived", Field::InvoiceNumber, twin));
        }
        if is_stopped_instead(twin, record) {
            continue;
        }
        findings.push(match is_copy {
            true => about("possible_duplicate", Field::InvoiceNumber, twin),
            false => about("possible_reissue", Field::OrderNumber, twin),
        });
    }
    if is_pending_reissue(record) && twins.is_empty() {
        findings.push(Finding::blocking("reissue_unmatched", Field::Reissue));
    }
    findings
}

/// Of two marked reissues, the later replaces the earlier.
fn replaces(reissue: &Record, original: &Record) -> bool {
    !original.invoice.reissue || original.id < reissue.id
}

/// Of two twins, one is stopped: the one that came or changed last. Should a person let that one
/// through, the other is stopped in turn, unless it was let through already.
fn is_stopped_instead(twin: &Record, record: &Record) -> bool {
    let names_us = twin.findings.iter().any(|finding| {
        ["possible_duplicate", "possible_reissue"]
            .iter()
            .any(|code| other_invoice(finding, code) == Some(record.id))
    });
    names_us && (!twin.review.is_submitted() || record.review.is_submitted())
}

async fn paid_before(tx: &Tx, record: &Record) -> Result<Option<Finding>> {
    if record.invoice.document_type != DocumentType::Invoice {
        return Ok(None);
    }
    Ok(past::of_invoice(tx, record).await?.map(|paid| {
        let amount = format!("{} {}", from_minor(paid.amount, &paid.currency), paid.currency);
        Finding::blocking("paid_before", None).with("date", paid.paid_on).with("amount", amount)
    }))
}

async fn payee(tx: &Tx, record: &Record) -> Result<Vec<Finding>> {
    let supplier = match record.supplier_id {
        Some(id) => suppliers::get(tx, id).await?,
        None => None,
    };
    let Some(supplier) = supplier else {
        let is_named = record.invoice.seller_name.is_some();
        return Ok(Vec::from_iter(is_named.then(new_supplier)));
    };
    let recent = neighbours::recent(tx, record).await?;
    let mut findings = Vec::from_iter(account(tx, record, &supplier, &recent).await?);
    if !record.review.is_submitted() {
        findings.extend(identity(tx, record, &supplier).await?);
        findings.extend(unusual_amount(record, &recent));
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

async fn account(
    tx: &Tx,
    record: &Record,
    supplier: &Supplier,
    recent: &[Earlier],
) -> Result<Option<Finding>> {
    let Some(printed) = payable::printed_account(&record.invoice) else { return Ok(None) };
    let accounts = accounts::of_supplier(tx, supplier.id).await?;
    let same = bank::find(&accounts, &printed);
    let stop = |code| {
        Finding::blocking(code, Field::BankAccount).with("account", bank::describe(&printed))
    };
    match same.map(|account| account.state) {
        Some(State::Confirmed) => return Ok(None),
        Some(State::Retired) => return Ok(Some(stop("bank_account_retired"))),
        Some(State::Proposed) if record.review.is_submitted() => {
            return Ok(Some(Finding::warning("bank_account_unconfirmed", Field::BankAccount)));
        }
        _ => {}
    }
    let others = accounts.iter().filter(|&account| Some(account) != same);
    let former = others.max_by_key(|account| account.state);
    // Until an account is on file, the supplier's earlier invoices show what is usual.
    let live = recent.iter().filter(|earlier| Status::OPEN.contains(&earlier.status));
    let first_seen = live.rev().find_map(|earlier| earlier.account_number.clone());
    let first_seen = first_seen.filter(|number| {
        accounts.is_empty() && Key::account(number) != Key::account(&printed.number)
    });
    Ok(match former.map(|account| bank::describe(&account.details)).or(first_seen) {
        Some(former) => Some(stop("bank_account_changed").with("former", former)),
        None => supplier.known.then(|| stop("bank_account_new")),
    })
}

fn unusual_amount(record: &Record, recent: &[Earlier]) -> Option<Finding> {
    let currency = record.invoice.currency.as_deref()?;
    let amount =
        record.amount_due().filter(|_| record.invoice.document_type == DocumentType::Invoice)?;
    let is_trusted = |earlier: &&Earlier| {
        use Status::*;
        matches!(earlier.status, Ready | AwaitingApproval | Approved | Archived)
            && earlier.currency.as_deref() == Some(currency)
    };
    let usual = recent.iter().filter(is_trusted).filter_map(|earlier| earlier.amount_due);
    let usual: Vec<_> = usual.filter(|&amount| amount > 0).collect();
    let largest = *usual.iter().max().filter(|_| usual.len() >= FEWEST_TO_COMPARE)?;
    (to_minor(amount, currency)? > largest.saturating_mul(UNUSUAL_FACTOR)).then(|| {
        let finding = Finding::blocking("unusual_amount", Field::Total).with("amount", amount);
        finding.with("largest", from_minor(largest, currency))
    })
}
