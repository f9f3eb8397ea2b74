//! The script runs in a set of traces, each kept once.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

use super::TestBudget;
use crate::data::{Data, DataView};
use crate::env::{Found, ReplayError};
use crate::explain::Names;
use crate::files::{self, FileError};
use crate::machine::{Evaluator, ScriptCall};
use crate::outcome::RunOutcome;
use crate::trace::{Role, Trace};
use crate::types::{Hash32, Params, Purpose, Script, ScriptHash};
use crate::validator::Validator;

/// How many traces are held in memory at once.
const BATCH: usize = 256;

/// A recorded test run, ready to be [reported](Self::report) on.
#[derive(Default)]
pub struct Recording {
    pub(super) runs: Vec<Run>,
    pub(super) tests: BTreeMap<Arc<str>, TestBudget>,
    /// By the hash under which they ran. Each trace has its own copy of a blueprint; one is kept.
    validators: HashMap<ScriptHash, Validator>,
    scripts: HashMap<ScriptHash, Script>,
    params: HashMap<Costing, Arc<Params>>,
    places: HashMap<RunKey, usize>,
}

/// Why there is no [`Recording`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RecordingError {
    /// A file or folder cannot be read, or is not a trace.
    #[error(transparent)]
    File(#[from] FileError),
    /// A folder holds no trace.
    #[error("there is no trace in {0}; record some with `PLUTUS_TEST_RECORD={0} cargo test`")]
    Empty(String),
    /// A trace does not replay.
    #[error("{}: {cause}", path.display())]
    Replay {
        /// Its file.
        path: PathBuf,
        /// The step that differs.
        cause: ReplayError,
    },
    /// No test's name has the text that was asked for.
    #[error("no recorded test has {0:?} in its name")]
    NoMatch(String),
}

/// One script on one set of arguments, however many tests ran it.
pub(super) struct Run {
    pub(super) call: ScriptCall,
    pub(super) params: Arc<Params>,
    pub(super) passed: bool,
    pub(super) cpu: u64,
    /// The purpose and the redeemer's constructor.
    pub(super) action: Arc<str>,
    /// The test that says most about it.
    pub(super) test: Arc<str>,
    standing: Standing,
    hash: ScriptHash,
    purpose: Purpose,
    /// The other scripts of its transaction, whose datums it may read.
    company: Vec<ScriptHash>,
}

/// How much a run means to its test, least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Unjudged,
    Control,
    Subject,
}

/// All that a script's run takes from the parameters.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Costing {
    model: Option<Hash32>,
    protocol: u32,
    most_cpu: u64,
    most_mem: u64,
}

#[derive(PartialEq, Eq, Hash)]
struct RunKey {
    script: ScriptHash,
    arguments: Vec<Data>,
    costing: Costing,
    /// The same arguments may fail under a lower limit.
    passed: bool,
}

struct Replayed {
    budget: TestBudget,
    runs: Vec<(Run, Option<Validator>)>,
}

impl Recording {
    /// Replays every trace in these files and folders, in parallel.
    ///
    /// # Errors
    /// If a path holds no trace, or a trace is unreadable or does not go as recorded.
    pub fn load<P: AsRef<Path>>(
        paths: impl IntoIterator<Item = P>,
    ) -> Result<Self, RecordingError> {
        Self::load_matching(paths, "")
    }

    /// [`load`](Self::load) for only the tests whose name contains `text`.
    ///
    /// # Errors
    /// As for [`load`](Self::load), and if there is no such test.
    pub fn load_matching<P: AsRef<Path>>(
        paths: impl IntoIterator<Item = P>,
        text: &str,
    ) -> Result<Self, RecordingError> {
        let mut files = Vec::new();
        for path in paths {
            let found = files::find(&path, &[Trace::SUFFIX])?;
            if found.is_empty() {
                return Err(RecordingError::Empty(path.as_ref().display().to_string()));
            }
            files.extend(found);
        }
        // How the files were spread over folders must not show in the report.
        files.sort_by(|a, b| a.file_name().cmp(&b.file_name()));
        let mut recording = Self::default();
        for batch in files.chunks(BATCH) {
            let replayed: Vec<_> = batch.par_iter().map(|path| replay(path, text)).collect();
            for test in replayed.into_iter().filter_map(Result::transpose) {
                recording.add(test?);
            }
        }
        if recording.tests.is_empty() {
            return Err(RecordingError::NoMatch(text.into()));
        }
        Ok(recording)
    }

    fn add(&mut self, Replayed { budget, runs }: Replayed) {
        (self.tests.entry(budget.name.as_str().into()))
            .and_modify(|known| known.merge(&budget))
            .or_insert(budget);
        for (mut run, validator) in runs {
            if let Some(validator) = validator {
                self.validators.entry(run.hash).or_insert(validator);
            }
            let key = run.key();
            if let Some(&place) = self.places.get(&key) {
                let known = &mut self.runs[place];
                if run.standing > known.standing {
                    (known.standing, known.test) = (run.standing, run.test);
                }
                continue;
            }
            run.call.script = self
                .scripts
                .entry(key.script)
                .or_insert(run.call.script)
                .clone();
            run.params = self
                .params
                .entry(key.costing.clone())
                .or_insert(run.params)
                .clone();
            self.places.insert(key, self.runs.len());
            self.runs.push(run);
        }
    }

    pub(super) fn validator_of(&self, run: &Run) -> Option<&Validator> {
        self.validators.get(&run.hash)
    }

    /// What the places in a run's arguments are called, apart from positions in lists.
    pub(super) fn names(&self, run: &Run) -> Names {
        let mut names = Names::of(&run.call).without_positions();
        if let Some(validator) = self.validator_of(run) {
            names = names.with_validator(validator, run.hash, run.purpose);
        }
        let holders = run
            .company
            .iter()
            .filter_map(|hash| self.validators.get_key_value(hash));
        holders.fold(names, |names, (&hash, holder)| {
            names.with_holder(holder, hash)
        })
    }
}

impl Run {
    /// Whether a test would fail if its verdict changed.
    pub(super) fn is_judged(&self) -> bool {
        self.standing > Standing::Unjudged
    }

    fn key(&self) -> RunKey {
        let Self { call, params, .. } = self;
        let model = call
            .script
            .language()
            .and_then(|language| params.cost_models.get(language));
        RunKey {
            script: call.script.hash(),
            arguments: call
                .leading
                .iter()
                .chain([&call.tx_info])
                .chain(&call.rest)
                .cloned()
                .collect(),
            costing: Costing {
                model: model.map(|model| model.fingerprint()),
                protocol: params.protocol_version.major,
                most_cpu: params.max_tx_units.cpu,
                most_mem: params.max_tx_units.mem,
            },
            passed: self.passed,
        }
    }
}

fn replay(path: &Path, wanted: &str) -> Result<Option<Replayed>, RecordingError> {
    let trace = Trace::load(path)?;
    if !trace.name().contains(wanted) {
        return Ok(None);
    }
    let test: Arc<str> = trace.name().into();
    let (mut budget, mut runs) = (TestBudget::named(trace.name()), Vec::new());
    let mut latest = None::<Arc<Params>>;
    for step in trace.replay().on(Evaluator::Own) {
        let step = step.map_err(|cause| RecordingError::Replay {
            path: path.into(),
            cause,
        })?;
        budget.count(&step);
        let Found::Transaction(outcome) = &step.found else {
            continue;
        };
        latest.take_if(|params| **params != *step.ledger.params());
        let params = latest.get_or_insert_with(|| Arc::new(step.ledger.params().clone()));
        let mut company: Vec<_> = outcome.runs().iter().map(RunOutcome::script_hash).collect();
        company.sort();
        company.dedup();
        runs.extend(outcome.runs().iter().map(|found| {
            let run = Run {
                call: found.run.call.clone(),
                params: params.clone(),
                passed: found.error().is_none(),
                cpu: found.budget().cpu,
                action: action(found).into(),
                test: test.clone(),
                standing: match step.role {
                    Some(Role::Expected) => Standing::Subject,
                    Some(Role::Control) => Standing::Control,
                    _ => Standing::Unjudged,
                },
                hash: found.script_hash(),
                purpose: found.pointer().purpose,
                company: company.clone(),
            };
            (run, found.validator.clone())
        }));
    }
    Ok(Some(Replayed { budget, runs }))
}

/// Such as `spend Buy`, or `mint` where the redeemer offers no choice.
fn action(found: &RunOutcome) -> String {
    let purpose = found.pointer().purpose;
    let chosen = || {
        let schema = found.redeemer_schema()?;
        schema.constructor(1)?;
        match found.stated_redeemer().view() {
            DataView::Constr(index, _) => schema.constructor(index),
            _ => None,
        }
    };
    chosen().map_or_else(
        || purpose.to_string(),
        |chosen| format!("{purpose} {}", chosen.name),
    )
}
