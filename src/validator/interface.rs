//! What a validator's blueprint says of its purposes, datum and redeemers.

use std::sync::Arc;

use plutus_test_cip57 as cip57;

use super::{Schema, SchemaError, Validator};
use crate::data::{Data, DataView};
use crate::types::Purpose;

impl Validator {
    /// The JSON of its blueprint, without `compiledCode`.
    pub fn interface_json(&self) -> Option<&str> {
        self.declaration()
            .map(|(model, _)| model.interface.as_str())
    }

    fn handler(&self, purpose: Purpose) -> Option<(&Arc<cip57::Blueprint>, &cip57::Handler)> {
        let purpose = match purpose {
            Purpose::Spend => cip57::Purpose::Spend,
            Purpose::Mint => cip57::Purpose::Mint,
            Purpose::Certify => cip57::Purpose::Publish,
            Purpose::Withdraw => cip57::Purpose::Withdraw,
            Purpose::Vote => cip57::Purpose::Vote,
            Purpose::Propose => cip57::Purpose::Propose,
        };
        let (model, declared) = self.declaration()?;
        Some((
            model,
            declared
                .handlers
                .iter()
                .find(|handler| handler.purpose == purpose)?,
        ))
    }

    /// Whether its blueprint declares `purpose`, or there is no blueprint to say. A catch-all
    /// `else` counts only in a validator that has nothing else.
    pub fn handles(&self, purpose: Purpose) -> bool {
        self.declaration().is_none() || self.handler(purpose).is_some()
    }

    /// The purposes that it [`handles`](Self::handles).
    pub fn purposes(&self) -> impl Iterator<Item = Purpose> {
        Purpose::ALL
            .iter()
            .copied()
            .filter(|&purpose| self.handles(purpose))
    }

    /// The schema of its datum, if one is declared.
    pub fn datum_schema(&self) -> Option<Schema> {
        let (model, declared) = self.declaration()?;
        Some(Schema::new(model, declared.datum?))
    }

    /// The schema of the redeemer that a test writes, before [`wrap_redeemer`](Self::wrap_redeemer).
    pub fn redeemer_schema(&self, purpose: Purpose) -> Option<Schema> {
        let (model, handler) = self.handler(purpose)?;
        Some(Schema::new(
            model,
            handler
                .wrapped_redeemer(&model.schemas)
                .unwrap_or(handler.redeemer),
        ))
    }

    pub(crate) fn wraps(&self, purpose: Purpose) -> bool {
        (self.handler(purpose))
            .is_some_and(|(model, handler)| handler.wrapped_redeemer(&model.schemas).is_some())
    }

    /// A redeemer as it goes on chain. An Aiken 1.0 multi-validator needs that of a spend inside
    /// constructor 1; all others stay as they are.
    pub fn wrap_redeemer(&self, purpose: Purpose, redeemer: Data) -> Data {
        if self.wraps(purpose) {
            Data::constr(1, [redeemer])
        } else {
            redeemer
        }
    }

    /// Undoes [`wrap_redeemer`](Self::wrap_redeemer).
    pub fn unwrap_redeemer(&self, purpose: Purpose, redeemer: &Data) -> Data {
        match self.wraps(purpose).then(|| redeemer.view()) {
            Some(DataView::Constr(1, fields)) if fields.len() == 1 => fields[0].clone(),
            _ => redeemer.clone(),
        }
    }

    /// Data of the wrong shape makes any script fail, and so any negative test pass.
    pub(crate) fn misfit(&self, role: &str, error: &SchemaError) -> String {
        format!(
            "the {role} does not fit the schema of {}: {error}; if that is the point of the test, \
             wrap it in `Malformed(..)`",
            self.name()
        )
    }
}
