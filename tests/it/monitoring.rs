//! The metrics, and the dashboard and alerts that are built on them.

use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Behaviour, Sample, Server, StandIn, eventually, scan};

const ALERTS: &str = include_str!("../../packaging/alerts.yml");
const DASHBOARD: &str = include_str!("../../packaging/dashboard.json");

fn promtool(check: &str, text: &str) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let mut command = Command::new("promtool");
    command.args(["check", check]).stdin(Stdio::from(file.reopen().unwrap()));
    let output = command.args((check == "rules").then_some(file.path())).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[tokio::test]
async fn the_dashboard_and_the_alerts_use_only_metrics_that_exist() {
    let engine = StandIn::start(Behaviour::AnswerAfter(Duration::ZERO)).unwrap();
    let mut server = Server::prepare_with_engine(&engine, "auto").await;
    let settings = server.data().with_file_name("uketori.toml");
    std::fs::write(&settings, "[[folder]]\nname = 'scanner'\npath = '/nowhere'").unwrap();
    server.settings.insert("UKETORI_CONFIG".into(), settings.display().to_string());
    server.run().await;
    server.read("scan.jpg", scan(&Sample::new(1, 1))).await;
    let metrics = server.get("/metrics").await.text();
    promtool("metrics", &metrics);
    assert!(metrics.contains("uketori_documents{state=\"read\"} 1\n"), "{metrics}");

    promtool("rules", ALERTS);
    let dashboard: Value = serde_json::from_str(DASHBOARD).unwrap();
    let panels = dashboard["panels"].as_array().unwrap().iter();
    let queries = panels.flat_map(|panel| panel["targets"].as_array().unwrap());
    let rule = |(index, query): (usize, &Value)| json!({"record": format!("q{index}"), "expr": query["expr"]});
    let rules: Vec<_> = queries.enumerate().map(rule).collect();
    promtool("rules", &json!({"groups": [{"name": "dashboard", "rules": rules}]}).to_string());

    let words = |text: &'static str| text.split(|c: char| !c.is_alphanumeric() && c != '_');
    for name in words(ALERTS).chain(words(DASHBOARD)).filter(|word| word.starts_with("uketori_")) {
        let is_sample = |line: &str| line.split(['{', ' ']).next() == Some(name);
        assert!(metrics.lines().any(is_sample), "{name} is not in /metrics");
    }
}

#[tokio::test]
async fn the_status_names_a_slow_engine_and_json_logs_pair_each_call() {
    let engine = StandIn::start(Behaviour::Hold).unwrap();
    let mut server = Server::prepare_with_engine(&engine, "2").await;
    let logs = [("UKETORI_LOG_JSON", "true"), ("UKETORI_LOG_LEVEL", "debug")];
    server.settings.extend(logs.map(|(name, value)| (name.into(), value.into())));
    server.run().await;
    for serial in 0..5 {
        server.upload("scan.jpg", scan(&Sample::new(1, serial))).await;
    }
    eventually("the engine is named", async || {
        let status = server.get("/api/v1/status").await.ok();
        let now = status["load"].as_array().unwrap().last()?.clone();
        (status["bottleneck"] == "engine" && now["in_flight"] == 2 && now["backlog"] == 5)
            .then_some(())
    })
    .await;

    engine.set(Behaviour::AnswerAfter(Duration::ZERO));
    server.idle().await;
    let log = server.log();
    let lines = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let mut calls: Vec<_> = lines.filter_map(|line| line["id"].as_u64()).collect();
    calls.sort_unstable();
    assert_eq!(calls.chunk_by(u64::eq).map(<[_]>::len).collect::<Vec<_>>(), [2; 5], "{log}");
}
