//! Child processes that do not outlive this program, even if it is killed.
//!
//! They also get a process group of their own, so that Ctrl-C reaches this program alone.

pub use platform::ProcessGroup;

#[cfg(unix)]
mod platform {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};

    /// A shell that leads a command's process group, and kills the whole group when its input closes.
    /// That happens when this value is dropped, and the system sees to it however this program ends.
    pub struct ProcessGroup(Child);

    impl ProcessGroup {
        /// A group for `command`, which must not have been spawned yet.
        pub fn new(command: &mut Command) -> io::Result<Self> {
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", "trap '' HUP INT TERM; read line; kill -s KILL 0"]);
            shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
            let shell = shell.process_group(0).spawn()?;
            command.process_group(shell.id().cast_signed());
            Ok(Self(shell))
        }
    }

    impl Drop for ProcessGroup {
        fn drop(&mut self) {
            // Waiting closes its input first.
            let _ = self.0.wait();
        }
    }
}

#[cfg(windows)]
mod platform {
    use std::ffi::c_void;
    use std::os::windows::process::CommandExt;
    use std::process::Command;
    use std::sync::Once;
    use std::{io, ptr};

    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    const EXTENDED_LIMIT_INFORMATION: i32 = 9;
    const KILL_ON_JOB_CLOSE: u32 = 0x2000;

    /// `JOBOBJECT_EXTENDED_LIMIT_INFORMATION`, of which only the flags are set.
    #[derive(Default)]
    #[repr(C)]
    struct JobLimits {
        times: [i64; 2],
        flags: u32,
        working_set: [usize; 2],
        processes: u32,
        affinity: usize,
        classes: [u32; 2],
        io_counters: [u64; 6],
        memory: [usize; 4],
    }

    // The standard library has no job objects.
    unsafe extern "system" {
        fn CreateJobObjectW(security: *const c_void, name: *const u16) -> *mut c_void;
        fn SetInformationJobObject(
            job: *mut c_void,
            class: i32,
            limits: &JobLimits,
            size: u32,
        ) -> i32;
        fn AssignProcessToJobObject(job: *mut c_void, process: *mut c_void) -> i32;
        fn GetCurrentProcess() -> *mut c_void;
    }

    /// This program joins a job, which its children inherit. Windows kills them all when the job's
    /// only handle closes, which is when this program ends.
    pub struct ProcessGroup;

    impl ProcessGroup {
        /// A group for `command`, which must not have been spawned yet.
        pub fn new(command: &mut Command) -> io::Result<Self> {
            static JOINED: Once = Once::new();
            let limits = JobLimits { flags: KILL_ON_JOB_CLOSE, ..JobLimits::default() };
            // SAFETY: the pointers are null or to a live `JobLimits` of the size given. If the job cannot
            // be made, the later calls only fail, and engines still end when their input closes.
            JOINED.call_once(|| unsafe {
                let job = CreateJobObjectW(ptr::null(), ptr::null());
                let size = size_of::<JobLimits>();
                SetInformationJobObject(job, EXTENDED_LIMIT_INFORMATION, &limits, size as u32);
                AssignProcessToJobObject(job, GetCurrentProcess());
            });
            command.creation_flags(CREATE_NEW_PROCESS_GROUP);
            Ok(Self)
        }
    }
}
