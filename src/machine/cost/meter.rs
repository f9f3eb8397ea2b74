//! Charging a run against its limit.

use super::{Costs, Step, Units};
use crate::machine::Builtin;
use crate::machine::error::{EvalError, Fault};
use crate::types::Budget;

/// The node charges for steps in batches of this many, and drops the last batch of a failed run.
pub(in crate::machine) const SLIPPAGE: u32 = 200;

pub(in crate::machine) struct Meter<'a> {
    pub(in crate::machine) costs: &'a Costs,
    limit: Units,
    /// It saturates, so the largest limit is never exceeded.
    spent: Units,
    unbilled: [u32; 9],
    unbilled_total: u32,
    /// Whether any charge was negative, which makes the order of charges matter.
    refunded: bool,
}

impl<'a> Meter<'a> {
    pub(in crate::machine) fn new(costs: &'a Costs, limit: Budget) -> Self {
        let limit = Units::of(limit);
        Self {
            costs,
            limit,
            spent: Units::default(),
            unbilled: [0; 9],
            unbilled_total: 0,
            refunded: false,
        }
    }

    pub(in crate::machine) fn spent(&self) -> Units {
        self.spent
    }

    pub(in crate::machine) fn refunded(&self) -> bool {
        self.refunded
    }

    #[inline]
    pub(in crate::machine) fn charge(&mut self, cost: Units) -> Result<(), Fault> {
        self.refunded |= cost.is_negative();
        self.spent = self.spent.plus(cost);
        if self.spent.cpu > self.limit.cpu || self.spent.mem > self.limit.mem {
            Err(self.exhausted())
        } else {
            Ok(())
        }
    }

    #[cold]
    fn exhausted(&self) -> Fault {
        EvalError::BudgetExhausted {
            limit: self.limit.to_budget(),
        }
        .into()
    }

    pub(in crate::machine) fn start(&mut self) -> Result<(), Fault> {
        self.charge(self.costs.startup)
    }

    /// Counts one step as the node does. Says whether a batch is due.
    #[inline]
    pub(in crate::machine) fn step(&mut self, kind: Step) -> bool {
        self.unbilled[kind as usize] += 1;
        self.unbilled_total += 1;
        self.unbilled_total >= SLIPPAGE
    }

    pub(in crate::machine) fn step_cost(&self, kind: Step) -> Units {
        self.costs.steps[kind as usize]
    }

    pub(in crate::machine) fn charge_batch(&mut self) -> Result<(), Fault> {
        self.unbilled_total = 0;
        for kind in 0..self.unbilled.len() {
            let count = std::mem::take(&mut self.unbilled[kind]);
            self.charge(self.costs.steps[kind].times(count.into()))?;
        }
        Ok(())
    }

    /// Charges for steps of any kind, under a model that [allows it](Costs::allows_batching).
    pub(in crate::machine) fn charge_steps(&mut self, count: i64) -> Result<(), Fault> {
        self.charge(self.costs.steps[0].times(count))
    }

    /// Charges for calls whose arguments all had size one, counted by flat tag.
    pub(in crate::machine) fn charge_calls(&mut self, counts: &[i64]) -> Result<(), Fault> {
        for (&cost, &count) in self.costs.smallest.iter().zip(counts) {
            if count > 0 {
                self.charge(cost.times(count))?;
            }
        }
        Ok(())
    }

    /// A size of `Data` past which `builtin` can no longer be paid for.
    pub(in crate::machine) fn affordable_size(&self, builtin: Builtin) -> i64 {
        if self.limit == Units::of(Budget::UNLIMITED) {
            return i64::MAX;
        }
        let [cpu, mem] = &self.costs.formulas[builtin as usize];
        let left = self.limit.minus(self.spent);
        cpu.affordable_size(left.cpu)
            .min(mem.affordable_size(left.mem))
    }
}
