//! A stretch of a trajectory, with what it takes to tell whether it has turned back on itself.

use wide::f64x2;

/// For each pair of coordinates: the momentum at the first point, at the last, and summed over all.
#[derive(Clone)]
pub struct Stretch(Vec<[f64x2; 3]>);

impl Stretch {
    pub fn new(dimension: usize) -> Stretch {
        Stretch(vec![[f64x2::ZERO; 3]; dimension.div_ceil(2)])
    }

    /// Makes it a single point.
    #[inline(always)]
    pub fn start(&mut self, momentum: &[f64x2]) {
        self.0.iter_mut().zip(momentum).for_each(|(part, &pair)| *part = [pair; 3]);
    }

    pub fn reverse(&mut self) {
        self.0.iter_mut().for_each(|part| part.swap(0, 1));
    }

    /// Takes in the stretch that follows, and tells whether the two make a U-turn. Each is also tested
    /// with the other's nearest point, since a turn that falls between them can be missed otherwise.
    #[inline(always)]
    pub fn join(&mut self, next: &Stretch) -> bool {
        let mut headings = [f64x2::ZERO; 6];
        for (part, &[next_first, next_last, next_total]) in self.0.iter_mut().zip(&next.0) {
            let [first, last, total] = *part;
            let (both, reaching_on, reaching_back) =
                (total + next_total, total + next_first, next_total + last);
            headings[0] += first * both;
            headings[1] += next_last * both;
            headings[2] += first * reaching_on;
            headings[3] += next_first * reaching_on;
            headings[4] += last * reaching_back;
            headings[5] += next_last * reaching_back;
            *part = [first, next_last, both];
        }
        // One branch on all six is cheaper than one on each.
        headings
            .iter()
            .fold(false, |turned, heading| turned | (heading.as_array()[0] + heading.as_array()[1] <= 0.0))
    }
}
