//! The chain of calls by which a run came to each point, with recursion folded.
//!
//! One compiled helper serves every check in the source that calls it. The chain tells them apart.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;

use super::code::Code;
use crate::machine::{Event, Node, Site};

/// Deeper calls count as part of their caller.
const MOST_DEPTH: usize = 256;

/// A chain of calls. It is the same in every run of a program, and in every round of a loop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Chain(u64);

/// A position among a run's [`Frame`]s, of which callers come first. The program itself is 0.
pub(super) type FrameId = usize;

#[derive(Default)]
pub(super) struct Frame {
    pub(super) caller: FrameId,
    pub(super) chain: Chain,
    function: Option<Site>,
    depth: usize,
}

/// Follows a run's events.
pub(super) struct Calls<'c> {
    code: &'c Code,
    pub(super) frames: Vec<Frame>,
    known: HashMap<(FrameId, Site, Site), FrameId>,
    open: Vec<FrameId>,
}

impl<'c> Calls<'c> {
    pub(super) fn new(code: &'c Code) -> Self {
        Self {
            code,
            frames: vec![Frame::default()],
            known: HashMap::default(),
            open: Vec::new(),
        }
    }

    pub(super) fn frame(&self) -> FrameId {
        self.open.last().copied().unwrap_or_default()
    }

    pub(super) fn chain(&self) -> Chain {
        self.frames[self.frame()].chain
    }

    pub(super) fn follow(&mut self, event: &Event<'_>) {
        match *event {
            Event::Enter { function, call, .. } => {
                let frame = self.enter(function, call);
                self.open.push(frame);
            }
            Event::Exit => _ = self.open.pop(),
            _ => {}
        }
    }

    fn enter(&mut self, function: Site, call: Site) -> FrameId {
        let caller = self.frame();
        // A delay takes no arguments: it is an arm of its caller.
        let is_function = matches!(self.code.tree().node(function), Node::Lambda(..));
        // The function that takes the run's arguments is the program itself.
        if !is_function || call == Site(0) || self.frames[caller].depth == MOST_DEPTH {
            return caller;
        }
        let (frames, code) = (&mut self.frames, self.code);
        *self
            .known
            .entry((caller, function, call))
            .or_insert_with(|| {
                let mut outward =
                    std::iter::successors(Some(caller), |&at| (at > 0).then(|| frames[at].caller));
                // A combinator that is entered again may be serving another function.
                if !code.only_forwards(function)
                    && let Some(first_round) =
                        outward.find(|&at| frames[at].function == Some(function))
                {
                    return first_round;
                }
                let Frame { chain, depth, .. } = frames[caller];
                let chain = Chain(FixedState::default().hash_one((chain, function, call)));
                frames.push(Frame {
                    caller,
                    chain,
                    function: Some(function),
                    depth: depth + 1,
                });
                frames.len() - 1
            })
    }
}
