//! Watched folders, and `uketori upload`.

use std::fs;
use std::io::Write;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::time::{Duration, SystemTime};

use tempfile::TempDir;

use super::files::{invoice, number};
use super::*;
use crate::support::sample;

async fn watching(folder: &Path, more: &str) -> Server {
    let path = folder.display();
    configured(&format!(
        "[[folder]]\nname = 'scanner'\npath = '{path}'\npoll_seconds = 0.1\n{more}"
    ))
    .await
}

async fn until_gone(path: &Path) {
    eventually("the file is moved", async || (!path.exists()).then_some(())).await;
}

/// Waits until the folder has been looked into several times more.
async fn until_looked_into(server: &Server) {
    for _ in 0..4 {
        let before = until_source_has(server, None).await;
        eventually("it looks again", async || {
            (until_source_has(server, None).await != before).then_some(())
        })
        .await;
    }
}

fn write_dated(path: &Path, bytes: &[u8], seconds: u64) {
    fs::write(path, bytes).unwrap();
    let time = SystemTime::UNIX_EPOCH + Duration::from_secs(seconds);
    fs::File::open(path).unwrap().set_modified(time).unwrap();
}

#[tokio::test]
async fn a_file_whose_writer_pauses_is_stored_once_and_whole() {
    let folder = TempDir::new().unwrap();
    let mut server = watching(folder.path(), "").await;
    server.run().await;
    let (path, pdf) = (folder.path().join("scan.pdf"), sample("ja-invoice.pdf"));
    let mut file = fs::File::create(&path).unwrap();
    for piece in pdf.chunks(pdf.len() / 2 + 1) {
        until_looked_into(&server).await;
        assert!(documents(&server).await.is_empty());
        file.write_all(piece).unwrap();
    }
    until_gone(&path).await;

    let [document] = &documents(&server).await[..] else { panic!("expected one document") };
    assert_eq!([&document["state"], &document["source"]], ["read", "scanner"]);
    assert_eq!(original(&server, document).await, pdf);
    let day = folder.path().join("uketori-done").read_dir().unwrap().next().unwrap().unwrap();
    assert_eq!(fs::read(day.path().join("scan.pdf")).unwrap(), pdf);

    // A scanner uses its names again.
    fs::write(&path, invoice(2)).unwrap();
    until_gone(&path).await;
    assert_eq!(documents(&server).await.len(), 2);
    assert_eq!(fs::read(day.path().join("scan.pdf")).unwrap(), pdf);
}

#[tokio::test]
async fn a_file_that_its_writer_still_held_when_it_was_moved_is_taken_again() {
    let folder = TempDir::new().unwrap();
    let mut server = watching(folder.path(), "").await;
    server.run().await;
    let (path, longer) = (folder.path().join("scan.pdf"), sample("ja-invoice.pdf"));
    let mut file = fs::File::create(&path).unwrap();
    file.write_all(&invoice(1)).unwrap();
    until_gone(&path).await;

    file.set_len(0).unwrap();
    file.write_all_at(&longer, 0).unwrap();
    let newest = eventually("it is taken again", async || {
        documents(&server).await.into_iter().find(|document| document["id"] == 2)
    })
    .await;
    assert_eq!(original(&server, &newest).await, longer);
}

#[tokio::test]
async fn every_file_is_taken_or_logged_once() {
    let folder = TempDir::new().unwrap();
    let path = |name| folder.path().join(name);
    fs::create_dir(path("2023")).unwrap();
    write_dated(&path("2023/old.pdf"), &invoice(1), 1_700_000_000);
    fs::write(path("a.pdf"), invoice(2)).unwrap();
    fs::write(path("cut.pdf"), &invoice(3)[..500]).unwrap();
    fs::write(path("huge.pdf"), vec![7; 2 << 20]).unwrap();
    fs::write(path("Thumbs.db"), "thumbnails").unwrap();
    let mut server = watching(folder.path(), "patience_seconds = 1").await;
    server.settings.insert("UKETORI_GO_LIVE".into(), "2024-01-01".into());
    server.settings.insert("UKETORI_MAX_FILE_MB".into(), "1".into());
    server.run().await;
    until_gone(&path("cut.pdf")).await;
    until_gone(&path("a.pdf")).await;
    fs::write(path("again.pdf"), invoice(2)).unwrap();
    until_gone(&path("again.pdf")).await;
    server.kill_and_restart().await;
    until_looked_into(&server).await;

    assert_eq!(invoice_numbers(&server).await, [number(1), number(2)]);
    assert_eq!(named(&server, "2023/old.pdf").await["archived"], true);
    assert_eq!(named(&server, "a.pdf").await["archived"], false);
    assert_eq!(named(&server, "cut.pdf").await["error"]["code"], "damaged_file");
    let log = ["Thumbs.db: system_file", "again.pdf: already_received", "huge.pdf: too_large"];
    assert_eq!(logged(&server).await, log);
    assert!(path("huge.pdf").exists());
    assert!(server.get("/metrics").await.text().contains("uketori_left_behind 1"));
}

#[tokio::test]
async fn without_a_go_live_date_an_old_file_is_not_taken_for_unpaid() {
    let folder = TempDir::new().unwrap();
    write_dated(&folder.path().join("old.pdf"), &invoice(1), 1_700_000_000);
    fs::write(folder.path().join("new.pdf"), invoice(2)).unwrap();
    let mut server = watching(folder.path(), "").await;
    server.run().await;
    for (name, is_doubted) in [("old.pdf", true), ("new.pdf", false)] {
        until_gone(&folder.path().join(name)).await;
        let document = server.settled(named(&server, name).await["id"].as_i64().unwrap()).await;
        let findings = document["invoices"][0]["findings"].to_string();
        assert_eq!(findings.contains("over a month"), is_doubted, "{findings}");
    }
}

#[tokio::test]
async fn a_folder_that_is_away_or_blocked_shows_until_it_is_mended() {
    let mount = TempDir::new().unwrap();
    let share = mount.path().join("share");
    let mut server = watching(&share, "").await;
    server.run().await;
    until_source_has(&server, Some("folder_unreadable")).await;

    fs::create_dir(&share).unwrap();
    std::os::unix::fs::symlink("nowhere", share.join("uketori-done")).unwrap();
    fs::write(share.join("a.pdf"), invoice(1)).unwrap();
    until_source_has(&server, Some("file_not_moved")).await;

    fs::remove_file(share.join("uketori-done")).unwrap();
    until_gone(&share.join("a.pdf")).await;
    until_source_has(&server, None).await;
    assert_eq!(invoice_numbers(&server).await, [number(1)]);
    assert!(logged(&server).await.is_empty());
}

#[tokio::test]
async fn upload_goes_on_after_a_bad_file_and_is_safe_to_run_again() {
    let settings = [("UKETORI_GO_LIVE", "2024-01-01"), ("UKETORI_MAX_FILE_MB", "1")];
    let (server, folder) = (Server::with(&settings).await, TempDir::new().unwrap());
    fs::write(folder.path().join("請求書 \"1\".pdf"), invoice(1)).unwrap();
    write_dated(&folder.path().join("old.pdf"), &invoice(2), 1_700_000_000);
    fs::write(folder.path().join("huge.pdf"), vec![7; 20 << 20]).unwrap();
    fs::write(folder.path().join(".DS_Store"), "").unwrap();
    for summary in
        ["2 new, 0 already received, 1 not sent\n", "0 new, 2 already received, 1 not sent\n"]
    {
        let output = server.command().arg("upload").arg(folder.path()).output().await.unwrap();
        let complaint = String::from_utf8(output.stderr).unwrap();
        assert!(complaint.contains("huge.pdf") && complaint.contains("1 MB"), "{complaint}");
        assert_eq!(String::from_utf8(output.stdout).unwrap(), summary);
        assert_eq!(output.status.code(), Some(1));
    }
    assert_eq!(named(&server, "請求書 \"1\".pdf").await["archived"], false);
    assert_eq!(named(&server, "old.pdf").await["archived"], true);
}
