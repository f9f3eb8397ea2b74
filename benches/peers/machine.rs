//! The evaluator beside `amaru-uplc` and `uplc`, on the Plutus validation benchmark.
//!
//! The peers decode and evaluate. `warm` starts from a loaded program and `cold` from the bytes.

use std::time::Instant;

use amaru_uplc::arena::Arena;
use amaru_uplc::binder::DeBruijn;
use amaru_uplc::machine::PlutusVersion;
use plutus_test::machine::Program;
use plutus_test::types::{Budget, Language, Params};
use uplc::ast::{FakeNamedDeBruijn, NamedDeBruijn};
use uplc::machine::cost_model::ExBudget;

use crate::support::{corpus_files, geometric_mean, race};

struct Timing {
    name: String,
    warm: f64,
    cold: f64,
    amaru: f64,
    uplc: f64,
}

pub(crate) fn run() {
    let params = Params::mainnet();
    let mut arena = Arena::from_bump(bumpalo::Bump::with_capacity(1 << 20));
    let timings: Vec<_> = (corpus_files("benchmark", "flat").iter())
        .map(|path| {
            let name = path
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
            time(
                name,
                &std::fs::read(path).expect("a readable program"),
                &params,
                &mut arena,
            )
        })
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
    let lead = |each: &Timing| each.amaru / each.warm;
    let worst = timings
        .iter()
        .min_by(|a, b| lead(a).total_cmp(&lead(b)))
        .expect("a program");
    println!(
        "ratio machine-warm-worst {:.2} ({})",
        lead(worst),
        worst.name
    );
}

fn time(name: String, flat: &[u8], params: &Params, arena: &mut Arena) -> Timing {
    let expected = run_uplc(flat, params);
    // It is far slower than the others, so one call measures it well enough.
    let start = Instant::now();
    assert_eq!(run_uplc(flat, params), expected);
    let uplc = start.elapsed().as_secs_f64();
    let check = |program: &Program| {
        let run = program.evaluate(&[], Language::V3, params, params.max_block_units);
        assert!(
            run.result.is_ok() && run.budget == expected,
            "{name}: {run:?}, not {expected}"
        );
    };
    let load = || Program::from_flat(flat).expect("a program");
    let loaded = load();
    let [warm, cold, amaru] = race([&mut || check(&loaded), &mut || check(&load()), &mut || {
        let program = amaru_uplc::flat::decode::<DeBruijn>(arena, flat, PlutusVersion::V3, 10);
        assert!(
            program.expect("a program").eval(arena).term.is_ok(),
            "{name} on amaru-uplc"
        );
        arena.reset();
    }]);
    Timing {
        name,
        warm,
        cold,
        amaru,
        uplc,
    }
}

fn run_uplc(flat: &[u8], params: &Params) -> Budget {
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
    assert!(run.result().is_ok());
    Budget {
        cpu: run.cost().cpu as u64,
        mem: run.cost().mem as u64,
    }
}
