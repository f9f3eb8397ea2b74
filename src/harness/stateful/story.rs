//! Generating and shrinking sequences of actions.
//!
//! A story holds only which action comes when, and its argument. Transactions are built from the
//! ledger as it is played, so any step can be taken out and the rest still make sense.

use std::any::Any;
use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use proptest::num::usize::BinarySearch;
use proptest::prelude::{BoxedStrategy, Just, RngExt, Strategy};
use proptest::strategy::{NewTree, ValueTree};
use proptest::test_runner::TestRunner;
use proptest_state_machine::Sequential;

/// The steps of a stateful test. It displays as `request(1), approve, withdraw`.
#[derive(Clone)]
pub struct Story(pub(super) Vec<Choice>);

impl Story {
    /// The name of each step's action.
    pub fn actions(&self) -> Vec<&str> {
        self.0.iter().map(|choice| &*choice.name).collect()
    }
}

impl fmt::Display for Story {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let steps: Vec<_> = self.0.iter().map(|choice| format!("{choice:?}")).collect();
        f.write_str(&steps.join(", "))
    }
}

impl fmt::Debug for Story {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

pub(super) trait Argument: Any + fmt::Debug {}

impl<T: Any + fmt::Debug> Argument for T {}

#[derive(Clone)]
pub(super) struct Choice {
    pub(super) action: usize,
    pub(super) name: Arc<str>,
    pub(super) argument: Rc<dyn Argument>,
}

impl fmt::Debug for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match format!("{:?}", self.argument).as_str() {
            "()" => f.write_str(&self.name),
            tuple if tuple.starts_with('(') => write!(f, "{}{tuple}", self.name),
            argument => write!(f, "{}({argument})", self.name),
        }
    }
}

/// Picks an action. Unlike proptest's union, it never shrinks one into another.
#[derive(Clone, Debug)]
pub(super) struct Menu(pub(super) Rc<[BoxedStrategy<Choice>]>);

impl Strategy for Menu {
    type Tree = Box<dyn ValueTree<Value = Choice>>;
    type Value = Choice;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let action = runner.rng().random_range(0..self.0.len());
        self.0[action].new_tree(runner)
    }
}

thread_local! {
    /// `Sequential` takes only `Send` closures, which cannot hold a boxed strategy.
    static MENU: RefCell<Option<Menu>> = const { RefCell::new(None) };
}

type Sequences = Sequential<(), Choice, Just<()>, Menu>;

#[derive(Debug)]
pub(super) struct Stories {
    menu: Menu,
    sequences: Sequences,
}

impl Stories {
    pub(super) fn new(menu: Menu, most_steps: usize) -> Self {
        let choices = |_: &()| {
            MENU.with_borrow(Clone::clone)
                .expect("a story is being drawn")
        };
        Self {
            menu,
            sequences: Sequential::new(
                (1..=most_steps).into(),
                || Just(()),
                |_, _| true,
                choices,
                |(), _| (),
            ),
        }
    }
}

impl Strategy for Stories {
    type Tree = StoryTree;
    type Value = Story;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        MENU.set(Some(self.menu.clone()));
        let sequence = self.sequences.new_tree(runner);
        MENU.set(None);
        let sequence = sequence?;
        let (_, steps, seen) = sequence.current();
        let length = BinarySearch::new(steps.len());
        let phase = Phase::Ending {
            whole: steps.clone(),
            length,
            seen,
        };
        Ok(StoryTree {
            sequence,
            steps,
            phase,
        })
    }
}

pub(super) struct StoryTree {
    sequence: <Sequences as Strategy>::Tree,
    steps: Vec<Choice>,
    phase: Phase,
}

/// The stages of shrinking a story, in order.
enum Phase {
    /// Bisects for the step that fails. Asking the run instead would keep a saved shrink from
    /// being repeated once the fault is fixed.
    Ending {
        whole: Vec<Choice>,
        length: BinarySearch,
        /// Where `proptest-state-machine` learns how many steps count.
        seen: Option<Arc<AtomicUsize>>,
    },
    /// `proptest-state-machine` tries once to drop each step, and then shrinks the arguments.
    Sequence,
    /// Drops single steps and pairs until none can go.
    Pruning {
        failing: Vec<Choice>,
        /// The positions to drop next, which are the same for a single step.
        cuts: Box<dyn Iterator<Item = (usize, usize)>>,
    },
}

impl StoryTree {
    /// Moves on to the next candidate of this phase, if there is one.
    fn advance(&mut self, failed: bool) -> bool {
        let next = match &mut self.phase {
            Phase::Ending { whole, length, .. } => {
                turn(length, failed).map(|length| whole[..length].to_vec())
            }
            Phase::Sequence => turn(&mut self.sequence, failed).map(|(_, steps, _)| steps),
            Phase::Pruning { .. } if failed => None,
            Phase::Pruning { failing, cuts } => cuts.next().map(|(first, second)| {
                let kept = failing
                    .iter()
                    .enumerate()
                    .filter(|(index, _)| ![first, second].contains(index));
                kept.map(|(_, step)| step.clone()).collect()
            }),
        };
        next.map(|steps| self.steps = steps).is_some()
    }
}

fn turn<T: ValueTree>(tree: &mut T, failed: bool) -> Option<T::Value> {
    (if failed {
        tree.simplify()
    } else {
        tree.complicate()
    })
    .then(|| tree.current())
}

impl ValueTree for StoryTree {
    type Value = Story;

    fn current(&self) -> Story {
        Story(self.steps.clone())
    }

    fn simplify(&mut self) -> bool {
        if self.advance(true) {
            return true;
        }
        let length = self.steps.len();
        if let Phase::Ending {
            seen: Some(seen), ..
        } = &self.phase
        {
            seen.store(length, Ordering::Relaxed);
            self.phase = Phase::Sequence;
            return self.simplify();
        }
        let cuts = (0..length)
            .flat_map(move |gap| (gap..length).map(move |second| (second - gap, second)));
        self.phase = Phase::Pruning {
            failing: self.steps.clone(),
            cuts: Box::new(cuts),
        };
        self.advance(false)
    }

    fn complicate(&mut self) -> bool {
        self.advance(false)
    }
}
