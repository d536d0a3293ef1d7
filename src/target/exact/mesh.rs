//! The first division of an axis into panels.

use crate::math::sorted;
use crate::target::Bounds;

/// Not a round number, so that a periodic density cannot look constant at the nodes.
const UNIT: f64 = 1.137_731;
const RADII: [f64; 6] = [1.0, 4.0, 16.0, 256.0, 65_536.0, 4_294_967_296.0];
const MOST_LANDMARKS: usize = 64;
/// Nothing is evaluated further out, so that a cube does not overflow.
pub const FURTHEST: f64 = 1e100;

#[derive(Clone)]
pub struct Mesh {
    pub bounds: Bounds,
    /// In increasing order. They reach each finite bound, and far beyond every landmark.
    pub edges: Vec<f64>,
}

impl Mesh {
    pub fn new(bounds: Bounds, landmarks: Vec<f64>, hints: impl Iterator<Item = f64>) -> Mesh {
        let mut landmarks = sorted(landmarks);
        landmarks.dedup();
        let spaced = landmarks.iter().copied().step_by(landmarks.len().div_ceil(MOST_LANDMARKS).max(1));
        let mut edges: Vec<f64> = spaced.chain(hints).filter(|edge| edge.abs() < FURTHEST / 1e6).collect();
        edges.extend([bounds.low, 0.0, bounds.high].into_iter().filter(|edge| edge.is_finite()));
        let reach = 65_536.0 * edges.iter().fold(0.0, |reach, edge| edge.abs().max(reach));
        let radii = RADII.into_iter().chain((reach > RADII[5]).then_some(reach));
        edges.extend(radii.flat_map(|radius| [-UNIT * radius, UNIT * radius]));
        Mesh { bounds, edges: Vec::new() }.with(edges)
    }

    pub fn with(&self, more: impl IntoIterator<Item = f64>) -> Mesh {
        let inside = more.into_iter().filter(|edge| (self.bounds.low..=self.bounds.high).contains(edge));
        let mut edges = sorted(self.edges.iter().copied().chain(inside).collect());
        edges.dedup();
        Mesh { bounds: self.bounds, edges }
    }

    /// Halves each panel until it has become `parts` of them, a power of two.
    pub fn subdivided(&self, parts: usize) -> Mesh {
        (0..parts.ilog2()).fold(self.clone(), |mesh, _| {
            mesh.with(mesh.edges.array_windows().map(|&[from, to]| middle(from, to)))
        })
    }
}

/// Whether a panel covers so many orders of magnitude that it is best cut on a log scale.
pub fn is_wide(from: f64, to: f64) -> bool {
    from != 0.0 && to != 0.0 && from.signum() == to.signum() && (from / to).max(to / from) > 5.0
}

pub fn middle(from: f64, to: f64) -> f64 {
    if is_wide(from, to) {
        from.signum() * from.abs().sqrt() * to.abs().sqrt()
    } else {
        from + (to - from) / 2.0
    }
}
