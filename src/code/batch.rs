//! Runs one iteration of code for every chain, and answers their questions about the target together.

use super::machine::Pause;
use super::memory::copy;
use super::trace::Trace;
use super::{Code, Machine, Noted};
use crate::random::Random;
use crate::target::LogDensity;
use crate::target::points::Points;
use crate::{Result, limits};
use std::rc::Rc;

/// Chains under way at once.
const WIDTH: usize = 64;
/// Once the chains under way have spent this with none ending, or hold this many numbers, the first
/// goes on alone. So an endless loop costs one chain's budget, not that of every chain.
const SHARED_OPERATIONS: usize = limits::CODE_OPERATIONS / 4;
const SHARED_NUMBERS: usize = limits::CODE_NUMBERS / 4;
/// What an evaluation counts against the budget: its own cost, within bounds that leave room for
/// twice the most leapfrog steps however costly the target is.
const PRICES: [usize; 2] = [300, limits::CODE_OPERATIONS / (3 * limits::LEAPFROGS)];
const MOST_WATCHED_POINTS: usize = 2_000;

/// One chain's iteration in detail.
#[derive(Default)]
pub struct Watched {
    pub chain: usize,
    /// The last value that each line gave, in the order of the text.
    pub values: Vec<Noted>,
    /// The first of the points at which the target was evaluated, end to end.
    pub asked: Vec<f64>,
    pub evaluations: usize,
}

/// The code's inputs, end to end, are a chain's position, so each has a fixed length.
pub struct Batch {
    code: Rc<Code>,
    with_gradient: bool,
    price: usize,
    machines: Vec<Machine>,
    /// The chains under way, oldest first, each with its machine, and the machines that are free.
    running: Vec<(usize, usize)>,
    idle: Vec<usize>,
    /// The numbers that all the machines hold.
    held: usize,
    questions: Points,
    /// Whether each chain moved in the last iteration.
    pub moved: Vec<bool>,
    /// What all chains together may still spend, evaluations apart. At 0, an iteration ends with an error.
    pub allowance: u64,
}

impl Batch {
    /// `cost` is roughly the operations in an evaluation of the target.
    pub fn new(code: Rc<Code>, cost: usize) -> Batch {
        let (machines, running, idle, questions, moved) = Default::default();
        let (with_gradient, price) = (code.calls("grad"), cost.clamp(PRICES[0], PRICES[1]));
        Batch {
            code,
            with_gradient,
            price,
            machines,
            running,
            idle,
            held: 0,
            questions,
            moved,
            allowance: u64::MAX,
        }
    }

    pub fn code(&self) -> &Code {
        &self.code
    }

    /// Moves every chain. In `points`, a log-density or a gradient that starts with NaN is one that has not been
    /// worked out. The draws do not depend on how the chains are batched.
    pub fn iterate(
        &mut self,
        points: &mut Points,
        random: &mut [Random],
        target: &mut dyn LogDensity,
        mut watched: Option<&mut Watched>,
    ) -> Result<()> {
        // An error may have left chains under way.
        self.idle.extend(self.running.drain(..).map(|(_, machine)| machine));
        self.moved.resize(random.len(), false);
        let mut trace = watched.as_ref().map(|watched| (watched.chain, Trace::new(&self.code)));
        let (mut begun, mut spent) = (0, 0);
        while begun < random.len() || !self.running.is_empty() {
            let mut asking = 0;
            while asking == 0 || spent <= SHARED_OPERATIONS && self.held <= SHARED_NUMBERS {
                if asking == self.running.len() {
                    if begun == random.len() || asking == WIDTH {
                        break;
                    }
                    self.begin(points, begun)?;
                    begun += 1;
                }
                let (chain, index) = self.running[asking];
                let machine = &mut self.machines[index];
                let before = (machine.spent, machine.memory.numbers.len());
                let pause = match &mut trace {
                    Some((traced, trace)) if *traced == chain => trace.follow(machine, &mut random[chain]),
                    _ => machine.resume(&mut random[chain]),
                };
                self.held += machine.memory.numbers.len() - before.1;
                self.allowance = self.allowance.saturating_sub((machine.spent - before.0) as u64);
                let is_asking = pause? == Pause::Asking;
                if self.allowance == 0 {
                    return Err(crate::Error::new("The code has spent its allowance."));
                }
                if is_asking {
                    machine.spent += self.price;
                    spent += machine.spent - before.0;
                    asking += 1;
                } else {
                    self.end(points, asking);
                    spent = 0;
                }
            }
            if asking > 0 {
                self.answer(asking, points.dimension, target, watched.as_deref_mut());
            }
        }
        if let Some((watched, (_, trace))) = watched.zip(trace) {
            watched.values = trace.values(&self.code);
        }
        Ok(())
    }

    #[inline]
    fn begin(&mut self, points: &Points, chain: usize) -> Result<()> {
        let index = self.idle.pop().unwrap_or_else(|| {
            self.held += self.code.memory.numbers.len();
            self.machines.push(Machine::new(self.code.clone()));
            self.machines.len() - 1
        });
        self.running.push((chain, index));
        let machine = &mut self.machines[index];
        machine.reset();
        machine.answers.begin(points, chain);
        let mut at = points.row(chain).start;
        for &(register, length) in &self.code.inputs {
            let values = &points.position[at..][..length.unwrap_or(0)];
            let before = machine.memory.numbers.len();
            machine.memory.set(register, values).map_err(|fault| machine.explain(fault))?;
            self.held += machine.memory.numbers.len() - before;
            at += values.len();
        }
        Ok(())
    }

    #[inline]
    fn end(&mut self, points: &mut Points, place: usize) {
        let (chain, index) = self.running.remove(place);
        let machine = &mut self.machines[index];
        let mut at = points.row(chain).start;
        for &(register, _) in &self.code.inputs {
            let values = machine.memory.get(register);
            copy(&mut points.position[at..], values);
            at += values.len();
        }
        self.moved[chain] = machine.answers.end(points, chain);
        if self.held > SHARED_NUMBERS && !self.running.is_empty() {
            self.held -= machine.memory.numbers.len() - self.code.memory.numbers.len();
            *machine = Machine::new(self.code.clone());
        }
        self.idle.push(index);
    }

    /// Evaluates the target for the first `count` of the chains under way.
    #[inline]
    fn answer(
        &mut self,
        count: usize,
        dimension: usize,
        target: &mut dyn LogDensity,
        watched: Option<&mut Watched>,
    ) {
        let (asking, questions) = (&self.running[..count], &mut self.questions);
        questions.dimension = dimension;
        questions.position.resize(count * dimension, 0.0);
        questions.gradient.resize(count * dimension, 0.0);
        questions.logp.resize(count, 0.0);
        for (row, &(_, index)) in asking.iter().enumerate() {
            copy(&mut questions.position[row * dimension..], self.machines[index].answers.question());
        }
        if self.with_gradient {
            questions.evaluate(target);
        } else {
            target.values(&questions.position, &mut questions.logp);
        }
        for (row, &(_, index)) in asking.iter().enumerate() {
            let gradient = self.with_gradient.then(|| &questions.gradient[questions.row(row)]);
            self.machines[index].answers.tell(questions.logp[row], gradient);
        }
        if let Some(watched) = watched
            && let Some(row) = asking.iter().position(|&(chain, _)| chain == watched.chain)
        {
            watched.evaluations += 1;
            if watched.evaluations <= MOST_WATCHED_POINTS {
                watched.asked.extend(&questions.position[questions.row(row)]);
            }
        }
    }
}
