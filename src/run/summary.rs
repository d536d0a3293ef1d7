//! A run's figures and findings.

use super::figures::{Effort, Quantile, caveat};
use super::{Finding, FindingKind, Run};
use crate::diagnostics::Diagnostics;
use crate::math::median;
use crate::sampler::{Course, Evidence, Reading};

#[derive(Debug, serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    /// Each scalar unknown, in order, then any derived values that are being recorded.
    #[serde(serialize_with = "as_map")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Record<string, Diagnostics>"))]
    pub variables: Vec<(String, Diagnostics)>,
    /// If asked for, the 5%, 50% and 95% quantiles of each variable.
    #[serde(serialize_with = "as_map")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Record<string, Quantile[]>"))]
    pub quantiles: Vec<(String, Vec<Quantile>)>,
    /// Why some of the variables' figures are NaN, if they are.
    pub caveat: Option<&'static str>,
    /// Draws after warm-up over all chains, whether stored or thinned away.
    pub draws: u64,
    /// The store holds every iteration numbered a multiple of this.
    pub thinning: u64,
    pub acceptance: f64,
    /// For a sampler that updates one unknown at a time, in the order of `variables`.
    pub acceptance_by_unknown: Option<Vec<f64>>,
    pub evaluations: u64,
    /// The part of `evaluations` that warm-up took.
    pub warmup_evaluations: u64,
    pub divergences: u64,
    /// The median of the chains' steps, if they were left to be tuned.
    pub step: Option<f64>,
    /// Each setting that was left to be tuned: the chains' median, as one number or one for each unknown.
    #[serde(serialize_with = "as_map")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Record<string, number[]>"))]
    pub tuned: Vec<(String, Vec<f64>)>,
    /// For a method that estimates it, log ∫ exp(logp), with its standard error. NaN until there is an estimate.
    pub log_evidence: Option<f64>,
    pub log_evidence_error: Option<f64>,
    /// The figures that mean nothing for this method. They are NaN.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string[]"))]
    pub meaningless: &'static [&'static str],
    /// Figures that are particular to the sampler.
    pub readings: Vec<Reading>,
    pub course: Option<Course>,
    pub findings: Vec<Finding>,
}

pub(super) fn as_map<S: serde::Serializer, T: serde::Serialize>(
    pairs: &[(String, T)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, figures)| (name, figures)))
}

impl Run {
    pub fn summary(&mut self, effort: Effort) -> Summary {
        let (report, population) = (self.kernel.report(&self.chains), self.population());
        let figures: Vec<Diagnostics> = (0..self.names.len())
            .map(|coordinate| self.diagnose(coordinate, effort, &report.families))
            .collect();
        let sampling = !self.is_warming_up();
        let kept = |count: u64| if sampling { count } else { 0 };
        let lost =
            self.diverged_at.iter().flatten().filter(|&&iteration| iteration > self.warmup).count() as u64;
        let mut tuned: Vec<(String, Vec<f64>)> =
            report.tuned.iter().map(|(name, values)| (name.to_string(), values.clone())).collect();
        tuned.extend(self.tuner.is_some().then(|| ("step".into(), vec![median(self.chains.step.clone())])));
        let findings = self.findings(&figures, &report);
        let is_improper = findings.iter().any(|finding| finding.kind == FindingKind::Improper);
        let evidence = report.evidence.map(|evidence| if is_improper { Evidence::UNKNOWN } else { evidence });
        Summary {
            caveat: self.caveat(&figures[..self.target.dimension()]),
            quantiles: Vec::new(),
            draws: kept(population.map_or(self.counts.proposed - lost, |_| self.chain_count() as u64)),
            log_evidence: evidence.map(|evidence| evidence.log),
            log_evidence_error: evidence.map(|evidence| evidence.variance.sqrt()),
            meaningless: population.map_or(&[], |population| population.meaningless),
            thinning: kept(self.record.store.stride).max(1),
            acceptance: report
                .acceptance
                .filter(|_| sampling)
                .unwrap_or(kept(self.counts.accepted) as f64 / kept(self.counts.proposed) as f64),
            warmup_evaluations: self.warmup_evaluations,
            evaluations: self.density.evaluations,
            divergences: kept(self.counts.divergent),
            step: tuned.iter().find(|(name, _)| name == "step").map(|(_, steps)| median(steps.clone())),
            tuned,
            findings,
            acceptance_by_unknown: report.acceptance_by_unknown.filter(|_| sampling),
            readings: report.readings,
            course: report.course,
            variables: self.names.iter().cloned().zip(figures).collect(),
        }
    }

    pub fn summary_with_quantiles(&mut self, effort: Effort) -> Summary {
        let summary = self.summary(effort);
        let variables = if self.is_diagnosable() { &summary.variables[..] } else { &[] };
        let (of_particles, size) = (self.population().is_some(), self.chain_count() as f64);
        let of = |(at, (name, figures)): (usize, &(String, Diagnostics))| {
            let ess = figures.ess_bulk.min(size);
            let (figures, effort) = match of_particles {
                true => (Diagnostics { ess_bulk: ess, ess_tail: ess, ..*figures }, Effort::Full),
                false => (*figures, effort),
            };
            (name.clone(), self.record.quantiles(at, &figures, effort))
        };
        Summary { quantiles: variables.iter().enumerate().map(of).collect(), ..summary }
    }

    /// Whether there are kept draws, the same number from every chain.
    pub(super) fn is_diagnosable(&self) -> bool {
        !self.is_warming_up() && self.live_chains() == self.chain_count()
    }

    fn diagnose(&mut self, coordinate: usize, effort: Effort, families: &[usize]) -> Diagnostics {
        if self.is_warming_up() {
            Diagnostics::of_moments(f64::NAN, f64::NAN)
        } else if self.population().is_some() {
            self.diagnose_particles(coordinate, families)
        } else if self.is_diagnosable() {
            self.record.diagnose(coordinate, effort)
        } else {
            self.record.moments(coordinate, effort)
        }
    }

    fn caveat(&self, figures: &[Diagnostics]) -> Option<&'static str> {
        if self.kernel.is_halted() {
            return Some("The sampler has stopped: see the findings.");
        }
        if self.live_chains() < self.chain_count() {
            Some("ESS, MCSE and R-hat are undefined once a chain has diverged.")
        } else if let Some(population) = self.population() {
            Some(if self.is_warming_up() {
                "There are no draws until the run reaches the target."
            } else {
                population.caveat
            })
        } else if self.is_warming_up() {
            Some("Figures appear with the first draws after warm-up.")
        } else {
            caveat(figures, self.chain_count())
        }
    }

    /// The kept draws' quantile, from running statistics.
    pub fn quantile(&mut self, coordinate: usize, probability: f64) -> f64 {
        if self.is_diagnosable() { self.record.tallies()[coordinate].quantile(probability) } else { f64::NAN }
    }
}
