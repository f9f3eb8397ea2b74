//! Putting a report together.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::code::Code;
use super::mutants::{Trial, trials};
use super::profile::profile;
use super::recording::Run;
use super::survey::Survey;
use super::unreached::unreached;
use super::{
    Fate, Kind, Mutant, Profile, Recording, Report, Score, Status, ValidatorReport, coverage,
};
use crate::machine::{Program, Site};
use crate::types::{Hash32, Script, ScriptHash, blake2b_256};
use crate::wording::counted;

/// How many runs are profiled.
const MOST_PROFILES: usize = 32;

/// The runs of one compiled validator, whatever its parameters.
struct Group<'r> {
    name: String,
    code: Code,
    runs: Vec<&'r Run>,
}

/// What instances of a validator share. Their terms have the same sites.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Template {
    parameters: u32,
    body: Hash32,
}

impl Recording {
    /// Coverage, budgets and profiles.
    pub fn report(&self) -> Report {
        self.build(None)
    }

    /// [`report`](Self::report) with mutants, which run in parallel. `progress` is told how many are
    /// done and how many there are.
    pub fn report_with_mutants(&self, progress: impl Fn(usize, usize) + Sync) -> Report {
        self.build(Some(&progress))
    }

    fn build(&self, progress: Option<&(dyn Fn(usize, usize) + Sync)>) -> Report {
        let groups = self.groups();
        let surveys: Vec<_> = groups
            .par_iter()
            .map(|group| Survey::of(self, &group.runs, &group.code))
            .collect();
        let mut validators: Vec<_> = groups
            .par_iter()
            .zip(&surveys)
            .map(|(group, survey)| group.report(survey))
            .collect();
        if let Some(progress) = progress {
            let all: Vec<_> = groups
                .iter()
                .zip(&surveys)
                .map(|(group, survey)| trials(survey, &group.code))
                .collect();
            let (done, total) = (AtomicUsize::new(0), all.iter().map(Vec::len).sum());
            let run = |trial: &Trial<'_>| {
                let mutant = trial.run();
                progress(done.fetch_add(1, Ordering::Relaxed) + 1, total);
                mutant
            };
            (validators.par_iter_mut().zip(&all)).for_each(|(validator, trials)| {
                validator.set_mutants(trials.par_iter().map(run).collect())
            });
        }
        let mut tests: Vec<_> = self.tests.values().cloned().collect();
        tests.sort_by(|a, b| b.peak().total_cmp(&a.peak()));
        let warnings = self.warnings(
            &validators,
            surveys.iter().map(|survey| survey.cut_short).sum(),
        );
        Report {
            coverage: validators.iter().map(|each| each.coverage).sum(),
            mutation: progress.map(|_| validators.iter().filter_map(|each| each.mutation).sum()),
            validators,
            tests,
            profiles: self.profiles(&groups),
            warnings,
        }
    }

    /// By name. A script that does not decode is in none.
    fn groups(&self) -> Vec<Group<'_>> {
        let scripts: HashMap<_, _> = self
            .runs
            .iter()
            .map(|run| (run.call.script.hash(), &run.call.script))
            .collect();
        let templates: HashMap<ScriptHash, _> = scripts
            .par_iter()
            .map(|(&hash, script)| (hash, Template::of(script)))
            .collect();
        let (mut members, mut places) =
            (Vec::<(Option<&str>, Vec<&Run>)>::new(), HashMap::default());
        for run in &self.runs {
            let Some(template) = templates[&run.call.script.hash()] else {
                continue;
            };
            let name = self.validator_of(run).map(|validator| validator.name());
            let place = *places.entry((name, template)).or_insert(members.len());
            if place == members.len() {
                members.push((name, Vec::new()));
            }
            members[place].1.push(run);
        }
        let mut namesakes = HashMap::<_, usize>::default();
        members
            .iter()
            .for_each(|(name, _)| *namesakes.entry(*name).or_default() += 1);
        let group = |(name, runs): (Option<&str>, Vec<_>)| {
            let script = &(runs[0] as &Run).call.script;
            let digits = hex::encode(&script.hash().0[..4]);
            let name = match name {
                Some(known) if namesakes[&name] == 1 => known.into(),
                Some(known) => format!("{known} ({digits})"),
                None => format!("script {digits}"),
            };
            Some(Group {
                name,
                code: Code::new(Program::of(script).ok()?),
                runs,
            })
        };
        let mut groups: Vec<_> = members.into_par_iter().filter_map(group).collect();
        groups.sort_by(|a, b| a.name.cmp(&b.name));
        groups
    }

    /// The costliest passing run of each action comes before any other.
    fn profiles(&self, groups: &[Group<'_>]) -> Vec<Profile> {
        let mut runs: Vec<_> = groups
            .iter()
            .flat_map(|group| group.runs.iter().map(move |&run| (group, run)))
            .collect();
        runs.sort_by_key(|(_, run)| Reverse(run.cpu));
        let mut actions = HashSet::default();
        let (first, others): (Vec<_>, Vec<_>) = runs
            .into_iter()
            .partition(|(group, run)| run.passed && actions.insert((&group.name, &run.action)));
        let chosen: Vec<_> = first
            .into_iter()
            .chain(others)
            .take(MOST_PROFILES)
            .collect();
        chosen
            .par_iter()
            .filter_map(|(group, run)| profile(&group.name, run, &self.names(run), &group.code))
            .collect()
    }

    fn warnings(&self, validators: &[ValidatorReport], cut_short: usize) -> Vec<String> {
        let failed: Vec<_> = self.tests.values().filter(|test| !test.ok).collect();
        let unjudged = self.runs.iter().filter(|run| !run.is_judged()).count();
        let warnings = [
            failed.first().map(|first| {
                format!(
                    "{} failed, such as {}",
                    counted(failed.len(), "test"),
                    first.name
                )
            }),
            (unjudged > 0).then(|| {
                format!(
                    "{} had no expectation that held, and can notice no mutant",
                    counted(unjudged, "run")
                )
            }),
            (cut_short > 0).then(|| {
                format!(
                    "{} cost too much to be followed to the end",
                    counted(cut_short, "run")
                )
            }),
            self.runs
                .is_empty()
                .then(|| "no validator ran in any test".into()),
        ];
        let unscored = validators.iter().filter(|each| each.coverage.total == 0);
        let unscored = unscored.map(|each| format!("no check of logic was found in {}", each.name));
        warnings.into_iter().flatten().chain(unscored).collect()
    }
}

impl Template {
    fn of(script: &Script) -> Option<Self> {
        let program = Program::of(script).ok()?;
        let tree = program.tree();
        let parameters = tree
            .applied_constants()
            .take_while(|constant| constant.value.is_data());
        let body = parameters.last().map_or(Site(0), |first| first.function);
        Some(Self {
            parameters: body.0,
            body: Hash32(blake2b_256(&[tree.show(body, usize::MAX).as_bytes()])),
        })
    }
}

impl Group<'_> {
    fn report(&self, survey: &Survey<'_>) -> ValidatorReport {
        let (checks, unreached) = (coverage::checks(survey), unreached(survey, &self.code));
        let logic = checks.iter().filter(|check| check.kind == Kind::Logic);
        let unseen = std::iter::repeat_n(false, unreached.iter().map(|code| code.checks).sum());
        let scripts = || self.runs.iter().map(|run| &run.call.script);
        let passed = self.runs.iter().filter(|run| run.passed).count();
        ValidatorReport {
            name: self.name.clone(),
            hashes: scripts()
                .map(Script::hash)
                .collect::<BTreeSet<_>>()
                .iter()
                .map(ToString::to_string)
                .collect(),
            size: scripts()
                .map(|script| script.as_bytes().len())
                .max()
                .unwrap_or(0),
            passed,
            failed: self.runs.len() - passed,
            coverage: Score::of(
                logic
                    .map(|check| check.status == Status::BothWays)
                    .chain(unseen),
            ),
            branches: coverage::branches(survey, &self.code),
            terms: coverage::terms(survey, &self.code),
            mutation: None,
            checks,
            unreached,
            mutants: Vec::new(),
        }
    }
}

impl ValidatorReport {
    fn set_mutants(&mut self, mut mutants: Vec<Mutant>) {
        mutants.sort_by(|a, b| (!a.is_gap(), &a.actions).cmp(&(!b.is_gap(), &b.actions)));
        let scored = mutants
            .iter()
            .filter(|mutant| mutant.fate != Fate::Equivalent);
        self.mutation = Some(Score::of(scored.map(|mutant| !mutant.is_gap())));
        self.mutants = mutants;
    }
}
