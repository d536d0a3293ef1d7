//! [`crate::Run`] for JavaScript. `www/api/run.ts` wraps it and documents each call.

use super::convert::{read, to_js};
use super::plot::{CoreLandscape, cells, range, size};
use crate::input::Input;
use crate::plot::Cells;
use crate::run::Effort;
use crate::target::Bounds;
use crate::target::exact::Exact;
use crate::{Experiment, Run, limits};
use js_sys::Float64Array;
use wasm_bindgen::prelude::*;

type Result<T> = std::result::Result<T, JsValue>;

#[wasm_bindgen]
pub struct CoreRun(Run);

#[derive(serde::Serialize, tsify::Tsify)]
pub struct Progress {
    /// Iterations so far, warm-up included.
    iteration: u64,
    warmup: u64,
    chains: usize,
    /// Chains that can go on: none once the method has come to its end.
    live: usize,
    finished: bool,
    /// What each chain is called, if they are one population.
    member: Option<&'static str>,
    evaluations: u64,
}

#[derive(serde::Serialize, tsify::Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ExactSummary {
    #[tsify(type = "\"certain\" | \"unsure\" | \"improper\" | \"unknown\"")]
    status: &'static str,
    /// Why, unless the answer is certain.
    reason: Option<String>,
    /// The log of the normalising constant, or NaN.
    log_z: f64,
    /// The answer is for the target to this power: ULA's β.
    power: f64,
    /// Whether the formula gives NaN near the mass. The density counts as zero there.
    partly_undefined: bool,
}

fn probability(value: f64) -> crate::Result<f64> {
    if (0.0..=1.0).contains(&value) {
        Ok(value)
    } else {
        Input::Number(value).refuse("probability", "from 0 to 1")
    }
}

#[wasm_bindgen]
impl CoreRun {
    #[wasm_bindgen(constructor)]
    pub fn new(experiment: &JsValue, derived: bool) -> Result<CoreRun> {
        let mut run = Run::compiled_by(super::link::compile, &Experiment::read(&read(experiment)?)?)?;
        if derived {
            run.record_derived()?;
        }
        Ok(CoreRun(run))
    }

    pub fn step(&mut self, iterations: &JsValue, evaluations: f64) -> Result<()> {
        let iterations = read(iterations)?.whole("iterations", 0, limits::ITERATIONS)?;
        let evaluations = Input::Number(evaluations).between("untilEvaluations", [0.0, f64::INFINITY])?;
        Ok(self.0.step_within(iterations as u64, evaluations.ceil() as u64)?)
    }

    pub fn lendable(&self) -> f64 {
        if crate::IS_WHOLE { self.0.lendable() as f64 } else { 0.0 }
    }

    #[cfg(feature = "whole")]
    pub fn lend(&self, shares: f64) -> Result<Vec<js_sys::Uint8Array>> {
        let shares = Input::Number(shares).whole("shares", 1, self.0.chain_count())?;
        Ok(self.0.lend(shares).iter().map(|share| share[..].into()).collect())
    }

    #[cfg(feature = "whole")]
    pub fn travel(&mut self, share: &[u8], iterations: f64) -> Result<Vec<u8>> {
        Ok(self
            .0
            .travel(share, Input::Number(iterations).whole("iterations", 1, self.0.longest_loan())? as u64)?)
    }

    #[cfg(feature = "whole")]
    pub fn collect(&mut self, journeys: Vec<js_sys::Uint8Array>, iterations: f64) -> Result<()> {
        let journeys: Vec<Vec<u8>> = journeys.iter().map(js_sys::Uint8Array::to_vec).collect();
        Ok(self.0.collect(
            &journeys,
            Input::Number(iterations).whole("iterations", 1, limits::ITERATIONS)? as u64,
        )?)
    }

    #[wasm_bindgen(unchecked_return_type = "Story | undefined")]
    pub fn watch(&mut self, chain: f64, across: usize, up: usize) -> Result<JsValue> {
        let chain = Input::Number(chain).whole("chain", 0, self.0.chain_count() - 1)?;
        let dimension = self.0.target.dimension();
        if across.max(up) >= dimension.max(2) {
            return Err(crate::Error::new("A step can be shown only on unknowns.").into());
        }
        to_js(&self.0.step_watching(chain, [across, up])?)
    }

    pub fn draws(&self, name: &JsValue) -> Result<Vec<Float64Array>> {
        Ok(self
            .0
            .draws(read(name)?.text("name")?)?
            .iter()
            .map(|chain| Float64Array::from(&chain[..]))
            .collect())
    }

    #[wasm_bindgen(unchecked_return_type = "Summary")]
    pub fn summary(&mut self, quick: bool, quantiles: bool) -> Result<JsValue> {
        let effort = if quick { Effort::Quick } else { Effort::Full };
        to_js(&if quantiles { self.0.summary_with_quantiles(effort) } else { self.0.summary(effort) })
    }

    pub fn names(&self) -> Vec<String> {
        self.0.names().to_vec()
    }

    pub fn masses(&self, from: &JsValue) -> Result<Option<Vec<f64>>> {
        Ok([Run::masses_from_steps, Run::masses_from_variances]
            [read(from)?.choice("source", &["steps", "variances"])?](&self.0))
    }

    pub fn distance(&self) -> f64 {
        self.0.distance()
    }

    #[wasm_bindgen(unchecked_return_type = "Portrait")]
    pub fn portrait(&self, coordinate: usize) -> Result<JsValue> {
        to_js(&self.0.record.portrait(coordinate))
    }

    #[wasm_bindgen(js_name = divergentDraws)]
    pub fn divergent_draws(&self, coordinate: usize) -> Vec<f64> {
        self.0.record.divergent_draws(coordinate)
    }

    #[wasm_bindgen(js_name = pairsColumn, unchecked_return_type = "PairsColumn")]
    pub fn pairs_column(&self, coordinate: usize, sampler_scale: bool) -> Result<JsValue> {
        let unknown = self.0.target.unknowns().get(coordinate).filter(|_| sampler_scale);
        to_js(&self.0.record.pairs_column(coordinate, unknown.map_or(Bounds::FREE, |unknown| unknown.bounds)))
    }

    #[wasm_bindgen(unchecked_return_type = "Progress")]
    pub fn progress(&self) -> Result<JsValue> {
        let run = &self.0;
        to_js(&Progress {
            iteration: run.iteration(),
            warmup: run.warmup(),
            chains: run.chain_count(),
            live: if run.is_finished() { 0 } else { run.live_chains() },
            finished: run.is_finished(),
            member: run.population().map(|population| population.member),
            evaluations: run.evaluations(),
        })
    }

    #[wasm_bindgen(unchecked_return_type = "TargetDescription")]
    pub fn describe(&self) -> Result<JsValue> {
        to_js(&self.0.target.description)
    }

    #[wasm_bindgen(js_name = samplerSliders, unchecked_return_type = "Slider[]")]
    pub fn sampler_sliders(&self) -> Result<JsValue> {
        to_js(&self.0.sampler_sliders())
    }

    #[wasm_bindgen(unchecked_return_type = "ExactSummary")]
    pub fn exact(&self) -> Result<JsValue> {
        let (status, reason, log_z) = match &*self.0.exact {
            Exact::Found(answer) => (
                if answer.doubt.is_some() { "unsure" } else { "certain" },
                answer.doubt.clone(),
                answer.log_mass,
            ),
            Exact::Improper(reason) => {
                ("improper", Some(format!("The density does not integrate: {reason}.")), f64::NAN)
            }
            Exact::Unknown(reason) => ("unknown", Some(reason.clone()), f64::NAN),
        };
        to_js(&ExactSummary {
            status,
            reason,
            log_z,
            power: self.0.power(),
            partly_undefined: self.0.is_partly_undefined()?,
        })
    }

    pub fn csv(&self) -> Vec<u8> {
        self.0.csv().into_bytes()
    }

    pub fn coordinate(&self, name: &JsValue) -> Result<usize> {
        Ok(self.0.coordinate(read(name)?.text("name")?)?)
    }

    pub fn positions(&self, coordinate: usize) -> Vec<f64> {
        self.0.latest(coordinate).copied().collect()
    }

    pub fn quantile(&mut self, coordinate: usize, at: f64) -> Result<f64> {
        Ok(self.0.quantile(coordinate, probability(at)?))
    }

    #[wasm_bindgen(js_name = exactQuantile)]
    pub fn exact_quantile(&self, coordinate: usize, at: f64) -> Result<f64> {
        let at = probability(at)?;
        Ok(self.0.marginal(coordinate).map_or(f64::NAN, |marginal| marginal.quantile(at)))
    }

    #[wasm_bindgen(js_name = exactCurve)]
    pub fn exact_curve(&self, coordinate: usize, ends: &[f64], cells: f64) -> Result<Vec<f64>> {
        Ok(self.0.exact_curve(coordinate, range(ends)?, size("cells", cells, limits::PLOT_RESOLUTION)?))
    }

    #[wasm_bindgen(unchecked_return_type = "EnvelopeView | undefined")]
    pub fn envelope(&mut self, ends: &[f64], cells: f64) -> Result<JsValue> {
        to_js(&self.0.envelope(range(ends)?, size("cells", cells, limits::PLOT_RESOLUTION)?))
    }

    #[wasm_bindgen(unchecked_return_type = "Chances | undefined")]
    pub fn chances(&mut self, ends: &[f64], cells: f64, state: f64) -> Result<JsValue> {
        to_js(&self.0.chances(range(ends)?, size("cells", cells, limits::PLOT_RESOLUTION)?, state))
    }

    pub fn window(&self, coordinate: usize) -> Vec<f64> {
        self.0.window(coordinate).to_vec()
    }

    #[wasm_bindgen(unchecked_return_type = "Histogram")]
    pub fn histogram(&mut self, coordinate: usize, ends: &[f64], now: bool) -> Result<JsValue> {
        let range = range(ends)?;
        to_js(&if now {
            self.0.cloud_histogram(coordinate, range)
        } else {
            self.0.histogram(coordinate, range)
        })
    }

    #[wasm_bindgen(unchecked_return_type = "Trace")]
    pub fn trace(&self, coordinate: usize, points: f64, whole: bool) -> Result<JsValue> {
        let points = size("points", points, limits::PLOT_RESOLUTION)?;
        to_js(&if whole {
            self.0.record.whole_trace(coordinate, points)
        } else {
            self.0.recent_trace(coordinate, points)
        })
    }

    pub fn autocorrelation(&self, coordinate: usize, last_lag: f64) -> Result<Vec<f64>> {
        Ok(self.0.autocorrelation(coordinate, size("lastLag", last_lag, limits::PLOT_RESOLUTION)?))
    }

    pub fn scatter(&self, coordinate: usize, most: f64) -> Result<Vec<f64>> {
        Ok(self.0.record.scatter(coordinate, size("most", most, limits::STORED_VALUES)?))
    }

    pub fn landscape(&self, x: &[f64], y: &[f64], columns: f64, rows: f64) -> Result<CoreLandscape> {
        let Cells { window, counts } = cells(x, y, columns, rows)?;
        Ok(self.0.landscape(window, counts)?.into())
    }

    #[wasm_bindgen(js_name = gradientField)]
    pub fn gradient_field(&self, x: &[f64], y: &[f64], columns: f64, rows: f64) -> Result<Vec<f64>> {
        let Cells { window, counts } = cells(x, y, columns, rows)?;
        Ok(self.0.gradient_field(window, counts)?)
    }
}
