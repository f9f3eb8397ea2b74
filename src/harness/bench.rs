//! Criterion benchmarks of the registered tests.

use std::sync::Arc;
use std::time::Duration;

use criterion::measurement::{Measurement, ValueFormatter};
use criterion::{Criterion, SamplingMode, Throughput};

use super::budget::Meter;
use super::{ScenarioTest, scenarios};
use crate::env::Session;
use crate::wording::grouped;

const SAMPLES: usize = 10;

/// Criterion's statistics divide by the spread of the samples, and fail when there is none. So the
/// samples of an exact figure get 1 to [`SAMPLES`] times this added, which rounding takes off again.
const SPREAD: f64 = 1e-3;

/// Benchmarks every `#[scenario]` test in this binary that is not ignored, taking criterion's
/// command-line options. It is the whole `main` of a bench that includes the tests' modules:
///
/// ```no_run
/// plutus_test::harness::bench_scenarios();
/// ```
///
/// Each test gives `time/NAME`, and the exact `cpu/NAME`, `mem/NAME` and `fee/NAME` of its steps
/// together. A property or a stateful test runs one input, always the same.
///
/// # Panics
/// If a test fails, or there is none.
pub fn bench_scenarios() {
    let tests: Vec<_> = scenarios()
        .into_iter()
        .filter(|test| !test.options.ignored)
        .collect();
    assert!(
        !tests.is_empty(),
        "this binary has no `#[scenario]`; include the tests with `#[path = \"..\"] mod tests;`"
    );
    let brisk = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1));
    let mut criterion = brisk.configure_from_args();
    let mut group = criterion.benchmark_group("time");
    for test in &tests {
        let session = Arc::new(Session {
            name: Some(test.name()),
            ..Session::silent()
        });
        group.bench_function(test.name_within_crate(), |bencher| {
            test.benchmarked(&session, |run| bencher.iter(run))
        });
    }
    group.finish();
    criterion.final_summary();

    let mut criterion = criterion.without_plots().with_measurement(Exact::Cpu);
    for figure in [Exact::Cpu, Exact::Mem, Exact::Fee] {
        criterion = criterion.with_measurement(figure);
        bench_exact(&mut criterion, figure, &tests);
    }
}

fn bench_exact(criterion: &mut Criterion<Exact>, figure: Exact, tests: &[&ScenarioTest]) {
    let mut group = criterion.benchmark_group(figure.name());
    group
        .sampling_mode(SamplingMode::Flat)
        .sample_size(SAMPLES)
        .nresamples(2_000)
        .noise_threshold(f64::EPSILON);
    group
        .warm_up_time(Duration::from_millis(5))
        .measurement_time(Duration::from_millis(100));
    for test in tests {
        let meter = Arc::new(Meter::default());
        let session = Arc::new(Session {
            name: Some(test.name()),
            listeners: vec![meter.clone()],
            ..Session::silent()
        });
        let mut sample = 0;
        group.bench_function(test.name_within_crate(), |bencher| {
            sample = sample % SAMPLES + 1;
            test.benchmarked(&session, |run| {
                let measure = |_| {
                    run();
                    figure.read(&meter) as f64
                };
                bencher.iter_custom(|runs| {
                    (0..runs).map(measure).sum::<f64>() + runs as f64 * sample as f64 * SPREAD
                });
            });
        });
    }
}

/// A figure that is the same on every run and every machine.
#[derive(Clone, Copy)]
enum Exact {
    Cpu,
    Mem,
    Fee,
}

impl Exact {
    fn name(self) -> &'static str {
        match self {
            Self::Cpu => "cpu",
            Self::Mem => "mem",
            Self::Fee => "fee",
        }
    }

    fn unit(self) -> &'static str {
        if let Self::Fee = self {
            "lovelace"
        } else {
            self.name()
        }
    }

    fn read(self, meter: &Meter) -> u64 {
        let steps = meter.take().steps.into_iter();
        let amounts = steps.map(|step| match self {
            Self::Cpu => step.cpu,
            Self::Mem => step.mem,
            Self::Fee => step.fee,
        });
        amounts.fold(0, u64::saturating_add)
    }
}

/// Figures come from `iter_custom`, so there is nothing to start or stop.
impl Measurement for Exact {
    type Intermediate = ();
    type Value = f64;

    fn start(&self) {}

    fn end(&self, (): ()) -> f64 {
        self.zero()
    }

    fn add(&self, one: &f64, other: &f64) -> f64 {
        one + other
    }

    fn zero(&self) -> f64 {
        0.0
    }

    fn to_f64(&self, value: &f64) -> f64 {
        *value
    }

    fn formatter(&self) -> &dyn ValueFormatter {
        self
    }
}

impl ValueFormatter for Exact {
    fn format_value(&self, value: f64) -> String {
        format!("{} {}", grouped(value.round()), self.unit())
    }

    fn scale_values(&self, _: f64, values: &mut [f64]) -> &'static str {
        self.scale_for_machines(values)
    }

    fn scale_throughputs(&self, _: f64, _: &Throughput, values: &mut [f64]) -> &'static str {
        self.scale_for_machines(values)
    }

    fn scale_for_machines(&self, values: &mut [f64]) -> &'static str {
        values.iter_mut().for_each(|value| *value = value.round());
        self.unit()
    }
}
