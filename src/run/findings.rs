//! What is wrong with a run, in plain words, with what to try next.

use super::{Run, bias, mixing};
use crate::diagnostics::Diagnostics;
use crate::finding::{Finding, FindingKind};
use crate::sampler::Report;
use crate::target::exact::Exact;
use crate::words::{self, count, number};

/// Before this many iterations, the chains are expected to remember their starts.
const SETTLING: u64 = 100;

impl Run {
    pub(super) fn findings(&mut self, figures: &[Diagnostics], report: &Report) -> Vec<Finding> {
        let runaway = self.runaway();
        // Far enough out, no step changes the position.
        let stuck = self.stuck(report).filter(|_| report.findings.is_empty() && runaway.is_none());
        let improper = self.improper().or(runaway);
        // Either of these explains a poor sample already.
        let reported = |kind| report.findings.iter().any(|finding| finding.kind == kind);
        let judged = improper.is_none()
            && !reported(FindingKind::Improper)
            && stuck.is_none()
            && self.is_diagnosable();
        // What a sampler makes of an improper target is beside the point.
        let is_beside = |kind| {
            improper.is_some()
                && matches!(kind, FindingKind::Improper | FindingKind::Biased | FindingKind::NotMixed)
        };
        let own: Vec<Finding> =
            report.findings.iter().filter(|finding| !is_beside(finding.kind)).cloned().collect();
        let messages = [
            (FindingKind::Improper, improper),
            (
                FindingKind::Diverged,
                self.diverged_chains(report).or_else(|| self.diverged_trajectories(report)),
            ),
            (FindingKind::Stuck, stuck),
            (
                FindingKind::Biased,
                (judged && !reported(FindingKind::NoEnvelope) && !reported(FindingKind::Biased))
                    .then(|| self.biased(report).or_else(|| self.wrong_evidence(report)))
                    .flatten(),
            ),
            (FindingKind::NotMixed, judged.then(|| self.not_mixed(figures, report)).flatten()),
        ];
        let general =
            messages.into_iter().filter_map(|(kind, message)| Some(Finding { kind, message: message? }));
        own.into_iter().chain(general).collect()
    }

    fn law(&self) -> String {
        if self.power() == 1.0 {
            "the target".into()
        } else {
            format!("the target to the power β = {}", number(self.power()))
        }
    }

    fn improper(&self) -> Option<String> {
        let Exact::Improper(reason) = &*self.exact else { return None };
        let regardless = match self.population() {
            Some(_) => "",
            None => {
                " A step needs only ratios of the density, or conditionals, which can be proper when the whole is not, so a chain runs on and wanders."
            }
        };
        Some(format!(
            "The integral of {} is infinite: {reason}. It is improper, so there is no distribution for the chains to settle on.{regardless} \
             Check its signs, or bound the unknown with a line such as `param x in (0, 1)`.",
            self.law()
        ))
    }

    /// "Chain 2", or "3 of the 4 chains".
    fn subject(&self, first: usize, how_many: usize) -> String {
        match (how_many, self.chain_count()) {
            (_, 1) => "The chain".into(),
            (1, _) => format!("Chain {}", first + 1),
            (some, all) if some == all => "Every chain".into(),
            (some, all) => format!("{} of the {} chains", count(some as u64), count(all as u64)),
        }
    }

    fn diverged_chains(&self, report: &Report) -> Option<String> {
        let (iteration, chain) = self
            .diverged_at
            .iter()
            .zip(0..)
            .filter_map(|(iteration, chain)| Some(((*iteration)?, chain)))
            .min()?;
        let lost = self.chain_count() - self.chains.count();
        let cause = report.causes.map(|causes| causes.lost).unwrap_or(
            "Either each step overshot by more than the last, or one landed where the gradient is undefined. \
             Try a smaller step, or a sampler with an accept step.",
        );
        Some(format!(
            "{} left the finite numbers and stopped, {}at {} {}. {cause}",
            self.subject(chain, lost),
            if lost > 1 { "the first " } else { "" },
            if iteration <= self.warmup { "warm-up iteration" } else { "iteration" },
            count(if iteration <= self.warmup { iteration } else { iteration - self.warmup })
        ))
    }

    fn diverged_trajectories(&self, report: &Report) -> Option<String> {
        (!self.is_warming_up() && self.counts.divergent > 0).then(|| {
            format!(
                "{} of {} trajectories diverged: the energy error passed 1000. They met a region too sharply curved for this step, \
                 or where the density is zero, and the draws may be missing what lies there. {} Declare any bounds with `param`.", count(self.counts.divergent), count(self.counts.proposed), report.against_divergence.unwrap_or("Try a smaller step.")
            )
        })
    }

    fn stuck(&self, report: &Report) -> Option<String> {
        let stuck = self.movement.stuck();
        let wait = stuck.iter().map(|&(_, wait)| wait).min()?;
        let cause = if stuck.len() < self.chains.count() {
            "Other chains move, so the settings suit the target but not the place where this began. Try another start, or a smaller step."
        } else if let Some(causes) = report.causes {
            causes.stuck
        } else if self.counts.accepted == self.counts.proposed {
            "The step is too small to change the position. Try a larger one."
        } else {
            "Proposals land where the density is far lower, and are rejected. Try a smaller step, or another start."
        };
        let subject = match (stuck.len(), self.subject(stuck[0].0, stuck.len())) {
            (1, one) => format!("{one} has not"),
            (all, _) if all == self.chain_count() => "No chain has".into(),
            (_, some) => format!("{some} have not"),
        };
        Some(format!("{subject} moved in {} iterations. {cause}", count(wait)))
    }

    fn biased(&mut self, report: &Report) -> Option<String> {
        let proof = if self.sampler.bias.is_some() { bias::AGAINST_APPROXIMATE } else { bias::AGAINST_EXACT };
        let ripe = self.is_finished() || self.iteration >= SETTLING && self.counts.proposed >= proof.draws;
        let dimension = self.exact.certain().filter(|_| ripe)?.marginals.len();
        let shares = |axis| match self.population() {
            Some(_) => self.shares_of_particles(axis, &report.families),
            None => self.record.tallies()[axis].shares(),
        };
        let shares: Vec<_> = (0..dimension).map(shares).collect();
        let found = shares.into_iter().zip(&self.exact.certain()?.marginals).zip(self.target.unknowns());
        let (worst, unknown) = found
            .filter_map(|((shares, marginal), unknown)| {
                Some((bias::worst(shares, marginal, proof)?, unknown))
            })
            .max_by(|a, b| a.0.standard_errors.total_cmp(&b.0.standard_errors))?;
        let (name, from, to) = (&unknown.name, worst.seen.from, worst.seen.to);
        let place = |end| words::precisely(end, to - from);
        let interval = if from.is_finite() {
            format!("between {} and {}", place(from), place(to))
        } else {
            format!("below {}", words::precisely(to, 1.0))
        };
        let gap = (worst.seen.share - worst.exact).abs();
        let percent = |share: f64| format!("{:.*}%", if gap < 0.005 { 2 } else { 1 }, 100.0 * share);
        let advice = report.causes.map(|causes| causes.biased).or(self.sampler.bias).unwrap_or(
            "This sampler is exact in the long run, so the chains have yet to reach part of the target or to forget their starts. \
             Try a longer warm-up, more chains or another step.",
        );
        Some(format!(
            "{} of the draws have {name} {interval}, where {} has {}: a gap of {:.0} standard errors. {advice}",
            percent(worst.seen.share),
            self.law(),
            percent(worst.exact),
            worst.standard_errors
        ))
    }

    fn not_mixed(&self, figures: &[Diagnostics], report: &Report) -> Option<String> {
        if self.population().is_some() {
            // Particles that are placed, not drawn, have no sampling error to be short of.
            return self.too_few_particles(figures).filter(|_| !report.families.is_empty());
        }
        if self.record.store.iterations < SETTLING {
            return None;
        }
        let (figures, store) = (&figures[..self.target.dimension()], &self.record.store);
        let symptom = mixing::symptom(&self.names, figures)?;
        let worst = (0..figures.len()).max_by(|&a, &b| figures[a].rhat.total_cmp(&figures[b].rhat))?;
        let chains = store.sample(worst, 16, store.rows().len(), 512).chains;
        if chains.iter().all(|chain| chain.iter().all(|&draw| draw == chain[0])) {
            return Some(format!(
                "No chain ever changes {}. If the sampler is your own, check that it updates every unknown.",
                self.names[worst]
            ));
        }
        let advice = if mixing::are_apart(&chains) {
            "Each chain looks settled by itself, so they have probably found separate modes, and running for longer may not help."
        } else {
            let general = "Run for longer. If this lasts, try another step or another sampler.";
            report.against_slow_mixing.as_deref().unwrap_or(general)
        };
        Some(format!("{symptom} {advice}"))
    }
}
