//! One end of a trajectory, and the leapfrog step that extends it, in two halves around the gradient.

use super::pairs::Pairs;
use crate::sampler::mass::Mass;

#[derive(Clone)]
pub struct End {
    /// Negative at the end that grows backwards in time.
    pub step: f64,
    pub position: Pairs,
    pub momentum: Pairs,
    /// What the force here adds to the momentum in half a step.
    impulse: Pairs,
    /// The step times 1/√m, if the mass is diagonal.
    strides: Pairs,
}

impl End {
    pub fn new(dimension: usize) -> End {
        let [position, momentum, impulse, strides] = [(); 4].map(|_| Pairs::new(dimension));
        End { step: 0.0, position, momentum, impulse, strides }
    }

    /// The momentum is still to be set.
    pub fn place(&mut self, position: &[f64], gradient: &Pairs, step: f64, mass: &Mass) {
        self.step = step;
        self.position.load(position);
        if let Mass::Diagonal(scales) = mass {
            self.strides.load(scales);
            self.strides.iter_mut().for_each(|stride| *stride *= step);
        }
        self.feel(gradient, mass);
    }

    /// Becomes the same point, heading back in time.
    pub fn mirror(&mut self, other: &End) {
        self.step = -other.step;
        self.position.set(&other.position);
        self.momentum.set(&other.momentum);
        for (own, other) in [(&mut self.impulse, &other.impulse), (&mut self.strides, &other.strides)] {
            own.iter_mut().zip(other.iter()).for_each(|(own, &other)| *own = -other);
        }
    }

    #[inline(always)]
    fn feel(&mut self, gradient: &Pairs, mass: &Mass) {
        if let Mass::Diagonal(_) = mass {
            let pushes = self.strides.iter().zip(gradient.iter());
            self.impulse
                .iter_mut()
                .zip(pushes)
                .for_each(|(to, (&stride, &slope))| *to = stride * 0.5 * slope);
        } else {
            self.impulse.numbers_mut().fill(0.0);
            mass.kick(self.impulse.numbers_mut(), gradient.numbers(), self.step / 2.0);
        }
    }

    #[inline(always)]
    fn kick(&mut self) {
        self.momentum
            .iter_mut()
            .zip(self.impulse.iter())
            .for_each(|(momentum, &impulse)| *momentum += impulse);
    }

    #[inline(always)]
    pub fn take_off(&mut self, mass: &Mass) {
        self.kick();
        if let Mass::Diagonal(_) = mass {
            let moves = self.strides.iter().zip(self.momentum.iter());
            self.position
                .iter_mut()
                .zip(moves)
                .for_each(|(to, (&stride, &momentum))| *to += stride * momentum);
        } else {
            mass.drift(self.position.numbers_mut(), self.momentum.numbers(), self.step);
        }
    }

    #[inline(always)]
    pub fn land(&mut self, gradient: &Pairs, mass: &Mass) {
        self.feel(gradient, mass);
        self.kick();
    }

    #[inline(always)]
    pub fn energy(&self, logp: f64) -> f64 {
        let squares = self.momentum.iter().fold(wide::f64x2::ZERO, |total, &part| total + part * part);
        (squares.as_array()[0] + squares.as_array()[1]) / 2.0 - logp
    }
}
