//! Turns a backup into a data folder and a database. It blocks, so it is for the command alone.

use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use flate2::read::GzDecoder;
use futures_util::future::try_join_all;
use serde_json::json;
use uketori_store::archive::snapshot::Loader;
use uketori_store::audit::{self, MACHINE};
use uketori_store::originals::{Originals, Received};
use uketori_store::pool::Pool;

use super::file::{self, Label, ORIGINALS, TABLES};
use crate::app::Node;
use crate::config::Config;
use crate::service::archive::files::is_hash;

/// Everything is put together in this folder, and moved out of it once it is whole.
const STAGE: &str = "restoring";
/// What a killed restore, or a fresh disk, leaves in a folder that counts as empty.
const HARMLESS: [&str; 3] = [STAGE, "node", "lost+found"];
/// These share their syncs.
const FILES_AT_ONCE: usize = 64;

/// Returns the backup's label. After an error, the folder and the database are as empty as before.
pub async fn restore(config: &Config, path: &Path) -> Result<Label> {
    let data = &config.data;
    let existed = require_empty(data)?;
    let backup = file::open_checked(path)?;
    let _node = Node::claim(data)?;
    drop(fs::remove_dir_all(data.join(STAGE)));
    let outcome = restore_staged(config, backup).await;
    drop(fs::remove_dir_all(data.join(STAGE)));
    if outcome.is_err() {
        drop(fs::remove_dir_all(data.join("originals")));
        drop(fs::remove_file(data.join("node")));
        if !existed {
            drop(fs::remove_dir(data));
        }
    }
    outcome
}

/// Returns whether the folder exists.
fn require_empty(data: &Path) -> Result<bool> {
    if !data.try_exists()? {
        return Ok(false);
    }
    for entry in fs::read_dir(data)? {
        let name = entry?.file_name();
        ensure!(
            HARMLESS.iter().any(|harmless| name == *harmless),
            "the data folder {} is not empty. Choose an empty one with --data",
            data.display()
        );
    }
    Ok(true)
}

async fn restore_staged(config: &Config, backup: File) -> Result<Label> {
    let staged = Config { data: config.data.join(STAGE), ..config.clone() };
    let disk = Pool::new("disk", config.pools.disk_threads);
    let originals = Originals::open(&staged.data, config.storage_url.as_deref(), disk)?;
    let mut tar = tar::Archive::new(BufReader::with_capacity(256 << 10, backup));
    let mut members = tar.entries()?;
    let label = file::read_label(&mut members)?;
    let loader = Loader::begin(&staged.database(), label.outline.clone()).await?;
    load(members, &loader, &originals).await?;

    let details = json!({"taken_at": label.taken_at, "head": label.head});
    audit::append(loader.complete().await?, MACHINE, "restored", ("archive", 0), details).await?;
    let publish = |name: &str| {
        if staged.data.join(name).exists() {
            fs::rename(staged.data.join(name), config.data.join(name))?;
        }
        File::open(&config.data)?.sync_all()
    };
    // No database may name an original that is not yet in place.
    publish("originals")?;
    loader.commit().await?;
    publish(crate::config::SQLITE_FILE)?;
    Ok(label)
}

async fn load(
    members: tar::Entries<'_, impl Read>,
    loader: &Loader,
    originals: &Originals,
) -> Result<()> {
    let keep =
        |files: Vec<Received>| try_join_all(files.into_iter().map(|file| originals.keep(file)));
    let (mut files, mut buffer) = (Vec::new(), vec![0; 128 << 10]);
    for member in members {
        let mut member = member?;
        let name = String::from_utf8_lossy(&member.path_bytes()).into_owned();
        if name.starts_with(TABLES) {
            let mut json = Vec::new();
            GzDecoder::new(member).read_to_end(&mut json)?;
            loader.load(serde_json::from_slice(&json)?).await?;
        } else if let Some(sha256) = name.strip_prefix(ORIGINALS).filter(|name| is_hash(name)) {
            let mut incoming = originals.incoming();
            while let count @ 1.. = member.read(&mut buffer)? {
                incoming.write(buffer[..count].to_vec().into()).await?;
            }
            let mut file = incoming.finish().await?;
            // One that was damaged before the backup comes back as it was, for `verify` to name.
            file.sha256 = sha256.to_owned();
            files.push(file);
        } else {
            bail!("it holds {name:?}, which this version does not know");
        }
        if files.len() == FILES_AT_ONCE {
            keep(std::mem::take(&mut files)).await?;
        }
    }
    keep(files).await?;
    Ok(())
}
