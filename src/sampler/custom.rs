//! A student's own sampler: code that runs once an iteration for each chain.

use super::starters;
use super::user_scale::UserScale;
use super::{Causes, Chains, Fallback, Form, Kernel, Observer, Report, Sampler, Setting, Shape, Transition};
use crate::code::{Batch, Code, Context, Variable, Watched};
use crate::error::Span;
use crate::graph::Compiler;
use crate::target::{Given, LogDensity, Slider, Target};
use crate::{Error, Result, words};

pub const CUSTOM: Sampler = Sampler {
    kind: "custom",
    title: "Your own code",
    summary: "The code is one iteration: x holds every unknown, and its value at the end is the next state.",
    notes: "Use it to write a sampler from a lecture or a paper, and to see what each line does. \
            It is exact only if the code leaves the target invariant and can reach all of it. \
            A small step can hide a mistake, so try a large one against an exact curve.",
    paper: "",
    update: &[],
    settings: &[code_setting(starters::FIRST)],
    bias: None,
    population: None,
    build: |setup| {
        let text = setup
            .settings
            .text("code")
            .ok_or_else(|| Error::new("`custom` needs `code`: one iteration, which sets `x`."))?;
        Ok(Box::new(Custom::new(&Script::new(text, Style::Whole), setup.target, setup.given, setup.compile)?))
    },
};

pub const fn code_setting(suggested: &'static str) -> Setting {
    let fallback = Fallback::Text { suggested };
    Setting {
        name: "code",
        label: "code",
        symbol: "",
        form: Form::Code,
        range: [0.0; 2],
        fallback,
        rare: false,
    }
}

const CAUSES: Causes = Causes {
    lost: "The code gave NaN, an infinite value, or one outside an unknown's bounds. Look for a step that overshoots or values that \
           grow without end, the log or square root of a negative number, or an impossible parameter in a draw.",
    stuck: "The code leaves the state as it was. Check that it assigns the new point, that its test can pass, and that its step suits the target.",
    biased: "Either the code does not keep the target's distribution, or the chains have yet to reach part of it. \
             Check the code, then try a longer run.",
};

/// How code sees the chain's state.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// As the one vector `x`, on the sampler's scale.
    Whole,
    /// As the target's own unknowns, on the user's scale. This is Gibbs code.
    ByName,
}

pub struct Script<'a> {
    pub text: &'a str,
    pub style: Style,
    /// Further values that it may read.
    pub constants: Vec<(String, Vec<f64>)>,
    pub forbid: Vec<String>,
}

impl<'a> Script<'a> {
    pub fn new(text: &'a str, style: Style) -> Script<'a> {
        Script { text, style, constants: Vec::new(), forbid: Vec::new() }
    }

    pub fn context<'g>(&self, target: &Target, given: &'g Given) -> Context<'g> {
        let (dimension, declared) = (target.dimension(), target.declared());
        let mut constants = self.constants.clone();
        constants.push(("dim".into(), vec![dimension as f64]));
        constants.extend(target.fixed_values());
        let (mut inputs, mut advice, mut before) = (Vec::new(), Vec::new(), 0);
        for &(name, length) in &declared {
            let place = if length == 1 {
                format!("{}", before + 1)
            } else {
                format!("{}:{}", before + 1, before + length)
            };
            advice.push((
                name.into(),
                format!("Here `x` holds all the unknowns, so the target's `{name}` is `x[{place}]`."),
            ));
            inputs.push(Variable::of_length(name, length));
            before += length;
        }
        if self.style == Style::Whole {
            inputs = vec![Variable::of_length("x", dimension)];
        } else {
            let names = words::list(declared.iter().map(|(name, _)| *name).take(10));
            advice = vec![("x".into(), format!("Gibbs code uses the target's own unknowns: {names}."))];
        }
        let forbid = self.forbid.clone();
        Context {
            inputs,
            constants,
            given: Some(given),
            forbid,
            advice,
            has_random: true,
            has_target: true,
            has_value: false,
        }
    }
}

pub struct Custom {
    batch: Batch,
    /// For Gibbs code on a target with bounds.
    user_scale: Option<UserScale>,
    /// For Gibbs code, the unknowns' names and lengths.
    declared: Vec<(String, usize)>,
}

impl Custom {
    /// Its errors, now and later, are [about](Error::about) `code`.
    pub fn new(script: &Script, target: &Target, given: &Given, compile: Compiler) -> Result<Custom> {
        let code = Code::compile(script.text, &script.context(target, given))
            .map_err(|error| error.about("code"))?;
        let by_name = script.style == Style::ByName;
        let names = || target.declared().into_iter().map(|(name, _)| name);
        if by_name && !names().any(|name| code.assigns(name)) {
            let message = format!(
                "Gibbs code assigns the target's unknowns by name, but this assigns none of them: {}.",
                words::list(names().take(10))
            );
            return Err(Error::at(Span::START, message).about("code"));
        }
        let asks = code.calls("logp") || code.calls("grad");
        Ok(Custom {
            user_scale: (by_name && target.is_bounded())
                .then(|| UserScale::new(target, asks, compile))
                .transpose()?,
            declared: target
                .declared()
                .iter()
                .filter(|_| by_name)
                .map(|&(name, length)| (name.into(), length))
                .collect(),
            batch: Batch::new(code, if asks { target.cost() } else { 0 }),
        })
    }

    pub fn code(&self) -> &Code {
        self.batch.code()
    }

    /// See [`Batch::allowance`].
    pub fn allowance(&mut self) -> &mut u64 {
        &mut self.batch.allowance
    }

    /// The points at which the code evaluated the target, then where the chain went.
    fn tell(&self, watched: Watched, from: &[f64], to: &[f64], observer: &mut Observer) {
        let seen =
            |point: &[f64]| self.user_scale.as_ref().map_or(point.to_vec(), |scale| scale.to_sampler(point));
        let asked: Vec<f64> =
            watched.asked.chunks(from.len()).map(seen).filter(|point| point != from).flatten().collect();
        let last = asked.rchunks(from.len()).next();
        let plural = if watched.evaluations == 1 { "" } else { "s" };
        let cost = format!("{} evaluation{plural}", words::count(watched.evaluations as u64));
        let tried = || {
            format!("asked about {}", words::point(&watched.asked[watched.asked.len() - from.len()..], 0.0))
        };
        match asked.len() / from.len() {
            0 => {}
            1 => observer.show(Shape::Jump, [from, &asked].concat(), tried()),
            _ if self.declared.is_empty() => observer.show(Shape::Path, [from, &asked].concat(), cost),
            _ => observer.show(Shape::Note, Vec::new(), cost),
        }
        if from == to {
            observer.show(Shape::Rejected, last.unwrap_or(from).to_vec(), "stayed".into());
        } else {
            if !self.declared.is_empty() {
                observer.show(Shape::Path, self.staircase(&watched, from, to), "one sweep".into());
            } else if last != Some(to) {
                observer.show(
                    Shape::Jump,
                    [from, to].concat(),
                    format!("step {}", words::point(&difference(to, from), 0.0)),
                );
            }
            observer.show(Shape::Accepted, to.to_vec(), "moved".into());
        }
        observer.values = watched.values;
    }

    /// From `from` to `to`, changing one unknown at a time in the order of the code.
    fn staircase(&self, watched: &Watched, from: &[f64], to: &[f64]) -> Vec<f64> {
        let (mut corners, mut point) = (from.to_vec(), from.to_vec());
        for noted in &watched.values {
            let Some(which) = self.declared.iter().position(|(name, _)| *name == noted.name) else {
                continue;
            };
            let start: usize = self.declared[..which].iter().map(|(_, length)| length).sum();
            for at in (start..start + self.declared[which].1).filter(|&at| from[at] != to[at]) {
                if std::mem::replace(&mut point[at], to[at]) != to[at] {
                    corners.extend(&point);
                }
            }
        }
        corners
    }
}

fn difference(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

impl Kernel for Custom {
    fn transition(
        &mut self,
        chains: &mut Chains,
        target: &mut dyn LogDensity,
        records: &mut [Transition],
        observer: &mut Observer,
    ) -> Result<()> {
        let Chains { current, random, .. } = chains;
        let mut watched = observer.watched.map(|chain| Watched { chain, ..Watched::default() });
        let from = observer.watched.map(|chain| current.position[current.row(chain)].to_vec());
        let mut iterate = |points: &mut _, target: &mut dyn LogDensity| {
            self.batch.iterate(points, random, target, watched.as_mut()).map_err(|error| error.about("code"))
        };
        match &mut self.user_scale {
            Some(scale) => scale.with(current, target, &mut iterate)?,
            None => iterate(current, target)?,
        }
        for (record, &accepted) in records.iter_mut().zip(&self.batch.moved) {
            *record = Transition { accepted, probability: f64::from(accepted), divergent: false };
        }
        if let Some((watched, from)) = watched.zip(from) {
            let to = &current.position[current.row(watched.chain)];
            self.tell(watched, &from, to, observer);
        }
        Ok(())
    }

    fn report(&self, _: &Chains) -> Report {
        Report { causes: Some(CAUSES), ..Report::default() }
    }

    fn sliders(&self) -> &[Slider] {
        &self.code().sliders
    }

    fn pack(&self, _: usize) -> Option<Vec<u8>> {
        Some(Vec::new())
    }
}
