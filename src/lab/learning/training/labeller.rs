//! From games and static scores to samples.

use darkswitch::chess::viriformat::{FormatError, ScoredGame};
use darkswitch::chess::{Color, Position, Score, Standard, cpu};
use darkswitch::eval::recognizers::{might_apply, recognize};
use darkswitch::eval::{Classical, Evaluator};
use darkswitch::personality::{Live, Personality, Settings};

use super::sample::{Sample, expected_result};

/// What the network is taught to predict.
#[derive(Clone, Copy, Debug)]
pub struct Targets {
    /// The WDL proportion: the share of the return. The rest is the score of the position's own search.
    pub wdl_percent: u32,
    /// The return is that of TD(λ) with λ = 1 − 1 / `horizon`: a fading mean of the later scores and
    /// at last the result, which looks this many plies ahead on average.
    pub horizon: u32,
}

/// Turns positions into samples for one personality.
pub struct Labeller {
    p: Live,
    /// `None` for a network alone.
    classical: Option<Box<Classical>>,
    targets: Targets,
}

impl Labeller {
    pub fn new(settings: &Settings, is_alone: bool, targets: Targets) -> Self {
        let p = Live::new(settings.clone());
        Self { classical: (!is_alone).then(|| Box::new(Classical::new(&p))), p, targets }
    }

    /// Adds the samples of the game with which `bytes` begin.
    pub fn game(&mut self, bytes: &[u8], samples: &mut Vec<Sample>) -> Result<(), FormatError> {
        let (first, mut plies) = (samples.len(), Vec::new());
        let game = cpu::dispatch(
            #[inline(always)]
            || {
                ScoredGame::replay(bytes, |ply, position, _| {
                    if self.is_learnt(position) {
                        samples.push(Sample::new(position, self.base(position)));
                        plies.push(ply);
                    }
                })
            },
        )?;
        let targets = self.targets.of(&game);
        for (sample, ply) in samples[first..].iter_mut().zip(plies) {
            sample.set_target(targets[ply]);
        }
        Ok(())
    }

    /// The sample for a position with White's static score, if it is learnt.
    pub fn static_score(&mut self, position: &Position, score: Score) -> Option<Sample> {
        let mut sample =
            self.is_learnt(position).then(|| Sample::new(position, self.base(position)))?;
        sample.set_target(expected_result(score.0 as f32));
        Some(sample)
    }

    /// False for an ending that the engine knows, and never asks its network about.
    #[inline(always)]
    pub fn is_learnt(&self, position: &Position) -> bool {
        let recognizers = self.p.recognizers();
        !(recognizers.enabled
            && might_apply(position)
            && recognize(recognizers, position).is_some())
    }

    fn base(&mut self, position: &Position) -> Score {
        self.classical.as_mut().map_or(Score::DRAW, |classical| {
            classical.set_root(&self.p, position);
            classical
                .evaluate::<Standard>(&self.p, position, -Score::INFINITE, Score::INFINITE)
                .score
        })
    }
}

impl Targets {
    /// White's target at each ply.
    fn of(self, game: &ScoredGame) -> Vec<f32> {
        let mut td_return = game.winner.map_or(0.5, |winner| f32::from(winner == Color::White));
        let (wdl, fading) = (self.wdl_percent as f32 / 100.0, 1.0 / self.horizon as f32);
        let mut targets = vec![0.0; game.plies.len()];
        for (target, &(_, score)) in targets.iter_mut().zip(&game.plies).rev() {
            let expected = expected_result(score.0 as f32);
            *target = wdl * td_return + (1.0 - wdl) * expected;
            td_return += (expected - td_return) * fading;
        }
        targets
    }
}
