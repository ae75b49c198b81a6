//! The engine as its users see it: a table, and one worker per thread (Lazy SMP).

use super::clock::TimeManager;
use super::helpers::Helpers;
use super::heuristics::tablebases::Probing;
use super::heuristics::voting;
use super::root_moves::RootMove;
use super::tt::TranspositionTable;
use super::worker::{SearchParams, Worker};
use super::{Board, Bound, Config, InfoLine, SearchLimits, SearchResult, Signals, Stats, perft};
use crate::chess::{Depth, Game, Move, Ply, Position, Score};
use crate::eval::style::Percentages;
use crate::eval::{Breakdown, Evaluator};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// The stack that a searching thread needs; only what is touched takes memory.
pub const STACK_BYTES: usize = 16 << 20;

const DEFAULT_HASH_MB: usize = 16;

pub struct SearchEngine<P: Config> {
    main: Box<Worker<P>>,
    helpers: Helpers<P>,
    hash_mb: usize,
    /// The style under which the table's scores were found; `None` while the table is empty.
    table_style: Option<Percentages>,
    /// Whether the values have changed since the last new game. Many changes then cost only one.
    is_stale: bool,
}

impl<P: Config> SearchEngine<P> {
    pub fn new(p: P) -> Self {
        Self::with_hash(p, DEFAULT_HASH_MB).expect("the default table fits in memory")
    }

    pub fn with_hash(p: P, megabytes: usize) -> Result<Self, String> {
        let table = table_for(&p, megabytes)?;
        let main = Worker::new(p, table, Arc::default());
        Ok(Self {
            main,
            helpers: Helpers::none(),
            hash_mb: megabytes,
            table_style: None,
            is_stale: false,
        })
    }

    pub fn personality(&self) -> &P {
        &self.main.p
    }

    /// Gives the live twin new values. It starts afresh, as after `new_game`.
    pub fn set_personality(&mut self, p: P) {
        let resized = p.tt().enabled != self.main.p.tt().enabled;
        let table = resized.then(|| table_for(&p, self.hash_mb).ok()).flatten();
        let table = table.unwrap_or_else(|| self.main.tt.clone());
        self.on_every_thread(|worker, _| {
            worker.tt = table;
            worker.set_personality(p);
        });
        self.is_stale = true;
    }

    /// On failure the old table stays.
    pub fn set_hash(&mut self, megabytes: usize) -> Result<(), String> {
        if megabytes != self.hash_mb {
            let table = table_for(&self.main.p, megabytes)?;
            self.on_every_thread(|worker, _| worker.tt = table);
            self.hash_mb = megabytes;
            self.table_style = None;
        }
        Ok(())
    }

    pub fn set_threads(&mut self, threads: usize) {
        let p = self.main.p.clone();
        let table = self.main.tt.clone();
        let shared = self.main.shared.clone();
        let make = move || Worker::new(p.clone(), table.clone(), shared.clone());
        self.helpers = Helpers::start(threads.saturating_sub(1), make);
    }

    pub fn new_game(&mut self) {
        self.clear_table();
        self.on_every_thread(|worker, _| worker.new_game());
        self.is_stale = false;
    }

    fn catch_up(&mut self) {
        if self.is_stale {
            self.new_game();
        }
    }

    /// The main thread's counters, since the engine was made.
    pub fn stats(&self) -> &Stats {
        &self.main.stats
    }

    /// What `eval_sampling` kept of the main thread's last search.
    pub fn eval_samples(&self) -> &[(Position, Score)] {
        self.main.eval_samples()
    }

    /// Hands the main thread a recorder, or takes it back, and restarts the counters.
    #[cfg(feature = "trace")]
    pub fn swap_recorder(&mut self, recorder: &mut Option<Box<super::trace::Recorder>>) {
        std::mem::swap(&mut self.main.recorder, recorder);
        self.main.stats = Stats::default();
    }

    /// The static score, and the terms that add up to it.
    pub fn breakdown(&mut self, position: &Position) -> Breakdown {
        let score = self.evaluate(position).0 * position.side_to_move().sign();
        self.main.evaluator.breakdown::<P::Rules>(&self.main.p, position).rounded_to(score)
    }

    /// The static score for the side to move.
    pub fn evaluate(&mut self, position: &Position) -> Score {
        self.catch_up();
        self.main.board.reset(position);
        self.main.evaluator.set_root(&self.main.p, position);
        self.main.evaluate()
    }

    /// The lines of `depth` plies that begin with each legal move.
    pub fn perft(&mut self, position: &Position, depth: u32) -> Vec<(Move, u64)> {
        let count = |mv| {
            self.main.board.reset(&position.after(mv));
            (mv, perft::<P::Rules, _>(&mut self.main.board, depth.saturating_sub(1)))
        };
        position.legal_moves().into_iter().map(count).collect()
    }

    /// Searches the game's last position. The last report begins with the move to play.
    pub fn search(
        &mut self,
        game: &Game,
        limits: &SearchLimits,
        signals: &Signals,
        mut report: impl FnMut(&InfoLine),
    ) -> SearchResult {
        self.catch_up();
        let p = &self.main.p;
        let timer = TimeManager::new(limits, signals, p.soft_time(), p.time_extension());
        self.prepare_table(game.position());
        let params = self.params(game, limits);
        self.main.begin(game, params.clone(), timer);

        // The nodes and the first move of the last report.
        let mut reported = None;
        let choice = self.deepen_together(game, limits, params, |worker, first| {
            worker.report_lines(first, limits, &mut report);
            reported = Some((worker.total_nodes(), first.mv()));
        });
        let nodes = self.main.total_nodes();
        let Some(choice) = choice else {
            let score =
                if game.position().in_check() { Score::mated_in(Ply::ROOT) } else { Score::DRAW };
            report(&no_move_line(score));
            return SearchResult { best: None, ponder: None, score, depth: Depth(0), nodes };
        };
        if reported != Some((nodes, choice.mv())) {
            self.main.report_lines(&choice, limits, &mut report);
        }
        let best = Some(choice.mv());
        let ponder = choice.pv.get(1).copied();
        SearchResult {
            best,
            ponder,
            score: self.main.shown_score(&choice).0,
            depth: choice.depth,
            nodes,
        }
    }

    /// Helpers run the same search until the main thread is done; they help through the table.
    fn deepen_together(
        &mut self,
        game: &Game,
        limits: &SearchLimits,
        params: SearchParams,
        report: impl FnMut(&mut Worker<P>, &RootMove),
    ) -> Option<RootMove> {
        let main = &mut self.main;
        if let Some(elo) = limits.elo.filter(|_| main.p.levels().enabled) {
            return main.play_at_level(elo, limits);
        } else if self.helpers.count() == 0 {
            return main.iterative_deepening(limits, report);
        }
        let shared = Arc::new((game.clone(), limits.clone(), Signals::default()));
        let done = shared.2.clone();
        let others = self.helpers.begin(move |helper, _| {
            let (game, limits, done) = &*shared;
            helper.begin(game, params, TimeManager::untimed(done));
            let choice = helper.iterative_deepening(limits, |_, _| ());
            helper.total_nodes();
            choice
        });
        let own = main.iterative_deepening(limits, report);
        done.stop();
        let choices: Vec<RootMove> = [own].into_iter().chain(others.wait()).flatten().collect();
        let votes =
            main.p.thread_vote().enabled && limits.multi_pv <= 1 && !main.varies_its_choice();
        if votes { voting::winner(&choices) } else { choices.first() }.cloned()
    }

    /// Ranks the root by the tablebases, and resets the shared counters.
    fn params(&self, game: &Game, limits: &SearchLimits) -> SearchParams {
        let probes = self.main.p.syzygy().enabled && limits.elo.is_none();
        let probing =
            if probes { Probing::new(&limits.tablebases, game) } else { Probing::default() };
        self.main.shared.nodes.store(0, Relaxed);
        self.main.shared.tablebase_hits.store(probing.root_probes(), Relaxed);
        SearchParams { table: self.main.tt.clone(), probing, node_limit: limits.nodes }
    }

    /// Clears the table if its scores were found in another style, and else ages it.
    fn prepare_table(&mut self, root: &Position) {
        let style = Percentages::at_root(&self.main.p, root);
        if self.table_style.as_ref().is_some_and(|old| *old != style) {
            self.clear_table();
        }
        self.table_style = Some(style);
        if self.main.p.tt().ageing {
            self.main.tt.new_search();
        }
    }

    fn clear_table(&mut self) {
        if self.table_style.take().is_some() {
            let threads = self.helpers.count() + 1;
            self.on_every_thread(move |worker, number| worker.tt.clear_part(number, threads));
            self.main.tt.reset_age();
        }
    }

    /// `job` is also given the thread's number, which is 0 for the main one.
    fn on_every_thread(
        &mut self,
        job: impl FnOnce(&mut Worker<P>, usize) + Clone + Send + 'static,
    ) {
        let others = self.helpers.begin(job.clone());
        job(&mut self.main, 0);
        others.wait();
    }
}

fn table_for(p: &impl Config, megabytes: usize) -> Result<TranspositionTable, String> {
    TranspositionTable::new(if p.tt().enabled { megabytes } else { 0 })
}

fn no_move_line(score: Score) -> InfoLine<'static> {
    InfoLine {
        depth: Depth(0),
        seldepth: Ply::ROOT,
        multi_pv: 1,
        score,
        bound: Bound::Exact,
        is_tablebase_draw: false,
        nodes: 0,
        time: Duration::ZERO,
        hashfull: 0,
        tablebase_hits: None,
        pv: &[],
    }
}
