//! Independence Metropolis–Hastings with a typed proposal, set beside what rejection would make of it.

use super::{Envelope, HEAVIER_TAILS, PROPOSAL, Typed, is_outside, no_envelope};
use crate::Result;
use crate::sampler::{
    Causes, Chains, Event, Independence, Kernel, Observer, Proposal, Random, Report, Sampler, Shape,
    Transition,
};
use crate::target::LogDensity;

pub const INDEPENDENCE: Sampler = Sampler {
    kind: "independence",
    title: "Independence Metropolis",
    summary: "Proposes from a fixed distribution, and weighs each proposal against the present point. It needs no M, \
              and accepts more than rejection does, but its draws repeat.",
    notes: "Use it when you have a good guess at the whole target, since one accepted proposal forgets the past. \
            It jumps between modes as easily as within them. \
            Where the proposal is too thin, the chain seldom arrives and then stays for very long.",
    paper: "Tierney (1994), Markov chains for exploring posterior distributions",
    update: &[r"x' \sim q, \quad w = p\,/\,q", r"\text{accept if } u < w(x')\,/\,w(x)"],
    settings: &[PROPOSAL],
    bias: None,
    population: None,
    build: |setup| {
        let typed = Typed::new(setup)?;
        let envelope =
            setup.exact.answer().map(|answer| Envelope::new(setup, answer, &typed.law, None)).transpose()?;
        Ok(Box::new(Metropolised {
            kernel: Independence::new(typed),
            envelope,
            random: Random::new(0, 1 << 30),
        }))
    },
};

struct Metropolised {
    kernel: Independence<Typed>,
    envelope: Option<Envelope>,
    /// For the comparison with rejection, which must not disturb the chains' own numbers.
    random: Random,
}

impl Kernel for Metropolised {
    fn transition(
        &mut self,
        chains: &mut Chains,
        target: &mut dyn LogDensity,
        records: &mut [Transition],
        observer: &mut Observer,
    ) -> Result<()> {
        self.kernel.transition(chains, target, records, observer)?;
        let Independence { law, proposal, .. } = &mut self.kernel;
        if let Some(envelope) = &mut self.envelope {
            let logq = law.log_densities(&proposal.position);
            for (row, &first) in law.drawn.get_mut().iter().enumerate() {
                envelope.note(
                    first,
                    proposal.logp[row] - logq[row],
                    self.random.uniform(),
                    records[row].accepted,
                );
            }
        }
        law.drawn.get_mut().clear();
        if matches!(observer.events.first(), Some(Event::Proposal { point }) if is_outside(point)) {
            let words = "proposal outside the bounds".into();
            observer.events[0] = Event::Shown { shape: Shape::Note, points: Vec::new(), words };
        }
        Ok(())
    }

    fn end_warmup(&mut self) {
        self.envelope.iter_mut().for_each(Envelope::forget_warmup);
    }

    fn envelope(&mut self) -> Option<&mut Envelope> {
        self.envelope.as_mut()
    }

    fn report(&self, _: &Chains) -> Report {
        let finding = |envelope: &Envelope| {
            let outcome = match envelope.optimal.missed {
                Some(_) => "No draw can land there, and a chain that starts there cannot leave",
                None => {
                    "The chains are still right in the long run, but they seldom go there, and stick when they do"
                }
            };
            Some(format!("{}. {outcome}. {HEAVIER_TAILS}", envelope.why_unbounded()?))
        };
        Report {
            readings: self.envelope.iter().map(Envelope::reading).collect(),
            findings: no_envelope(self.envelope.as_ref().and_then(finding)),
            causes: Some(Causes {
                lost: "The proposal reaches beyond the largest number. Try a narrower one.",
                stuck: "Proposals seldom land where p/q is as high as it is there. Try a proposal that is closer to the target.",
                biased: "The proposal seldom reaches part of the target. Run for longer, or try a wider one.",
            }),
            against_slow_mixing: Some(
                "Run for longer, or try a proposal that is closer to the target and a little wider.".into(),
            ),
            ..Report::default()
        }
    }
}
