//! A real server process, with a data folder and a database of its own.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;
use tokio::process::{Child, Command};
use uketori_store::{Db, Location};

use super::{Client, StandIn, eventually, uketori};

const ADMIN_TOKEN: &str = "a-token-for-the-test-suite";

/// It stands for its own client, which holds the admin token.
pub struct Server {
    /// `UKETORI_*` and other variables. Changes apply at the next start.
    pub settings: BTreeMap<String, String>,
    admin: Client,
    process: Option<Child>,
    folder: TempDir,
    is_tampered_with: AtomicBool,
}

impl Deref for Server {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.admin
    }
}

impl Server {
    pub async fn start() -> Self {
        Self::with(&[]).await
    }

    pub async fn with(settings: &[(&str, &str)]) -> Self {
        let mut server = Self::prepare(settings).await;
        server.run().await;
        server
    }

    pub async fn with_engine(engine: &StandIn, concurrency: &str) -> Self {
        let mut server = Self::prepare_with_engine(engine, concurrency).await;
        server.run().await;
        server
    }

    pub async fn prepare_with_engine(engine: &StandIn, concurrency: &str) -> Self {
        Self::prepare(&[
            ("UKETORI_ENGINE", "http"),
            ("UKETORI_ENGINE_URL", &engine.url),
            ("UKETORI_ENGINE_CONCURRENCY", concurrency),
        ])
        .await
    }

    /// A server that is not yet running.
    pub async fn prepare(settings: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        let data = folder.path().join("data").display().to_string();
        let cache = folder.path().join("cache").display().to_string();
        let database = new_database().await;
        let defaults = [
            ("UKETORI_DATA", data.as_str()),
            ("UKETORI_DATABASE_URL", &database),
            ("UKETORI_LISTEN", "127.0.0.1:0"),
            ("UKETORI_ADMIN_TOKEN", ADMIN_TOKEN),
            ("XDG_CACHE_HOME", &cache),
        ];
        let owned = |(name, value): &(&str, &str)| (name.to_string(), value.to_string());
        let settings = defaults.iter().chain(settings).map(owned).collect();
        Self {
            settings,
            admin: Client::new("", Some(ADMIN_TOKEN)),
            process: None,
            folder,
            is_tampered_with: false.into(),
        }
    }

    /// Starts the process. A restart keeps the address.
    pub async fn run(&mut self) {
        let log = std::fs::File::options().create(true).append(true).open(self.log_path()).unwrap();
        let before = self.log().len();
        let mut command = self.command();
        command.arg("serve").stdout(log.try_clone().unwrap()).stderr(log);
        let mut process = command.spawn().unwrap();
        let address = eventually("the server has started", async || {
            assert_eq!(process.try_wait().unwrap(), None, "the server stopped: {}", self.log());
            let log = self.log();
            Some(log[before..].split_once("serving at http://")?.1.split_once('\n')?.0.to_owned())
        })
        .await;
        self.admin.url = format!("http://{address}");
        self.settings.insert("UKETORI_LISTEN".into(), address);
        self.process = Some(process);
    }

    /// The program, with this server's settings.
    pub fn command(&self) -> Command {
        let mut command = uketori();
        command.envs(&self.settings);
        command
    }

    pub fn pid(&self) -> Pid {
        Pid::from_raw(self.process.as_ref().unwrap().id().unwrap() as i32).unwrap()
    }

    pub async fn stop(&mut self, signal: Signal) -> ExitStatus {
        kill_process(self.pid(), signal).unwrap();
        self.process.take().unwrap().wait().await.unwrap()
    }

    pub async fn kill_and_restart(&mut self) {
        self.stop(Signal::KILL).await;
        self.run().await;
    }

    pub fn data(&self) -> PathBuf {
        self.settings["UKETORI_DATA"].clone().into()
    }

    /// Spares it the verification that every other server passes at its end.
    pub fn expect_damage(&self) {
        self.is_tampered_with.store(true, Ordering::Relaxed);
    }

    /// Its database, to be changed behind its back.
    pub async fn database(&self) -> Db {
        self.expect_damage();
        let location = match self.settings["UKETORI_DATABASE_URL"].as_str() {
            "" => Location::Sqlite(self.data().join("uketori.db")),
            url => Location::Postgres(url.to_owned()),
        };
        Db::open(&location, 1).await.unwrap()
    }

    pub async fn sql(&self, script: impl Into<String>) {
        let script = script.into();
        self.database().await.write(async move |tx| tx.script(&script).await).await.unwrap();
    }

    /// All that the server has printed.
    pub fn log(&self) -> String {
        std::fs::read_to_string(self.log_path()).unwrap_or_default()
    }

    fn log_path(&self) -> PathBuf {
        self.folder.path().join("log")
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("the server's log:\n{}", self.log());
        } else if self.process.is_some() && !*self.is_tampered_with.get_mut() {
            let verified = self.command().arg("verify").as_std_mut().output().unwrap();
            assert!(verified.status.success(), "honest work left a fault: {verified:?}");
        }
    }
}

/// Empty for SQLite.
async fn new_database() -> String {
    let Ok(server) = std::env::var("UKETORI_TEST_POSTGRES") else { return String::new() };
    let (client, socket) = tokio_postgres::connect(&server, tokio_postgres::NoTls).await.unwrap();
    tokio::spawn(socket);
    let name = format!("test_{}", rand::random::<u64>());
    client.batch_execute(&format!("CREATE DATABASE {name}")).await.unwrap();
    format!("{}/{name}", server.rsplit_once('/').unwrap().0)
}
