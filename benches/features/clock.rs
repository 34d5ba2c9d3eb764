//! Times steps, and prints two runs side by side.

use std::time::{Duration, Instant};

use tokio::process::Command;

use crate::support::{Client, Reply};

const VIEWS: usize = 5;

#[derive(Clone, Copy, PartialEq)]
pub enum Through {
    Cli,
    Api,
    Page,
}

#[derive(Default)]
pub struct Clock(Vec<(&'static str, Through, Duration)>);

impl Clock {
    pub async fn time<T>(
        &mut self,
        feature: &'static str,
        through: Through,
        step: impl Future<Output = T>,
    ) -> T {
        let started = Instant::now();
        let outcome = step.await;
        self.0.push((feature, through, started.elapsed()));
        outcome
    }

    /// Returns what the command prints.
    pub async fn command(&mut self, feature: &'static str, command: &mut Command) -> String {
        self.time(feature, Through::Cli, printed(command)).await
    }

    /// The median time of each address, which changes nothing.
    pub async fn view(&mut self, feature: &'static str, client: &Client, paths: &[&str]) {
        for path in paths {
            let mut times = Vec::new();
            for _ in 0..VIEWS {
                let started = Instant::now();
                succeeded(client.get(path).await);
                times.push(started.elapsed());
            }
            times.sort_unstable();
            let through = if path.starts_with("/api") { Through::Api } else { Through::Page };
            self.0.push((feature, through, times[VIEWS / 2]));
        }
    }

    fn milliseconds(&self, feature: &str, through: Through) -> Option<String> {
        let (.., time) = self.0.iter().find(|step| (step.0, step.1) == (feature, through))?;
        Some(format!("{:.0}", (time.as_secs_f64() * 1000.).ceil()))
    }

    pub fn print_beside(&self, larger: &Self) {
        println!(
            "| Milliseconds, usual → ten times | CLI | API | Page |\n| --- | --- | --- | --- |"
        );
        for (index, &(feature, ..)) in self.0.iter().enumerate() {
            if self.0[..index].iter().all(|earlier| earlier.0 != feature) {
                let cells = [Through::Cli, Through::Api, Through::Page].map(|through| {
                    let [usual, large] =
                        [self, larger].map(|run| run.milliseconds(feature, through));
                    usual.zip(large).map(|(usual, large)| format!("{usual} → {large}"))
                });
                println!("| {feature} | {} |", cells.map(Option::unwrap_or_default).join(" | "));
            }
        }
    }
}

pub async fn printed(command: &mut Command) -> String {
    let output = command.output().await.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// A form that has worked answers with a redirect.
#[track_caller]
pub fn succeeded(reply: Reply) -> Reply {
    assert!(reply.status < 400, "{}: {}", reply.status, reply.text());
    reply
}
