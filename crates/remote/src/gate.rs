//! The line in which calls wait for the limiter, and the figures that show it.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use metrics::{Counter, Gauge, Histogram, counter, gauge, histogram};
use serde::Serialize;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep, sleep_until};

use crate::fault::Kind;
use crate::limiter::{Limiter, Outcome, Pause, Ticket, Wait};
use crate::{Error, Service, Settings};

/// About how long a document is in hand outside its call, while it is claimed and its reply stored.
const HANDOVER_SECONDS: f64 = 0.05;
const MOST_IN_HANDOVER: usize = 256;

/// How an engine is doing at this moment.
#[derive(Debug, Clone, Serialize)]
pub struct Status {
    pub service: Service,
    pub in_flight: usize,
    pub limit: usize,
    /// Calls that wait for the limiter, or to be tried again.
    pub waiting: usize,
    /// Seconds that recent answers took.
    pub latency: Option<f64>,
    /// Attempts since the start, by how they ended.
    pub answered: u64,
    pub throttled: u64,
    pub failed: u64,
    pub paused: Option<Pause>,
}

pub(crate) struct Gate {
    service: Service,
    state: Mutex<State>,
    /// Held by the first in line, so that an ending call has only one to wake.
    front: tokio::sync::Mutex<()>,
    changed: Notify,
    queued: AtomicUsize,
    resting: AtomicUsize,
    meters: Meters,
}

struct State {
    limiter: Limiter,
    latency: Option<f64>,
    answered: u64,
    throttled: u64,
    failed: u64,
}

struct Meters {
    in_flight: Gauge,
    limit: Gauge,
    paused: Gauge,
    latency: Histogram,
    wait: Histogram,
    calls: Counter,
    throttles: Counter,
    failures: Counter,
}

/// One call's place among those in flight. Dropping it gives the place up.
pub(crate) struct Permit<'a> {
    gate: &'a Gate,
    pub ticket: Ticket,
}

/// Counts its holder for as long as it lives.
struct Counted<'a>(&'a AtomicUsize);

fn describe_metrics() {
    use metrics::{describe_counter, describe_gauge, describe_histogram};

    describe_gauge!("uketori_engine_calls_in_flight", "Calls in flight.");
    describe_gauge!("uketori_engine_limit", "The most calls allowed in flight now.");
    describe_gauge!("uketori_engine_paused", "1 while the engine is paused.");
    describe_histogram!("uketori_engine_latency_seconds", "Time that answered calls took.");
    describe_histogram!("uketori_engine_wait_seconds", "Time that calls waited for the limiter.");
    describe_counter!("uketori_engine_calls_total", "Attempts.");
    describe_counter!("uketori_engine_throttles_total", "Attempts refused as too many.");
    describe_counter!("uketori_engine_failures_total", "Attempts that failed otherwise.");
    describe_counter!("uketori_engine_connections_opened_total", "Connections opened.");
}

impl Gate {
    pub fn new(settings: &Settings) -> Self {
        describe_metrics();
        let labels = [("engine", settings.service.name())];
        let meters = Meters {
            in_flight: gauge!("uketori_engine_calls_in_flight", &labels),
            limit: gauge!("uketori_engine_limit", &labels),
            paused: gauge!("uketori_engine_paused", &labels),
            latency: histogram!("uketori_engine_latency_seconds", &labels),
            wait: histogram!("uketori_engine_wait_seconds", &labels),
            calls: counter!("uketori_engine_calls_total", &labels),
            throttles: counter!("uketori_engine_throttles_total", &labels),
            failures: counter!("uketori_engine_failures_total", &labels),
        };
        let limiter = Limiter::new(settings);
        meters.limit.set(limiter.limit() as f64);
        Self {
            service: settings.service,
            state: Mutex::new(State {
                limiter,
                latency: None,
                answered: 0,
                throttled: 0,
                failed: 0,
            }),
            front: tokio::sync::Mutex::default(),
            changed: Notify::new(),
            queued: AtomicUsize::new(0),
            resting: AtomicUsize::new(0),
            meters,
        }
    }

    /// Waits for a place, in the order of arrival. A paused engine turns the call away.
    pub async fn enter(&self) -> Result<Permit<'_>, Error> {
        let (_queued, arrived) = (Counted::new(&self.queued), Instant::now());
        let _front = self.front.lock().await;
        loop {
            match self.try_start() {
                Ok(ticket) => {
                    self.meters.wait.record(arrived.elapsed());
                    return Ok(Permit { gate: self, ticket });
                }
                Err(Wait::ForACallToEnd) => self.changed.notified().await,
                Err(Wait::Until(due)) => sleep_until(due).await,
                Err(Wait::Paused(Pause { code, message }, after)) => {
                    return Err(Error::Later { after, suspect: false, code, message });
                }
            }
        }
    }

    /// Waits before a retry, holding no place.
    pub async fn rest(&self, delay: Duration) {
        let _resting = Counted::new(&self.resting);
        sleep(delay).await;
    }

    pub fn with_limiter<T>(&self, task: impl FnOnce(&mut Limiter) -> T) -> T {
        task(&mut self.lock().limiter)
    }

    pub fn share_with(&self, nodes: usize) {
        let limiter = &mut self.lock().limiter;
        limiter.share_with(nodes);
        self.meters.limit.set(limiter.limit() as f64);
        self.changed.notify_one();
    }

    pub fn appetite(&self) -> usize {
        let State { limiter, latency, .. } = &*self.lock();
        let limit = limiter.limit();
        let in_handover =
            latency.map_or(0, |seconds| (limit as f64 * HANDOVER_SECONDS / seconds) as usize);
        let spare = limit / 2 + 4 + in_handover.min(MOST_IN_HANDOVER);
        match limiter.pause(Instant::now()) {
            None => limit.saturating_add(spare + self.resting.load(Relaxed).min(limit)),
            Some((_, Duration::ZERO)) => limiter.in_flight() + usize::from(!limiter.is_probing()),
            Some(_) => 0,
        }
    }

    pub fn status(&self) -> Status {
        let State { limiter, latency, answered, throttled, failed } = &*self.lock();
        Status {
            service: self.service,
            in_flight: limiter.in_flight(),
            limit: limiter.limit(),
            waiting: self.queued.load(Relaxed) + self.resting.load(Relaxed),
            latency: *latency,
            answered: *answered,
            throttled: *throttled,
            failed: *failed,
            paused: limiter.pause(Instant::now()).map(|(pause, _)| pause.clone()),
        }
    }

    fn try_start(&self) -> Result<Ticket, Wait> {
        let limiter = &mut self.lock().limiter;
        let ticket = limiter.start(Instant::now())?;
        self.meters.in_flight.set(limiter.in_flight() as f64);
        self.meters.calls.increment(1);
        Ok(ticket)
    }

    fn finish(&self, ticket: Ticket, outcome: Outcome) {
        let mut state = self.lock();
        self.count(&mut state, &outcome);
        let (limiter, now) = (&mut state.limiter, Instant::now());
        let was_paused = limiter.pause(now).is_some();
        limiter.finish(ticket, outcome, now);
        match (was_paused, limiter.pause(now)) {
            (false, Some((pause, _))) => tracing::warn!(pause.code, "{}", pause.message),
            (true, None) => tracing::info!("The OCR service is answering again."),
            _ => {}
        }
        self.meters.in_flight.set(limiter.in_flight() as f64);
        self.meters.limit.set(limiter.limit() as f64);
        self.meters.paused.set(u8::from(limiter.pause(now).is_some()));
        drop(state);
        self.changed.notify_one();
    }

    fn count(&self, state: &mut State, outcome: &Outcome) {
        match outcome {
            Outcome::Answered(latency) => {
                state.answered += 1;
                if let Some(seconds) = latency.map(|latency| latency.as_secs_f64()) {
                    self.meters.latency.record(seconds);
                    state.latency = Some(0.9 * state.latency.unwrap_or(seconds) + 0.1 * seconds);
                }
            }
            Outcome::Failed(fault) if fault.kind == Kind::Throttled => {
                state.throttled += 1;
                self.meters.throttles.increment(1);
            }
            Outcome::Failed(_) => {
                state.failed += 1;
                self.meters.failures.increment(1);
            }
            Outcome::Abandoned => {}
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Permit<'_> {
    pub fn finish(self, outcome: Outcome) {
        let permit = std::mem::ManuallyDrop::new(self);
        permit.gate.finish(permit.ticket, outcome);
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        self.gate.finish(self.ticket, Outcome::Abandoned);
    }
}

impl<'a> Counted<'a> {
    fn new(count: &'a AtomicUsize) -> Self {
        count.fetch_add(1, Relaxed);
        Self(count)
    }
}

impl Drop for Counted<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}
