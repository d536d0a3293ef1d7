//! The No-U-Turn Sampler (Hoffman and Gelman, 2014), choosing its draw multinomially (Betancourt, 2017).
//!
//! Trees take different times to grow. So each is advanced one leapfrog step at a time, and the
//! gradients that all the growing trees need are asked for together.

mod end;
mod narration;
mod pairs;
mod stretch;
mod tree;

use super::mass::Mass;
use super::tuning::WindowedTuner;
use super::{
    Chains, Fallback, Form, Kernel, Observer, Points, Reading, Report, Sampler, Setting, Setup, Transition,
    packing,
};
use crate::target::LogDensity;
use crate::{Result, limits, math};
use serde::{Deserialize, Serialize};
use tree::{Ending, Tree};

/// Trees that grow at once. More would take memory and gain no speed.
const MOST_TREES: usize = 16;

pub const NUTS: Sampler = Sampler {
    kind: "nuts",
    title: "No-U-Turn (NUTS)",
    summary: "HMC that doubles its trajectory, forwards or backwards, until it turns back on itself.",
    notes: "Try it first on any smooth model, since it finds its own step, masses and length. \
            Its divergences warn of regions that it cannot enter, such as a funnel’s neck. \
            It gives no warning of a mode that it has never seen.",
    paper: "Hoffman and Gelman (2014), The No-U-Turn sampler",
    update: &[
        r"r \sim \mathrm{N}(0, M), \text{ then leapfrog}",
        r"\quad 1, 2, 4, \dots \text{ steps from either end}",
        r"\text{until } r_{\text{end}}^\top M^{-1} \textstyle\sum r \le 0",
        r"\text{pick a point with weight } e^{-H}",
    ],
    settings: &[
        Setting {
            name: "step",
            label: "step",
            symbol: r"\varepsilon",
            form: Form::Positive,
            range: [0.005, 2.0],
            fallback: Fallback::Adapted,
            rare: false,
        },
        Setting {
            name: "mass",
            label: "masses",
            symbol: "m",
            form: Form::PerUnknown,
            range: [0.01, 100.0],
            fallback: Fallback::Adapted,
            rare: false,
        },
        Setting {
            name: "targetAcceptance",
            label: "target acceptance",
            symbol: "",
            form: Form::Probability,
            range: [0.5, 0.99],
            fallback: Fallback::Value { value: 0.8 },
            rare: true,
        },
        Setting {
            name: "maxDepth",
            label: "most doublings",
            symbol: "",
            form: Form::Whole { most: limits::TREE_DEPTH },
            range: [1.0, 12.0],
            fallback: Fallback::Value { value: 10.0 },
            rare: true,
        },
    ],
    bias: None,
    population: None,
    build: |setup| Ok(Box::new(Nuts::new(setup)?)),
};

struct Nuts {
    most_depth: u32,
    /// Whether the step and the mass are adapted.
    adapted: [bool; 2],
    /// One for each chain, by its number.
    learnt: Vec<(WindowedTuner, Totals)>,
    /// With no warm-up to correct a first guess, masses stay at 1.
    guesses_mass: bool,

    /// Boxed, since they change places as they finish.
    #[expect(clippy::vec_box)]
    trees: Vec<Box<Tree>>,
    /// The growing end of each tree.
    tips: Points,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Totals {
    trees: f64,
    leapfrogs: f64,
    acceptance: f64,
    cut_short: f64,
}

impl Nuts {
    fn new(setup: &Setup) -> Result<Nuts> {
        let (settings, dimension) = (setup.settings, setup.dimension());
        let adapted = ["step", "mass"].map(|name| !settings.is_given(name));
        let given =
            if adapted[1] { vec![1.0; dimension] } else { settings.per_unknown("mass", dimension)? };
        let tuner = WindowedTuner::new(
            settings.number("targetAcceptance"),
            adapted,
            Mass::diagonal_of(&given),
            setup.warmup,
        );
        Ok(Nuts {
            most_depth: settings.number("maxDepth") as u32,
            adapted,
            learnt: vec![(tuner, Totals::default()); setup.chains],

            trees: (0..setup.chains.min(MOST_TREES)).map(|_| Box::new(Tree::new(dimension))).collect(),
            tips: Points { dimension, ..Points::default() },
            guesses_mass: adapted[1] && setup.warmup > 0,
        })
    }
}

impl Kernel for Nuts {
    fn start(&mut self, chains: &mut Chains, _: &mut dyn LogDensity) -> Result<()> {
        if self.adapted[0] {
            chains.step.fill(WindowedTuner::FIRST_STEP);
        }
        for (row, (tuner, _)) in self.learnt.iter_mut().enumerate().filter(|_| self.guesses_mass) {
            tuner.mass = WindowedTuner::first_mass(&chains.current.gradient[chains.current.row(row)]);
        }
        Ok(())
    }

    fn transition(
        &mut self,
        chains: &mut Chains,
        target: &mut dyn LogDensity,
        records: &mut [Transition],
        observer: &mut Observer,
    ) -> Result<()> {
        let Nuts { trees, tips, learnt, .. } = self;
        let mut ratios = [0.0; MOST_TREES];
        let (mut growing, mut planted) = (0, 0);
        loop {
            while growing < trees.len() && planted < chains.count() {
                trees[growing].plant(planted, &learnt[chains.ids[planted]].0.mass, chains, observer);
                (growing, planted) = (growing + 1, planted + 1);
            }
            if growing == 0 {
                return Ok(());
            }
            if tips.logp.len() != growing {
                tips.resize(growing);
            }
            for (at, tree) in trees[..growing].iter_mut().enumerate() {
                let span = tips.row(at);
                tree.reach(&learnt[chains.ids[tree.row]].0.mass, &mut tips.position[span]);
            }
            tips.evaluate(target);
            for (at, tree) in trees[..growing].iter_mut().enumerate() {
                let mass = &learnt[chains.ids[tree.row]].0.mass;
                ratios[at] = tree.land(tips.logp[at], &tips.gradient[tips.row(at)], mass);
            }
            math::exp_each(&mut ratios[..growing.next_multiple_of(2)]);
            for at in (0..growing).rev() {
                let tree = &mut trees[at];
                let Some(ending) = tree.grow(ratios[at], self.most_depth, chains, observer) else { continue };
                let totals = &mut learnt[chains.ids[tree.row]].1;
                let probability = tree.acceptance / f64::from(tree.leapfrogs);
                records[tree.row] =
                    Transition { accepted: tree.moved, probability, divergent: ending == Ending::Diverged };
                totals.trees += 1.0;
                totals.leapfrogs += f64::from(tree.leapfrogs);
                totals.acceptance += probability;
                totals.cut_short += f64::from(ending == Ending::Deepest);
                growing -= 1;
                trees.swap(at, growing);
            }
        }
    }

    fn adapt(&mut self, chains: &mut Chains, records: &[Transition]) {
        for (row, (&id, &record)) in chains.ids.iter().zip(records).enumerate() {
            self.learnt[id].0.learn(&chains.current, row, &mut chains.step[row], record);
        }
    }

    fn end_warmup(&mut self) {
        self.learnt.iter_mut().for_each(|(_, totals)| *totals = Totals::default());
    }

    fn pack(&self, chain: usize) -> Option<Vec<u8>> {
        Some(packing::pack(&self.learnt[chain]))
    }

    fn unpack(&mut self, chain: usize, bytes: &[u8]) -> Result<()> {
        packing::unpack(bytes).map(|kept| self.learnt[chain] = kept)
    }

    fn report(&self, chains: &Chains) -> Report {
        let total =
            |part: fn(&Totals) -> f64| self.learnt.iter().map(|(_, totals)| part(totals)).sum::<f64>();
        let (trees, cut_short) = (total(|totals| totals.trees), total(|totals| totals.cut_short));
        let each_mass = || self.learnt.iter().map(|(tuner, _)| &tuner.mass);
        let masses = math::column_medians(each_mass().map(Mass::diagonal));
        let step = math::median(chains.step.clone());
        let tuned = [("step", vec![step]), ("mass", masses)];
        let mut readings = vec![
            Reading {
                label: "leapfrog steps",
                meaning: "The average number in a tree, each costing one evaluation.",
                value: total(|totals| totals.leapfrogs) / trees,
            },
            Reading {
                label: "trees cut short",
                meaning: "Trees that reached the most doublings before any U-turn. That costs efficiency, not accuracy.",
                value: cut_short,
            },
        ];
        let full = each_mass().filter(|mass| matches!(mass, Mass::Full(_))).count();
        readings.extend((full > 0).then_some(Reading {
            label: "full mass matrices",
            meaning: "Chains that found the unknowns strongly correlated, and tuned a whole matrix in place of one mass each.",
            value: full as f64,
        }));
        Report {
            acceptance: Some(total(|totals| totals.acceptance) / trees),
            tuned: tuned.into_iter().zip(self.adapted).filter_map(|(setting, adapted)| adapted.then_some(setting)).collect(),
            readings,
            against_divergence: self.adapted[0].then_some(
                "Raise the target acceptance towards 0.99. If that fails, rewrite the model: a hierarchical one is often cured by its non-centred form.",
            ),
            against_slow_mixing: (cut_short > 0.1 * trees).then(|| {
                format!(
                    "{:.0}% of the trees were cut short before a U-turn. Centre and scale any predictors, or allow more doublings.",
                    100.0 * cut_short / trees
                )
            }),
            ..Report::default()
        }
    }
}
