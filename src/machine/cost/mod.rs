//! What steps and builtins cost, and the meter that charges for them.

mod formula;
mod layout;
mod meter;

use uplc::machine::cost_model::ParamName;

use self::formula::Formula;
pub(super) use self::formula::Sizes;
pub(super) use self::meter::{Meter, SLIPPAGE};
use super::Builtin;
use crate::types::{Budget, Language};

/// The kinds of machine step, in the order that the node charges them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum Step {
    Constant,
    Var,
    Lambda,
    Apply,
    Delay,
    Force,
    Builtin,
    Constr,
    Case,
}

/// Units as the node counts them: signed and saturating.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Units {
    pub(super) cpu: i64,
    pub(super) mem: i64,
}

impl Units {
    pub(super) fn of(budget: Budget) -> Self {
        let clamp = |units| i64::try_from(units).unwrap_or(i64::MAX);
        Self {
            cpu: clamp(budget.cpu),
            mem: clamp(budget.mem),
        }
    }

    pub(super) fn to_budget(self) -> Budget {
        Budget {
            cpu: self.cpu.max(0).unsigned_abs(),
            mem: self.mem.max(0).unsigned_abs(),
        }
    }

    #[inline]
    pub(super) fn times(self, count: i64) -> Self {
        Self {
            cpu: self.cpu.saturating_mul(count),
            mem: self.mem.saturating_mul(count),
        }
    }

    #[inline]
    pub(super) fn minus(self, other: Self) -> Self {
        Self {
            cpu: self.cpu.saturating_sub(other.cpu),
            mem: self.mem.saturating_sub(other.mem),
        }
    }

    #[inline]
    fn plus(self, other: Self) -> Self {
        Self {
            cpu: self.cpu.saturating_add(other.cpu),
            mem: self.mem.saturating_add(other.mem),
        }
    }

    #[inline]
    fn is_negative(self) -> bool {
        (self.cpu | self.mem) < 0
    }
}

/// The costs and semantics of one language at one protocol version.
pub(super) struct Costs {
    pub(super) language: Language,
    /// Protocol 11 bounds arguments, sizes text by bytes and allows `case` on constants.
    pub(super) van_rossem: bool,
    startup: Units,
    steps: [Units; 9],
    formulas: Vec<[Formula; 2]>,

    smallest: Vec<Units>,
    never_refunds: bool,
}

fn parameters(language: Language) -> &'static [ParamName] {
    match language {
        Language::V1 => &ParamName::V1,
        Language::V2 => &ParamName::V2,
        Language::V3 => &ParamName::V3,
    }
}

/// The names of a cost model's parameters in the ledger's order, such as `Sha2_256_memory_arguments`.
pub(crate) fn cost_parameter_names(language: Language) -> impl Iterator<Item = String> {
    parameters(language).iter().map(|name| format!("{name:?}"))
}

impl Costs {
    /// Parameters that `values` lacks count as the largest integer, as on the node.
    pub(super) fn new(values: &[i64], language: Language, protocol: u32) -> Self {
        let names = parameters(language);
        let mut positions = [usize::MAX; 512];
        for (position, &name) in names.iter().enumerate() {
            positions[name as usize] = position;
        }
        let from = |name: ParamName| {
            let known = values.get(positions[name as usize]..).unwrap_or_default();
            known.iter().copied().chain(std::iter::repeat(i64::MAX))
        };
        let units = |name| {
            let at = |offset| from(name).nth(offset).unwrap_or(i64::MAX);
            Units {
                cpu: at(0),
                mem: at(1),
            }
        };
        let (v3, van_rossem) = (language == Language::V3, protocol >= 11);
        let formulas: Vec<_> = (layout::BUILTINS.iter())
            .map(|&(first, cpu, mem)| {
                let mut source = from(first);
                [cpu, mem].map(|shape| Formula::read(shape, v3, van_rossem, &mut source))
            })
            .collect();
        let smallest: Vec<_> = (formulas.iter())
            .map(|[cpu, mem]| Units {
                cpu: cpu.cost(&[1; 4]),
                mem: mem.cost(&[1; 4]),
            })
            .collect();
        let (startup, steps) = (units(layout::STARTUP), layout::STEPS.map(units));
        let never_refunds =
            !(smallest.iter().chain(&steps).chain([&startup])).any(|cost| cost.is_negative());
        Self {
            language,
            van_rossem,
            startup,
            steps,
            formulas,
            smallest,
            never_refunds,
        }
    }

    /// Whether a run may count steps without regard to their kind or order.
    pub(super) fn allows_batching(&self, uses_constr_or_case: bool) -> bool {
        let kinds = if uses_constr_or_case {
            9
        } else {
            Step::Constr as usize
        };
        self.never_refunds
            && self.steps[..kinds]
                .iter()
                .all(|&step| step == self.steps[0])
    }

    /// The cost when every argument has size one.
    #[inline]
    pub(super) fn smallest(&self, builtin: Builtin) -> Units {
        self.smallest[builtin as usize]
    }

    #[inline]
    pub(super) fn of(&self, builtin: Builtin, sizes: &Sizes) -> Units {
        let [cpu, mem] = &self.formulas[builtin as usize];
        Units {
            cpu: cpu.cost(sizes),
            mem: mem.cost(sizes),
        }
    }
}
