use mixwell::ebm::{DATASETS, Dataset, Trainer};
use mixwell::input::Input;
use mixwell::sampler::Random;
use serde_json::{Value, json};

pub fn input(json: Value) -> Input {
    serde_json::from_value(json).unwrap()
}

/// Through text, as a link or a file would carry it.
pub fn plain(input: &Input) -> Value {
    serde_json::from_str(&serde_json::to_string(input).unwrap()).unwrap()
}

pub fn trained(json: Value, iterations: u64) -> Trainer {
    let mut trainer = Trainer::new(&input(json)).unwrap();
    trainer.step(iterations);
    trainer
}

pub fn dataset(name: &str) -> &'static Dataset {
    DATASETS.iter().find(|dataset| dataset.name == name).unwrap()
}

/// A stream that no trainer uses.
pub fn fresh(seed: u32) -> Random {
    Random::new(seed, 1 << 30)
}

pub fn columns(points: &[f64]) -> Value {
    let column = |axis: usize| points.chunks(2).map(|point| point[axis]).collect::<Vec<_>>();
    json!({ "x": column(0), "y": column(1) })
}

pub fn share(points: &[f64], holds: impl Fn(f64, f64) -> bool) -> f64 {
    points.chunks(2).filter(|point| holds(point[0], point[1])).count() as f64 / (points.len() / 2) as f64
}

/// The centres of `cells`² equal cells, and the area of one.
pub fn lattice([x, y]: [[f64; 2]; 2], cells: usize) -> (Vec<f64>, f64) {
    let place = |[from, to]: [f64; 2], at: usize| from + (to - from) * (at as f64 + 0.5) / cells as f64;
    let points = (0..cells * cells).flat_map(|at| [place(x, at % cells), place(y, at / cells)]);
    (points.collect(), (x[1] - x[0]) * (y[1] - y[0]) / (cells * cells) as f64)
}
