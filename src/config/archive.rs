//! Backups, verification, timestamps and retention.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use uketori_timestamp::Roots;
use url::Url;

use super::keys::Keys;

const DAY: Duration = Duration::from_hours(24);

#[derive(Clone)]
pub struct ArchiveConfig {
    pub backup_folder: Option<PathBuf>,
    pub backup_interval: Duration,
    pub backup_keep: usize,
    pub verify_interval: Duration,
    /// It may hold a password.
    pub timestamp_url: Option<Url>,
    pub timestamp_roots: Option<Roots>,
    pub timestamp_interval: Duration,
    pub retention: Retention,
    /// The company's processing cycle for paper (業務処理サイクル).
    pub scan_cycle_months: i8,
}

#[derive(Debug, Clone, Copy)]
pub struct Retention {
    pub years: i8,
}

impl ArchiveConfig {
    pub(super) fn from_keys(keys: &mut Keys) -> Result<Self> {
        let roots: Option<PathBuf> = keys.optional("timestamp_roots")?;
        let read_roots = |path: PathBuf| {
            let read = || anyhow::Ok(Roots::from_pem(&std::fs::read(&path)?)?);
            read().with_context(|| format!("the setting `timestamp_roots`: {}", path.display()))
        };
        let config = Self {
            backup_folder: keys.optional("backup_folder")?,
            backup_interval: keys.seconds("backup_interval")?.unwrap_or(DAY),
            backup_keep: keys.count("backup_keep", 7)?,
            verify_interval: keys.seconds("verify_interval")?.unwrap_or(7 * DAY),
            timestamp_url: keys.optional("timestamp_url")?,
            timestamp_roots: roots.map(read_roots).transpose()?,
            timestamp_interval: keys.seconds("timestamp_interval")?.unwrap_or(DAY / 24),
            retention: Retention { years: within(keys, "retention_years", 7..=100)?.unwrap_or(10) },
            scan_cycle_months: within(keys, "scan_cycle_months", 0..=2)?.unwrap_or(0),
        };
        ensure!(
            config.timestamp_url.is_none() || config.timestamp_roots.is_some(),
            "`timestamp_url` needs `timestamp_roots`: a PEM file of the authority's root certificate"
        );
        Ok(config)
    }
}

fn within(keys: &mut Keys, key: &'static str, range: RangeInclusive<i8>) -> Result<Option<i8>> {
    let (value, (least, most)) = (keys.optional(key)?, range.clone().into_inner());
    let is_allowed = value.is_none_or(|value| range.contains(&value));
    ensure!(is_allowed, "the setting `{key}` must be from {least} to {most}");
    Ok(value)
}
