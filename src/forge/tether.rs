//! Child processes that do not outlive this program.

use std::io;
use std::process::{Child, Command};

/// A shell that leads a command's process group, and kills the whole group when its input closes.
/// That happens when the tether is dropped, and the system sees to it however this program ends.
pub struct Tether(Option<Child>);

impl Tether {
    /// Call it before `command` is spawned. It holds nothing on systems without process groups.
    pub fn hold(command: &mut Command) -> io::Result<Self> {
        cfg_select! {
            unix => {
                use std::os::unix::process::CommandExt;
                use std::process::Stdio;
                let mut shell = Command::new("/bin/sh");
                shell.args(["-c", "trap '' HUP INT TERM; read line; kill -s KILL 0"]);
                shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
                let shell = shell.process_group(0).spawn()?;
                command.process_group(shell.id().cast_signed());
                Ok(Self(Some(shell)))
            }
            _ => {
                let _ = command;
                Ok(Self(None))
            }
        }
    }
}

impl Drop for Tether {
    fn drop(&mut self) {
        // Waiting closes its input first.
        drop(self.0.as_mut().map(Child::wait));
    }
}
