//! `sweep`, `levels`, `worth` and `rulings`.

use super::study::Study;
use crate::report::escape::flag;

use clap::Args;

use super::Failure;
use crate::scenario::expect::{METRICS, Metric};
use crate::study::{levels, rulings, sweep, worth};

#[derive(Args)]
#[command(after_help = "Examples:
  duelsim sweep scenarios/styles.toml styles.assassin.4.damage=0..6
  duelsim sweep scenarios/blocking-pool.toml moves.haymaker.cost=2..6 moves.haymaker.drain=0..4")]
pub struct SweepArgs {
    #[command(flatten)]
    study: Study,
    /// One or two paths, each with its values: PATH=0..6, PATH=0..20:5 or PATH=1D6,1D8
    #[arg(value_name = "PATH=VALUES", required = true, num_args = 1..=2, action = clap::ArgAction::Set)]
    ranges: Vec<String>,
    /// Whose score to show [default: the fighter whom the sweep moves most]
    #[arg(long, value_name = "NAME")]
    fighter: Option<String>,
    /// What to measure beside his score
    #[arg(long, value_name = "METRIC", value_parser = METRICS.map(|(word, _)| word))]
    metric: Option<String>,
    /// The move whose `use` to measure [default: each that he has]
    #[arg(long = "move", value_name = "NAME")]
    used: Option<String>,
}

impl SweepArgs {
    pub fn execute(&self) -> Result<(), Failure> {
        let ranges = self.ranges.iter().map(|range| range.parse()).collect::<Result<Vec<sweep::Range>, _>>()?;
        let own = [
            self.ranges.clone(),
            flag("fighter", &self.fighter),
            flag("metric", &self.metric),
            flag("move", &self.used),
        ]
        .concat();
        let metric = METRICS.iter().find(|(word, _)| Some(*word) == self.metric.as_deref()).map(|it| it.1);
        let (fighter, used) = (self.fighter.as_deref(), self.used.as_deref());
        self.study.answer("sweep", &own, |lab| match (metric, used) {
            (None, None) => sweep::sweep(lab, &ranges, fighter),
            _ => sweep::sweep_of(lab, &ranges, fighter, (metric.unwrap_or(Metric::Use), used)),
        })
    }
}

#[derive(Args)]
#[command(after_help = "Example:\n  duelsim levels scenarios/styles.toml --against Basic")]
pub struct LevelsArgs {
    #[command(flatten)]
    study: Study,
    /// The fighter in whose levels to measure the others [default: the first]
    #[arg(long, value_name = "NAME")]
    against: Option<String>,
}

impl LevelsArgs {
    pub fn execute(&self) -> Result<(), Failure> {
        self.study.answer("levels", &flag("against", &self.against), |lab| levels::levels(lab, self.against.as_deref()))
    }
}

#[derive(Args)]
#[command(after_help = "Example:\n  duelsim worth scenarios/styles.toml --fighter Basic --set levels=7-9")]
pub struct WorthArgs {
    #[command(flatten)]
    study: Study,
    /// Measure only this fighter; may be repeated
    #[arg(long, value_name = "NAME")]
    fighter: Vec<String>,
}

impl WorthArgs {
    pub fn execute(&self) -> Result<(), Failure> {
        self.study.answer("worth", &flag("fighter", &self.fighter), |lab| worth::worth(lab, &self.fighter))
    }
}

#[derive(Args)]
#[command(after_help = "Example:\n  duelsim rulings scenarios/styles.toml")]
pub struct RulingsArgs {
    #[command(flatten)]
    study: Study,
}

impl RulingsArgs {
    pub fn execute(&self) -> Result<(), Failure> {
        self.study.answer("rulings", &[], rulings::rulings)
    }
}
