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
fn a_deep_value_is_refused_without_overflowing_the_stack() {
    let nested = |depth| (0..depth).fold(Data::unit(), |inner, _| Data::constr(200, [inner]));
    assert!(refusal(&order(nested(5_000))).contains("nested at most 200 deep"));
    assert!(Step::from_data(&nested(199)).is_ok());
}
