//! The arguments and results that the plots of runs and of trainers share.

use crate::input::Input;
use crate::plot::{Cells, Landscape};
use crate::{Error, Result, limits};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(getter_with_clone)]
pub struct CoreLandscape {
    pub energy: Vec<f32>,
    pub levels: Vec<f32>,
    pub contours: Vec<f32>,
}

impl From<Landscape> for CoreLandscape {
    fn from(Landscape { energy, levels, contours }: Landscape) -> CoreLandscape {
        CoreLandscape { energy, levels, contours }
    }
}

pub fn size(field: &str, value: f64, most: usize) -> Result<usize> {
    Input::Number(value).whole(field, 1, most)
}

pub fn range(ends: &[f64]) -> Result<[f64; 2]> {
    match *ends {
        [from, to] if from < to && (to - from).is_finite() => Ok([from, to]),
        _ => Err(Error::new("A range must be two finite numbers, the lower first.")),
    }
}

pub fn cells(x: &[f64], y: &[f64], columns: f64, rows: f64) -> Result<Cells> {
    Ok(Cells {
        window: [range(x)?, range(y)?],
        counts: [
            size("columns", columns, limits::PLOT_RESOLUTION)?,
            size("rows", rows, limits::PLOT_RESOLUTION)?,
        ],
    })
}
