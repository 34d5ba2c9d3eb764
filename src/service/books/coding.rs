//! An invoice's coding: as a person chose it, or else as suggested when it is asked for.

use std::collections::{BTreeMap, HashMap};

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use serde_json::json;
use uketori_export::journal::{Coding, Entry, Partner, Purchase, PurchaseLine};
use uketori_invoice::identifier::{TaxIdKind, compact};
use uketori_invoice::{DocumentType, ValueError, parse_amount, parse_date};
use uketori_store::books::codings::{self, Among, CodedLine, InvoiceCoding};
use uketori_store::books::journal::{self, Standing};
use uketori_store::books::{self, Books, ChartKind, FIRST_COMPANY};
use uketori_store::departments::{self, Department};
use uketori_store::invoices::Record;
use uketori_store::{Tx, audit};
use utoipa::ToSchema;

use super::suggestion::Suggestion;
use super::{BookingProblem, chart, settings};
use crate::app::App;
use crate::error::{Error, Result};
use crate::language::Language;
use crate::service::invoices::visible;
use crate::service::{Actor, Right, typed};

const MOST_LINES: usize = 2000;
/// The findings by which the tax agency's register denies that a seller was registered.
const DENIALS: [&str; 3] = ["registration_not_yet", "registration_ended", "registration_unknown"];

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct CodingView {
    pub company_id: i64,
    /// `lines`, `exchange_rate` and `registered`, as they are sent.
    #[serde(flatten)]
    #[schema(value_type = Object)]
    pub coding: InvoiceCoding,
    /// Whether no person has chosen it.
    pub suggested: bool,
    /// What the lines must add up to.
    pub total: Decimal,
    pub currency: String,
    pub books_currency: String,
    /// Why it can't be booked as it is.
    pub problem: Option<BookingProblem>,
    /// The exports that hold its standing entries.
    pub export_ids: Vec<i64>,
}

/// Values are taken as people type them.
#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
#[serde(default)]
pub struct CodingForm {
    pub lines: Vec<CodedLineForm>,
    /// The books' currency for one unit of a foreign invoice's.
    pub exchange_rate: Option<String>,
    /// Whether the seller is a qualified invoice issuer. By default, whether it has a T-number.
    pub registered: Option<bool>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct CodedLineForm {
    /// The booking date; by default the invoice's transaction date.
    pub date: Option<String>,
    pub account: String,
    pub sub_account: String,
    pub department: String,
    /// A rate such as `10`, `exempt` or `out_of_scope`.
    pub tax_category: String,
    /// With tax.
    pub amount: String,
    pub description: String,
}

/// All that it takes to code some of one company's invoices, fetched at once.
pub(super) struct Coder<'a> {
    books: &'a Books,
    pub chosen: HashMap<i64, InvoiceCoding>,
    pub standing: BTreeMap<i64, Vec<Standing>>,
    habits: HashMap<i64, InvoiceCoding>,
    suppliers: HashMap<i64, (Partner, Option<String>)>,
    /// Those that the package knows too.
    departments: Vec<Department>,
}

impl<'a> Coder<'a> {
    pub async fn load(tx: &Tx, books: &'a Books, among: Among) -> Result<Self> {
        let mut departments = departments::all(tx).await?;
        departments.retain(|it| chart::lists(&books.chart, ChartKind::Department, &it.name));
        Ok(Self {
            books,
            chosen: codings::chosen(tx, among).await?,
            standing: journal::standing(tx, books.company_id, among).await?,
            habits: codings::habits(tx, books.company_id, among).await?,
            suppliers: journal::partners(tx, among).await?,
            departments,
        })
    }

    pub fn partner(&self, supplier_id: Option<i64>) -> Option<Partner> {
        Some(self.suppliers.get(&supplier_id?)?.0.clone())
    }

    pub fn standing(&self, id: i64) -> &[Standing] {
        self.standing.get(&id).map_or(&[], Vec::as_slice)
    }

    pub fn coding(&self, record: &Record) -> InvoiceCoding {
        self.chosen.get(&record.id).cloned().unwrap_or_else(|| self.suggest(record, false))
    }

    fn suggest(&self, record: &Record, by_line: bool) -> InvoiceCoding {
        self.suggest_with(record, &self.books.settings.expense, by_line)
    }

    /// `fallback` codes the lines that have no precedent.
    pub fn suggest_with(&self, record: &Record, fallback: &Coding, by_line: bool) -> InvoiceCoding {
        let settings = &self.books.settings;
        let chosen = self.chosen.get(&record.id);
        let habit = chosen.or_else(|| self.habits.get(&record.supplier_id?));
        // What was exported keeps its accounts, though the supplier's habit may have changed since.
        let exported = if chosen.is_none() { self.exported_lines(record) } else { Vec::new() };
        let suggestion = Suggestion {
            invoice: &record.invoice,
            total: total(record),
            books_currency: &settings.books.currency,
            precedent: habit.filter(|_| exported.is_empty()).map_or(&exported, |it| &it.lines),
            fallback,
            by_line,
        };
        let mut lines = suggestion.lines();
        if let Some(own) = self.departments.iter().find(|it| Some(it.id) == record.department_id) {
            lines.iter_mut().for_each(|line| line.coding.department.clone_from(&own.name));
        }
        InvoiceCoding {
            lines,
            exchange_rate: chosen.and_then(|chosen| chosen.exchange_rate),
            registered: chosen.map_or_else(|| self.is_registered(record), |it| it.registered),
        }
    }

    fn exported_lines(&self, record: &Record) -> Vec<CodedLine> {
        let books = &self.books.settings.books;
        let entries = self.standing(record.id).iter().map(|standing| &standing.entry);
        let postings = entries.flat_map(|entry| entry.lines.iter().cloned());
        let expenses =
            postings.filter(|it| ![&books.withholding, &books.prepaid].contains(&&it.coding));
        let line = |posting: uketori_export::journal::Posting| CodedLine {
            date: None,
            coding: posting.coding,
            tax_category: posting.category,
            amount: posting.amount,
            description: posting.description,
        };
        expenses.map(line).collect()
    }

    /// Only Japanese books tell sellers apart.
    fn is_registered(&self, record: &Record) -> bool {
        let on_file = || self.suppliers.get(&record.supplier_id?)?.1.as_ref();
        let number = record.invoice.seller_tax_id.as_ref().or_else(on_file).map(|id| compact(id));
        let is_japanese = number.is_some_and(|id| TaxIdKind::of(&id) == Some(TaxIdKind::Japanese));
        let is_denied = record.findings.iter().any(|it| DENIALS.contains(&it.code.as_ref()));
        self.books.settings.books.currency != "JPY" || is_japanese && !is_denied
    }

    pub fn entries(&self, record: &Record, coding: InvoiceCoding) -> Result<Vec<Entry>> {
        let invoice = &record.invoice;
        let line = |line: CodedLine| {
            Ok(PurchaseLine {
                date: line.date.ok_or_else(|| Error::invalid("booking_date_missing"))?,
                delivered: None,
                coding: line.coding,
                category: line.tax_category,
                amount: line.amount,
                description: line.description,
            })
        };
        let seller = || Partner {
            name: invoice.seller_name.clone().unwrap_or_default(),
            code: String::new(),
        };
        let currency = invoice.currency.clone().filter(|_| record.owed().is_some());
        let purchase = Purchase {
            reference: format!("#{}", record.id),
            partner: self.partner(record.supplier_id).unwrap_or_else(seller),
            due_date: invoice.due_date,
            credit_note: invoice.document_type == DocumentType::CreditNote,
            registered: coding.registered,
            currency: currency.ok_or_else(|| Error::invalid("booking_amount_missing"))?,
            exchange_rate: coding.exchange_rate,
            lines: coding.lines.into_iter().map(line).collect::<Result<_>>()?,
            lines_include_tax: true,
            tax_lines: invoice.tax_lines.clone(),
            total: total(record),
            withholding: invoice.withholding.unwrap_or_default(),
            prepaid: invoice.prepaid.unwrap_or_default(),
        };
        Ok(purchase.entries(&self.books.settings.books)?)
    }
}

/// This period's charges with tax. A balance carried over was booked with its own invoice.
fn total(record: &Record) -> Decimal {
    let charges = record.signed(record.charges().unwrap_or_default());
    charges.saturating_add(record.invoice.prepaid.unwrap_or_default())
}

pub(super) fn company_of(record: &Record) -> i64 {
    record.company_id.unwrap_or(FIRST_COMPANY)
}

/// With `by_line`, a suggestion with one line for each of the paper's.
pub async fn get(
    app: &App,
    actor: &Actor,
    id: i64,
    by_line: bool,
    language: Language,
) -> Result<CodingView> {
    let actor = actor.clone();
    let get = async move |tx| {
        let record = visible(&tx, &actor, id).await?;
        let books = books::get(&tx, company_of(&record)).await?;
        let coder = Coder::load(&tx, &books, Among::One(id)).await?;
        let coding = if by_line { coder.suggest(&record, true) } else { coder.coding(&record) };
        let problem = coder.entries(&record, coding.clone()).err();
        let mut export_ids: Vec<_> = coder.standing(id).iter().map(|it| it.export_id).collect();
        export_ids.dedup();
        Ok(CodingView {
            company_id: books.company_id,
            coding,
            suggested: by_line || !coder.chosen.contains_key(&id),
            total: total(&record),
            currency: record.invoice.currency.unwrap_or_default(),
            books_currency: books.settings.books.currency.clone(),
            problem: problem.map(|error| BookingProblem::new(&error, language)),
            export_ids,
        })
    };
    app.db.read(get).await
}

/// Coding changes nothing that is paid, so it is taken after approval and payment too.
pub async fn save(
    app: &App,
    actor: &Actor,
    id: i64,
    form: CodingForm,
    language: Language,
) -> Result<()> {
    actor.require(Right::Enter)?;
    if form.lines.len() > MOST_LINES {
        return Err(Error::invalid("too_many_coded_lines").with("limit", MOST_LINES));
    }
    let lines = form.lines.into_iter().map(|line| line.read(language));
    let mut lines: Vec<_> = lines.collect::<Result<_>>()?;
    let exchange_rate = typed_rate(form.exchange_rate.as_deref())?;
    let actor = actor.clone();
    let save = async move |tx| {
        let record = visible(&tx, &actor, id).await?;
        let books = books::get(&tx, company_of(&record)).await?;
        for line in &mut lines {
            chart::check(&books.chart, &line.coding)?;
            line.date = line.date.or(record.invoice.transaction_date).or(record.invoice.issue_date);
        }
        let coder = Coder::load(&tx, &books, Among::One(id)).await?;
        let before = coder.coding(&record);
        let registered = form.registered.unwrap_or(before.registered);
        let coding = InvoiceCoding { lines, exchange_rate, registered };
        coder.entries(&record, coding.clone())?;
        store(&tx, &actor, id, &before, &coding).await
    };
    app.db.write(save).await
}

pub(super) async fn store(
    tx: &Tx,
    actor: &Actor,
    id: i64,
    before: &InvoiceCoding,
    coding: &InvoiceCoding,
) -> Result<()> {
    codings::save(tx, id, coding).await?;
    let details = json!({"from": before, "to": coding});
    Ok(audit::append(tx, actor.author(), "coded", ("invoice", id), details).await?)
}

pub(super) fn typed_rate(text: Option<&str>) -> Result<Option<Decimal>> {
    let read = |text: String| text.parse().ok().filter(|&rate| rate > Decimal::ZERO);
    let rate = typed::optional(text)?.map(read);
    rate.map(|rate| rate.ok_or_else(|| Error::invalid("exchange_rate_invalid"))).transpose()
}

impl CodedLineForm {
    fn read(self, language: Language) -> Result<CodedLine> {
        let refused = |field: &str, error: ValueError| {
            let why = language.text(&format!("value-{}", error.code()));
            Error::invalid("invalid_value").with("field", language.text(field)).with("why", why)
        };
        let Self { account, sub_account, department, .. } = self;
        let mut coding = Coding { account, sub_account, department };
        settings::tidy(&mut coding)?;
        let date = typed::optional(self.date.as_deref())?.map(|date| parse_date(&date));
        let category = typed::optional(Some(&self.tax_category))?.unwrap_or_default();
        Ok(CodedLine {
            date: date.transpose().map_err(|error| refused("coding-date", error))?,
            coding,
            tax_category: category.trim_end_matches('%').parse()?,
            amount: parse_amount(&self.amount).map_err(|error| refused("coding-amount", error))?,
            description: typed::within(&self.description, typed::LONGEST_VALUE)?.to_owned(),
        })
    }
}
