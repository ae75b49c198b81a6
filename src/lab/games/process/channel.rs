//! A child's standard input and output, as pipes whose calls give up after a short while.
//! Sockets would take timeouts more simply, but a script cannot open one as `/dev/stdin`.

use std::time::Duration;

/// How often a blocked call returns, so that its caller can look at the deadline.
const TICK: Duration = Duration::from_millis(100);

pub use platform::{ChildInput, ChildOutput, spawn};

#[cfg(unix)]
mod platform {
    use std::ffi::{c_int, c_short};
    use std::io::{self, Read, Write};
    use std::os::fd::AsRawFd;
    use std::process::{Child, Command};

    const POLLIN: c_short = 1;
    const POLLOUT: c_short = 4;
    /// A pipe that is ready takes this much without blocking.
    const PIPE_BUF: usize = if cfg!(target_os = "linux") { 4096 } else { 512 };

    #[cfg(target_os = "linux")]
    type Count = std::ffi::c_ulong;
    #[cfg(not(target_os = "linux"))]
    type Count = std::ffi::c_uint;

    #[repr(C)]
    struct PollFd {
        fd: c_int,
        events: c_short,
        revents: c_short,
    }

    // The standard library has no timeouts on pipes, and a thread to read each would add a
    // context switch to every line.
    unsafe extern "C" {
        fn poll(fds: *mut PollFd, count: Count, milliseconds: c_int) -> c_int;
    }

    fn wait(pipe: &impl AsRawFd, events: c_short) -> io::Result<()> {
        let mut request = PollFd { fd: pipe.as_raw_fd(), events, revents: 0 };
        // SAFETY: the pointer is to one live `pollfd`, as the count says.
        match unsafe { poll(&raw mut request, 1, super::TICK.as_millis() as c_int) } {
            0 => Err(io::ErrorKind::TimedOut.into()),
            1 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    }

    pub struct ChildInput(io::PipeWriter);
    pub struct ChildOutput(io::PipeReader);

    impl Write for ChildInput {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            wait(&self.0, POLLOUT)?;
            self.0.write(&bytes[..bytes.len().min(PIPE_BUF)])
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    impl Read for ChildOutput {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            wait(&self.0, POLLIN)?;
            self.0.read(buffer)
        }
    }

    pub fn spawn(mut command: Command) -> io::Result<(Child, ChildInput, ChildOutput)> {
        let (stdin, input) = io::pipe()?;
        let (output, stdout) = io::pipe()?;
        Ok((command.stdin(stdin).stdout(stdout).spawn()?, ChildInput(input), ChildOutput(output)))
    }
}

#[cfg(not(unix))]
mod platform {
    use std::collections::VecDeque;
    use std::io::{self, Read};
    use std::process::{Child, Command};
    use std::sync::mpsc::{self, Receiver, RecvTimeoutError};

    pub type ChildInput = io::PipeWriter;

    pub struct ChildOutput {
        chunks: Receiver<Vec<u8>>,
        pending: VecDeque<u8>,
    }

    impl Read for ChildOutput {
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

    pub fn spawn(mut command: Command) -> io::Result<(Child, ChildInput, ChildOutput)> {
        let (stdin, input) = io::pipe()?;
        let (mut output, stdout) = io::pipe()?;
        let (sender, chunks) = mpsc::sync_channel(16);
        std::thread::Builder::new().spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(length @ 1..) = output.read(&mut chunk)
                && sender.send(chunk[..length].to_vec()).is_ok()
            {}
        })?;
        let child = command.stdin(stdin).stdout(stdout).spawn()?;
        Ok((child, input, ChildOutput { chunks, pending: VecDeque::new() }))
    }
}
