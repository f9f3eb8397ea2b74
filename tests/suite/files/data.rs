use plutus_test::data::{Data, Int};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{assert_refused, file, saved_again};

#[test]
fn every_format_gives_the_same_data() {
    let entry = (Data::bytes([0xca, 0xfe, 0xab]), Data::list([Data::int(-1)]));
    let datum = Data::constr(1, [Data::map([entry]), Data::list([])]);
    let json = r#"{"constructor": 1, "fields": [
        {"map": [{"k": {"bytes": "cafeab"}, "v": {"list": [{"int": -1}]}}]}, {"list": []}]}"#;
    let hex = "d87a82a143cafeab812080";
    let envelope = format!(r#"{{"type": "ScriptDatum", "cborHex": "{hex}"}}"#);
    let texts = [
        json,
        hex,
        &format!("0x{hex}"),
        &format!("\"{hex}\""),
        &envelope,
    ];
    for sample in texts
        .into_iter()
        .flat_map(saved_again)
        .chain([file(datum.as_cbor())])
    {
        assert_eq!(Data::load(&sample).as_ref(), Ok(&datum));
    }
}

#[test]
fn big_integers_stay_exact() {
    let digits = "-340282366920938463463374607431768211457";
    let json = format!(r#"{{"int":{digits}}}"#);
    let datum: Data = json.parse().unwrap();
    assert_eq!(datum, Data::int(digits.parse::<Int>().unwrap()));
    assert_eq!(datum.to_json(), json);
    assert_refused(
        r#"{"int": 3.4e+38}"#.parse::<Data>(),
        "written out in digits",
    );
    assert_refused(
        format!(r#"{{"int": {}}}"#, "9".repeat(200_001)).parse::<Data>(),
        "up to 200000 digits",
    );
}

#[test]
fn binary_that_looks_like_text_is_read_unless_it_could_be_either() {
    assert_eq!(Data::load(file("Ckey")), Ok(Data::bytes("key")));
    assert_refused(
        Data::load(file("80")),
        "could be text, or the binary CBOR of -49",
    );
    assert_eq!(Data::load(file("80\n")), Ok(Data::list([])));
    assert_eq!("80".parse(), Ok(Data::list([])));
}

#[test]
fn deep_data_is_written_and_read() {
    let deep = Data::from_cbor(&[vec![0x81; 20_000], vec![0]].concat()).unwrap();
    assert_eq!(deep.to_json().parse().as_ref(), Ok(&deep));
    assert_refused(
        deep.to_json().replace("int", "float").parse::<Data>(),
        "list[0]… (line 1",
    );
    assert_eq!(Data::load(file(deep.as_cbor())), Ok(deep));
}

#[test]
fn other_json_is_refused_at_its_place() {
    let parse = str::parse::<Data>;
    assert_refused(
        parse(r#"{"list": [{"int": 1}, {"string": "a"}]}"#),
        "at list[1] (line 1, column 23)",
    );
    assert_refused(
        parse(r#"{"int": 1, "bytes": ""}"#),
        "expected an object with",
    );
    assert_refused(
        parse(r#"{"bytes": "hello"}"#),
        "expected a hex digit, found 'h'",
    );
    assert_refused(parse("d8798"), "odd number of digits");
}

fn any_data() -> impl Strategy<Value = Data> {
    use prop::collection::vec;
    let leaf = prop_oneof![
        any::<i128>().prop_map(Data::int),
        vec(any::<u8>(), 0..80).prop_map(Data::bytes)
    ];
    leaf.prop_recursive(4, 24, 4, |child| {
        prop_oneof![
            (0..200_u64, vec(child.clone(), 0..4))
                .prop_map(|(index, fields)| Data::constr(index, fields)),
            vec(child.clone(), 0..4).prop_map(Data::list),
            vec((child.clone(), child), 0..3).prop_map(Data::map),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn json_reads_back(datum in any_data()) {
        prop_assert_eq!(datum.to_json().parse::<Data>()?, datum);
    }
}
