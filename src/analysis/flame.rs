//! A profile as flame graphs.

use inferno::flamegraph::color::{Color, PaletteMap};
use inferno::flamegraph::{self, Direction, Options, TextTruncateDirection};

use super::profile::{START, STEPS};
use super::{Profile, Stack};

const FUNCTION: Color = Color {
    r: 246,
    g: 190,
    b: 120,
};
const BUILTIN: Color = Color {
    r: 150,
    g: 200,
    b: 240,
};
const MACHINE: Color = Color {
    r: 200,
    g: 204,
    b: 212,
};
pub(super) const ROW_HEIGHT: usize = 20;

/// A part of the budget.
#[derive(Clone, Copy)]
pub(super) enum Unit {
    Cpu,
    Memory,
}

impl Profile {
    /// The flame graph of its CPU steps, as an SVG file.
    pub fn cpu_svg(&self) -> String {
        self.svg(Unit::Cpu)
    }

    /// The flame graph of its memory units, as an SVG file.
    pub fn mem_svg(&self) -> String {
        self.svg(Unit::Memory)
    }

    /// Empty if nothing was spent.
    pub(super) fn svg(&self, unit: Unit) -> String {
        let (count_name, cost): (_, fn(&Stack) -> u64) = match unit {
            Unit::Cpu => ("cpu", |stack| stack.cpu),
            Unit::Memory => ("mem", |stack| stack.mem),
        };
        let (mut colours, mut lines) = (PaletteMap::default(), Vec::new());
        colours.insert("", FUNCTION);
        for stack in self.stacks.iter().filter(|stack| cost(stack) > 0) {
            let frames: Vec<_> = stack.frames.iter().map(|label| folded(label)).collect();
            for (depth, frame) in (1..).zip(&frames) {
                let colour = match frame.as_str() {
                    _ if depth < frames.len() => FUNCTION,
                    START | STEPS => MACHINE,
                    _ => BUILTIN,
                };
                colours.insert(frame, colour);
            }
            lines.push(format!("{} {}", frames.join(";"), cost(stack)));
        }
        let mut options = Options::default();
        options.title = folded(&format!("{} {}", self.validator, self.action));
        options.count_name = count_name.into();
        options.direction = Direction::Inverted;
        options.text_truncate_direction = TextTruncateDirection::Right;
        options.frame_height = ROW_HEIGHT;
        options.min_width = 0.1;
        options.palette_map = Some(&mut colours);
        let mut svg = Vec::new();
        let drawn =
            flamegraph::from_lines(&mut options, lines.iter().map(String::as_str), &mut svg);
        drawn.map_or_else(
            |_| String::new(),
            |()| String::from_utf8_lossy(&svg).into_owned(),
        )
    }
}

/// A label that means nothing in the folded format, where `;` parts frames and a last number is a count.
fn folded(label: &str) -> String {
    let plain = |character: char| match character {
        ';' => '\u{37e}',
        '\u{fffe}' | '\u{ffff}' => '\u{fffd}',
        _ if character.is_control() => '\u{fffd}',
        _ => character,
    };
    let mut text: String = label.chars().map(plain).collect();
    if !text.ends_with(char::is_alphabetic) {
        text.push('\u{2060}');
    }
    text
}
