//! Quadrature in two dimensions: an integral of integrals, done in both orders.
//!
//! Slices follow a thin or curved ridge that no grid would. The two orders give the two marginals,
//! and their totals must agree, which is the check that neither missed anything.

use super::crossings::Line;
use super::line::{self, Effort, Infinite, Integral, Reading};
use super::mesh::Mesh;
use super::{Budgeted, CERTAINTY, disagreement};
use crate::math::{log, log_add_exp, ranked};

const OUTER: Effort = Effort { largest_share: 0.1, most_panels: 3_000, ..line::THOROUGH };
const INNER: Effort = Effort { largest_share: 0.3, most_panels: 2_000, ..line::THOROUGH };
/// A slice this far below the largest, on a log scale, holds no mass that matters.
const NEGLIGIBLE: f64 = 100.0;
/// This far below, it is not even part of a power-law tail, so a rough value will do.
const HOPELESS: f64 = 700.0;

/// The marginal of each unknown, or only the first if that is infinite.
pub fn integrate(density: &mut Budgeted, meshes: [Mesh; 2]) -> Vec<Integral> {
    let mut best = vec![marginal(density, 0, &meshes)];
    if best[0].infinite.is_none() {
        best.push(marginal(density, 1, &meshes));
    }
    for fineness in [1, 4, 4, 16, 16] {
        let settled = best.iter().any(|integral| integral.infinite.is_some() || integral.stopped);
        if settled || disagreement(&best) <= CERTAINTY / 4.0 {
            break;
        }
        // The order with less mass has missed some. It looks again, above all where the other found it.
        let short = usize::from(best[1].log_mass < best[0].log_mass);
        let mut finer = meshes.each_ref().map(|mesh| mesh.subdivided(fineness));
        finer[1 - short] = finer[1 - short].with(heavy_places(&best[1 - short], 16 * fineness));
        let attempt = marginal(density, short, &finer);
        if attempt.stopped && attempt.infinite.is_none() {
            break;
        }
        best[short] = attempt;
    }
    best
}

/// About `count` places, spread over the panels that hold mass.
fn heavy_places(integral: &Integral, count: usize) -> Vec<f64> {
    let heavy: Vec<f64> = integral
        .panels
        .iter()
        .filter(|panel| panel.log_mass > integral.log_mass - 14.0)
        .map(|panel| panel.from)
        .collect();
    heavy.iter().copied().step_by(heavy.len().div_ceil(count).max(1)).collect()
}

/// Integrates along the other axis at each place on `axis`.
struct Slicer<'a> {
    density: &'a mut Budgeted,
    axis: usize,
    across: &'a Mesh,

    largest: f64,
    /// The place and the log of the unresolved mass, for each slice that has some.
    doubts: Vec<(f64, f64)>,
    infinite: Option<Infinite>,
}

impl Slicer<'_> {
    fn slice(&mut self, place: f64) -> Integral {
        let line = Line { axis: 1 - self.axis, fixed: Some(place) };
        self.density.integrate(line, self.across, Effort { floor: self.largest - HOPELESS, ..INNER })
    }

    fn read(&mut self, places: &[f64], logs: &mut [f64]) -> Reading {
        let mut reading = Reading::Sharp;
        let mut unbounded = Vec::new();
        // The central slices come first, since they usually show how little the far ones matter.
        for (_, at) in ranked(places.iter().map(|place| place.abs())) {
            let place = places[at];
            let slice = self.slice(place);
            if slice.stopped {
                return Reading::Stop;
            }
            logs[at] = slice.log_mass;
            if slice.relative_doubt() > 0.0 {
                self.doubts.push((place, slice.log_doubt));
            }
            if slice.relative_doubt() > 0.01 || slice.infinite.is_some() {
                reading = Reading::Blurred;
            }
            match slice.infinite {
                Some(infinite) => unbounded.push((at, infinite)),
                None => self.largest = self.largest.max(slice.log_mass),
            }
        }
        // Far out in a funnel a slice is too wide to finish, but also far too faint to matter.
        unbounded.retain(|(at, infinite)| {
            matches!(infinite, Infinite::Overflow) && logs[*at].is_infinite()
                || logs[*at] > self.largest - NEGLIGIBLE
        });

        // One infinite slice has no area, so it is skipped. Three in a row have.
        unbounded.iter().for_each(|(at, _)| logs[*at] = f64::NEG_INFINITY);
        let is_unbounded = |wanted: usize| unbounded.iter().any(|(at, _)| *at == wanted);
        match unbounded.iter().position(|(at, _)| is_unbounded(at + 1) && is_unbounded(at + 2)) {
            Some(first) => {
                self.infinite = Some(Infinite::Slices(Box::new(unbounded.swap_remove(first).1)));
                Reading::Stop
            }
            None => reading,
        }
    }
}

fn marginal(density: &mut Budgeted, axis: usize, meshes: &[Mesh; 2]) -> Integral {
    let across = &meshes[1 - axis];
    // Any line shows the borders that do not depend on the other unknown.
    let mesh =
        density.fitted(Line { axis, fixed: Some(across.edges[across.edges.len() / 2]) }, &meshes[axis]);
    let mut slicer =
        Slicer { density, axis, across, largest: f64::NEG_INFINITY, doubts: Vec::new(), infinite: None };
    let mut integral = line::integrate(&mut |places, logs| slicer.read(places, logs), &mesh, OUTER);
    integral.infinite = integral.infinite.or(slicer.infinite);
    for (place, log_doubt) in slicer.doubts {
        let panels = &integral.panels;
        if let Some(panel) = panels.get(panels.partition_point(|panel| panel.to < place)) {
            integral.log_doubt =
                log_add_exp(integral.log_doubt, log_doubt + log((panel.to - panel.from) / 4.0));
        }
    }
    integral
}
