//! Adaptive quadrature along one axis, out to infinity, with a verdict on whether it converges.

use super::mesh::{FURTHEST, Mesh, is_wide, middle};
use super::panel::{Panel, cleaned, node};
use crate::math::{exp, log, log_add_exp};

/// The error allowed in one panel, as a share of the whole integral.
const TOLERANCE: f64 = 5e-7;
/// The panels that an integral may add to its mesh while it is below [`Effort::floor`].
const ROUGH_PANELS: usize = 100;
/// A tail must fall at least this much faster than 1/x, as a power of x, to count as falling.
const LEAST_DECAY: f64 = 1e-3;
const NOTHING: f64 = f64::NEG_INFINITY;

#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    Sharp,
    /// The values are themselves integrals, and some could not be resolved.
    Blurred,
    Stop,
}

/// Fills in the log-density at the given places.
pub type Integrand<'a> = dyn FnMut(&[f64], &mut [f64]) -> Reading + 'a;

#[derive(Clone, Copy)]
pub struct Effort {
    /// No panel may hold more of the mass than this, lest its error estimate be small by chance.
    pub largest_share: f64,
    pub most_panels: usize,
    /// An error whose log is below this never matters, however small the integral is.
    pub floor: f64,
}

pub const THOROUGH: Effort = Effort { largest_share: 0.01, most_panels: 50_000, floor: NOTHING };

pub enum Infinite {
    /// Towards −∞ or +∞.
    Tail(f64),
    Pole(f64),
    Overflow,
    /// The integrand's own values, which are integrals along the other axis.
    Slices(Box<Infinite>),
}

pub struct Integral {
    /// In order along the axis.
    pub panels: Vec<Panel>,
    /// When the integral is infinite, the part of it that was reached.
    pub log_mass: f64,
    /// The log of the mass that could not be resolved.
    pub log_doubt: f64,
    pub infinite: Option<Infinite>,
    /// The integrand asked to stop, so the other fields mean nothing.
    pub stopped: bool,
}

impl Integral {
    pub fn relative_doubt(&self) -> f64 {
        if self.log_doubt == NOTHING { 0.0 } else { exp(self.log_doubt - self.log_mass) }
    }
}

struct Stopped;

struct Integrator<'a, 'b> {
    integrand: &'a mut Integrand<'b>,
    effort: Effort,
    integral: Integral,
    places: Vec<f64>,
    logs: Vec<f64>,
}

/// What lies beyond one end of the panels.
struct Tail {
    falls: bool,
    log_mass: f64,
    /// Out here the integrand overflows or cannot be resolved.
    blurred: bool,
}

pub fn integrate(integrand: &mut Integrand, mesh: &Mesh, effort: Effort) -> Integral {
    let integral = Integral {
        panels: Vec::new(),
        log_mass: NOTHING,
        log_doubt: NOTHING,
        infinite: None,
        stopped: false,
    };
    let mut integrator = Integrator { integrand, effort, integral, places: Vec::new(), logs: Vec::new() };
    integrator.integral.stopped = integrator.run(mesh).is_err();
    integrator.integral
}

impl Integrator<'_, '_> {
    fn run(&mut self, mesh: &Mesh) -> Result<(), Stopped> {
        self.integral.panels = self.cover(&mesh.edges)?;
        let mut tails = Vec::new();
        for end in [mesh.bounds.low, mesh.bounds.high].into_iter().filter(|end| end.is_infinite()) {
            // Refining an infinite integral is slow and pointless, so look at the tails first.
            let mut tail = self.tail(end)?;
            while !tail.falls {
                let extended = self.extend(end)?;
                tail = self.tail(end)?;
                if !extended || tail.blurred {
                    self.integral.log_mass = self.total();
                    self.integral.infinite = Some(Infinite::Tail(end));
                    return Ok(());
                }
            }
            tails.push((end, tail));
        }
        self.refine()?;
        for (end, tail) in &mut tails {
            while tail.log_mass > self.allowance() && self.extend(*end)? {
                *tail = self.tail(*end)?;
                self.refine()?;
            }
        }
        let allowance = self.allowance();
        // An unresolved summit's bound can be astronomical, and would make the faintest slice look important.
        let unresolved = self.integral.panels.iter().map(|panel| panel.log_error.min(panel.log_mass + 50.0));
        let errors = unresolved.chain(tails.iter().map(|(_, tail)| tail.log_mass));
        self.integral.log_doubt = errors.filter(|&error| error > allowance).fold(NOTHING, log_add_exp);
        self.integral.infinite = if self.overflows() { Some(Infinite::Overflow) } else { self.pole()? };
        Ok(())
    }

    /// Evaluates at `places`, into `logs`.
    fn read(&mut self) -> Result<Reading, Stopped> {
        self.logs.resize(self.places.len(), 0.0);
        match (self.integrand)(&self.places, &mut self.logs) {
            Reading::Stop => Err(Stopped),
            reading => Ok(reading),
        }
    }

    fn read_at(&mut self, places: impl IntoIterator<Item = f64>) -> Result<Reading, Stopped> {
        self.places.clear();
        self.places.extend(places);
        self.read()
    }

    fn cover(&mut self, edges: &[f64]) -> Result<Vec<Panel>, Stopped> {
        let nodes =
            edges.array_windows().flat_map(|&[from, to]| (0..4).map(move |index| node(from, to, index)));
        self.read_at(nodes.chain(edges.last().copied()))?;
        let logs = &self.logs;
        let rises = |end: usize, beyond: usize| {
            logs.get(beyond).is_some_and(|&value| cleaned(value) > cleaned(logs[end]))
        };
        let panel = |(index, ends): (usize, &[f64])| {
            let first = 4 * index;
            let rises_beyond = [rises(first, first.wrapping_sub(1)), rises(first + 4, first + 5)];
            Panel::new(ends[0], ends[1], std::array::from_fn(|at| logs[first + at]), rises_beyond)
        };
        Ok(edges.windows(2).enumerate().map(panel).collect())
    }

    fn total(&self) -> f64 {
        let masses = || self.integral.panels.iter().map(|panel| panel.log_mass);
        let largest = masses().fold(NOTHING, f64::max);
        largest
            + log(masses().filter(|mass| largest - mass < 30.0).map(|mass| exp(mass - largest)).sum::<f64>())
    }

    /// The log of the error that one panel may have. Rounding in a huge log-density cannot be refined away.
    fn allowance(&self) -> f64 {
        let total = self.integral.log_mass;
        let noise = if total.is_finite() { 64.0 * f64::EPSILON * total.abs() } else { 0.0 };
        (total + log(TOLERANCE + noise) + noise).max(self.effort.floor)
    }

    /// Splits panels, a round at a time, until all are accurate.
    fn refine(&mut self) -> Result<(), Stopped> {
        let rough_panels = self.integral.panels.len() + ROUGH_PANELS;
        loop {
            self.integral.log_mass = self.total();
            let most_panels = if self.integral.log_mass < self.effort.floor {
                rough_panels
            } else {
                self.effort.most_panels
            };
            let allowance = self.allowance();
            let heaviest = allowance + log(self.effort.largest_share / TOLERANCE);
            let splits = |panel: &Panel| {
                (panel.log_error > allowance || panel.log_mass > heaviest) && panel.can_split()
            };
            self.places.clear();
            for panel in self.integral.panels.iter().filter(|panel| splits(panel)) {
                let middle = middle(panel.from, panel.to);
                let place = |at: usize| {
                    if at <= 4 { node(panel.from, middle, at) } else { node(middle, panel.to, at - 4) }
                };
                self.places.extend(fresh_nodes(panel).map(place));
            }
            if self.places.is_empty() || self.integral.panels.len() > most_panels {
                return Ok(());
            }
            self.read()?;
            let mut logs = self.logs.iter();
            let mut panels = Vec::with_capacity(self.integral.panels.len() + self.places.len() / 4);
            for panel in &self.integral.panels {
                if splits(panel) {
                    let mut raw: [f64; 9] = std::array::from_fn(|at| panel.raw(at / 2));
                    fresh_nodes(panel).zip(&mut logs).for_each(|(at, value)| raw[at] = *value);
                    panels.extend(panel.split(middle(panel.from, panel.to), raw));
                } else {
                    panels.push(*panel);
                }
            }
            self.integral.panels = panels;
        }
    }

    fn reach(&self, end: f64) -> f64 {
        let panels = &self.integral.panels;
        if end < 0.0 { panels[0].from } else { panels[panels.len() - 1].to }
    }

    /// Adds a panel towards `end`, unless the panels reach as far as they may.
    fn extend(&mut self, end: f64) -> Result<bool, Stopped> {
        let reach = self.reach(end);
        if reach.abs() >= FURTHEST {
            return Ok(false);
        }
        let further = (reach * reach).min(FURTHEST).copysign(end);
        let added = self.cover(&[reach.min(further), reach.max(further)])?;
        self.integral.panels.insert(if end < 0.0 { 0 } else { self.integral.panels.len() }, added[0]);
        Ok(true)
    }

    /// Fits a power law to the tail. Taking the highest of three places sees through oscillation.
    fn tail(&mut self, end: f64) -> Result<Tail, Stopped> {
        const RATIO: f64 = 1024.0;
        let reach = self.reach(end);
        let reading = self.read_at(
            [reach / RATIO, reach].into_iter().flat_map(|place| [place, 0.77 * place, 0.59 * place]),
        )?;
        let level = |first: usize| {
            (first..first + 3)
                .map(|at| cleaned(self.logs[at]) + log(self.places[at].abs()))
                .fold(NOTHING, f64::max)
        };
        let (near, far) = (level(0), level(3));
        let decay = if far == NOTHING { 1.0 } else { (near - far) / log(RATIO) };
        Ok(Tail {
            falls: decay > LEAST_DECAY,
            log_mass: far - log(decay.clamp(LEAST_DECAY, 1.0)),
            blurred: reading == Reading::Blurred || self.logs.contains(&f64::INFINITY),
        })
    }

    /// Whether the density is +∞ over a stretch, without having died away first. A formula such as
    /// `sinh(x)^2 * exp(-x^2)` overflows only far out, where it does not matter.
    fn overflows(&self) -> bool {
        let matters = |panel: &Panel| {
            panel.peak + log(panel.from.abs().max(panel.to.abs())) >= self.integral.log_mass + log(TOLERANCE)
        };
        let mut neighbourhoods = self
            .integral
            .panels
            .windows(2)
            .filter(|pair| pair.iter().any(|panel| panel.overflows.count_ones() > 1));
        neighbourhoods.any(|pair| self.integral.log_mass == NOTHING || pair.iter().any(matters))
    }

    /// Where refinement ran out of digits, checks for growth like 1/distance or faster.
    fn pole(&mut self) -> Result<Option<Infinite>, Stopped> {
        const RATIO: f64 = 1024.0;
        let allowance = self.allowance();
        let stuck =
            self.integral.panels.iter().filter(|panel| panel.log_error > allowance && !panel.can_split());
        let Some(&worst) = stuck.max_by(|a, b| a.log_error.total_cmp(&b.log_error)) else { return Ok(None) };
        let (centre, near) = (worst.highest_node(), 4096.0 * (worst.to - worst.from));
        self.read_at(
            [-near, near]
                .into_iter()
                .flat_map(|near| [1.0, RATIO, RATIO * RATIO].map(|times| centre + near * times)),
        )?;
        let diverges = self.logs.chunks(3).any(|side| {
            let [inner, outer] = [0, 1].map(|at| (side[at] - side[at + 1]) / log(RATIO));
            inner > 1.0 - LEAST_DECAY && (inner - outer).abs() < 0.05
        });
        Ok(diverges.then_some(Infinite::Pole(if centre.abs() < near { 0.0 } else { centre })))
    }
}

/// Which of the nine nodes of a panel's halves are new. An even split reuses the old ones.
fn fresh_nodes(panel: &Panel) -> impl Iterator<Item = usize> + use<> {
    (1..8).step_by(if is_wide(panel.from, panel.to) { 1 } else { 2 })
}
