//! The numbers behind the plots. None costs more as the run grows.
//!
//! While warm-up lasts they show warm-up, so that there is always something to watch.

mod contours;
mod histogram;
mod landscape;
mod portrait;
mod series;
mod window;

pub use landscape::{Cells, Landscape};
pub use portrait::{Portrait, rank_shares};
