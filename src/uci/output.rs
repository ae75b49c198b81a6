//! Whole lines to the GUI, from either thread.

use std::fmt::{self, Display};
use std::io::{self, ErrorKind, Write};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use crate::search::{Bound, InfoLine};

#[derive(Clone)]
pub struct Output {
    sink: Arc<Mutex<dyn Write + Send>>,
    failure: Arc<OnceLock<io::Error>>,
}

impl Output {
    pub fn new(sink: impl Write + Send + 'static) -> Output {
        Output { sink: Arc::new(Mutex::new(sink)), failure: Arc::default() }
    }

    /// Writes and flushes one or more lines in one piece, adding the last line end.
    pub fn send(&self, lines: impl Display) {
        let text = format!("{lines}\n");
        let mut sink = self.sink.lock().unwrap_or_else(PoisonError::into_inner);
        if let Err(error) = sink.write_all(text.as_bytes()).and_then(|()| sink.flush()) {
            self.failure.get_or_init(|| error);
        }
    }

    pub fn complain(&self, message: &str) {
        self.send(format_args!("info string error: {}", message.replace(char::is_control, " ")));
    }

    /// Whether further work is pointless, because its results cannot be written.
    pub fn is_closed(&self) -> bool {
        self.failure.get().is_some()
    }

    /// Fails if output was lost for any reason but that its reader went away.
    pub fn check(&self) -> Result<(), String> {
        let failure = self.failure.get().filter(|error| error.kind() != ErrorKind::BrokenPipe);
        failure.map_or(Ok(()), |error| Err(format!("cannot write to standard output: {error}")))
    }
}

pub fn info<'a>(
    line: &'a InfoLine,
    chess960: bool,
    chances: Option<[i32; 3]>,
) -> impl Display + 'a {
    fmt::from_fn(move |f| {
        let InfoLine { depth, seldepth, multi_pv, score, nodes, time, hashfull, .. } = *line;
        if line.pv.is_empty() {
            return write!(f, "info depth {depth} score {score}");
        }
        let bound = match line.bound {
            Bound::Exact => "",
            Bound::Lower => " lowerbound",
            Bound::Upper => " upperbound",
        };
        write!(
            f,
            "info depth {depth} seldepth {seldepth} multipv {multi_pv} score {score}{bound}"
        )?;
        if let Some([win, draw, loss]) = chances {
            write!(f, " wdl {win} {draw} {loss}")?;
        }
        write!(f, " nodes {nodes} nps {} hashfull {hashfull}", per_second(nodes, time))?;
        if let Some(hits) = line.tablebase_hits {
            write!(f, " tbhits {hits}")?;
        }
        write!(f, " time {} pv", time.as_millis())?;
        line.pv.iter().try_for_each(|mv| write!(f, " {}", mv.uci(chess960)))
    })
}

pub fn per_second(nodes: u64, time: Duration) -> u128 {
    u128::from(nodes) * 1_000_000 / time.as_micros().max(1)
}
