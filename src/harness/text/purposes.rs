//! The lines that may run a script: one for each of the six purposes.

use std::sync::Arc;

use super::encode::encode;
use super::line::Line;
use super::mistake::{Result, one_of};
use super::scope::Scope;
use super::term::{Meaning, Term, Unit};
use crate::context::Subject;
use crate::scenario::{Noted, RedeemerSource, Scenario, ScriptUse, Spendable};
use crate::tx::{Certificate, DRep, Delegatee, GovAction, ParamsUpdate, Proposal, Vote, Voter};
use crate::types::{Credential, OutRef};
use crate::validator::Validator;

impl Scope {
    pub(super) fn spendable(&self, out_ref: OutRef) -> Spendable {
        match self.outputs.get(&out_ref) {
            Some(output) => output.clone().given_at(out_ref).into(),
            None => out_ref.into(),
        }
    }

    pub(super) fn spend(&self, scenario: Scenario, line: &Line<'_>) -> Result<Scenario> {
        let input = self.term(line, "output")?.out_ref()?;
        let holder = self
            .outputs
            .get(&input)
            .and_then(|output| output.address.payment());
        self.authorise(
            scenario.input(self.spendable(input)),
            Subject::Spend(input),
            holder,
            line,
        )
    }

    pub(super) fn mint(&self, mut scenario: Scenario, line: &Line<'_>) -> Result<Scenario> {
        let term = self.term(line, "tokens")?;
        let tokens = match &*term.meaning {
            Meaning::Amount(amount) if amount.unit == Unit::Tokens => &amount.tokens,
            _ => return Err(term.is_not("tokens such as `1 ticket.\"TICKET\"`")),
        };
        if tokens.is_empty() {
            return Err(term.span.mistake("these add up to no tokens"));
        }
        for of_policy in tokens.by_policy() {
            for (asset, quantity) in of_policy {
                let signed = if line.says("burn") {
                    quantity.saturating_neg()
                } else {
                    *quantity
                };
                scenario.0.mints.push(Noted::here((asset.clone(), signed)));
            }
            let policy = of_policy[0].0.policy;
            scenario =
                self.authorise(scenario, Subject::Mint(policy), Some(policy.into()), line)?;
        }
        Ok(scenario)
    }

    pub(super) fn withdraw(&self, scenario: Scenario, line: &Line<'_>) -> Result<Scenario> {
        let owner = self.term(line, "owner")?.credential()?;
        let scenario = scenario.withdrawal(owner, self.term(line, "amount")?.lovelace()?);
        self.authorise(scenario, Subject::Withdraw(owner), Some(owner), line)
    }

    pub(super) fn certify(&self, scenario: Scenario, line: &Line<'_>) -> Result<Scenario> {
        let owner = self.term(line, "owner")?.credential()?;
        let certificate = match (
            line.says("register"),
            line.says("unregister"),
            line.says("drep"),
        ) {
            _ if line.says("delegate") => Certificate::delegate(owner, self.delegatee(line)?),
            (true, _, false) => Certificate::register(owner),
            (true, _, true) => Certificate::register_drep(owner),
            (_, true, false) => Certificate::unregister(owner),
            (_, true, true) => Certificate::unregister_drep(owner),
            _ => Certificate::UpdateDRep {
                credential: owner,
                anchor: None,
            },
        };
        let subject = Subject::Certify(scenario.0.certificates.len() as u32);
        self.authorise(
            scenario.certificate(certificate),
            subject,
            Some(owner),
            line,
        )
    }

    fn delegatee(&self, line: &Line<'_>) -> Result<Delegatee> {
        let pool = self
            .optional(line, "pool")?
            .map(|pool| pool.key())
            .transpose()?;
        let drep = line.optional("drep").map(|drep| match drep.word() {
            Some("abstain") => Ok(DRep::Abstain),
            Some("no_confidence") => Ok(DRep::NoConfidence),
            _ => self.evaluate(drep)?.credential().map(DRep::Credential),
        });
        match (pool, drep.transpose()?) {
            (Some(pool), Some(drep)) => Ok(Delegatee::Both(pool, drep)),
            (Some(pool), None) => Ok(Delegatee::Pool(pool)),
            (None, Some(drep)) => Ok(Delegatee::DRep(drep)),
            (None, None) => Err(line
                .span
                .mistake("say to whom")
                .help("add `to pool NAME` or `to drep NAME`")),
        }
    }

    pub(super) fn vote(&self, scenario: Scenario, line: &Line<'_>) -> Result<Scenario> {
        let owner = self.term(line, "owner")?;
        let voter = match (line.says("drep"), line.says("committee")) {
            (true, _) => Voter::DRep(owner.credential()?),
            (_, true) => Voter::Committee(owner.credential()?),
            _ => Voter::Pool(owner.key()?),
        };
        let vote = match (line.says("yes"), line.says("no")) {
            (true, _) => Vote::Yes,
            (_, true) => Vote::No,
            _ => Vote::Abstain,
        };
        let scenario = scenario.ballot(voter, self.term(line, "action")?.action()?, vote);
        self.authorise(
            scenario,
            Subject::Vote(voter),
            Some(voter.credential()),
            line,
        )
    }

    pub(super) fn propose(&self, scenario: Scenario, line: &Line<'_>) -> Result<Scenario> {
        let guardrail = self.optional(line, "script")?;
        let guardrail = guardrail
            .map(|script| script.script().map(Validator::hash))
            .transpose()?;
        let action = if line.says("paying") {
            let to = self.term(line, "owner")?.credential()?;
            let withdrawals = [(to.into(), self.term(line, "amount")?.lovelace()?)].into();
            GovAction::TreasuryWithdrawals {
                withdrawals,
                guardrail,
            }
        } else if line.says("setting") {
            GovAction::ParameterChange {
                parent: None,
                update: self.update(line)?,
                guardrail,
            }
        } else if line.says("info") {
            GovAction::Info
        } else {
            GovAction::NoConfidence { parent: None }
        };
        let proposal = Proposal::new(action, self.term(line, "account")?.credential()?);
        let subject = Subject::Propose(scenario.0.proposals.len() as u32);
        self.authorise(
            scenario.proposal(proposal),
            subject,
            guardrail.map(Credential::from),
            line,
        )
    }

    fn update(&self, line: &Line<'_>) -> Result<ParamsUpdate> {
        let (parameter, number) = (line.get("parameter"), self.term(line, "number")?);
        let number = number.lovelace().or_else(|_| number.number())?;
        let name = parameter.word().unwrap_or_default();
        ParamsUpdate::of_number(name, number).ok_or_else(|| {
            (parameter
                .span
                .mistake("expected a protocol parameter that is a whole number"))
            .help(format!("write {}", one_of(ParamsUpdate::number_names())))
            .suggest(name, ParamsUpdate::number_names())
        })
    }

    /// Adds what `holder` needs to agree to `subject`: its script, with the line's redeemer.
    fn authorise(
        &self,
        mut scenario: Scenario,
        subject: Subject,
        holder: Option<Credential>,
        line: &Line<'_>,
    ) -> Result<Scenario> {
        let is_native =
            |script: &Validator| script.script().is_ok_and(|own| own.language().is_none());
        match (self.script_of(holder), self.optional(line, "redeemer")?) {
            (None, None) => Ok(scenario),
            (None, Some(redeemer)) => Err((redeemer.span)
                .mistake("none of the file's scripts guards this, so it takes no redeemer")),
            (Some(native), None) if is_native(native) => Ok(scenario.with_script(native.clone())),
            (Some(validator), None) => {
                let schema = validator.redeemer_schema(subject.purpose());
                let expected = schema
                    .map(|schema| format!(": {schema}"))
                    .unwrap_or_default();
                Err((line.span.mistake(format!(
                    "{:?} guards this, and needs a redeemer",
                    validator.hash()
                )))
                .help(format!("add `with` and the redeemer{expected}")))
            }
            (Some(validator), Some(redeemer)) => {
                scenario
                    .0
                    .runs
                    .push(self.script_use(subject, validator, redeemer)?);
                Ok(scenario)
            }
        }
    }

    pub(super) fn script_use(
        &self,
        subject: Subject,
        validator: &Validator,
        redeemer: Term,
    ) -> Result<ScriptUse> {
        let schema = validator.redeemer_schema(subject.purpose());
        let encoded = encode(&redeemer, schema.clone(), &self.blueprints, None)?;
        let source = if encoded.positional {
            let blueprints = self.blueprints.clone();
            // A redeemer's function cannot return an error, so it unwinds to the running step.
            RedeemerSource::FromLayout(Arc::new(move |layout| {
                match encode(&redeemer, schema.clone(), &blueprints, Some(layout)) {
                    Ok(encoded) => encoded.data,
                    Err(mistake) => std::panic::resume_unwind(Box::new(mistake)),
                }
            }))
        } else {
            RedeemerSource::Fixed(encoded.data)
        };
        Ok(ScriptUse {
            subject,
            validator: validator.clone(),
            redeemer: source,
            redeemer_checked: !encoded.malformed,
            // It was checked on the line that wrote it.
            datum_checked: false,
            at: std::panic::Location::caller(),
        })
    }
}
