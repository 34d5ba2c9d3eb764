//! The other invoices that one is checked against. No query here grows with a supplier's history.

use jiff::civil::Date;
use serde::Deserialize;

use super::{Record, Status, get_each, number_key, order_key, request_key, thousandths};
use crate::{Result, Tx, as_text, params};

/// Of each kind of likeness. One is enough to stop an invoice.
const MOST_TWINS: usize = 5;
const RECENT: usize = 12;

/// An invoice that may be the same bill.
#[derive(Debug)]
pub struct Twin {
    pub record: Record,
    /// Whether it shares the number, or the date and total, rather than only the order and month.
    pub is_copy: bool,
}

/// Live invoices of the same type that share a number, a date and total, or an order and month.
pub async fn twins(tx: &Tx, record: &Record) -> Result<Vec<Twin>> {
    let invoice = &record.invoice;
    let find = |is_copy: u8, likeness: &str| {
        format!(
            "SELECT * FROM (SELECT id, {is_copy} FROM invoices WHERE {likeness} AND id <> $1
             AND document_type = $2 AND status NOT IN ('void', 'removed') LIMIT {MOST_TWINS}) AS t"
        )
    };
    // A scan's seller may be misread, so a number, date and total together need no supplier.
    let sql = [
        find(1, "number_key = $4 AND supplier_id = $3"),
        find(1, "total = $5 AND issue_date = $6 AND (supplier_id = $3 OR number_key = $4)"),
        find(1, "order_key = $8 AND supplier_id = $3"),
        find(0, "order_key = $7 AND supplier_id = $3"),
    ]
    .join(" UNION ALL ");
    let values = params![
        record.id,
        as_text(invoice.document_type),
        record.supplier_id,
        number_key(invoice),
        invoice.total.and_then(thousandths),
        invoice.issue_date,
        order_key(invoice),
        request_key(invoice),
    ];
    let mut found: Vec<(i64, bool)> = tx.all(&sql, values).await?;
    found.sort_by_key(|&(id, is_copy)| (id, !is_copy));
    found.dedup_by_key(|(id, _)| *id);
    let (ids, copies): (Vec<_>, Vec<_>) = found.into_iter().unzip();
    let records = get_each(tx, &ids).await?.into_iter();
    Ok(records.zip(copies).map(|(record, is_copy)| Twin { record, is_copy }).collect())
}

#[derive(Debug, Deserialize)]
pub struct Earlier {
    pub status: Status,
    pub currency: Option<String>,
    /// In minor units.
    pub amount_due: Option<i64>,
    pub account_number: Option<String>,
    pub due_date: Option<Date>,
}

/// The supplier's last invoices before this one, newest first.
pub async fn recent(tx: &Tx, record: &Record) -> Result<Vec<Earlier>> {
    let sql = format!(
        "SELECT status, currency, amount_due, account_number, due_date FROM invoices
         WHERE supplier_id = $1 AND id < $2 ORDER BY id DESC LIMIT {RECENT}"
    );
    tx.all(&sql, params![record.supplier_id, record.id]).await
}
