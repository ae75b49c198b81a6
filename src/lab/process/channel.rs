//! A child's standard input and output, as streams whose calls give up after a short while.

use std::time::Duration;

/// How often a blocked call returns, so that its caller can look at the deadline.
const TICK: Duration = Duration::from_millis(100);

pub use platform::{Input, Output, spawn};

/// Sockets take timeouts where pipes do not, so a line costs one system call and no thread.
#[cfg(unix)]
mod platform {
    use std::io;
    use std::os::{fd::OwnedFd, unix::net::UnixStream};
    use std::process::{Child, Command};

    pub type Input = UnixStream;
    pub type Output = UnixStream;

    pub fn spawn(mut command: Command) -> io::Result<(Child, Input, Output)> {
        let ((input, stdin), (output, stdout)) = (UnixStream::pair()?, UnixStream::pair()?);
        input.set_write_timeout(Some(super::TICK))?;
        output.set_read_timeout(Some(super::TICK))?;
        let child = command.stdin(OwnedFd::from(stdin)).stdout(OwnedFd::from(stdout)).spawn()?;
        Ok((child, input, output))
    }
}

#[cfg(not(unix))]
mod platform {
    use std::collections::VecDeque;
    use std::io::{self, Read};
    use std::process::{Child, Command};
    use std::sync::mpsc::{self, Receiver, RecvTimeoutError};

    pub type Input = io::PipeWriter;

    pub struct Output {
        chunks: Receiver<Vec<u8>>,
        pending: VecDeque<u8>,
    }

    impl Read for Output {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            if self.pending.is_empty() {
                self.pending = match self.chunks.recv_timeout(super::TICK) {
                    Err(RecvTimeoutError::Timeout) => return Err(io::ErrorKind::TimedOut.into()),
                    chunk => chunk.unwrap_or_default().into(),
                };
            }
            self.pending.read(buffer)
        }
    }

    pub fn spawn(mut command: Command) -> io::Result<(Child, Input, Output)> {
        let ((stdin, input), (mut output, stdout)) = (io::pipe()?, io::pipe()?);
        let (sender, chunks) = mpsc::sync_channel(16);
        std::thread::Builder::new().spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(length @ 1..) = output.read(&mut chunk)
                && sender.send(chunk[..length].to_vec()).is_ok()
            {}
        })?;
        let child = command.stdin(stdin).stdout(stdout).spawn()?;
        Ok((child, input, Output { chunks, pending: VecDeque::new() }))
    }
}
