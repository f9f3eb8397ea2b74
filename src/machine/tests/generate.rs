//! Random programs in the text syntax, mostly well typed, written the ways that compilers write them.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    Int,
    Bytes,
    Bool,
    Text,
    Data,
    List,
    Delayed(Box<Kind>),
    Function(Box<Kind>, Box<Kind>),
    /// `constr 0`, or `constr 1` of an integer and a `Data`.
    Sum,
}

use Kind::*;

/// A builtin's name, forces, arguments and result.
const BUILTINS: &[(&str, usize, &[Kind], Kind)] = &[
    ("addInteger", 0, &[Int, Int], Int),
    ("subtractInteger", 0, &[Int, Int], Int),
    ("multiplyInteger", 0, &[Int, Int], Int),
    ("divideInteger", 0, &[Int, Int], Int),
    ("quotientInteger", 0, &[Int, Int], Int),
    ("remainderInteger", 0, &[Int, Int], Int),
    ("modInteger", 0, &[Int, Int], Int),
    ("lengthOfByteString", 0, &[Bytes], Int),
    ("equalsInteger", 0, &[Int, Int], Bool),
    ("lessThanInteger", 0, &[Int, Int], Bool),
    ("lessThanEqualsInteger", 0, &[Int, Int], Bool),
    ("equalsByteString", 0, &[Bytes, Bytes], Bool),
    ("lessThanByteString", 0, &[Bytes, Bytes], Bool),
    ("lessThanEqualsByteString", 0, &[Bytes, Bytes], Bool),
    ("equalsString", 0, &[Text, Text], Bool),
    ("equalsData", 0, &[Data, Data], Bool),
    ("nullList", 1, &[List], Bool),
    ("appendByteString", 0, &[Bytes, Bytes], Bytes),
    ("blake2b_256", 0, &[Bytes], Bytes),
    ("sha2_256", 0, &[Bytes], Bytes),
    ("encodeUtf8", 0, &[Text], Bytes),
    ("appendString", 0, &[Text, Text], Text),
    ("iData", 0, &[Int], Data),
    ("bData", 0, &[Bytes], Data),
    ("listData", 0, &[List], Data),
    ("mkCons", 1, &[Data, List], List),
];

/// Those that often fail, or that some languages lack.
const RARER_BUILTINS: &[(&str, usize, &[Kind], Kind)] = &[
    ("indexByteString", 0, &[Bytes, Int], Int),
    ("unIData", 0, &[Data], Int),
    ("byteStringToInteger", 0, &[Bool, Bytes], Int),
    ("countSetBits", 0, &[Bytes], Int),
    ("expModInteger", 0, &[Int, Int, Int], Int),
    ("readBit", 0, &[Bytes, Int], Bool),
    ("consByteString", 0, &[Int, Bytes], Bytes),
    ("sliceByteString", 0, &[Int, Int, Bytes], Bytes),
    ("serialiseData", 0, &[Data], Bytes),
    ("unBData", 0, &[Data], Bytes),
    ("xorByteString", 0, &[Bool, Bytes, Bytes], Bytes),
    ("integerToByteString", 0, &[Bool, Int, Int], Bytes),
    ("shiftByteString", 0, &[Bytes, Int], Bytes),
    ("decodeUtf8", 0, &[Bytes], Text),
    ("constrData", 0, &[Int, List], Data),
    ("headList", 1, &[List], Data),
    ("tailList", 1, &[List], List),
    ("unListData", 0, &[Data], List),
    ("dropList", 1, &[Int, List], List),
];

pub(super) struct Generator {
    rng: TestRng,
    /// Variable `n` is named `xn`. A hoisted builtin has its name here instead of a kind.
    scope: Vec<Result<Kind, &'static str>>,
    /// Whether to use `constr` and `case`, and `case` on constants.
    pub(super) sums: bool,
    pub(super) constant_cases: bool,
}

impl Generator {
    pub(super) fn new(seed: u64) -> Self {
        let rng = TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4));
        Self {
            rng,
            scope: Vec::new(),
            sums: false,
            constant_cases: false,
        }
    }

    pub(super) fn below(&mut self, bound: usize) -> usize {
        self.rng.next_u32() as usize % bound
    }

    pub(super) fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    pub(super) fn kind(&mut self, depth: usize) -> Kind {
        match self.below(12) {
            0 if depth > 0 => Delayed(self.kind(depth - 1).into()),
            1..4 if depth > 0 => Function(self.kind(depth - 1).into(), self.kind(depth - 1).into()),
            4 if self.sums => Sum,
            _ => self.pick(&[Int, Int, Bytes, Bool, Text, Data, List]),
        }
    }

    pub(super) fn term(&mut self, kind: &Kind, depth: usize) -> String {
        if self.below(600) == 0 {
            let wrong = self.kind(1);
            return if self.below(2) == 0 {
                "(error)".into()
            } else {
                self.term(&wrong, depth.min(1))
            };
        }
        let Some(depth) = depth.checked_sub(1) else {
            return self.leaf(kind, 0);
        };
        let other = self.kind(2);
        match self.below(17) {
            0 | 1 => format!(
                "[{} {}]",
                self.lambda(std::slice::from_ref(&other), kind, depth),
                self.term(&other, depth)
            ),
            2 | 3 => {
                let function = Function(other.clone().into(), kind.clone().into());
                format!(
                    "[{} {}]",
                    self.term(&function, depth),
                    self.term(&other, depth)
                )
            }
            4 => format!(
                "(force {})",
                self.term(&Delayed(kind.clone().into()), depth)
            ),
            5..8 => self.choice(kind, depth),
            8 => {
                let (name, forces) = self.pick(&[
                    ("ifThenElse", 1),
                    ("chooseList", 2),
                    ("mkCons", 1),
                    ("addInteger", 0),
                ]);
                let variable = self.scope.len();
                self.scope.push(Err(name));
                let body = self.term(kind, depth);
                self.scope.pop();
                format!("[(lam x{variable} {body}) {}]", self.builtin(name, forces))
            }
            9 if self.below(3) == 0 => {
                format!(
                    "[{} {} {}]",
                    self.builtin("trace", 1),
                    self.term(&Text, 1),
                    self.term(kind, depth)
                )
            }
            10 | 11 if self.sums => self.case(kind, depth),
            12 if self.below(2) == 0 => self.fold(kind, depth),
            _ => self.call(kind, depth),
        }
    }

    fn lambda(&mut self, parameters: &[Kind], result: &Kind, depth: usize) -> String {
        let outer = self.scope.len();
        self.scope.extend(parameters.iter().cloned().map(Ok));
        let body = self.term(result, depth);
        self.scope.truncate(outer);
        (outer..outer + parameters.len())
            .rev()
            .fold(body, |body, variable| format!("(lam x{variable} {body})"))
    }

    fn builtin(&mut self, name: &'static str, forces: usize) -> String {
        if let Some(variable) = self.scope.iter().position(|each| *each == Err(name)) {
            return format!("x{variable}");
        }
        let forced = (0..forces).fold(format!("(builtin {name})"), |inner, _| {
            format!("(force {inner})")
        });
        match self.below(12) {
            // Hides the builtin from the compiler.
            0 => format!("[(lam id [id {forced}]) (lam it it)]"),
            _ => forced,
        }
    }

    fn call(&mut self, kind: &Kind, depth: usize) -> String {
        if *kind == List && self.below(8) == 0 {
            let opened = format!(
                "[(builtin unConstrData) (con data (Constr 1 [{}]))]",
                self.data(1)
            );
            return format!("[{} {opened}]", self.builtin("sndPair", 2));
        }
        let table = if self.below(12) == 0 {
            RARER_BUILTINS
        } else {
            BUILTINS
        };
        let fitting: Vec<_> = table.iter().filter(|(.., result)| result == kind).collect();
        if fitting.is_empty() {
            return self.leaf(kind, depth);
        }
        let (name, forces, parameters, _) = self.pick(&fitting);
        let arguments: Vec<_> = parameters
            .iter()
            .map(|each| self.term(each, depth))
            .collect();
        format!("[{} {}]", self.builtin(name, *forces), arguments.join(" "))
    }

    fn choice(&mut self, kind: &Kind, depth: usize) -> String {
        let choosers = [
            ("ifThenElse", 1, Bool, 2),
            ("chooseList", 2, List, 2),
            ("chooseData", 1, Data, 5),
        ];
        let (name, forces, subject, count) = choosers[self.pick(&[0, 0, 0, 0, 1, 1, 2])].clone();
        let (style, arm_depth) = (self.below(4), if count > 2 { depth / 2 } else { depth });
        let arms: Vec<_> = (0..count)
            .map(|_| match style {
                0 => self.term(kind, arm_depth),
                1 => self.lambda(&[Int], kind, arm_depth),
                _ => format!("(delay {})", self.term(kind, arm_depth)),
            })
            .collect();
        let chosen = format!(
            "[{} {} {}]",
            self.builtin(name, forces),
            self.term(&subject, depth),
            arms.join(" ")
        );
        match style {
            0 => chosen,
            1 => format!("[{chosen} {}]", self.term(&Int, 1)),
            _ => format!("(force {chosen})"),
        }
    }

    fn case(&mut self, kind: &Kind, depth: usize) -> String {
        let curried = |first: Kind, second: Kind| {
            Function(
                first.into(),
                Function(second.into(), kind.clone().into()).into(),
            )
        };
        let (subject, arms) = match self.below(if self.constant_cases { 5 } else { 3 }) {
            0 => {
                let (first, second) = (self.kind(1), self.kind(1));
                let fields = format!(
                    "(constr 0 {} {})",
                    self.term(&first, depth),
                    self.term(&second, depth)
                );
                (fields, vec![curried(first, second)])
            }
            1 | 2 => (
                self.term(&Sum, depth),
                vec![kind.clone(), curried(Int, Data)],
            ),
            3 => (self.term(&Bool, depth), vec![kind.clone(), kind.clone()]),
            _ => (
                self.term(&List, depth),
                vec![curried(Data, List), kind.clone()],
            ),
        };
        let arms: Vec<_> = (arms.iter())
            .map(|arm| {
                if self.below(2) == 0 {
                    self.leaf(arm, depth)
                } else {
                    self.term(arm, depth)
                }
            })
            .collect();
        format!("(case {subject} {})", arms.join(" "))
    }

    /// A loop by self-application.
    fn fold(&mut self, kind: &Kind, depth: usize) -> String {
        let (rounds, start) = (self.below(12), self.term(kind, depth / 2));
        let step = self.lambda(&[Int, kind.clone()], kind, depth.min(2));
        format!(
            "[(lam step [(lam f [f f (con integer {rounds}) {start}]) (lam me (lam n (lam sum (force \
             [(force (builtin ifThenElse)) [(builtin lessThanEqualsInteger) n (con integer 0)] (delay sum) \
             (delay [me me [(builtin subtractInteger) n (con integer 1)] [step n sum]])]))))]) {step}]"
        )
    }

    /// A variable, a constant, or a lambda, delay or constructor around terms of this depth.
    fn leaf(&mut self, kind: &Kind, depth: usize) -> String {
        let variables: Vec<_> = (0..self.scope.len())
            .filter(|&each| self.scope[each].as_ref() == Ok(kind))
            .collect();
        if !variables.is_empty() && self.below(4) > 0 {
            return format!("x{}", self.pick(&variables));
        }
        match kind {
            Int => format!("(con integer {})", self.integer()),
            Bytes => format!("(con bytestring {})", self.bytes()),
            Bool => format!("(con bool {})", self.pick(&["True", "False"])),
            Text => format!(
                "(con string \"{}\")",
                self.pick(&["", "a", "no", "héllo wörld", "0123456789abcdef"])
            ),
            Data => format!("(con data ({}))", self.data(2)),
            List => format!("(con (list data) [{}])", self.items(1)),
            Delayed(inner) => format!("(delay {})", self.term(inner, depth)),
            Function(parameter, result)
                if **parameter == Int && **result == Int && self.below(3) == 0 =>
            {
                format!("[(builtin addInteger) {}]", self.term(&Int, depth))
            }
            Function(parameter, result) => match &**result {
                Function(second, result) => {
                    self.lambda(&[(**parameter).clone(), (**second).clone()], result, depth)
                }
                _ => self.lambda(&[(**parameter).clone()], result, depth),
            },
            Sum if self.below(2) == 0 => "(constr 0)".into(),
            Sum => format!(
                "(constr 1 {} {})",
                self.term(&Int, depth),
                self.term(&Data, depth)
            ),
        }
    }

    fn integer(&mut self) -> i128 {
        let edge = self.pick(&[255, 1 << 32, 1 << 63, 1 << 64, 1 << 100]) * self.pick(&[1, -1]);
        let near = self.below(12) as i128 - 2;
        if self.below(6) == 0 {
            edge + near % 2
        } else {
            near
        }
    }

    fn bytes(&mut self) -> String {
        format!(
            "#{}",
            self.pick(&["00", "61", "ff"])
                .repeat(self.pick(&[0, 1, 8, 9, 32, 70]))
        )
    }

    fn items(&mut self, depth: usize) -> String {
        (0..self.below(4))
            .map(|_| self.data(depth))
            .collect::<Vec<_>>()
            .join(", ")
    }

    pub(super) fn data(&mut self, depth: usize) -> String {
        match self.below(if depth == 0 { 2 } else { 5 }) {
            0 => format!("I {}", self.integer()),
            1 => format!("B {}", self.bytes()),
            2 => format!("List [{}]", self.items(depth - 1)),
            3 => format!("Map [({}, {})]", self.data(depth - 1), self.data(depth - 1)),
            _ => format!(
                "Constr {} [{}]",
                self.pick(&[0_u64, 1, 7, 128, 1 << 40]),
                self.items(depth - 1)
            ),
        }
    }
}
