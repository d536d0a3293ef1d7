//! Tests that chains forget where they began: in every direction, across every divide, and off any lattice.

use super::ground::{Known, column, value_at};
use super::mover::Mover;
use super::pace::Pace;
use super::verdict::{Attempt, Evidence, EvidenceMark::*, Outcome, counted, located};
use super::work::{Tried, Work};
use crate::math::{dot, log, mean, ranked, sorted, square};
use crate::matrix::Matrix;

const CHAINS: usize = 200;
const MOST_STEPS: usize = 4_096;
/// Shares of a quantity's variance that have been forgotten: plenty, next to nothing, and only rounding error.
const PLENTY: f64 = 0.2;
const LITTLE: f64 = 0.02;
const NOTHING: f64 = 1e-11;
/// After fewer steps than this, chains that have not gone far may just be slow.
const FAIR_STEPS: usize = 200;
/// In more dimensions, only the linear quantities and the squares are followed.
const WITH_PRODUCTS: usize = 5;
const PLOTTED: [usize; 2] = [8, 40];

pub enum Finding {
    Explores,
    Slow,
    Still,
    /// What was seen, as it reads after "the chains", and a likely cause.
    Confined(String, &'static str),
    /// They move freely, but each on its own side of a divide. What was seen reads likewise.
    Divided(String),
}

pub struct Exploration {
    pub finding: Finding,
    pub attempt: Attempt,
    pub evidence: Evidence,
}

/// The least share of its variance that any combination of the quantities has forgotten.
/// Each quantity holds every chain's first value, and then every chain's last.
fn least_forgotten(quantities: Vec<Vec<f64>>) -> f64 {
    let mut basis: Vec<Vec<f64>> = Vec::new();
    for mut values in quantities {
        let centre = mean(&values);
        values.iter_mut().for_each(|value| *value -= centre);
        let whole = dot(&values, &values);
        for unit in &basis {
            let along = dot(&values, unit);
            values.iter_mut().zip(unit).for_each(|(value, unit)| *value -= along * unit);
        }
        let rest = dot(&values, &values);
        if rest > 1e-8 * whole {
            basis.push(values.iter().map(|value| value / rest.sqrt()).collect());
        }
    }
    let change =
        |values: &Vec<f64>| (0..CHAINS).map(|chain| values[CHAINS + chain] - values[chain]).collect();
    let changes: Vec<Vec<f64>> = basis.iter().map(change).collect();
    if changes.is_empty() {
        return 0.0;
    }
    let eigen = Matrix::from_fn(changes.len(), |a, b| dot(&changes[a], &changes[b])).positive_eigen();
    eigen.map_or(0.0, |(values, _)| values.into_iter().fold(1.0, f64::min))
}

fn columns(rows: &[f64], dimension: usize) -> Vec<Vec<f64>> {
    (0..dimension).map(|axis| column(rows, rows.len() / (2 * CHAINS), axis)).collect()
}

/// The scores to second order. Being bounded, they let no one chain in a heavy tail decide.
fn quadratics(scores: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let mut all = Vec::new();
    for (axis, score) in scores.iter().enumerate().take(CHAINS / 10) {
        all.push(score.clone());
        let others = if scores.len() <= WITH_PRODUCTS { &scores[..=axis] } else { &scores[axis..=axis] };
        all.extend(others.iter().map(|other| other.iter().zip(score).map(|(a, b)| a * b).collect()));
    }
    all
}

/// Whether some combination of the coordinates, or of their logs, never changes.
fn is_on_line(coordinates: &[Vec<f64>]) -> bool {
    let some = || coordinates.iter().take(CHAINS / 10);
    let logs = some().map(|values| values.iter().map(|value| log(value.abs())).collect());
    least_forgotten(some().cloned().collect()) < NOTHING || least_forgotten(logs.collect()) < NOTHING
}

/// A score that no chain has crossed, with a twentieth of them or more on each side.
fn divide(reaches: &[[f64; 2]]) -> Option<f64> {
    let mut highest = f64::NEG_INFINITY;
    for (below, (lowest, chain)) in ranked(reaches.iter().map(|reach| reach[0])).into_iter().enumerate() {
        if highest < lowest && (CHAINS / 20..=CHAINS - CHAINS / 20).contains(&below) {
            return Some((highest + lowest) / 2.0);
        }
        highest = highest.max(reaches[chain][1]);
    }
    None
}

/// Whether chains from one start keep landing on the same few values.
fn is_on_lattice(
    mover: &mut Mover,
    known: &mut dyn Known,
    start: &[f64],
    steps: usize,
    work: &mut Work,
) -> Tried<bool> {
    let walk = mover.walk(known.ground(), start.repeat(CHAINS / 2), steps, work)?;
    let is_few = |axis: usize| {
        let mut values = sorted(column(walk.positions(), start.len(), axis));
        values.retain(|&value| value != start[axis]);
        let reach = values.iter().fold(0.0, |reach, value| (value - start[axis]).abs().max(reach));
        let distinct = 1 + values.array_windows().filter(|[low, high]| high - low > 1e-9 * reach).count();
        values.len() >= 20 && 3 * distinct < values.len()
    };
    Ok((0..start.len()).any(is_few))
}

/// The first few chains' coordinates, from `frames` that each hold those chains at one step.
fn paths(known: &mut dyn Known, frames: &[(usize, Vec<f64>)], axes: [usize; 2]) -> Evidence {
    let ground = known.ground();
    let (dimension, mut x, mut y) = (ground.dimension(), Vec::new(), Vec::new());
    for chain in 0..PLOTTED[0] {
        for (step, frame) in frames {
            let point = ground.coordinates(&frame[chain * dimension..][..dimension]);
            x.push(if axes[0] == axes[1] { *step as f64 } else { point[axes[0]] });
            y.push(point[axes[1]]);
        }
        x.push(f64::NAN);
        y.push(f64::NAN);
    }
    let across = if axes[0] == axes[1] { "step".into() } else { ground.name(axes[0]) };
    Evidence::new("The paths of eight chains", &across, &ground.name(axes[1])).found(Line, x, y)
}

/// What the chains have forgotten so far.
struct Memory {
    /// Of each unknown's score, and the least of any quadratic in the scores.
    by_axis: Vec<f64>,
    least: f64,
    /// An axis and a score.
    divide: Option<(usize, f64)>,
}

impl Memory {
    fn of(known: &mut dyn Known, ends: &[f64], reaches: &[[f64; 2]], work: &mut Work) -> Tried<Memory> {
        let scores = columns(&known.scores(ends), known.ground().dimension());
        let quadratics = quadratics(&scores);
        work.charge(
            square(quadratics.len() as f64) * (2.0 * CHAINS as f64 + 40.0 * quadratics.len() as f64),
        )?;
        let by_axis: Vec<f64> = scores.into_iter().map(|scores| least_forgotten(vec![scores])).collect();
        // Slow chains leave gaps between their reaches too.
        let mut lively = reaches.chunks(CHAINS).enumerate().filter(|(axis, _)| by_axis[*axis] > 5.0 * LITTLE);
        let divide = lively.find_map(|(axis, reaches)| Some((axis, divide(reaches)?)));
        Ok(Memory { by_axis, least: least_forgotten(quadratics), divide })
    }
}

pub fn explore(
    mover: &mut Mover,
    known: &mut dyn Known,
    pace: Pace,
    allowance: f64,
    work: &mut Work,
) -> Tried<Exploration> {
    let (starts, dimension) = (known.draw(CHAINS, work)?, known.ground().dimension());
    let affordable = (allowance / (CHAINS as f64 * (pace.price + known.prices()[1]))) as usize;
    let mut walk = mover.start(known.ground(), starts.clone(), work);
    let mut reaches = vec![[f64::INFINITY, f64::NEG_INFINITY]; dimension * CHAINS];
    let mut frames = Vec::new();
    let Memory { by_axis, least, divide } = loop {
        work.charge(CHAINS as f64 * known.prices()[1])?;
        let scores = known.scores(walk.positions());
        for (at, reach) in reaches.iter_mut().enumerate() {
            let score = scores[at % CHAINS * (scores.len() / CHAINS) + at / CHAINS];
            *reach = [reach[0].min(score), reach[1].max(score)];
        }
        if frames.len() < PLOTTED[1] {
            frames.push((walk.steps, walk.positions()[..PLOTTED[0] * dimension].to_vec()));
        }
        let is_last = walk.steps >= affordable.clamp(2, MOST_STEPS);
        if is_last || walk.steps >= 8 && walk.steps.is_power_of_two() {
            let memory = Memory::of(known, &[&starts, walk.positions()].concat(), &reaches, work)?;
            if is_last || memory.least > PLENTY && memory.divide.is_none() {
                break memory;
            }
        }
        mover.advance(&mut walk, known.ground(), 1, work)?;
    };

    let is_fair = walk.steps >= FAIR_STEPS;
    let (mut axes, lattice_steps) = ([0, 1.min(dimension - 1)], (4 * walk.steps).max(32).min(affordable));
    let finding = if by_axis.iter().all(|&forgotten| forgotten < if is_fair { LITTLE } else { NOTHING }) {
        axes = [0, 0];
        Finding::Still
    } else if let Some(axis) = by_axis.iter().position(|&forgotten| forgotten < NOTHING) {
        axes = [usize::from(axis == 0), axis];
        Finding::Confined(
            format!("never move {}", known.ground().name(axis)),
            "Does every unknown get its turn?",
        )
    } else if dimension > 1 && is_on_line(&columns(&[&starts, walk.positions()].concat(), dimension)) {
        let cause = "Is one random number shared by all coordinates? `randn(dim)` gives one for each.";
        Finding::Confined("each stay on a line or plane through their start".into(), cause)
    } else if let Some((axis, score)) = divide.filter(|_| is_fair) {
        axes = [axis, axis];
        let spread = value_at(known, axis, 1.0) - value_at(known, axis, -1.0);
        let (place, steps) =
            (located(value_at(known, axis, score), 50.0 * spread), counted(walk.steps, "step"));
        Finding::Divided(format!(
            "never cross from one side of {} ≈ {place} to the other in {steps}",
            known.view_name(axis)
        ))
    } else if least < NOTHING
        || is_fair && least < LITTLE / 20.0 && by_axis.iter().all(|&forgotten| forgotten > PLENTY)
    {
        let cause = "Something about the start, such as its distance from the centre, is never forgotten. Is there enough fresh randomness in each step?";
        Finding::Confined("each stay on a curve or a few points that their start decides".into(), cause)
    } else if lattice_steps >= 16 && is_on_lattice(mover, known, &starts[..dimension], lattice_steps, work)? {
        let cause = "Steps of a fixed size can never reach the points in between. Draw the size at random.";
        Finding::Confined("each stay on a lattice of points through their start".into(), cause)
    } else if least < 2.0 * LITTLE {
        Finding::Slow
    } else {
        Finding::Explores
    };
    let attempt = Attempt {
        test: "explores it",
        target: known.ground().title(),
        inputs: mover.inputs.clone(),
        chains: CHAINS,
        steps: walk.steps,
        moved: walk.moved(),
        resolution: f64::NAN,
        outcome: match finding {
            Finding::Explores => Outcome::Passed,
            Finding::Slow => Outcome::Limited,
            _ => Outcome::Failed,
        },
    };
    Ok(Exploration { finding, attempt, evidence: paths(known, &frames, axes) })
}
