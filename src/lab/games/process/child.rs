//! The life of a child process, and a line-by-line conversation with it.

use super::protocol::{first_word, is_complaint, quotable};
use super::{EngineError, UciLog, channel, interrupt};
use darkswitch::forge::process_group::ProcessGroup;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::process::{self, Command, ExitStatus};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

const MAX_LINE_BYTES: usize = 64 << 10;
const MAX_ANSWER_BYTES: usize = 16 << 20;
/// How much of the end of its standard error is kept, to explain a crash.
const STDERR_TAIL_BYTES: usize = 240;
/// How many complaints on its standard error may wait to be heard.
const MAX_COMPLAINTS: usize = 8;
/// How long a process that is on its way out may take.
const EXIT_GRACE: Duration = Duration::from_millis(200);

pub struct Child {
    process: process::Child,
    input: channel::ChildInput,
    output: channel::ChildOutput,
    /// Output that is read but not yet used lies in `buffer[start..end]`.
    buffer: Box<[u8]>,
    start: usize,
    end: usize,
    answer: String,
    stderr_tail: Receiver<String>,
    pub complaints: Receiver<String>,
    log: Option<UciLog>,
    _group: ProcessGroup,
}

fn is_retry(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted)
}

/// Drains a stream, passing on the lines that complain, and returns how it ended as one line.
fn tail(stream: impl Read, complaints: &SyncSender<String>) -> String {
    let mut stream = BufReader::new(stream);
    let mut kept = Vec::new();
    let mut line = Vec::new();
    while let Ok(1..) = stream.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut line) {
        if let Some(text) = Some(String::from_utf8_lossy(&line)).filter(|text| is_complaint(text)) {
            let _ = complaints.try_send(quotable(&text));
        }
        kept.append(&mut line);
        kept.drain(..kept.len().saturating_sub(STDERR_TAIL_BYTES));
    }
    quotable(&String::from_utf8_lossy(&kept))
}

/// An illegal instruction nearly always means a binary that was copied from a newer machine.
fn describe(end: ExitStatus) -> String {
    let status = end.to_string();
    if status.contains("SIGILL") {
        format!("{status}, so it may be built for another processor: see --cpu")
    } else {
        status
    }
}

impl Child {
    pub fn spawn(command: Command, log: Option<UciLog>) -> Result<Self, EngineError> {
        let program = command.get_program().display().to_string();
        Self::try_spawn(command, log)
            .map_err(|error| EngineError::Start(format!("{program}: {error}")))
    }

    fn try_spawn(mut command: Command, log: Option<UciLog>) -> io::Result<Self> {
        let (errors, stderr) = io::pipe()?;
        let (ending, stderr_tail) = mpsc::channel();
        let (complain, complaints) = mpsc::sync_channel(MAX_COMPLAINTS);
        let listen = move || ending.send(tail(errors, &complain));
        thread::Builder::new().stack_size(64 << 10).spawn(listen)?;
        command.stderr(stderr);
        let _group = ProcessGroup::new(&mut command)?;
        let (process, input, output) = channel::spawn(command)?;
        let buffer = vec![0; MAX_LINE_BYTES].into();
        let answer = String::new();
        let start = 0;
        let end = 0;
        Ok(Self {
            process,
            input,
            output,
            buffer,
            start,
            end,
            answer,
            stderr_tail,
            complaints,
            log,
            _group,
        })
    }

    pub fn pid(&self) -> u32 {
        self.process.id()
    }

    fn log(&self, arrow: &str, text: &str) {
        if let Some(log) = &self.log {
            log.write(self.pid(), arrow, text);
        }
    }

    pub fn send(&mut self, text: &str, timeout: Duration) -> Result<(), EngineError> {
        self.log("<-", text);
        let mut rest = text.as_bytes();
        let started = Instant::now();
        while !rest.is_empty() {
            match self.input.write(rest) {
                Ok(length @ 1..) => rest = &rest[length..],
                Err(error) if is_retry(&error) && started.elapsed() < timeout => {}
                Err(error) if is_retry(&error) => {
                    return Err(EngineError::Timeout { awaited: "sign of life", after: timeout });
                }
                _ => return Err(self.exit_reason()),
            }
        }
        Ok(())
    }

    /// Sends `text`, and returns the rest of the first line that begins with the word `awaited`.
    /// The lines before it go to `on_line`, as their first word and the rest. Its error ends the wait.
    pub fn ask(
        &mut self,
        text: &str,
        awaited: &'static str,
        timeout: Duration,
        mut on_line: impl FnMut(&str, &str) -> Result<(), EngineError>,
    ) -> Result<&str, EngineError> {
        self.send(text, timeout)?;
        let started = Instant::now();
        let mut received = 0;
        let mut late = false;
        loop {
            while let Some(length) =
                self.buffer[self.start..self.end].iter().position(|&byte| byte == b'\n')
            {
                let bytes = &self.buffer[self.start..][..length];
                let line = str::from_utf8(bytes)
                    .map_or_else(|_| String::from_utf8_lossy(bytes), Into::into);
                self.start += length + 1;
                self.log("->", &line);
                let (word, rest) = first_word(&line);
                if word == awaited {
                    rest.clone_into(&mut self.answer);
                    return Ok(&self.answer);
                }
                on_line(word, rest)?;
            }
            if interrupt::requested() {
                return Err(EngineError::Interrupted);
            } else if received > MAX_ANSWER_BYTES {
                return Err(EngineError::Flood("over 16 MiB in answer to one command"));
            } else if late {
                return Err(EngineError::Timeout { awaited, after: timeout });
            }
            // One more read follows the deadline, in case it was this program that was held up.
            late = started.elapsed() >= timeout;
            received += self.fill()?;
        }
    }

    /// Reads what output there is, waiting a moment for some, and returns its length.
    fn fill(&mut self) -> Result<usize, EngineError> {
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        if self.end == self.buffer.len() {
            return Err(EngineError::Flood("a line of over 64 KiB"));
        }
        match self.output.read(&mut self.buffer[self.end..]) {
            Ok(length @ 1..) => {
                self.end += length;
                Ok(length)
            }
            // Something that the engine started may hold its output open after it has gone.
            Err(error) if is_retry(&error) && matches!(self.process.try_wait(), Ok(None)) => Ok(0),
            _ => Err(self.exit_reason()),
        }
    }

    fn exit_reason(&mut self) -> EngineError {
        let status = self.await_exit().map_or("closed its output".into(), describe);
        let reason = match self.stderr_tail.recv_timeout(EXIT_GRACE) {
            Ok(words) if !words.is_empty() => format!("{status}; it said: {words}"),
            _ => status,
        };
        self.log("ended:", &reason);
        EngineError::Died(reason)
    }

    fn await_exit(&mut self) -> Option<ExitStatus> {
        let started = Instant::now();
        loop {
            match self.process.try_wait() {
                Ok(None) if started.elapsed() < EXIT_GRACE => {
                    thread::sleep(Duration::from_micros(500));
                }
                status => return status.ok().flatten(),
            }
        }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        if self.input.write_all(b"quit\n").is_ok() {
            self.await_exit();
        }
        // Killing and waiting fail only if the process has already gone.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
