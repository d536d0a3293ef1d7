//! Tests that Gibbs code draws each unknown from its conditional, which can be proper even if the target is not.
//!
//! If a sweep draws each unknown from its conditional, the two draws' quantiles in those conditionals are
//! independent and uniform.

use super::features::{Average, FURTHEST, Feature};
use super::ground::{Ground, column};
use super::mover::Mover;
use super::question::Question;
use super::shapes::score_of;
use super::solved::no_exact_draws;
use super::typed::{Typed, heights};
use super::verdict::{Attempt, Bins, Evidence, EvidenceMark::*, Notes, Outcome, Ruling, percent};
use super::work::{BUDGET, Tried, Work};
use super::{COARSEST, GUILTY, SUSPECT};
use crate::math::{normal_cdf, square};
use crate::sampler::Style;
use crate::target::exact::Slices;

const FROM_EACH_START: usize = 50;
const CAUSE: &str = "Check that conditional's parameters, such as a rate against a scale, and that each draw has its own random \
    number and uses the newest value of the other unknown. Each draw must be exact: a Metropolis update will not do here.";

struct Sweeper {
    mover: Mover,
    typed: Typed,
    slices: Slices,
}

impl Sweeper {
    /// The scores of sweeps that draw the unknown `first` first, in rows of two.
    fn scores(&mut self, first: usize, allowance: f64, work: &mut Work) -> Tried<Vec<f64>> {
        let (end, mut random, mut scores, mut misses) =
            (work.spent + allowance, work.random(), Vec::new(), 0);
        while work.spent < end || scores.is_empty() {
            let start = [random.normal(), random.normal()];
            let (opening, operations) = self.slices.at(first, self.typed.coordinates(&start)[1 - first]);
            work.charge(operations)?;
            let Some(opening) = opening.filter(|_| heights(&mut self.typed, &start)[0].is_finite()) else {
                misses += 1;
                if misses > 200 + scores.len() {
                    return Err(no_exact_draws(
                        "Its conditionals are improper, or quadrature cannot resolve them.",
                    )
                    .into());
                }
                continue;
            };
            let walk = self.mover.walk(&mut self.typed, start.repeat(FROM_EACH_START), 1, work)?;
            for point in self.typed.coordinates(walk.positions()).as_chunks::<2>().0 {
                let mut row = [FURTHEST; 2];
                if point.iter().all(|value| value.is_finite()) {
                    row[first] = score_of(opening.cdf(point[first]));
                    let (closing, operations) = self.slices.at(1 - first, point[first]);
                    work.charge(operations)?;
                    // Where quadrature fails, a right draw stands in, so that the code is not blamed.
                    row[1 - first] = closing
                        .map_or_else(|| random.normal(), |slice| score_of(slice.cdf(point[1 - first])));
                }
                scores.extend(row.map(|score| score.clamp(-FURTHEST, FURTHEST)));
            }
        }
        Ok(scores)
    }
}

/// In standard errors, which are never taken to be below those of a right sweep.
fn surprise(feature: Feature, scores: &[f64]) -> f64 {
    let mut average = Average::default();
    scores.as_chunks::<2>().0.iter().for_each(|row| average.add(feature.of(row) - feature.mean()));
    let variance = match feature {
        Feature::Spread(_) => 2.0,
        Feature::Share(..) => feature.mean() * (1.0 - feature.mean()),
        Feature::Pair(_, sizes) => sizes.map(|by_size| if by_size { 0.364 } else { 1.0 }).iter().product(),
        _ => 1.0,
    };
    average.mean() / average.error().max((variance / average.count).sqrt())
}

fn quantiles(scores: &[f64], axis: usize, name: &str) -> Evidence {
    let mut bins = Bins::new([0.0, 1.0]);
    column(scores, 2, axis).into_iter().for_each(|score| bins.add(normal_cdf(score)));
    Evidence::new(&format!("The draws of {name}"), "quantile in the exact conditional", "density")
        .found(Bars, bins.middles(), bins.densities())
        .expected("exact", Line, vec![0.0, 1.0], vec![1.0; 2])
}

/// `improper` is why the target is, if that is why this test was chosen.
pub fn check(
    question: &Question,
    improper: Option<&str>,
    work: &mut Work,
    notes: &mut Notes,
) -> Tried<Ruling> {
    let (rounds, features) = (if question.inputs.is_empty() { 1 } else { 3 }, Feature::all(2));
    let mut evidence = Vec::new();
    for round in 0..rounds {
        let (setting, share) = (question.setting(round, 2)?, BUDGET / rounds as f64);
        if question.style != Style::ByName || setting.target.dimension() != 2 {
            let unfit = crate::Error::new(
                "To hold code against `gibbs`, give that sampler `code`, or check Gibbs code on a target of two unknowns.",
            );
            return Err(improper
                .map_or(unfit, |reason| no_exact_draws(&format!("It is improper: {reason}.")))
                .into());
        }
        let mut sweeper = Sweeper {
            mover: question.mover(&setting)?,
            typed: Typed::new(&setting.target, question.compile)?,
            slices: Slices::new(&setting.target, question.compile)?,
        };
        let mut misfits = [0.0; 2];
        for (first, misfit) in misfits.iter_mut().enumerate() {
            let scores = sweeper.scores(first, 0.04 * share, work)?;
            *misfit = features.iter().map(|&feature| square(surprise(feature, &scores))).sum();
        }
        let first = usize::from(misfits[1] < misfits[0]);
        let is_plain = misfits[first] > 500.0;
        let mut scores = sweeper.scores(first, if is_plain { 0.05 } else { 0.4 } * share, work)?;
        let (count, screened) =
            (scores.len() / 2, features.iter().map(|&feature| (feature, surprise(feature, &scores))));
        let mut suspects: Vec<(Feature, f64)> =
            screened.filter(|(_, surprise)| surprise.abs() > SUSPECT).collect();
        if !suspects.is_empty() {
            scores = sweeper.scores(first, if is_plain { 0.1 } else { 0.6 } * share, work)?;
            suspects.retain(|&(feature, before)| before.signum() * surprise(feature, &scores) > GUILTY);
        }
        let names = [0, 1].map(|axis| sweeper.typed.name(axis));
        evidence = [first, 1 - first].map(|axis| quantiles(&scores, axis, &names[axis])).into();
        notes.attempts.push(Attempt {
            test: "draws from each conditional",
            target: sweeper.typed.title(),
            inputs: sweeper.mover.inputs.clone(),
            chains: count,
            steps: 1,
            moved: f64::NAN,
            resolution: GUILTY * (2.0 / count as f64).sqrt(),
            outcome: if suspects.is_empty() { Outcome::Passed } else { Outcome::Failed },
        });
        if suspects.is_empty() {
            continue;
        }
        let about = |axis: &usize| suspects.iter().any(|(feature, _)| feature.axis() == Some(*axis));
        let what = match [first, 1 - first].into_iter().find(about) {
            Some(axis) => {
                let share = |test: fn(f64) -> bool| {
                    let values = column(&scores, 2, axis);
                    percent(
                        values.iter().filter(|&&score| test(normal_cdf(score))).count() as f64
                            / values.len() as f64,
                    )
                };
                format!(
                    "{} is not drawn from its distribution given {}: {} of its draws are below that conditional's median and {} between its quartiles, where 50% is right for each",
                    names[axis],
                    names[1 - axis],
                    share(|below| below < 0.5),
                    share(|below| (0.25..0.75).contains(&below))
                )
            }
            None => format!(
                "the draws of {} and {} from their conditionals are not independent",
                names[0], names[1]
            ),
        };
        return Ok(Ruling::new(
            Outcome::Failed,
            format!("On {}, {what}.", sweeper.mover.place(&sweeper.typed)),
            CAUSE,
            evidence,
        ));
    }
    let mut seen = String::from("Each unknown is drawn from its distribution given the other.");
    seen += improper.map_or("", |_| " The target itself is improper, so the chain has no law to settle on.");
    Ok(if notes.resolution() > COARSEST {
        Ruling::too_costly()
    } else {
        Ruling::new(Outcome::Passed, seen, "", evidence)
    })
}
