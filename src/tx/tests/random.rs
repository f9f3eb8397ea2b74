//! Seeded transactions that use every field, and now and then break a limit.

use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::data::Data;
use crate::tx::*;
use crate::types::*;

pub(super) struct Dice(TestRng);

impl Dice {
    pub(super) fn new() -> Self {
        Self(TestRng::deterministic_rng(RngAlgorithm::XorShift))
    }

    pub(super) fn below(&mut self, bound: usize) -> usize {
        (self.0.next_u64() % bound as u64) as usize
    }

    /// 1 once in a while, to step over a limit, and otherwise 0.
    fn excess(&mut self) -> usize {
        (self.below(60) == 0).into()
    }

    /// A number of any width.
    fn number(&mut self) -> u64 {
        self.0.next_u64() >> self.below(64)
    }

    /// Few enough values that some repeat.
    fn hash<const N: usize>(&mut self) -> [u8; N] {
        [self.below(40) as u8; N]
    }

    fn maybe<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        (self.below(2) == 0).then(|| make(self))
    }

    fn few<T, C: FromIterator<T>>(&mut self, mut make: impl FnMut(&mut Self) -> T) -> C {
        (0..self.below(3)).map(|_| make(self)).collect()
    }

    fn key(&mut self) -> KeyHash {
        KeyHash(self.hash())
    }

    fn credential(&mut self) -> Credential {
        match self.below(2) {
            0 => self.key().into(),
            _ => ScriptHash(self.hash()).into(),
        }
    }

    fn network(&mut self) -> Option<NetworkId> {
        self.maybe(|dice| [NetworkId::Testnet, NetworkId::Mainnet][dice.below(2)])
    }

    fn account(&mut self) -> RewardAccount {
        let (network, credential) = (self.network(), self.credential());
        RewardAccount {
            network,
            credential,
        }
    }

    fn out_ref(&mut self) -> OutRef {
        let (tx_id, index) = (TxId(self.hash()), self.below(2) as u16 * u16::MAX);
        OutRef { tx_id, index }
    }

    fn action_id(&mut self) -> ActionId {
        let OutRef { tx_id, index } = self.out_ref();
        ActionId { tx_id, index }
    }

    fn data(&mut self) -> Data {
        let fields = [
            Data::int(self.number()),
            Data::bytes(vec![7; self.below(100)]),
        ];
        Data::constr(self.below(200) as u64, fields)
    }

    fn script(&mut self) -> Script {
        match Language::ALL.get(self.below(4)) {
            Some(&language) => Script::plutus(language, vec![1; self.below(30)]),
            None => Script::at_least(1, [Script::signature(self.key()), Script::all_of([])]),
        }
    }

    fn tokens(&mut self, most: i128) -> Tokens {
        let count = [0, 1, 2, 30][self.below(4)];
        let policy = ScriptHash(self.hash());
        let mut tokens: Tokens = (0..count)
            .map(|name| (Asset::new(policy, [name]), 1))
            .collect();
        if self.below(2) == 0 {
            let asset = Asset::new(ScriptHash(self.hash()), vec![0; 32 + self.excess()]);
            tokens.add(
                &asset,
                if self.excess() == 1 {
                    -1 - i128::from(u64::MAX)
                } else {
                    most
                },
            );
        }
        tokens
    }

    fn output(&mut self) -> SizedOutput {
        let stake = self.maybe(|dice| match dice.below(2) {
            0 => Stake::Credential(dice.credential()),
            _ => Stake::Pointer {
                slot: dice.number() >> 32,
                transaction: 65_535 + dice.excess() as u64,
                certificate: dice.below(200) as u64,
            },
        });
        let (network, payment) = (self.network(), self.credential());
        let (lovelace, tokens) = (self.number(), self.tokens(u64::MAX.into()));
        let address = Address::Shelley {
            network,
            payment,
            stake,
        };
        let output = Output::to(address).value(Value { lovelace, tokens });
        let mut output = match self.below(3) {
            0 => output,
            1 => output.datum(self.data()),
            _ => output.datum_by_hash(self.data()),
        };
        output.script = self.maybe(Self::script);
        SizedOutput::new(output)
    }

    fn anchor(&mut self) -> Anchor {
        let (url, hash) = ("u".repeat(128 + self.excess()), Hash32(self.hash()));
        Anchor { url, hash }
    }

    fn share(&mut self) -> Ratio {
        Ratio::new((self.below(2) + 8 * self.excess()) as u64, 7)
    }

    fn units(&mut self) -> Budget {
        let (cpu, mem) = (
            Budget::UNLIMITED.cpu + self.excess() as u64,
            self.number() >> 1,
        );
        Budget { cpu, mem }
    }

    fn delegatee(&mut self) -> Delegatee {
        let dreps = [
            DRep::Abstain,
            DRep::NoConfidence,
            DRep::Credential(self.credential()),
        ];
        let (pool, drep) = (self.key(), dreps[self.below(3)]);
        [
            Delegatee::Pool(pool),
            Delegatee::DRep(drep),
            Delegatee::Both(pool, drep),
        ][self.below(3)]
    }

    fn pool(&mut self) -> PoolParams {
        let relays: [&[u8]; 3] = [
            b"\x84\0\x01\x44abcd\xf6",
            b"\x83\x01\xf6\x61a",
            b"\x9f\x02\x61a\xff",
        ];
        PoolParams {
            id: self.key(),
            vrf: Hash32(self.hash()),
            pledge: self.number(),
            cost: self.number(),
            margin: self.share(),
            reward_account: self.account(),
            owners: self.few(Self::key),
            relays: self.few(|dice| relays[dice.below(3)].into()),
            metadata: self.maybe(|dice| PoolMetadata {
                url: dice.anchor().url,
                hash: vec![1; 32],
            }),
        }
    }

    fn certificate(&mut self) -> Certificate {
        let (credential, to) = (self.credential(), self.delegatee());
        let deposit = self.maybe(Self::number).map_or(Deposit::Due, Deposit::Of);
        let (stated, anchor) = (self.maybe(|_| deposit), self.maybe(Self::anchor));
        match self.below(11) {
            0 => Certificate::Register {
                credential,
                deposit: stated,
            },
            1 => Certificate::Unregister {
                credential,
                refund: stated,
            },
            2 => Certificate::Delegate { credential, to },
            3 => Certificate::RegisterAndDelegate {
                credential,
                to,
                deposit,
            },
            4 => Certificate::RegisterPool(Box::new(self.pool())),
            5 => Certificate::RetirePool {
                pool: self.key(),
                epoch: Epoch(self.number()),
            },
            6 => Certificate::AuthorizeCommitteeHot {
                cold: credential,
                hot: self.credential(),
            },
            7 => Certificate::ResignCommittee {
                cold: credential,
                anchor,
            },
            8 => Certificate::RegisterDRep {
                credential,
                deposit,
                anchor,
            },
            9 => Certificate::UnregisterDRep {
                credential,
                refund: deposit,
            },
            _ => Certificate::UpdateDRep { credential, anchor },
        }
    }

    fn update(&mut self) -> ParamsUpdate {
        (ParamsUpdate::new().fee_fixed(self.number()))
            .collateral_percentage(65_535 + self.excess() as u64)
            .treasury_cut(self.share())
            .prices(Prices {
                cpu: Ratio::new(9, 2),
                mem: self.share(),
            })
            .max_tx_units(self.units())
            .pool_voting_thresholds([self.share(); 5])
            .cost_model(Language::V2, &CostModel::new([i64::MIN, 0, i64::MAX]))
    }

    fn proposal(&mut self) -> Proposal {
        let parent = self.maybe(Self::action_id);
        let guardrail = self.maybe(|dice| ScriptHash(dice.hash()));
        let action = match self.below(7) {
            0 => GovAction::ParameterChange {
                parent,
                update: self.update(),
                guardrail,
            },
            1 => GovAction::HardFork {
                parent,
                version: ProtocolVersion {
                    major: 12 + self.excess() as u32,
                    minor: 1,
                },
            },
            2 => GovAction::TreasuryWithdrawals {
                withdrawals: self.few(|dice| (dice.account(), dice.number())),
                guardrail,
            },
            3 => GovAction::NoConfidence { parent },
            4 => GovAction::UpdateCommittee {
                parent,
                remove: self.few(Self::credential),
                add: self.few(|dice| (dice.credential(), Epoch(dice.number()))),
                threshold: self.share(),
            },
            5 => GovAction::NewConstitution {
                parent,
                anchor: self.anchor(),
                guardrail,
            },
            _ => GovAction::Info,
        };
        Proposal {
            anchor: self.anchor(),
            ..Proposal::new(action, self.account())
        }
    }

    fn votes(&mut self) -> Votes {
        let owner = self.credential();
        let voter = [
            Voter::Committee(owner),
            Voter::DRep(owner),
            Voter::Pool(self.key()),
        ][self.below(3)];
        let ballots = (self.excess()..1 + self.below(2)).map(|_| {
            let vote = [Vote::No, Vote::Yes, Vote::Abstain][self.below(3)];
            (
                self.action_id(),
                VotingProcedure {
                    vote,
                    anchor: self.maybe(Self::anchor),
                },
            )
        });
        Votes {
            voter,
            ballots: ballots.collect(),
        }
    }

    pub(super) fn body(&mut self) -> Body {
        Body {
            inputs: self.few(Self::out_ref),
            reference_inputs: self.few(Self::out_ref),
            outputs: self.few(Self::output),
            fee: self.number(),
            validity: Validity {
                start: self.maybe(Self::number).map(Slot),
                end: self.maybe(Self::number).map(Slot),
            },
            certificates: self.few(Self::certificate),
            withdrawals: self.few(|dice| (dice.account(), dice.number())),
            mint: self.tokens(i64::MIN.into()),
            required_signers: self.few(Self::key),
            collateral: self.few(Self::out_ref),
            collateral_return: self.maybe(Self::output),
            total_collateral: self.maybe(Self::number),
            script_data_hash: None,
            auxiliary_data_hash: None,
            network: self.network(),
            votes: self.few(Self::votes),
            proposals: self.few(Self::proposal),
            treasury: self.maybe(Self::number),
            donation: self.maybe(Self::number).unwrap_or(0),
        }
    }

    pub(super) fn witnesses(&mut self) -> Witnesses {
        let signed = |dice: &mut Self| KeyWitness {
            key: dice.hash(),
            signature: dice.hash(),
        };
        Witnesses {
            keys: self.few(signed),
            bootstrap: self.few(|dice| BootstrapWitness {
                signed: signed(dice),
                chain_code: vec![2; 32],
                attributes: vec![0xa0],
            }),
            scripts: self.few(Self::script),
            datums: self.few(|dice| {
                let data = dice.data();
                WitnessDatum {
                    hash: DatumHash::of(&data),
                    data,
                }
            }),
            redeemers: self.few(|dice| Redeemer {
                pointer: Pointer {
                    purpose: Purpose::ALL[dice.below(6)],
                    index: dice.below(2) as u32,
                },
                data: dice.data(),
                units: dice.units(),
            }),
        }
    }

    pub(super) fn auxiliary_data(&mut self) -> Option<AuxiliaryData> {
        self.maybe(|dice| {
            let text = Metadatum::map([(-1, "t".repeat(64 + dice.excess()))]);
            let bytes = Metadatum::bytes(vec![0; 64 + dice.excess()]);
            let metadata = Metadata::new().with(dice.number(), Metadatum::list([text, bytes]));
            AuxiliaryData::from_metadata(&metadata)
        })
    }
}
