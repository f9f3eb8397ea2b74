//! Working on every core, and reporting in order.

use std::collections::BTreeMap;
use std::io;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use rayon::prelude::*;

/// How long a run goes on before its progress is shown.
const PATIENCE: Duration = Duration::from_millis(500);

/// Gives `report` what `work` makes of each item, in the items' order, as soon as it can.
pub(super) fn for_each_in_order<'a, T: Sync, R: Send>(
    items: &'a [T],
    work: impl Fn(&T) -> R + Send + Sync,
    mut report: impl FnMut(&'a T, R) -> io::Result<()>,
) -> io::Result<()> {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} in {elapsed}")
        .expect("the template is well formed");
    let bar = ProgressBar::with_draw_target(Some(items.len() as u64), ProgressDrawTarget::hidden())
        .with_style(style);
    let mut quiet_until = Some(Instant::now() + PATIENCE);
    let reported = thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        // A bridge hands the items out in order, where `par_iter` would start in the middle too.
        let queue = items.iter().enumerate().par_bridge();
        // Sending fails only once the output has, and so stops the work.
        scope.spawn(move || {
            queue.try_for_each_with(sender, |sender, (place, item)| {
                sender.send((place, work(item))).ok()
            })
        });

        let (mut waiting, mut due) = (BTreeMap::new(), 0);
        loop {
            match receiver.recv_timeout(PATIENCE) {
                Ok((place, result)) => drop(waiting.insert(place, result)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
            while let Some(result) = waiting.remove(&due) {
                bar.suspend(|| report(&items[due], result))?;
                due += 1;
            }
            if quiet_until
                .take_if(|until| Instant::now() >= *until)
                .is_some()
            {
                bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            bar.set_position((due + waiting.len()) as u64);
        }
    });
    bar.finish_and_clear();
    reported
}
