use num_bigint::{BigInt, Sign};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// A value as a plain tree, to check the flat form against.
#[derive(Clone, Debug)]
enum Tree {
    Constr(u64, Vec<Tree>),
    Map(Vec<(Tree, Tree)>),
    List(Vec<Tree>),
    Int(BigInt),
    Bytes(Vec<u8>),
}

fn trees() -> impl Strategy<Value = Tree> {
    let near_a_power =
        (0..70_u32, -2..2_i32, any::<bool>()).prop_map(|(power, offset, negative)| {
            let number = (BigInt::from(1) << power) + offset;
            Tree::Int(if negative { -number } else { number })
        });
    let leaves = prop_oneof![
        near_a_power,
        vec(any::<u8>(), 0..80).prop_map(|bytes| Tree::Int(BigInt::from_signed_bytes_be(&bytes))),
        prop_oneof![0..3_usize, 63..66_usize, 127..130_usize]
            .prop_map(|len| Tree::Bytes(vec![0xff; len])),
    ];
    leaves.prop_recursive(5, 40, 4, |tree| {
        let index = prop_oneof![0..9_u64, 126..130_u64, any::<u64>()];
        prop_oneof![
            (index, vec(tree.clone(), 0..4))
                .prop_map(|(index, fields)| Tree::Constr(index, fields)),
            vec((tree.clone(), tree.clone()), 0..3).prop_map(Tree::Map),
            vec(tree, 0..4).prop_map(Tree::List),
        ]
    })
}

impl Tree {
    fn view(&self) -> DataView {
        let all = |trees: &[Self]| trees.iter().map(Self::data).collect();
        match self {
            Self::Constr(index, fields) => DataView::Constr(*index, all(fields)),
            Self::Map(entries) => {
                DataView::Map(entries.iter().map(|(k, v)| (k.data(), v.data())).collect())
            }
            Self::List(items) => DataView::List(all(items)),
            Self::Int(value) => DataView::Int(Int::from_big(value.clone())),
            Self::Bytes(bytes) => DataView::Bytes(bytes.clone()),
        }
    }

    fn data(&self) -> Data {
        self.view().into()
    }
}

/// Writes any of the encodings that the ledger accepts, as `choices` say.
struct Speller<I> {
    out: Vec<u8>,
    choices: I,
}

impl<I: Iterator<Item = bool>> Speller<I> {
    fn unusual(&mut self) -> bool {
        self.choices.next() == Some(true)
    }

    fn head(&mut self, major: u8, argument: u64) {
        if self.unusual() {
            self.out.push(major << 5 | 27);
            return self.out.extend(argument.to_be_bytes());
        }
        write_head(&mut self.out, major, argument);
    }

    fn collection(&mut self, major: u8, len: usize, contents: impl FnOnce(&mut Self)) {
        let indefinite = self.unusual();
        match indefinite {
            true => self.out.push(major << 5 | 31),
            false => self.head(major, len as u64),
        }
        contents(self);
        self.out.extend(indefinite.then_some(0xff));
    }

    fn list(&mut self, items: &[Tree]) {
        self.collection(4, items.len(), |this| {
            items.iter().for_each(|item| this.tree(item))
        });
    }

    fn bytes(&mut self, bytes: &[u8]) {
        if bytes.len() <= 64 && !self.unusual() {
            self.head(2, bytes.len() as u64);
            return self.out.extend(bytes);
        }
        self.out.push(0x5f);
        for chunk in bytes.chunks(33) {
            self.head(2, chunk.len() as u64);
            self.out.extend(chunk);
        }
        self.out.push(0xff);
    }

    fn tree(&mut self, tree: &Tree) {
        match tree {
            Tree::Constr(index @ 0..128, fields) if !self.unusual() => {
                self.head(6, index + if *index < 7 { 121 } else { 1273 });
                self.list(fields);
            }
            Tree::Constr(index, fields) => {
                self.head(6, 102);
                self.collection(4, 2, |this| {
                    this.head(0, *index);
                    this.list(fields);
                });
            }
            Tree::Map(entries) => self.collection(5, entries.len(), |this| {
                (entries.iter().flat_map(|(key, value)| [key, value]))
                    .for_each(|part| this.tree(part));
            }),
            Tree::List(items) => self.list(items),
            Tree::Bytes(bytes) => self.bytes(bytes),
            Tree::Int(value) => {
                let negative = value.sign() == Sign::Minus;
                let magnitude = value.magnitude() - u8::from(negative);
                match u64::try_from(&magnitude) {
                    Ok(small) if !self.unusual() => self.head(negative.into(), small),
                    _ => {
                        self.out.push(0xc2 + u8::from(negative));
                        let padding = vec![0; self.unusual().into()];
                        self.bytes(&[padding, magnitude.to_bytes_be()].concat());
                    }
                }
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_value_opens_to_its_parts_and_survives_its_cbor(tree in trees()) {
        let data = tree.data();
        prop_assert_eq!(data.view(), tree.view());
        prop_assert_eq!(Data::from_cbor(data.as_cbor()), Ok(data));
    }

    #[test]
    fn every_encoding_gives_the_same_value(tree in trees(), choices in vec(any::<bool>(), 1..40)) {
        let mut speller = Speller { out: Vec::new(), choices: choices.into_iter().cycle() };
        speller.tree(&tree);
        let cbor = speller.out;
        prop_assert_eq!(Data::from_cbor(&cbor), Ok(tree.data()));
        prop_assert!(Data::from_cbor(&cbor[..cbor.len() - 1]).is_err());
        prop_assert!(Data::from_cbor(&[&cbor[..], &[0]].concat()).is_err());
    }

    #[test]
    fn skipping_passes_over_exactly_one_value(trees in vec(trees(), 1..4)) {
        let list = Tree::List(trees.clone()).data();
        let mut tokens = list.tokens();
        prop_assert_eq!(tokens.next_token(), Token::List);
        for tree in &trees {
            prop_assert_eq!(list.part(tokens.skip()), tree.data());
        }
        prop_assert_eq!(tokens.next_token(), Token::End);
    }
}

#[test]
fn values_are_held_as_serialise_data_writes_them() {
    let beyond = Int::from(u64::MAX) + Int::from(1);
    for (data, cbor) in [
        (Data::constr(6, [Data::list([])]), "d87f9f80ff".to_owned()),
        (Data::constr(7, []), "d9050080".into()),
        (Data::constr(128, []), "d86682188080".into()),
        (Data::map([(Data::int(1), Data::int(-1))]), "a10120".into()),
        (Data::int(-beyond.clone()), "3bffffffffffffffff".into()),
        (Data::int(beyond), "c249010000000000000000".into()),
        (
            Data::bytes([0; 65]),
            format!("5f5840{}4100ff", "00".repeat(64)),
        ),
    ] {
        assert_eq!(hex::encode(data.as_cbor()), cbor);
    }
}

#[test]
fn what_the_ledger_refuses_is_refused() {
    let long = format!("5841{}", "00".repeat(65));
    let chunk = format!("5f{long}ff");
    for cbor in [
        "",
        "f6",
        "6161",
        "d87880",
        "d8799f",
        "d866810080",
        "bf00ff",
        "bbffffffffffffffff",
        &long,
        &chunk,
    ] {
        assert!(
            Data::from_cbor(&hex::decode(cbor).unwrap()).is_err(),
            "{cbor}"
        );
    }
}

#[test]
fn a_value_100_000_deep_needs_no_stack() {
    const DEPTH: usize = 100_000;
    let nestings: [(&[u8], &[u8]); 4] = [
        (&[0x81], &[]),
        (&[0xd8, 0x79, 0x9f], &[0xff]),
        (&[0xa1], &[0]),
        (&[0xbf, 0], &[0xff]),
    ];
    for (open, close) in nestings {
        let data =
            Data::from_cbor(&[open.repeat(DEPTH), vec![0], close.repeat(DEPTH)].concat()).unwrap();
        assert_eq!(data.tokens().skip(), 0..data.as_cbor().len());
        assert!(Data::from(data.view()) == data);
        assert!(Data::from_cbor(data.as_cbor()).unwrap() == data);
        assert!(!format!("{data} {data:?}").is_empty());
    }
}
