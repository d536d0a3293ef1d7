//! Marching squares.

/// Stands in for +∞, so that interpolation towards it stays finite.
const WALL: f32 = 1e6;

/// Segments x₁, y₁, x₂, y₂ of the contours at `levels`, as shares of the grid's sides.
pub fn segments(values: &[f32], [columns, rows]: [usize; 2], levels: &[f32]) -> Vec<f32> {
    let band: Vec<u8> =
        values.iter().map(|value| levels.iter().map(|level| u8::from(level <= value)).sum()).collect();
    let mut segments = Vec::new();
    for row in 1..rows {
        for column in 1..columns {
            let corners = [(column - 1, row - 1), (column, row - 1), (column, row), (column - 1, row)];
            let bands = corners.map(|(column, row)| usize::from(band[row * columns + column]));
            let (lowest, highest) =
                bands.into_iter().fold((usize::MAX, 0), |(low, high), band| (low.min(band), high.max(band)));
            // Going round a cell, crossings come in pairs, and each pair is a segment.
            for &level in &levels[lowest..highest] {
                for side in 0..4 {
                    let ends = [corners[side], corners[(side + 1) % 4]];
                    let [a, b] = ends.map(|(column, row)| values[row * columns + column].min(WALL));
                    if (a < level) != (b < level) {
                        let along = |from: usize, to: usize| {
                            from as f32 + 0.5 + (to as f32 - from as f32) * (level - a) / (b - a)
                        };
                        segments.extend([
                            along(ends[0].0, ends[1].0) / columns as f32,
                            along(ends[0].1, ends[1].1) / rows as f32,
                        ]);
                    }
                }
            }
        }
    }
    segments
}
