//! `#[derive(ToData, FromData)]`.

use plutus_test::data::{Bytes, Data, FromData, ToData};

#[derive(Debug, PartialEq, ToData, FromData)]
struct Order<T> {
    r#type: Bytes,
    steps: Vec<T>,
}

#[derive(Debug, PartialEq, ToData, FromData)]
enum Step {
    Wait,
    Pay {
        amount: Amount,
    },
    #[data(index = 200)]
    Then(Box<Step>),
}

#[derive(Debug, PartialEq, ToData, FromData)]
#[data(transparent)]
struct Amount(u64);

#[derive(Debug, PartialEq, ToData, FromData)]
#[data(list)]
struct Point(i8, i8);

fn order(step: Data) -> Data {
    Data::constr(0, [Data::bytes("buy"), Data::list([step])])
}

fn refusal(data: &Data) -> String {
    Order::<Step>::from_data(data).unwrap_err().to_string()
}

#[test]
fn each_encoding_round_trips() {
    let steps = vec![Step::Then(Box::new(Step::Pay { amount: Amount(5) }))];
    let value = Order {
        r#type: "buy".into(),
        steps,
    };
    let data = order(Data::constr(200, [Data::constr(1, [Data::int(5)])]));
    assert_eq!(value.to_data(), data);
    assert_eq!(Order::from_data(&data), Ok(value));
    assert_eq!(Point(1, -2).to_data(), (1, -2).to_data());
    assert_eq!(Point::from_data(&(1, -2).to_data()), Ok(Point(1, -2)));
    assert!(Point::from_data(&(1, 2, 3).to_data()).is_err());
}

#[test]
fn errors_give_the_path_of_the_field() {
    assert_eq!(
        refusal(&order(Data::constr(1, [Data::int(-1)]))),
        "at steps[0].Pay.amount: expected an integer that fits u64, found -1"
    );
    assert_eq!(
        refusal(&order(Data::constr(1, []))),
        "at steps[0]: expected Pay with 1 field, found Constr 1 []"
    );
    assert_eq!(
        refusal(&Data::int(3)),
        "expected Order (constructor 0), found 3"
    );
}

#[test]
fn a_deep_value_needs_no_large_stack() {
    let nested = |depth| {
        let cbor = [
            [0xd8, 102, 0x82, 0x18, 200, 0x81].repeat(depth),
            vec![0xd8, 121, 0x80],
        ];
        Data::from_cbor(&cbor.concat()).unwrap()
    };
    let deep = nested(1_500);
    let read = || Step::from_data(&deep).unwrap().to_data();
    let small_stack = std::thread::Builder::new().stack_size(256 << 10);
    std::thread::scope(|scope| {
        assert_eq!(
            small_stack
                .spawn_scoped(scope, read)
                .unwrap()
                .join()
                .unwrap(),
            deep
        );
    });
    let refused = refusal(&order(nested(20_000)));
    assert!(refused.contains("nested at most 500 deep") && refused.len() < 1_000);
}

#[test]
fn a_type_that_is_only_itself_is_refused() {
    #[derive(Debug, FromData)]
    #[data(transparent)]
    struct Endless(#[expect(dead_code, reason = "no value of it exists")] Box<Endless>);
    let refused = Endless::from_data(&Data::unit()).unwrap_err().to_string();
    assert!(refused.contains("nested at most 6000 deep"), "{refused}");
}
