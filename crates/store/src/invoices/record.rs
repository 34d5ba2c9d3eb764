//! One stored invoice: what was read, and what people made of it.

use std::collections::BTreeMap;

use jiff::Timestamp;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use serde_json::json;
use uketori_invoice::money::to_minor;
use uketori_invoice::{DocumentType, Field, Finding, Invoice, Reading};

use crate::{Error, Result, from_json};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    #[default]
    NeedsReview,
    /// The fields need no second look. It has still to be approved.
    Ready,
    AwaitingApproval,
    Approved,
    /// A quotation, a receipt or the like.
    NotPayable,
    /// It arrived before the go-live date.
    Archived,
    /// Another invoice replaces it.
    Void,
    Removed,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
pub struct Record {
    pub id: i64,
    pub document_id: i64,
    pub revision: i64,
    pub status: Status,
    pub locked: bool,
    pub company_id: Option<i64>,
    pub supplier_id: Option<i64>,
    pub department_id: Option<i64>,
    pub owner_id: Option<i64>,
    /// The values in force: the reading's, with the corrections.
    #[serde(skip)]
    pub invoice: Invoice,
    #[serde(deserialize_with = "from_json")]
    pub reading: Reading,
    #[serde(deserialize_with = "from_json")]
    pub review: Review,
    /// Cleared or not.
    #[serde(deserialize_with = "from_json")]
    pub findings: Vec<Finding>,
}

/// What people corrected and decided. The status follows from this and the findings.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Review {
    /// Each value as the invoice's JSON spells it.
    pub corrections: BTreeMap<Field, serde_json::Value>,
    pub supplier_chosen: bool,
    pub company_chosen: bool,
    /// Whether a person split or joined its pages.
    pub pages_chosen: bool,
    /// The users who uploaded, changed or confirmed it. `None` is the admin token.
    pub entrants: Vec<Option<i64>>,
    pub clearances: Vec<Clearance>,
    pub confirmed: Option<Signature>,
    pub steps: Vec<Step>,
    pub returned: Option<Signature>,
    pub archived: bool,
    /// Whether it had lain in its mailbox or folder for so long that it may have been paid.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub from_backlog: bool,
    pub removed: bool,
    pub replaced_by: Option<i64>,
    /// Whether it has taken the place of another.
    pub has_replaced: bool,
    /// Whether a person asked for this payment, for which no invoice came.
    pub requested: bool,
    pub carry_over: Option<CarryOver>,
}

/// Whether the balance that an invoice carries over is paid with it. It holds for that amount only.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CarryOver {
    pub amount: Decimal,
    pub included: bool,
    pub signature: Signature,
}

/// A user, or, without an id, the admin token.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Person {
    pub id: Option<i64>,
    pub name: String,
}

/// Who decided something, when, and why.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signature {
    pub by: Person,
    pub at: Timestamp,
    pub note: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clearance {
    pub finding: Finding,
    pub signature: Signature,
}

/// One step of an approval route.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    /// Without one, any approver.
    pub approver_id: Option<i64>,
    pub approved: Option<Signature>,
}

impl Status {
    pub const ALL: [Self; 8] = [
        Self::NeedsReview,
        Self::Ready,
        Self::AwaitingApproval,
        Self::Approved,
        Self::NotPayable,
        Self::Archived,
        Self::Void,
        Self::Removed,
    ];
    /// On the way to being paid.
    pub const OPEN: [Self; 4] =
        [Self::NeedsReview, Self::Ready, Self::AwaitingApproval, Self::Approved];

    pub fn name(self) -> String {
        json!(self).as_str().unwrap_or_default().to_owned()
    }
}

impl Review {
    /// Whether a person has vouched for the values as they stand.
    pub fn is_submitted(&self) -> bool {
        self.confirmed.is_some() || self.steps.iter().any(|step| step.approved.is_some())
    }
}

impl Record {
    /// Its id is above all others until it is stored.
    pub fn new(document_id: i64, reading: Reading) -> Self {
        let invoice = reading.invoice.clone();
        Self { id: i64::MAX, document_id, revision: 1, invoice, reading, ..Self::default() }
    }

    /// Takes another reading, and keeps the corrections.
    pub fn set_reading(&mut self, reading: Reading) -> Result<()> {
        self.reading = reading;
        self.apply_corrections()
    }

    /// Notes that a person gave `field` the value that `invoice` now holds.
    pub fn mark_corrected(&mut self, field: Field) {
        self.review.corrections.insert(field, json!(self.invoice)[field.name()].take());
    }

    pub(super) fn apply_corrections(&mut self) -> Result<()> {
        self.invoice = self.reading.invoice.clone();
        if !self.review.corrections.is_empty() {
            let mut values = json!(self.invoice);
            for (field, value) in &self.review.corrections {
                values[field.name()] = value.clone();
            }
            self.invoice =
                serde_json::from_value(values).map_err(|error| Error::Query(error.to_string()))?;
        }
        Ok(())
    }

    /// The findings that nobody has cleared.
    pub fn open_findings(&self) -> impl Iterator<Item = &Finding> {
        let cleared = &self.review.clearances;
        self.findings.iter().filter(|&found| cleared.iter().all(|done| done.finding != *found))
    }

    pub fn next_step(&self) -> Option<&Step> {
        self.review.steps.iter().find(|step| step.approved.is_none())
    }

    /// What the paper asks for, with any balance carried over. A credit note's is negative.
    pub fn amount_due(&self) -> Option<Decimal> {
        let invoice = &self.invoice;
        let due = invoice.amount_due.or_else(|| {
            let kept = [invoice.withholding, invoice.prepaid].into_iter().flatten().map(|x| -x);
            let added = [invoice.carried_over, invoice.rounding].into_iter().flatten();
            kept.chain(added).try_fold(invoice.total?, Decimal::checked_add)
        })?;
        Some(if invoice.document_type == DocumentType::CreditNote { -due.abs() } else { due })
    }

    /// The decision about the balance carried over, if it is about the balance as it stands.
    pub fn carry_over(&self) -> Option<&CarryOver> {
        let decision = self.review.carry_over.as_ref();
        decision.filter(|decision| Some(decision.amount) == self.invoice.carried_over)
    }

    /// This period's charges with tax, less what was prepaid, and before withholding.
    pub fn charges(&self) -> Option<Decimal> {
        let invoice = &self.invoice;
        let withheld = invoice.withholding.unwrap_or_default();
        let beside = withheld.checked_sub(invoice.carried_over.unwrap_or_default())?;
        self.amount_due()?.checked_add(self.signed(beside))
    }

    /// A credit note prints as positive what counts as negative.
    pub fn signed(&self, printed: Decimal) -> Decimal {
        if self.invoice.document_type == DocumentType::CreditNote { -printed } else { printed }
    }

    /// What is owed in all, in minor units: the charges, and a balance that a person included.
    pub fn owed(&self) -> Option<i64> {
        let included = self.carry_over().filter(|decision| decision.included);
        let balance = included.map(|decision| self.signed(decision.amount)).unwrap_or_default();
        to_minor(self.charges()?.checked_add(balance)?, self.invoice.currency.as_deref()?)
    }
}
