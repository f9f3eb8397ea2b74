//! A transaction as one language sees it (`Cardano.Ledger.Conway.TxInfo`).

use smallvec::SmallVec;

use super::write::{self, constant, hash, option};
use super::{Resolved, Subject, certificate, governance};
use crate::data::{Data, DataWriter};
use crate::tx::Body;
use crate::types::{Chain, Language, OutRef, Output, Slot, Tokens};

/// A transaction that has been checked to be fit for `language`.
pub(super) struct View<'a> {
    pub(super) resolved: &'a Resolved<'a>,
    pub(super) chain: &'a Chain,
    pub(super) protocol_major: u32,
    pub(super) language: Language,
}

impl View<'_> {
    fn body(&self) -> &Body {
        self.resolved.tx.body()
    }

    pub(super) fn tx_info(&self) -> Data {
        let (body, language) = (self.body(), self.language);
        let legacy = language < Language::V3;
        let mut out = DataWriter::with_capacity(1024);
        out.constr(0, |out| {
            self.inputs(out, &body.inputs, &self.resolved.inputs);
            if language > Language::V1 {
                self.inputs(out, &body.reference_inputs, &self.resolved.reference_inputs);
            }
            out.list(&body.outputs, |out, sized| {
                write::output(out, language, &sized.output)
            });
            if legacy {
                write::value(out, Some(body.fee), &Tokens::default());
            } else {
                out.int(body.fee);
            }
            write::value(out, legacy.then_some(0), &body.mint);
            out.list(0..body.certificates.len(), |out, index| {
                self.certificate(out, index)
            });
            self.withdrawals(out);
            self.validity(out);
            out.list(&body.required_signers, hash);
            if language > Language::V1 {
                self.redeemers(out);
            }
            self.association(out, &self.resolved.tx.witnesses().datums, |out, datum| {
                hash(out, datum.hash);
                out.data(&datum.data);
            });
            write::tx_id(out, language, &self.resolved.tx.id());
            if !legacy {
                governance::votes(out, &body.votes);
                out.list(&body.proposals, governance::proposal);
                option(out, body.treasury, DataWriter::int);
                option(
                    out,
                    (body.donation > 0).then_some(body.donation),
                    DataWriter::int,
                );
            }
        });
        out.finish()
    }

    /// The context's last field: the purpose, to which V3 adds a spent output's datum.
    pub(super) fn script_info(&self, subject: Subject, datum: Option<&Data>) -> Data {
        let mut out = DataWriter::new();
        match subject {
            Subject::Spend(input) if self.language >= Language::V3 => out.constr(1, |out| {
                write::out_ref(out, self.language, &input);
                option(out, datum, DataWriter::data);
            }),
            _ => self.purpose(&mut out, subject),
        }
        out.finish()
    }

    fn purpose(&self, out: &mut DataWriter, subject: Subject) {
        let language = self.language;
        match subject {
            Subject::Mint(policy) => out.constr(0, |out| hash(out, policy)),
            Subject::Spend(input) => out.constr(1, |out| write::out_ref(out, language, &input)),
            Subject::Withdraw(owner) => out.constr(2, |out| write::account(out, language, &owner)),
            Subject::Certify(index) => out.constr(3, |out| {
                if language >= Language::V3 {
                    out.int(index);
                }
                self.certificate(out, index as usize);
            }),
            Subject::Vote(voter) => out.constr(4, |out| governance::voter(out, &voter)),
            Subject::Propose(index) => out.constr(5, |out| {
                out.int(index);
                governance::proposal(out, &self.body().proposals[index as usize]);
            }),
        }
    }

    fn inputs(&self, out: &mut DataWriter, inputs: &[OutRef], outputs: &[&Output]) {
        out.list(inputs.iter().zip(outputs), |out, (input, output)| {
            out.constr(0, |out| {
                write::out_ref(out, self.language, input);
                write::output(out, self.language, output);
            });
        });
    }

    fn certificate(&self, out: &mut DataWriter, index: usize) {
        let certificate = &self.body().certificates[index];
        certificate::write(out, self.language, self.protocol_major, certificate);
    }

    fn withdrawals(&self, out: &mut DataWriter) {
        let mut entries: SmallVec<[_; 8]> = self.body().withdrawals.iter().collect();
        if self.language < Language::V3 {
            // These pass through a map in Plutus's order, keys first, which keeps the last of two
            // accounts that differ only in their network.
            entries.reverse();
            entries.sort_by_key(|(account, _)| (account.credential.script(), account.credential));
            entries.dedup_by_key(|(account, _)| account.credential);
        }
        self.association(out, &entries, |out, (account, lovelace)| {
            write::account(out, self.language, &account.credential);
            out.int(*lovelace);
        });
    }

    fn validity(&self, out: &mut DataWriter) {
        let bound = |out: &mut DataWriter, slot: Option<Slot>, infinity, inclusive: bool| {
            out.constr(0, |out| {
                match slot {
                    Some(slot) => out.constr(1, |out| out.int(self.chain.time_of(slot))),
                    None => constant(out, infinity),
                }
                constant(out, (inclusive || slot.is_none()).into());
            });
        };
        out.constr(0, |out| {
            bound(out, self.body().validity.start, 0, true);
            bound(out, self.body().validity.end, 2, false);
        });
    }

    fn redeemers(&self, out: &mut DataWriter) {
        self.association(
            out,
            &self.resolved.tx.witnesses().redeemers,
            |out, redeemer| {
                let subject = Subject::at(self.body(), redeemer.pointer);
                self.purpose(out, subject.expect("the pointers have been checked"));
                out.data(&redeemer.data);
            },
        );
    }

    /// A map, or for V1 a list of pairs; `write` writes a key and its value.
    fn association<T>(
        &self,
        out: &mut DataWriter,
        entries: &[T],
        write: impl Fn(&mut DataWriter, &T),
    ) {
        if self.language == Language::V1 {
            return out.list(entries, |out, entry| out.constr(0, |out| write(out, entry)));
        }
        out.map(entries.len());
        entries.iter().for_each(|entry| write(out, entry));
    }
}
