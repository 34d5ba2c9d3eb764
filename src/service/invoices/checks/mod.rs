//! An invoice's findings: about its own values, and beside all else that was received.

mod habits;
mod payee;

use uketori_invoice::money::from_minor;
use uketori_invoice::{DocumentType, Field, Finding, Reading};
use uketori_store::invoices::Record;
use uketori_store::invoices::neighbours::{self, Twin};
use uketori_store::payments::past;
use uketori_store::{Tx, companies};

use super::flow;
use crate::error::Result;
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
        findings.extend(payee::findings(tx, record).await?);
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
