//! The evaluation log. Directives and golden files depend on its wording, so it leaves nothing
//! out for length, and names things by the file's own names alone.

use super::scope::Scope;
use crate::complete::Assumption;
use crate::data::Data;
use crate::ledger::{Depth, Fact};
use crate::outcome::{self, Outcome, RunOutcome, Table, Verdict};
use crate::tx::{Body, Certificate, DRep, GovAction, Voter, Votes, VotingProcedure};
use crate::types::{Datum, OutRef, Output, show_lovelace};

/// One transaction's lines.
pub(super) fn entry(name: &str, outcome: &Outcome, scope: &Scope) -> String {
    let verdict = match outcome.verdict() {
        Verdict::Accepted => "accepted",
        Verdict::Rejected => "rejected",
        Verdict::Refused => "refused",
        Verdict::CollateralTaken => "rejected, collateral taken",
    };
    let invoked = if outcome.depth == Depth::Invoke {
        " (invoked)"
    } else {
        ""
    };
    let mut table = Table::default();
    for violation in outcome.violations() {
        let label = if violation.waived { "waived" } else { "broken" };
        table.row(
            label,
            format_args!("{}: {}", violation.rule, violation.message),
        );
    }
    outcome
        .runs()
        .iter()
        .for_each(|run| write_run(run, &mut table));
    write_money(outcome, scope, &mut table);
    write_governance(outcome.tx().body(), &mut table);
    for assumption in outcome.assumptions() {
        match *assumption {
            Assumption::Given(Fact::Utxo(_)) => {}
            Assumption::Given(fact) => table.row("assumed", fact),
            Assumption::Clock(slot) => table.row(
                "assumed",
                format_args!("the clock at {}", outcome.chain.time_of(slot)),
            ),
            _ => {}
        }
    }
    format!("{name}: {verdict}{invoked}{table}\n")
}

fn write_run(run: &RunOutcome, table: &mut Table) {
    let (script, purpose, budget) = (run.script_hash(), run.show_purpose(), run.budget());
    let result = if run.error().is_some() {
        "failed"
    } else {
        "passed"
    };
    table.row(
        "script",
        format_args!("{script:?}/{purpose} {result}   {budget}"),
    );
    table.row("redeemer", run.show_redeemer());
    run.traces()
        .iter()
        .for_each(|trace| table.row("trace", trace));
    if let Some(error) = run.error() {
        table.row("error", error);
    }
}

fn write_money(outcome: &Outcome, scope: &Scope, table: &mut Table) {
    let body = outcome.tx().body();
    let mut write_inputs = |label, inputs: &[OutRef]| {
        for input in inputs {
            match outcome.resolve(*input) {
                // Its amount is whatever the transaction needs.
                Some(_)
                    if outcome
                        .assumptions()
                        .contains(&Assumption::SponsorInput(*input)) =>
                {
                    table.row(label, "the sponsor's");
                }
                Some(output) => {
                    table.row(label, format_args!("{input:?} at {}", show(output, scope)))
                }
                None => table.row(label, format_args!("{input:?}, which is not on the ledger")),
            }
        }
    };
    write_inputs("input", &body.inputs);
    write_inputs("reference", &body.reference_inputs);
    for (index, sized) in body.outputs.iter().enumerate() {
        let is_change = outcome.assumptions().contains(&Assumption::Change(index));
        let label = if is_change { "change" } else { "output" };
        table.row(
            label,
            format_args!("{index} to {}", show(&sized.output, scope)),
        );
    }
    for (asset, quantity) in body.mint.iter() {
        let label = if quantity < 0 { "burn" } else { "mint" };
        table.row(label, format_args!("{} {asset:?}", quantity.unsigned_abs()));
    }
    for (account, lovelace) in &body.withdrawals {
        table.row(
            "withdraw",
            format_args!("{} from {:?}", show_lovelace(*lovelace), account.credential),
        );
    }
    body.required_signers
        .iter()
        .for_each(|signer| table.row("signer", format_args!("{signer:?}")));
    for (word, bound) in [("from", body.validity.start), ("before", body.validity.end)] {
        if let Some(slot) = bound {
            table.row(
                "valid",
                format_args!("{word} {}", outcome.chain.time_of(slot)),
            );
        }
    }
    if body.donation > 0 {
        table.row("donate", show_lovelace(body.donation));
    }
    table.row("fee", show_lovelace(body.fee));
}

fn write_governance(body: &Body, table: &mut Table) {
    body.certificates
        .iter()
        .for_each(|one| table.row("certify", certificate(one)));
    for Votes { voter, ballots } in &body.votes {
        let role = match voter {
            Voter::Committee(_) => "committee",
            Voter::DRep(_) => "drep",
            Voter::Pool(_) => "pool",
        };
        for (action, VotingProcedure { vote, .. }) in ballots {
            let vote = format!("{vote:?}").to_lowercase();
            table.row(
                "vote",
                format_args!("{vote} on {action:?} as {role} {:?}", voter.credential()),
            );
        }
    }
    for proposal in &body.proposals {
        let action = match &proposal.action {
            GovAction::TreasuryWithdrawals { withdrawals, .. } => (withdrawals.iter())
                .map(|(to, lovelace)| {
                    format!("paying {} to {:?}", show_lovelace(*lovelace), to.credential)
                })
                .collect(),
            GovAction::ParameterChange { update, .. } => update
                .numbers()
                .map(|(name, number)| format!("setting {name} to {number}"))
                .collect(),
            GovAction::NoConfidence { .. } => "no_confidence".into(),
            other => format!("{other:?}").to_lowercase(),
        };
        table.row(
            "propose",
            format_args!("{action} by {:?}", proposal.return_account.credential),
        );
    }
}

fn certificate(certificate: &Certificate) -> String {
    match certificate {
        Certificate::Register { credential, .. } => format!("register {credential:?}"),
        Certificate::Unregister { credential, .. } => format!("unregister {credential:?}"),
        Certificate::RegisterDRep { credential, .. } => format!("register drep {credential:?}"),
        Certificate::UnregisterDRep { credential, .. } => format!("unregister drep {credential:?}"),
        Certificate::UpdateDRep { credential, .. } => format!("update drep {credential:?}"),
        Certificate::Delegate { credential, to } => {
            let pool = to.pool().map(|pool| format!(" to pool {pool:?}"));
            let drep = to.drep().map(|drep| match drep {
                DRep::Credential(drep) => format!(" to drep {drep:?}"),
                DRep::Abstain => " to drep abstain".into(),
                DRep::NoConfidence => " to drep no_confidence".into(),
            });
            format!(
                "delegate {credential:?}{}{}",
                pool.unwrap_or_default(),
                drep.unwrap_or_default()
            )
        }
        other => format!("{other:?}"),
    }
}

/// `market, 2 ada, datum Listing { .. }`
fn show(output: &Output, scope: &Scope) -> String {
    let schema = scope.datum_schema_at(output);
    let render = |datum: &Data| outcome::show(datum, schema.clone());
    let mut text = format!(
        "{:?}, {}",
        output.address,
        show_lovelace(output.value.lovelace)
    );
    for (asset, quantity) in output.value.tokens.iter() {
        text += &format!(" + {quantity} {asset:?}");
    }
    match (&output.datum, output.datum_value()) {
        (Datum::Hash(_), Some(datum)) => text += &format!(", hashed datum {}", render(datum)),
        (Datum::Hash(hash), None) => text += &format!(", datum hash {hash}"),
        (_, Some(datum)) => text += &format!(", datum {}", render(datum)),
        (_, None) => {}
    }
    if let Some(script) = &output.script {
        text += &format!(", script {:?}", script.hash());
    }
    text
}
