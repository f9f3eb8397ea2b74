//! Text in columns.

/// A line for each row. The first `text_columns` are aligned left, and the figures after them right.
pub(super) fn aligned<const N: usize>(rows: &[[String; N]], text_columns: usize) -> String {
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter()
            .map(|row| row[column].chars().count())
            .max()
            .unwrap_or(0)
    });
    let line = |row: &[String; N]| {
        let cells: [String; N] =
            std::array::from_fn(|column| match (&row[column], widths[column]) {
                (cell, width) if column < text_columns => format!("{cell:<width$}"),
                (cell, width) => format!("{cell:>width$}"),
            });
        cells.join("  ")
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
