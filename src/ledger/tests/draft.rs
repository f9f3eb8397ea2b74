//! A valid transaction that a test can change.

use crate::data::Data;
use crate::ledger::*;
use crate::machine::Program;
use crate::tx::*;
use crate::types::*;

pub(super) const UNITS: Budget = Budget {
    cpu: 1_000_000,
    mem: 10_000,
};

/// Alice pays a generous fee and takes the change.
#[derive(Clone)]
pub(super) struct Draft {
    pub(super) ledger: Ledger,
    pub(super) body: Body,
    pub(super) witnesses: Witnesses,
    pub(super) is_valid: bool,
    /// The languages in the script data hash.
    pub(super) languages: Vec<Language>,
    /// Lovelace added to the change that would balance it.
    pub(super) skew: i128,
    /// Keys that sign although not needed, or do not although needed.
    pub(super) flipped_signers: Vec<KeyHash>,
    /// CBOR put in place of the auxiliary data, whatever the body says.
    pub(super) auxiliary: Option<Vec<u8>>,
}

pub(super) fn alice() -> Credential {
    key("alice").into()
}

pub(super) fn bob() -> Credential {
    key("bob").into()
}

pub(super) fn script(language: Language, term: &str) -> Script {
    let program: Program = format!("(program 1.0.0 {term})").parse().unwrap();
    program.to_script(language).unwrap()
}

/// A spending validator that accepts anything.
pub(super) fn passes(language: Language) -> Script {
    match language {
        Language::V3 => script(language, "(lam c (con unit ()))"),
        _ => script(language, "(lam d (lam r (lam c (con unit ()))))"),
    }
}

pub(super) fn fails() -> Script {
    script(Language::V3, "(lam c (error))")
}

/// Testnet when `off` is 0.
pub(super) fn network(off: u64) -> NetworkId {
    [NetworkId::Testnet, NetworkId::Mainnet][off as usize]
}

pub(super) fn account_on(off: u64, credential: Credential) -> RewardAccount {
    RewardAccount {
        network: Some(network(off)),
        credential,
    }
}

/// A Byron address on a test network, with this many bytes of attributes.
pub(super) fn byron(size: u8) -> Address {
    let attributes = [&[0xa2, 2, 0x41, 1, 9, 0x58, size], &*vec![0; size.into()]].concat();
    byron_with(KeyHash([9; 28]), &attributes)
}

pub(super) fn byron_with(root: KeyHash, attributes: &[u8]) -> Address {
    let payload = [&[0x83, 0x58, 28][..], &root.0, attributes, &[0]].concat();
    let checksum = crc32fast::hash(&payload).to_be_bytes();
    let bytes = [
        &[0x82, 0xd8, 24, 0x58, payload.len() as u8][..],
        &payload,
        &[0x1a],
        &checksum,
    ]
    .concat();
    Address::from_bytes(&bytes).unwrap()
}

impl Draft {
    pub(super) fn new() -> Self {
        let mut draft = Self {
            ledger: Ledger::default(),
            body: Body {
                fee: ada(10),
                ..Body::default()
            },
            witnesses: Witnesses::default(),
            is_valid: true,
            languages: Vec::new(),
            skew: 0,
            flipped_signers: Vec::new(),
            auxiliary: None,
        };
        draft
            .ledger
            .set_slot(draft.ledger.chain().first_slot(Epoch(10)));
        draft.spend(Output::to(alice()).lovelace(ada(1_000_000)));
        draft
    }

    pub(super) fn params(&mut self, change: impl FnOnce(&mut Params)) {
        let mut params = self.ledger.params().clone();
        change(&mut params);
        self.ledger.set_params(params);
    }

    pub(super) fn protocol(&mut self, major: u64) {
        self.params(|params| params.protocol_version.major = major as u32);
    }

    /// Later outputs sort after earlier ones.
    pub(super) fn give(&mut self, output: Output) -> OutRef {
        let out_ref = OutRef::named("given", self.ledger.utxo_count() as u16);
        self.ledger.insert_utxo(output.given_at(out_ref));
        out_ref
    }

    pub(super) fn spend(&mut self, output: Output) -> OutRef {
        let out_ref = self.give(output);
        self.body.inputs.push(out_ref);
        out_ref
    }

    pub(super) fn refer_to(&mut self, output: Output) {
        let out_ref = self.give(output);
        self.body.reference_inputs.push(out_ref);
    }

    pub(super) fn pledge(&mut self, output: Output) {
        self.body.collateral = vec![self.give(output)];
    }

    pub(super) fn sized(mut output: Output) -> SizedOutput {
        output.address.default_network(NetworkId::Testnet);
        SizedOutput::new(output)
    }

    pub(super) fn pay(&mut self, output: Output) {
        self.body.outputs.push(Self::sized(output));
    }

    /// Spends an output of `script` with `datum`, and supplies all that goes with that.
    pub(super) fn run_with(&mut self, script: &Script, datum: Datum) -> OutRef {
        let mut output = Output::to(script).lovelace(ada(2));
        output.datum = datum;
        self.authorise(script, Purpose::Spend, self.body.inputs.len() as u32);
        self.spend(output)
    }

    /// Supplies a Plutus script and its redeemer for an item that the body already has.
    pub(super) fn authorise(&mut self, script: &Script, purpose: Purpose, index: u32) {
        self.redeem(purpose, index);
        self.pledge(Output::to(alice()).lovelace(ada(100)));
        if !self.witnesses.scripts.contains(script) {
            self.witnesses.scripts.push(script.clone());
        }
        self.languages.extend(script.language());
    }

    pub(super) fn spend_native(&mut self, script: Script) {
        self.spend(Output::to(&script).lovelace(ada(2)));
        self.witnesses.scripts.push(script);
    }

    /// Bob does not sign if `off` is 1 and he is needed, and signs if it is 1 and he is not.
    pub(super) fn flip_bob(&mut self, off: u64) {
        self.flipped_signers = vec![key("bob").hash(); off as usize];
    }

    pub(super) fn run(&mut self, script: &Script) -> OutRef {
        self.run_with(script, Datum::Inline(Data::unit()))
    }

    pub(super) fn run_any(&mut self) -> OutRef {
        self.run(&passes(Language::V3))
    }

    pub(super) fn redeem(&mut self, purpose: Purpose, index: u32) {
        let pointer = Pointer { purpose, index };
        self.witnesses.redeemers.push(Redeemer {
            pointer,
            data: Data::int(index),
            units: UNITS,
        });
    }

    pub(super) fn witness_datum(&mut self, data: Data) {
        let hash = DatumHash::of(&data);
        self.witnesses.datums.push(WitnessDatum { hash, data });
    }

    pub(super) fn publish(&mut self, certificate: Certificate) {
        self.body.certificates.push(certificate);
    }

    pub(super) fn build(&self) -> Transaction {
        let mut body = self.body.clone();
        let Delta { lovelace, tokens } = imbalance(&self.ledger, &body);
        if lovelace > 0 {
            let lovelace = (lovelace + self.skew) as u64;
            body.outputs.push(Self::sized(
                Output::to(alice()).value(Value { lovelace, tokens }),
            ));
        }
        let mut signers = needed_keys(&self.ledger, &body);
        for flipped in &self.flipped_signers {
            match signers.iter().position(|signer| signer == flipped) {
                Some(place) => drop(signers.remove(place)),
                None => signers.push(*flipped),
            }
        }
        let models = &self.ledger.params().cost_models;
        let used: Vec<_> = (self.languages.iter())
            .filter_map(|language| Some((*language, models.get(*language)?)))
            .collect();
        let mut tx =
            Transaction::assemble(body, self.witnesses.clone(), self.is_valid, None, &used)
                .unwrap();
        if let Some(auxiliary) = &self.auxiliary {
            let cbor = tx.as_cbor();
            tx =
                Transaction::from_cbor(&[&cbor[..cbor.len() - 1], auxiliary].concat(), 11).unwrap();
        }
        if self.witnesses.keys.is_empty() {
            return tx.with_assumed_signers(signers);
        }
        (signers.iter()).fold(tx, |tx, signer| {
            tx.sign_with(&Key::with_hash(signer).unwrap())
        })
    }

    /// The judgement and the ledger after it.
    pub(super) fn submit(&self, waived: RuleSet) -> (Judgement, Ledger) {
        let mut ledger = self.ledger.clone();
        (ledger.submit(&self.build(), waived), ledger)
    }

    /// Commits the transaction, which must be accepted, and starts another on the new state.
    pub(super) fn commit(&mut self) {
        let (judgement, ledger) = self.submit(RuleSet::EMPTY);
        assert_eq!(judgement.violations, []);
        *self = Self {
            ledger,
            ..Self::new()
        };
        self.body.inputs = vec![self.ledger.iter_utxos_of(alice()).last().unwrap().out_ref];
    }
}
