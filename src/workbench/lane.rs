//! Long work, one job at a time. A job ends when a newer one comes, when nobody listens, or when its time is up.

use std::convert::Infallible;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, mpsc};
use std::task::Poll;
use std::time::{Duration, Instant};

use futures_util::{Stream, stream};
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use crate::evaluator::{Evaluator, Progress, lock};

/// How often a job tells of its progress.
const PULSE: Duration = Duration::from_millis(100);

type Work = Box<dyn FnOnce() + Send>;

pub struct Lane {
    evaluator: Evaluator,
    /// The number of the one job that is wanted. The evaluator is stopped and resumed only under this lock.
    wanted: Arc<Mutex<u64>>,
    queue: mpsc::Sender<Work>,
    patience: Duration,
}

/// What a job works with.
pub struct Job {
    pub evaluator: Evaluator,
    lines: UnboundedSender<String>,
}

/// Stops its job when it is dropped, as it is with the response when a tab closes.
struct Interest {
    number: u64,
    wanted: Arc<Mutex<u64>>,
    evaluator: Evaluator,
}

fn line(message: &Value) -> String {
    format!("{message}\n")
}

impl Lane {
    /// It has threads of its own, since one stage of an evaluator keeps all of a pool's threads until it ends.
    pub fn new(threads: usize, evaluator: &Evaluator, patience: Duration) -> io::Result<Lane> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(io::Error::other)?;
        let (queue, jobs) = mpsc::channel::<Work>();
        let work_through =
            move || jobs.iter().for_each(|job| drop(catch_unwind(AssertUnwindSafe(|| pool.install(job)))));
        std::thread::Builder::new().spawn(work_through)?;
        Ok(Lane { evaluator: evaluator.for_new_asker(), wanted: Arc::default(), queue, patience })
    }

    /// Gives the lines that the job tells.
    pub fn start<W: FnOnce(&Job) + Send + 'static>(
        &self,
        work: W,
    ) -> impl Stream<Item = Result<String, Infallible>> + use<W> {
        let number = {
            let mut wanted = lock(&self.wanted);
            self.evaluator.cancel();
            *wanted += 1;
            *wanted
        };
        let (lines, mut told) = unbounded_channel();
        let (wanted, mut evaluator) = (Arc::clone(&self.wanted), self.evaluator.clone());
        evaluator.progress = Arc::new(Meter { lines: lines.clone(), stage: Mutex::new(Stage::new("", 1)) });
        let job = move || {
            let is_wanted = Some(lock(&wanted)).filter(|wanted| **wanted == number).map(|_held| evaluator.resume());
            if is_wanted.is_some() {
                work(&Job { evaluator, lines });
            }
        };
        self.queue.send(Box::new(job)).ok();

        let mut interest =
            Some(Interest { number, wanted: Arc::clone(&self.wanted), evaluator: self.evaluator.clone() });
        let (mut deadline, minutes) = (Box::pin(tokio::time::sleep(self.patience)), self.patience.as_secs() / 60);
        stream::poll_fn(move |context| {
            if interest.is_none() {
                Poll::Ready(None)
            } else if deadline.as_mut().poll(context).is_ready() {
                interest = None;
                let why =
                    format!("the work was stopped after {minutes} minutes: ask for less, or use the command line");
                Poll::Ready(Some(Ok(line(&json!({ "refusal": [why] })))))
            } else {
                told.poll_recv(context).map(|line| line.map(Ok))
            }
        })
    }
}

impl Drop for Interest {
    fn drop(&mut self) {
        let mut wanted = lock(&self.wanted);
        if *wanted == self.number {
            *wanted += 1;
            self.evaluator.cancel();
        }
    }
}

impl Job {
    pub fn tell(&self, message: &Value) {
        self.lines.send(line(message)).ok();
    }
}

struct Meter {
    lines: UnboundedSender<String>,
    stage: Mutex<Stage>,
}

struct Stage {
    name: String,
    steps: u64,
    done: u64,
    told: Instant,
}

impl Stage {
    fn new(name: &str, steps: u64) -> Stage {
        Stage { name: name.to_owned(), steps: steps.max(1), done: 0, told: Instant::now() }
    }
}

impl Meter {
    fn tell(&self, stage: &mut Stage) {
        stage.told = Instant::now();
        let share = stage.done as f64 / stage.steps as f64;
        self.lines.send(line(&json!({ "progress": { "stage": stage.name, "share": share } }))).ok();
    }
}

impl Progress for Meter {
    fn begin(&self, name: &str, steps: u64) {
        let mut stage = lock(&self.stage);
        let before = std::mem::replace(&mut *stage, Stage::new(name, steps));
        stage.told = before.told;
        if before.name != name {
            self.tell(&mut stage);
        }
    }

    fn advance(&self, steps: u64) {
        let mut stage = lock(&self.stage);
        stage.done += steps;
        if stage.told.elapsed() > PULSE {
            self.tell(&mut stage);
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::StreamExt;

    use super::*;
    use crate::evaluator::Request;
    use crate::scenario::Draft;

    #[test]
    fn a_job_is_stopped_when_its_time_is_up() {
        let (lane, (ending, ended)) =
            (Lane::new(1, &Evaluator::default(), Duration::from_millis(500)).unwrap(), mpsc::channel());
        let endless = move |job: &Job| {
            let scenario =
                Draft::parse("", "system = 'blocking-pool'\nfighters = { A = {}, B = {} }").unwrap().resolve();
            let odds = job.evaluator.odds("playing", &scenario.unwrap().matchups, &Request::sample(1 << 40, 1));
            ending.send(odds.is_err_and(|error| error.is_cancelled())).unwrap();
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
        let lines: Vec<_> = runtime.block_on(async { lane.start(endless).collect().await });
        assert!(lines.last().unwrap().as_ref().unwrap().contains("the work was stopped"));
        // A job that had not begun by then is dropped.
        assert_ne!(ended.recv(), Ok(false));
    }
}
