//! Suppliers' bank accounts.

use serde::{Deserialize, Serialize};
use uketori_export::bank::BankDetails;

use crate::invoices::Signature;
use crate::{Json, Result, Tx, as_text, from_json, params};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// Refused, or no longer in use.
    Retired,
    /// It waits for a second person.
    Proposed,
    Confirmed,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Account {
    pub id: i64,
    pub supplier_id: i64,
    #[serde(deserialize_with = "from_json")]
    pub details: BankDetails,
    pub state: State,
    #[serde(deserialize_with = "from_json")]
    pub entered: Signature,
    #[serde(deserialize_with = "from_json")]
    pub confirmed: Option<Signature>,
}

pub async fn get(tx: &Tx, id: i64) -> Result<Option<Account>> {
    tx.optional("SELECT * FROM supplier_accounts WHERE id = $1", params![id]).await
}

/// Oldest first.
pub async fn of_supplier(tx: &Tx, supplier_id: i64) -> Result<Vec<Account>> {
    let sql = "SELECT * FROM supplier_accounts WHERE supplier_id = $1 ORDER BY id";
    tx.all(sql, params![supplier_id]).await
}

/// The oldest that wait for a second person.
pub async fn proposed(tx: &Tx, limit: usize) -> Result<Vec<Account>> {
    let sql = "SELECT * FROM supplier_accounts WHERE state = 'proposed' ORDER BY id LIMIT $1";
    tx.all(sql, params![limit]).await
}

pub async fn count_proposed(tx: &Tx) -> Result<u64> {
    tx.one("SELECT COUNT(*) FROM supplier_accounts WHERE state = 'proposed'", params![]).await
}

pub async fn propose(
    tx: &Tx,
    supplier_id: i64,
    details: &BankDetails,
    entered: &Signature,
) -> Result<Account> {
    tx.one(
        "INSERT INTO supplier_accounts (supplier_id, details, state, entered, confirmed)
         VALUES ($1, $2, 'proposed', $3, 'null') RETURNING *",
        params![supplier_id, Json(details), Json(entered)],
    )
    .await
}

/// Stores its state and signatures.
pub async fn update(tx: &Tx, account: &Account) -> Result<()> {
    let Account { id, state, entered, confirmed, .. } = account;
    tx.execute(
        "UPDATE supplier_accounts SET state = $2, entered = $3, confirmed = $4 WHERE id = $1",
        params![id, as_text(state), Json(entered), Json(confirmed)],
    )
    .await?;
    Ok(())
}
