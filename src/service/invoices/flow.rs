//! The state machine: an invoice's status, and who may do what to it in each.

use serde::{Deserialize, Serialize};
use uketori_store::Tx;
use uketori_store::invoices::{Record, Review, Status};
use utoipa::ToSchema;

use crate::error::{Error, Result};
use crate::service::{Actor, Right, approval};

/// An invoice, and the revision that the person saw. Approving needs the revision.
#[derive(Debug, Clone, Copy, Deserialize, ToSchema)]
pub struct Target {
    pub id: i64,
    pub revision: Option<i64>,
}

/// The status is never set: it follows from the findings and from what people decided.
pub(super) fn status(record: &Record) -> Status {
    let review = &record.review;
    match set_aside(review) {
        Some(status) => status,
        None if record.open_findings().any(|finding| finding.blocking) => Status::NeedsReview,
        None if !record.invoice.document_type.is_payable() => Status::NotPayable,
        None if !review.is_submitted() => Status::Ready,
        None if review.steps.is_empty() || record.next_step().is_some() => Status::AwaitingApproval,
        None => Status::Approved,
    }
}

pub(super) fn set_aside(review: &Review) -> Option<Status> {
    match review {
        Review { removed: true, .. } => Some(Status::Removed),
        Review { replaced_by: Some(_), .. } => Some(Status::Void),
        Review { archived: true, .. } => Some(Status::Archived),
        _ => None,
    }
}

/// Takes back the confirmation and the approvals, which were given for other values.
pub(super) fn withdraw(review: &mut Review) {
    review.confirmed = None;
    review.steps.clear();
}

/// Notes that this person had a hand in the invoice, which bars them from approving it in a team.
pub(super) fn enter(review: &mut Review, actor: &Actor) {
    if !review.entrants.contains(&actor.id) {
        review.entrants.push(actor.id);
    }
}

/// This person changed the invoice, so it is confirmed and approved anew.
pub(super) fn restart(actor: &Actor, record: &mut Record) {
    withdraw(&mut record.review);
    enter(&mut record.review, actor);
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    /// Also to split, join, assign, and replace another.
    Edit,
    Confirm,
    Approve,
    Return,
    Dismiss,
    Remove,
    Restore,
    Release,
}

/// Each verb, in order, with the right that it needs and the statuses that it starts from.
const MOVES: [(Verb, Right, &[Status]); 8] = {
    use Status::*;
    let live = &[NeedsReview, Ready, AwaitingApproval, Approved, NotPayable, Archived];
    [
        (Verb::Edit, Right::Enter, live),
        (Verb::Confirm, Right::Enter, &Status::OPEN),
        (Verb::Approve, Right::Approve, &[Ready, AwaitingApproval]),
        (Verb::Return, Right::Approve, &[Ready, AwaitingApproval, Approved]),
        (Verb::Dismiss, Right::Enter, &Status::OPEN),
        (Verb::Remove, Right::Enter, live),
        (Verb::Restore, Right::Enter, &[Removed, Void]),
        (Verb::Release, Right::Enter, &[Archived]),
    ]
};

impl Verb {
    pub(super) fn right(self) -> Right {
        MOVES[self as usize].1
    }
}

pub(super) fn permit(actor: &Actor, record: &Record, verb: Verb) -> Result<()> {
    let (_, right, from) = MOVES[verb as usize];
    actor.require(right)?;
    if record.locked {
        return Err(Error::conflict("invoice_locked").with("invoice", record.id));
    }
    if !from.contains(&record.status) {
        return Err(Error::conflict("wrong_status").with("status", record.status.name()));
    }
    Ok(())
}

pub(super) async fn allowed(tx: &Tx, actor: &Actor, record: &Record) -> Result<Vec<Verb>> {
    let verbs = MOVES.into_iter().map(|(verb, ..)| verb);
    let mut verbs: Vec<_> = verbs.filter(|&verb| permit(actor, record, verb).is_ok()).collect();
    if verbs.contains(&Verb::Approve) && approval::refusal(tx, actor, record).await?.is_some() {
        verbs.retain(|&verb| verb != Verb::Approve);
    }
    Ok(verbs)
}
