//! Monte Carlo samplers for typed densities, with the exact answers to check them against.
//!
//! Text becomes a syntax tree ([`language`]), then an expression [`graph`], then a [`target`].
//! A [`run`] moves chains over it with a [`sampler`], and [`diagnostics`] and [`plot`] describe
//! the draws. An [`ebm`] learns a density from data, and can be a target too.

pub mod code;
pub mod diagnostics;
pub mod ebm;
pub mod error;
pub mod finding;
pub mod graph;
pub mod input;
pub mod language;
pub mod limits;
pub mod marking;
pub mod math;
pub mod matrix;
pub mod plot;
pub mod random;
pub mod run;
pub mod sampler;
pub mod sheet;
pub mod target;
#[cfg(target_arch = "wasm32")]
mod wasm;
pub mod words;

pub use error::{Error, Result};
pub use run::{Experiment, Run};

/// False in the core that a first visit starts with, which runs only HMC on a typed target with no data.
const IS_WHOLE: bool = cfg!(feature = "whole");

fn left_out<T>() -> Result<T> {
    Err(Error::new("This needs the crate's `whole` feature."))
}
