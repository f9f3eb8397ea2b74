//! The evaluator beside `amaru-uplc` and `uplc`: on the Plutus validation benchmark, on loops
//! around the costly builtins, and on two threads.
//!
//! The peers decode and evaluate. `warm` starts from a loaded program and `cold` from the bytes.
//! Every run is metered, and every result is checked.

use std::time::Instant;

use amaru_uplc::arena::Arena;
use amaru_uplc::binder::DeBruijn;
use amaru_uplc::machine::PlutusVersion;
use plutus_test::machine::{Evaluation, Program};
use plutus_test::types::{Budget, Language, Params};
use uplc::ast::{FakeNamedDeBruijn, NamedDeBruijn};
use uplc::machine::cost_model::ExBudget;

use crate::machine_loops::loops;
use crate::support::{corpus_files, geometric_mean, race};

/// A program, with what `uplc` makes of it.
struct Case {
    name: String,
    flat: Vec<u8>,
    loaded: Program,
    budget: Budget,
}

struct Timing {
    warm: f64,
    cold: f64,
    amaru: f64,
    uplc: f64,
}

pub(crate) fn run() {
    let params = Params::mainnet();
    let cases = validators(&params);
    let mut arena = new_arena();
    let timings: Vec<_> = (cases.iter())
        .map(|case| case.time(&params, &mut arena))
        .collect();

    let micros = |of: fn(&Timing) -> f64| 1e6 * geometric_mean(timings.iter().map(of));
    let (warm, cold) = (micros(|each| each.warm), micros(|each| each.cold));
    let (amaru, uplc) = (micros(|each| each.amaru), micros(|each| each.uplc));
    println!(
        "machine: {} programs, geometric mean in microseconds: \
         warm {warm:.1}, cold {cold:.1}, amaru-uplc {amaru:.1}, uplc {uplc:.1}",
        timings.len()
    );
    println!("ratio machine-warm {:.2}", amaru / warm);
    println!("ratio machine-cold {:.2}", amaru / cold);
    println!("ratio machine-warm-uplc {:.2}", uplc / warm);
    let leads = timings.iter().map(|each| each.amaru / each.warm);
    let (lead, worst) = (leads.zip(&cases))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .expect("a program");
    println!("ratio machine-warm-worst {lead:.2} ({})", worst.name);
}

/// Big integers, cryptography, bits and values. All three machines start from the bytes.
pub(crate) fn builtins() {
    let (params, mut arena) = (Params::mainnet(), new_arena());
    for (name, program) in loops() {
        let flat = program.to_flat().expect("no BLS12-381 constant");
        let timing = Case::new(name.into(), flat, &params).time(&params, &mut arena);
        println!(
            "ratio machine-{name} {:.2} (uplc {:.2}; ours takes {:.0} microseconds)",
            timing.amaru / timing.cold,
            timing.uplc / timing.cold,
            1e6 * timing.cold
        );
    }
}

/// The runs a second of two threads that share the loaded programs, over those of one.
pub(crate) fn threads() {
    const PASSES: usize = 10;
    let params = Params::mainnet();
    let cases = validators(&params);
    let work = || {
        for case in std::iter::repeat_n(&cases, PASSES).flatten() {
            case.evaluate(&case.loaded, &params);
        }
    };
    let on = |threads| {
        std::thread::scope(|scope| {
            for _ in 0..threads {
                scope.spawn(work);
            }
        });
    };
    let [one, two] = race([&mut || on(1), &mut || on(2)]);
    println!("ratio machine-two-threads {:.2}", 2.0 * one / two);
}

fn new_arena() -> Arena {
    Arena::from_bump(bumpalo::Bump::with_capacity(1 << 20))
}

fn validators(params: &Params) -> Vec<Case> {
    (corpus_files("benchmark", "flat").iter())
        .map(|path| {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            let flat = std::fs::read(path).expect("a readable program");
            Case::new(name.into(), flat, params)
        })
        .collect()
}

impl Case {
    fn new(name: String, flat: Vec<u8>, params: &Params) -> Self {
        let (result, budget) = run_uplc(&flat, params);
        let loaded = Program::from_flat(&flat).expect("a program");
        let case = Self {
            name,
            flat,
            loaded,
            budget,
        };
        let ours = case.evaluate(&case.loaded, params).result;
        if let uplc::ast::Term::Constant(_) = result {
            assert_eq!(ours.ok(), result.to_pretty().parse().ok(), "{}", case.name);
        }
        case
    }

    fn evaluate(&self, program: &Program, params: &Params) -> Evaluation {
        let run = program.evaluate(&[], Language::V3, params, params.max_block_units);
        assert!(
            run.result.is_ok() && run.budget == self.budget,
            "{}: {run:?}, not {}",
            self.name,
            self.budget
        );
        run
    }

    fn time(&self, params: &Params, arena: &mut Arena) -> Timing {
        // It is far slower than the others, so the best of a few calls measures it well enough.
        let time_uplc = |_| {
            let start = Instant::now();
            assert_eq!(run_uplc(&self.flat, params).1, self.budget);
            start.elapsed().as_secs_f64()
        };
        let uplc = (0..3).map(time_uplc).fold(f64::INFINITY, f64::min);
        let load = || Program::from_flat(&self.flat).expect("a program");
        let protocol = params.protocol_version.major;
        let [warm, cold, amaru] = race([
            &mut || drop(self.evaluate(&self.loaded, params)),
            &mut || drop(self.evaluate(&load(), params)),
            &mut || {
                let (flat, language) = (&self.flat, PlutusVersion::V3);
                let program = amaru_uplc::flat::decode::<DeBruijn>(arena, flat, language, protocol);
                let run = program.expect("a program").eval(arena);
                assert!(run.term.is_ok(), "{} on amaru-uplc", self.name);
                drop(run);
                arena.reset();
            },
        ]);
        Timing {
            warm,
            cold,
            amaru,
            uplc,
        }
    }
}

fn run_uplc(flat: &[u8], params: &Params) -> (uplc::ast::Term<NamedDeBruijn>, Budget) {
    let program = uplc::ast::Program::<FakeNamedDeBruijn>::from_flat(flat).expect("a program");
    let costs = params
        .cost_models
        .get(Language::V3)
        .expect("a cost model")
        .values();
    let run = uplc::ast::Program::<NamedDeBruijn>::from(program).eval_as_with_protocol(
        &uplc::Language::PlutusV3,
        params.protocol_version.major as u16,
        costs,
        Some(&ExBudget::max()),
    );
    let budget = Budget {
        cpu: run.cost().cpu as u64,
        mem: run.cost().mem as u64,
    };
    (run.result().expect("a result"), budget)
}
