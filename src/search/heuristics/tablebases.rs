//! Syzygy tablebases in the search: DTZ ranks the root's moves, and WDL settles nodes below it.

use crate::chess::syzygy::{MAX_PIECES, Rank, RankedMoves, Tablebases, Wdl};
use crate::chess::{Depth, Game, Move, Score};
use crate::search::node::Node;
use crate::search::root_moves::RootMove;
use crate::search::stats::count;
use crate::search::tt::TtEntry;
use crate::search::worker::{Step, Worker};
use crate::search::{Bound, Config};
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// A stored result counts as this much deeper, so that the table keeps what was slow to fetch.
const EXTRA_DEPTH: i32 = 6;
/// A cursed win is a draw, but the opponent may still go wrong.
const CURSED_WIN: i32 = 2;

/// The tables, and the UCI options that say how to use them.
#[derive(Clone, Debug)]
pub struct TablebaseOptions {
    pub tables: Option<Arc<Tablebases>>,
    pub probe_limit: usize,
    /// The least depth at which positions with exactly `probe_limit` pieces are probed.
    pub probe_depth: Depth,
    pub fifty_move_rule: bool,
}

impl Default for TablebaseOptions {
    fn default() -> Self {
        Self { tables: None, probe_limit: MAX_PIECES, probe_depth: Depth(1), fifty_move_rule: true }
    }
}

/// How one search uses the tables.
#[derive(Clone, Default)]
pub struct Probing {
    options: TablebaseOptions,
    /// Nodes with more pieces are not probed; 0 turns probing off.
    most_pieces: i32,
    root: RankedMoves,
}

impl Probing {
    pub fn new(options: &TablebaseOptions, game: &Game) -> Self {
        let Some(tables) = &options.tables else { return Self::default() };
        let most_pieces = options.probe_limit.min(tables.most_pieces()) as i32;
        let is_small = game.position().occupied().count() <= most_pieces;
        let root = is_small.then(|| tables.rank_moves(game, options.fifty_move_rule)).flatten();
        // Once the root is ranked, only a win that lacks its DTZ needs more help.
        let probes = root.as_ref().is_none_or(|root| {
            !root.by_dtz && root.moves.iter().any(|(_, rank)| rank.wdl == Wdl::Win)
        });
        let most_pieces = if probes { most_pieces } else { 0 };
        Self { options: options.clone(), most_pieces, root: root.unwrap_or_default() }
    }

    pub fn root_probes(&self) -> u64 {
        self.root.moves.len() as u64
    }

    pub fn has_tables(&self) -> bool {
        self.options.tables.is_some()
    }

    fn rank(&self, mv: Move) -> Option<Rank> {
        self.root.moves.iter().find(|(ranked, _)| *ranked == mv).map(|&(_, rank)| rank)
    }
}

impl<P: Config> Worker<P> {
    /// Tables count from the last capture or pawn move, so only the position just after one is probed.
    #[inline(always)]
    pub fn probe_tablebases(&mut self, node: &mut Node) -> Step {
        let is_probed = self.p.syzygy().enabled
            && self.position().occupied().count() <= self.probing.most_pieces
            && self.position().halfmove_clock() == 0
            && node.excluded.is_none();
        let Some(wdl) = is_probed.then(|| self.look_up(node.depth)).flatten() else {
            return Continue(());
        };
        let win = Score::TABLEBASE_WIN - self.ply.get();
        let is_decided =
            matches!(wdl, Wdl::Win | Wdl::Loss) || !self.probing.options.fifty_move_rule;
        let (score, bound) = match wdl.sign() {
            1 if is_decided => (win, Bound::Lower),
            -1 if is_decided => (-win, Bound::Upper),
            sign => (self.draw_score() + CURSED_WIN * sign, Bound::Exact),
        };
        let cuts =
            bound == Bound::Exact || bound == Bound::of(score, node.window.alpha, node.window.beta);
        if count!(self, "syzygy", "the result settled the node", cuts;
            "the tablebases give {}[: cut|, and the search goes on for a mate]", (score, bound))
        {
            if self.writes_tt(node) {
                let depth = (node.depth + EXTRA_DEPTH).min(Depth::MAX);
                self.write_tt(node, TtEntry::new(None, score, bound, depth, self.ply));
            }
            return Break(score);
        }
        if node.is_pv && bound == Bound::Lower {
            node.stand_pat(score);
        } else if node.is_pv {
            node.tablebase_loss = Some(score);
        }
        Continue(())
    }

    #[inline(always)]
    pub fn cap_by_tablebases(&self, node: &mut Node) {
        if let Some(loss) = node.tablebase_loss.filter(|_| self.p.syzygy().enabled) {
            node.best_score = node.best_score.min(loss);
        }
    }

    #[cold]
    #[inline(never)]
    fn look_up(&mut self, depth: Depth) -> Option<Wdl> {
        let options = &self.probing.options;
        let is_largest = self.position().occupied().count() as usize == options.probe_limit;
        let tables =
            options.tables.as_ref().filter(|_| !is_largest || depth >= options.probe_depth)?;
        let wdl = tables.wdl(self.position());
        self.shared.tablebase_hits.fetch_add(wdl.is_some().into(), Relaxed);
        // A slow disk can make a probe cost as much as thousands of nodes.
        self.poll_soon();
        wdl
    }

    pub fn root_rank(&self, root_move: &RootMove) -> Option<Rank> {
        self.p.syzygy().enabled.then(|| self.probing.rank(root_move.mv())).flatten()
    }

    /// Brings the moves of the best rank to the front, and returns them: no other is worth a search.
    pub fn best_ranked<'a>(&self, moves: &'a mut [RootMove]) -> &'a mut [RootMove] {
        let Some(best) = moves.first().and_then(|first| self.root_rank(first)) else {
            return moves;
        };
        let best =
            moves.iter().map(|root_move| self.root_rank(root_move)).fold(Some(best), Ord::max);
        let mut count = 0;
        for index in 0..moves.len() {
            if self.root_rank(&moves[index]) == best {
                moves[count..=index].rotate_right(1);
                count += 1;
            }
        }
        &mut moves[..count]
    }

    pub fn is_tablebase_draw(&self, root_move: &RootMove) -> bool {
        let is_drawn = |rank: Rank| !matches!(rank.wdl, Wdl::Win | Wdl::Loss);
        self.root_rank(root_move).is_some_and(is_drawn) && !root_move.score.is_mate()
    }

    /// What is reported of a root move: the tables know better than any search short of a mate.
    pub fn shown_score(&self, root_move: &RootMove) -> (Score, Bound) {
        let known = |rank: Rank| match rank.wdl {
            Wdl::Win | Wdl::Loss => Score(Score::TABLEBASE_WIN.0 * rank.wdl.sign()),
            wdl => Score(CURSED_WIN * wdl.sign()),
        };
        match self.root_rank(root_move).filter(|_| !root_move.score.is_mate()) {
            Some(rank) => (known(rank), Bound::Exact),
            None => (root_move.score, root_move.bound),
        }
    }
}
