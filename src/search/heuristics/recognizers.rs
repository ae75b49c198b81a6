//! Interior-node recognizers in the search: a known ending is treated like a table hit.

use crate::eval::recognizers::{Recognition, might_apply, recognize};
use crate::search::Config;
use crate::search::node::Node;
use crate::search::stats::{count, remark};
use crate::search::worker::{Step, Worker};
use std::ops::ControlFlow::{Break, Continue};

impl<P: Config> Worker<P> {
    /// A won ending cuts on its bound. Short of that, its score stands in for the evaluator's, and
    /// leads the search on to the mate.
    #[inline(always)]
    pub fn recognize(&mut self, node: &mut Node) -> Step {
        let recognizers = self.p.recognizers();
        if !recognizers.enabled || !might_apply(self.position()) || node.excluded.is_some() {
            return Continue(());
        }
        let verdict = recognize(recognizers, self.position());
        count!(self, "recognizers", "the ending was known", verdict.is_some();
            "[the ending is known, and is worth {}|]",
            verdict.map_or(self.draw_score(), Recognition::score));
        let Some(verdict) = verdict else { return Continue(()) };
        let (least, most) = verdict.bounds();
        if verdict == Recognition::Draw {
            remark!(self, "recognizers"; "the ending is a known draw: cut");
            return Break(self.draw_score());
        } else if least >= node.window.beta {
            remark!(self, "recognizers"; "the known win is worth at least {}: cut", least);
            return Break(least);
        } else if most <= node.window.alpha {
            remark!(self, "recognizers"; "the known loss is worth at most {}: cut", most);
            return Break(most);
        }
        node.raw_eval = Some(verdict.score());
        node.recognized = true;
        Continue(())
    }
}
