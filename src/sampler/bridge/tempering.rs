//! Non-reversible parallel tempering (Syed, Bouchard-Côté, Deligiannidis and Doucet, 2022).
//!
//! Each chain has its own point on every rung. The chains share the rungs' temperatures, steps and
//! masses, which are fixed after warm-up.

use super::mover::{GOAL, Mover, Rung};
use super::reference::{self, BROAD, Reference};
use crate::math::{exp, log};
use crate::sampler::mass::Mass;
use crate::sampler::tuning::{Fisher, Schedule, Search};
use crate::sampler::{
    Chains, Fallback, Form, Kernel, Observer, Points, Reading, Report, Sampler, Setting, Setup, Shape,
    Transition, metropolis,
};
use crate::target::LogDensity;
use crate::words::{count, number};
use crate::{Error, Result, limits};

const MOST_LEAPFROGS: usize = 6;
/// The hot rungs get this many iterations to settle, before the first kept draw, however short warm-up is.
const LEAST_WARMUP: u64 = 60;

pub const TEMPERING: Sampler = Sampler {
    kind: "tempering",
    title: "Parallel tempering",
    summary: "Each chain has a ladder of hotter, flatter copies, and swaps with them. Only the cold one’s draws are kept.",
    notes: "Use it for separate modes: the hot rungs roam freely, and swaps carry what they find down to the target. \
            Every rung costs evaluations, and only one gives draws. \
            Many unknowns need many rungs, and a narrow mode beside a broad one is seldom found.",
    paper: "Geyer (1991), Markov chain Monte Carlo maximum likelihood; with the swaps and the ladder of Syed and others (2022), Non-reversible parallel tempering",
    update: &[
        r"1 = \beta_1 > \beta_2 > \dots > \beta_K = 0",
        r"\text{move } x_k \text{ by HMC on } p^{\beta_k} q^{1-\beta_k}",
        r"\text{swap neighbours if, with } L = p/q,",
        r"\quad u < (L(x_{k+1})\,/\,L(x_k))^{\beta_k - \beta_{k+1}}",
    ],
    settings: &[
        Setting {
            name: "rungs",
            label: "rungs",
            symbol: "",
            form: Form::Whole { most: limits::RUNGS },
            range: [2.0, 40.0],
            fallback: Fallback::Adapted,
            rare: false,
        },
        reference::SETTING,
    ],
    bias: None,
    population: None,
    build: |setup| Ok(Box::new(Tempering::new(setup)?)),
};

/// What one rung has seen in this window of warm-up, or since warm-up.
#[derive(Clone)]
struct Tally {
    search: Search,
    fisher: Fisher,
    /// Sums over iterations of the mean chance of a move, and of a swap with the next rung.
    moves: f64,
    swaps: f64,
}

struct Tempering {
    mover: Mover,
    /// From cold to hot, as are the next two.
    rungs: Vec<Rung>,
    tallies: Vec<Tally>,
    /// Empty before the first iteration. The cold rung's are the chains' own, and are here only during one.
    points: Vec<Points>,
    /// The chains that the rows of `points` belong to.
    ids: Vec<usize>,
    schedule: Schedule,
    prelude: u64,
    iterations: usize,
    tallied: f64,
}

impl Tempering {
    fn new(setup: &Setup) -> Result<Tempering> {
        let dimension = setup.dimension();
        let usual = (4.0 * (dimension as f64).sqrt() + 3.0).min(24.0);
        let rungs =
            if setup.settings.is_given("rungs") { setup.settings.number("rungs") } else { usual } as usize;
        if rungs * setup.chains * dimension > limits::ELEMENTS {
            let limit = count(limits::ELEMENTS as u64);
            return Err(Error::new(format!(
                "Chains times `rungs` times unknowns is past the limit of {limit}."
            )));
        }
        let rung = |at: usize| Rung {
            beta: if at > 0 && at + 1 == rungs { 0.0 } else { exp(-6.0 * at as f64 / rungs as f64) },
            step: 0.5,
            masses: vec![Mass::Diagonal(setup.widths())],
        };
        let mut kernel = Tempering {
            mover: Mover::new(Reference::new(setup, BROAD)?, MOST_LEAPFROGS),
            rungs: (0..rungs).map(rung).collect(),
            tallies: Vec::new(),
            points: Vec::new(),
            ids: Vec::new(),
            schedule: Schedule::new(setup.warmup.max(LEAST_WARMUP)),
            prelude: LEAST_WARMUP.saturating_sub(setup.warmup),
            iterations: 0,
            tallied: 0.0,
        };
        kernel.clear_tallies(dimension);
        Ok(kernel)
    }

    fn clear_tallies(&mut self, dimension: usize) {
        let fresh = |rung: &Rung| Tally {
            search: Search::new(rung.step),
            fisher: Fisher::new(dimension),
            moves: 0.0,
            swaps: 0.0,
        };
        (self.tallies, self.tallied) = (self.rungs.iter().map(fresh).collect(), 0.0);
    }

    /// Moves every rung, and offers swaps to the even pairs or, in turn, the odd ones. That keeps a
    /// state going the same way along the ladder, where random pairs would let it wander.
    fn scan(&mut self, chains: &mut Chains, target: &mut dyn LogDensity, observer: &mut Observer) {
        let (size, is_tuning) = (chains.count() as f64, self.schedule.done < self.schedule.length);
        self.schedule.done += u64::from(is_tuning);
        let before = observer.watched.map(|row| self.ladder_of(row));
        let mut ratios = vec![Vec::new(); self.rungs.len()];
        for (((rung, points), tally), ratios) in
            self.rungs.iter_mut().zip(&mut self.points).zip(&mut self.tallies).zip(&mut ratios)
        {
            if rung.beta == 0.0 {
                redraw(points, &self.mover.reference, chains, target);
            } else {
                let acceptance = self.mover.sweep(points, rung, &mut chains.random, target);
                tally.moves += acceptance;
                if is_tuning {
                    rung.step =
                        tally.search.learn(acceptance, GOAL, self.schedule.done, self.schedule.length);
                    self.mover.measure(points, rung.beta, std::slice::from_mut(&mut tally.fisher));
                }
            }
            self.mover.reference.log_ratios(&points.position, &points.logp, ratios);
        }
        if let (Some(row), Some(before)) = (observer.watched, before) {
            self.tell_moves(row, &before, observer);
        }
        let (mut swapped, mut heights, mut cold_swapped) = (Vec::new(), Vec::new(), false);
        for at in 0..self.rungs.len() - 1 {
            let gap = self.rungs[at].beta - self.rungs[at + 1].beta;
            for (row, random) in chains.random.iter_mut().enumerate() {
                let verdict = metropolis::decide(0.0, gap * (ratios[at + 1][row] - ratios[at][row]), random);
                self.tallies[at].swaps += verdict.probability / size;
                if verdict.accepted && at % 2 == self.iterations % 2 {
                    let (colder, hotter) = self.points.split_at_mut(at + 1);
                    colder[at].swap_row(row, &mut hotter[0]);
                    if observer.watched == Some(row) {
                        swapped.extend([colder[at].point(row), hotter[0].point(row)].concat());
                        heights.extend([self.height(at + 1), self.height(at)]);
                        cold_swapped |= at == 0;
                    }
                }
            }
        }
        if let Some(row) = observer.watched {
            let offered = (self.rungs.len() - self.iterations % 2) / 2;
            let words = format!("{} of {offered} pairs swap", heights.len() / 2);
            observer.show_raised(Shape::Swaps, swapped, heights, words);
            let words = if cold_swapped {
                "the cold rung takes its neighbour’s point"
            } else {
                "the cold rung keeps its own"
            };
            observer.show(Shape::Accepted, self.points[0].point(row).to_vec(), words.into());
        }
        self.iterations += 1;
        self.tallied += 1.0;
        if self.schedule.turn() {
            self.respace();
            self.clear_tallies(self.points[0].dimension);
        }
    }

    /// Takes each rung's mass from its draws, and moves the temperatures so that all pairs refuse equally often.
    fn respace(&mut self) {
        for (rung, tally) in self.rungs.iter_mut().zip(&self.tallies) {
            rung.masses[0] = tally.fisher.mass(&rung.masses[0]);
        }
        let (old, last) = (self.rungs.clone(), self.rungs.len() - 1);
        let refusals: Vec<f64> =
            self.tallies[..last].iter().map(|tally| 1.01 - tally.swaps / self.tallied).collect();
        let (share, mut below, mut passed) = (refusals.iter().sum::<f64>() / last as f64, 0, 0.0);
        for (at, rung) in self.rungs[..last].iter_mut().enumerate().skip(1) {
            while passed + refusals[below] < share * at as f64 {
                passed += refusals[below];
                below += 1;
            }
            let (along, [colder, hotter]) =
                ((share * at as f64 - passed) / refusals[below], [old[below].beta, old[below + 1].beta]);
            // A last pair that never swaps may be many decades from the reference.
            let reach = if hotter > 0.0 {
                along * log(hotter / colder)
            } else {
                log(1.0 - along) * (1.0 + 10.0 * (refusals[below] - 0.7).max(0.0) / 0.3)
            };
            let nearest = (below + usize::from(along > 0.5)).min(last - 1);
            *rung = Rung { beta: (colder * exp(reach)).max(1e-300), ..old[nearest].clone() };
        }
    }

    fn ladder_of(&self, row: usize) -> Vec<f64> {
        self.points.iter().flat_map(|points| points.point(row)).copied().collect()
    }

    fn height(&self, rung: usize) -> f64 {
        rung as f64 / (self.rungs.len() - 1).max(1) as f64
    }

    fn tell_moves(&self, row: usize, before: &[f64], observer: &mut Observer) {
        let (after, dimension) = (self.ladder_of(row), self.points[0].dimension);
        let heights: Vec<f64> = (0..self.rungs.len()).map(|at| self.height(at)).collect();
        let moves =
            before.chunks(dimension).zip(after.chunks(dimension)).flat_map(|(from, to)| [from, to].concat());
        let twice = heights.iter().flat_map(|&height| [height; 2]).collect();
        observer.show_raised(Shape::Moves, moves.collect(), twice, "every rung moves".into());
        let betas: Vec<String> = self.rungs.iter().take(3).map(|rung| number(rung.beta)).collect();
        let rest = if self.rungs.len() > 3 { " … 0" } else { "" };
        observer.show_raised(Shape::Ladder, after, heights, format!("β = {}{rest}", betas.join(", ")));
    }
}

/// The hottest rung takes a fresh draw from the reference, unless the target is zero there.
fn redraw(points: &mut Points, reference: &Reference, chains: &mut Chains, target: &mut dyn LogDensity) {
    let mut drawn = points.clone();
    for (point, random) in drawn.position.chunks_mut(points.dimension).zip(&mut chains.random) {
        reference.draw(random, point);
    }
    drawn.evaluate(target);
    (0..chains.count())
        .filter(|&row| drawn.logp[row].is_finite())
        .for_each(|row| points.copy_row(row, &drawn));
}

impl Kernel for Tempering {
    fn start(&mut self, chains: &mut Chains, target: &mut dyn LogDensity) -> Result<()> {
        self.mover.reference.prepare(chains, target).map(drop)
    }

    fn transition(
        &mut self,
        chains: &mut Chains,
        target: &mut dyn LogDensity,
        _: &mut [Transition],
        observer: &mut Observer,
    ) -> Result<()> {
        if self.points.is_empty() {
            (self.points, self.ids) = (vec![chains.current.clone(); self.rungs.len()], chains.ids.clone());
            // A copy stands in for the cold rung, so that the chains still begin at their starts.
            (0..self.prelude).for_each(|_| self.scan(chains, target, &mut Observer::default()));
        }
        if self.ids.len() > chains.count() {
            let keep: Vec<bool> = self.ids.iter().map(|id| chains.ids.binary_search(id).is_ok()).collect();
            self.points.iter_mut().for_each(|points| points.retain(&keep));
            self.ids.clone_from(&chains.ids);
        }
        std::mem::swap(&mut self.points[0], &mut chains.current);
        self.scan(chains, target, observer);
        std::mem::swap(&mut self.points[0], &mut chains.current);
        Ok(())
    }

    fn end_warmup(&mut self) {
        self.clear_tallies(self.points[0].dimension);
    }

    fn report(&self, _: &Chains) -> Report {
        let pairs = &self.tallies[..self.rungs.len() - 1];
        Report {
            acceptance: Some(self.tallies[0].moves / self.tallied),
            tuned: vec![("rungs", vec![self.rungs.len() as f64])],
            readings: vec![Reading {
                label: "worst swap rate",
                meaning: "The chance of a swap for the pair of rungs that swaps least. Below about 0.2, add rungs.",
                value: pairs.iter().map(|tally| tally.swaps / self.tallied).fold(f64::NAN, f64::min),
            }],
            findings: self.mover.reference.finding().into_iter().collect(),
            against_slow_mixing: Some("Run for longer or, if swaps are rare, add rungs.".into()),
            ..Report::default()
        }
    }
}
