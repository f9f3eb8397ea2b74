//! Growth as a table and as a plot, against the limits.

use std::fmt;
use std::path::Path;

use super::{Growth, GrowthPoint, Limit};
use crate::files::{FileError, write_atomically};
use crate::harness::columns::aligned;
use crate::wording::{escaped, grouped};

const BAR_WIDTH: usize = 20;

/// The name and the colour of each of [`Growth::shares`].
const SERIES: [(&str, &str); 3] = [("cpu", "#0072b2"), ("mem", "#d55e00"), ("bytes", "#009e73")];

impl Growth {
    /// The fractions of the limits on CPU, memory and length that a transaction uses.
    fn shares(&self, point: &GrowthPoint) -> [f64; 3] {
        [
            (point.units.cpu, self.max_units.cpu),
            (point.units.mem, self.max_units.mem),
            (point.bytes, self.max_bytes),
        ]
        .map(|(used, limit)| used as f64 / limit.max(1) as f64)
    }

    fn conclusion(&self) -> String {
        let (largest, what) = (grouped(self.largest()), &self.what);
        match self.limit {
            Some(limit) => format!(
                "{largest} {what} fit in a transaction; {} exceed the limit on {limit}",
                grouped(self.largest() + 1)
            ),
            None => format!("{largest} {what} fit in a transaction, and no more were tried"),
        }
    }

    /// A plot of CPU, memory and length against the size, each as a share of its limit.
    pub fn to_svg(&self) -> String {
        let x = |size: usize| 60.0 + 560.0 * size as f64 / self.largest().max(1) as f64;
        let y = |share: f64| 340.0 - 280.0 * share.min(1.1);
        let mut shapes = vec![
            text(340.0, 28.0, "middle", "black", &self.conclusion()),
            text(340.0, 384.0, "middle", "black", &self.what),
        ];
        for quarter in 0..=4_usize {
            let (level, size) = (y(quarter as f64 / 4.0), self.largest() * quarter / 4);
            let (colour, label) = if quarter == 4 {
                ("black", "limit".into())
            } else {
                ("#ddd", format!("{}%", 25 * quarter))
            };
            shapes.push(format!(r#"<path d="M60 {level}H620" stroke="{colour}"/>"#));
            shapes.push(text(52.0, level + 4.0, "end", "black", &label));
            shapes.push(text(x(size), 360.0, "middle", "black", &grouped(size)));
        }
        for (index, (name, colour)) in SERIES.into_iter().enumerate() {
            let corners: Vec<_> = self
                .points
                .iter()
                .map(|point| (x(point.size), y(self.shares(point)[index])))
                .collect();
            let line: Vec<_> = corners
                .iter()
                .map(|(x, y)| format!("{x:.1},{y:.1}"))
                .collect();
            shapes.push(format!(
                r#"<polyline points="{}" fill="none" stroke="{colour}" stroke-width="2"/>"#,
                line.join(" ")
            ));
            shapes.extend(corners.iter().map(|(x, y)| {
                format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="3" fill="{colour}"/>"#)
            }));
            shapes.push(text(
                72.0,
                82.0 + 18.0 * index as f64,
                "start",
                colour,
                name,
            ));
        }
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 660 400\" font-family=\"sans-serif\" font-size=\"13\">\n\
             <rect width=\"660\" height=\"400\" fill=\"white\"/>\n{}\n</svg>\n",
            shapes.join("\n")
        )
    }

    /// Writes [`to_svg`](Self::to_svg) to a file.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn write_svg(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        write_atomically(path.as_ref(), self.to_svg().as_bytes())
    }
}

fn text(x: f64, y: f64, anchor: &str, colour: &str, content: &str) -> String {
    let content = escaped(content);
    format!(
        r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}" fill="{colour}">{content}</text>"#
    )
}

impl fmt::Display for Growth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows = vec![
            [
                &*self.what,
                "cpu",
                "",
                "mem",
                "",
                "bytes",
                "",
                "fee",
                "the nearest limit",
            ]
            .map(String::from),
        ];
        for point in &self.points {
            let shares = self.shares(point);
            let [cpu, mem, bytes] = shares.map(|share| format!("{:.1}%", 100.0 * share));
            let filled = (shares.into_iter().fold(0.0, f64::max).min(1.0) * BAR_WIDTH as f64)
                .round() as usize;
            let bar = format!("{:·<BAR_WIDTH$}", "█".repeat(filled));
            let GrowthPoint {
                size,
                units,
                bytes: length,
                fee,
            } = *point;
            rows.push([
                grouped(size),
                grouped(units.cpu),
                cpu,
                grouped(units.mem),
                mem,
                grouped(length),
                bytes,
                grouped(fee),
                bar,
            ]);
        }
        write!(f, "{}\n{}", aligned(&rows, 0), self.conclusion())
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Cpu => "CPU",
            Self::Memory => "memory",
            Self::TxSize => "its size",
            Self::ValueSize => "the size of a value",
            Self::ReferenceScriptSize => "the size of reference scripts",
        })
    }
}
