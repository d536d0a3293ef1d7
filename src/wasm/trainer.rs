//! [`Trainer`] for JavaScript. `www/api/trainer.ts` wraps it and documents each call.

use super::convert::{read, to_js};
use super::plot::{CoreLandscape, cells, size};
use crate::ebm::{Comparison, Trainer};
use crate::limits;
use crate::target::Trained;
use wasm_bindgen::prelude::*;

type Result<T> = std::result::Result<T, JsValue>;

#[wasm_bindgen(js_name = trainingOptions, unchecked_return_type = "TrainingOptions")]
pub fn training_options() -> Result<JsValue> {
    to_js(&crate::ebm::options())
}

#[wasm_bindgen(js_name = trainingOfFile)]
pub fn training_of_file(file: &JsValue) -> Result<JsValue> {
    // What is nested too deeply to read is some other program's file.
    to_js(&Trainer::load(&read(file).unwrap_or(crate::input::Input::Missing))?.settings())
}

#[wasm_bindgen]
pub struct CoreTrainer(Trainer);

#[wasm_bindgen(getter_with_clone)]
pub struct CoreComparison {
    pub langevin: Vec<f64>,
    pub grid: Vec<f64>,
    pub distance: f64,
    pub baseline: f64,
    pub diverged: usize,
}

#[wasm_bindgen]
impl CoreTrainer {
    #[wasm_bindgen(constructor)]
    pub fn new(training: &JsValue) -> Result<CoreTrainer> {
        Ok(CoreTrainer(Trainer::new(&read(training)?)?))
    }

    pub fn step(&mut self, iterations: &JsValue) -> Result<()> {
        self.0.step(read(iterations)?.whole("iterations", 0, limits::ITERATIONS)? as u64);
        self.0.fault.take().map_or(Ok(()), |error| Err(error.into()))
    }

    pub fn paint(&mut self, stroke: &JsValue) -> Result<()> {
        Ok(self.0.paint(&read(stroke)?)?)
    }

    pub fn settings(&self) -> Result<JsValue> {
        to_js(&self.0.settings())
    }

    pub fn resolved(&self) -> Result<JsValue> {
        to_js(self.0.resolved())
    }

    #[wasm_bindgen(unchecked_return_type = "TrainingProgress")]
    pub fn progress(&self) -> Result<JsValue> {
        to_js(&self.0.progress())
    }

    pub fn snapshots(&self) -> Vec<f64> {
        self.0.snapshots().into_iter().map(|iteration| iteration as f64).collect()
    }

    pub fn show(&mut self, iteration: &JsValue) -> Result<()> {
        let given = read(iteration)?;
        let iteration =
            (!given.is_missing()).then(|| given.whole("iteration", 0, u32::MAX as usize)).transpose()?;
        Ok(self.0.show(iteration.map(|iteration| iteration as u64))?)
    }

    #[wasm_bindgen(js_name = logDensity)]
    pub fn log_density(&self, points: &JsValue) -> Result<Vec<f64>> {
        Ok(self.0.log_density(read(points)?.points("points")?))
    }

    #[wasm_bindgen(unchecked_return_type = "Likelihood")]
    pub fn likelihood(&mut self, quick: bool) -> Result<JsValue> {
        to_js(&self.0.likelihood(quick))
    }

    pub fn sample(&mut self, count: &JsValue, method: &JsValue, options: &JsValue) -> Result<Vec<f64>> {
        let count = read(count)?.whole("count", 0, limits::MODEL_DRAWS)?;
        let by_langevin = read(method)?.choice("method", &["grid", "langevin"])? == 1;
        let run = if by_langevin { Some(self.0.short_run(count, &read(options)?)?) } else { None };
        Ok(self.0.sample(count, run)?)
    }

    pub fn compare(&self, count: f64, options: &JsValue) -> Result<CoreComparison> {
        let count = size("count", count, limits::MODEL_DRAWS)?;
        let Comparison { langevin, grid, distance, baseline, diverged } =
            self.0.compare(count, self.0.short_run(count, &read(options)?)?)?;
        Ok(CoreComparison { langevin, grid, distance, baseline, diverged })
    }

    pub fn data(&self, most: f64) -> Result<Vec<f64>> {
        Ok(self.0.data(size("most", most, limits::STORED_VALUES)?))
    }

    pub fn chains(&self) -> Vec<f64> {
        self.0.chains()
    }

    pub fn window(&self) -> Vec<f64> {
        self.0.window().concat()
    }

    pub fn landscape(
        &self,
        x: &[f64],
        y: &[f64],
        columns: f64,
        rows: f64,
        density: bool,
    ) -> Result<CoreLandscape> {
        let landscape = cells(x, y, columns, rows)?.landscape(&mut *self.0.model().evaluator(1.0));
        Ok(if density { landscape.into_density() } else { landscape }.into())
    }

    #[wasm_bindgen(js_name = gradientField)]
    pub fn gradient_field(&self, x: &[f64], y: &[f64], columns: f64, rows: f64) -> Result<Vec<f64>> {
        Ok(cells(x, y, columns, rows)?.gradient_field(&mut *self.0.model().evaluator(1.0)))
    }

    pub fn target(&self, compact: bool) -> Result<JsValue> {
        to_js(&self.0.target(compact))
    }

    pub fn save(&self) -> Result<JsValue> {
        to_js(&self.0.save())
    }
}
