//! What stops a context being built, in the ledger's order (`Cardano.Ledger.Conway.TxInfo`).

use super::{ContextError, OutputSource, Resolved, Subject, certificate};
use crate::tx::Body;
use crate::types::{Address, Datum, Language, Output, Slot};

pub(super) fn translatable(
    resolved: &Resolved<'_>,
    language: Language,
    protocol_major: u32,
    horizon: Option<Slot>,
) -> Result<(), ContextError> {
    let body = resolved.tx.body();
    if language < Language::V3 {
        without_governance(body, language)?;
    }
    for bound in [body.validity.start, body.validity.end]
        .into_iter()
        .flatten()
    {
        if let Some(horizon) = horizon.filter(|horizon| bound >= *horizon) {
            return Err(ContextError::TimeTranslationPastHorizon { bound, horizon });
        }
    }
    // V1 is not shown reference inputs, but they must still be fit to show.
    let spent = body.inputs.iter().zip(&resolved.inputs);
    for (input, output) in spent.chain(body.reference_inputs.iter().zip(&resolved.reference_inputs))
    {
        visible(output, language, || OutputSource::Input(*input))?;
    }
    if language >= Language::V3 && protocol_major >= 11 {
        disjoint(body)?;
    }
    for (index, sized) in body.outputs.iter().enumerate() {
        visible(&sized.output, language, || OutputSource::Output(index))?;
    }
    if language < Language::V3
        && let Some(index) = body
            .certificates
            .iter()
            .position(certificate::is_new_in_conway)
    {
        return Err(ContextError::CertificateNotSupported(language, index));
    }
    let mut pointers = (resolved.tx.witnesses().redeemers.iter()).map(|redeemer| redeemer.pointer);
    if language > Language::V1
        && let Some(stray) = pointers.find(|pointer| Subject::at(body, *pointer).is_none())
    {
        return Err(ContextError::RedeemerPointerPointsToNothing(stray));
    }
    Ok(())
}

fn without_governance(body: &Body, language: Language) -> Result<(), ContextError> {
    if !body.votes.is_empty() {
        Err(ContextError::VotingProceduresFieldNotSupported(language))
    } else if !body.proposals.is_empty() {
        Err(ContextError::ProposalProceduresFieldNotSupported(language))
    } else if body.donation > 0 {
        Err(ContextError::TreasuryDonationFieldNotSupported(language))
    } else if body.treasury.is_some() {
        Err(ContextError::CurrentTreasuryFieldNotSupported(language))
    } else {
        Ok(())
    }
}

fn visible(
    output: &Output,
    language: Language,
    source: impl FnOnce() -> OutputSource,
) -> Result<(), ContextError> {
    if language == Language::V1 && matches!(output.datum, Datum::Inline(_)) {
        Err(ContextError::InlineDatumsNotSupported(source()))
    } else if matches!(output.address, Address::Byron(_)) {
        Err(ContextError::ByronTxOutInContext(source()))
    } else {
        Ok(())
    }
}

fn disjoint(body: &Body) -> Result<(), ContextError> {
    let mut both = Vec::new();
    both.extend(
        (body.reference_inputs.iter()).filter(|read| body.inputs.binary_search(read).is_ok()),
    );
    if both.is_empty() {
        return Ok(());
    }
    Err(ContextError::ReferenceInputsNotDisjointFromInputs(both))
}
