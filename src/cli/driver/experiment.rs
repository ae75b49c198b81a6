//! The life of a run: its folder, lock, identity and origin, resuming, and Ctrl-C.

use std::path::{Path, PathBuf};

use super::flag::Role;
use super::{Args, Context, Flag, Output, Result, number};
use crate::lab::games::process::interrupt;
use crate::lab::output::text::shell_line;
use crate::lab::output::{Form, note};
use crate::lab::store::origin::{self, Origin};
use crate::lab::store::{Folder, Identity, Kind};

/// Where runs are kept unless `--out` says otherwise.
pub const RUNS: &str = "runs";

pub const JOBS: Flag<usize> = Flag::new(
    "jobs",
    "N",
    "Work on N things at once (default: as many as fit the processors)",
    |text| number(text, 1..=1024),
)
.role(Role::Local);
pub const OUT: Flag<PathBuf> =
    Flag::path("out", "DIR", "The run folder (default: one under runs/)").role(Role::Display);

/// A command that keeps its work in a run folder. The type is its plan.
pub trait Experiment: Sized {
    const KIND: Kind;

    /// Finds every mistake that can be found before a folder is touched. `args` holds only the
    /// flags that say what to measure: `--jobs` and `--out` reach the work through its [`Session`].
    fn plan(args: &Args, context: &mut Context) -> Result<Self>;

    /// All that decides the results, which a resuming command must match. It takes the plan apart
    /// with no `..`, so that a new field does not compile until it has a place here. `None` if each
    /// stored result carries its own.
    fn identity(&self) -> Result<Option<Identity>>;

    /// The folder's name under `runs/`: the same for the same command, and another for another.
    fn folder_name(&self) -> Result<String>;

    /// The folder within that one which this command locks, where several share it.
    fn subfolder(&self) -> Option<String> {
        None
    }

    /// Takes from a stored run whatever it decides, before the two identities are compared.
    fn adopt(&mut self, _stored: &Identity, _folder: &Path) -> Result {
        Ok(())
    }

    /// For a plan whose results depend on its length: lets a shorter stored run grow to this one.
    /// Only `resume` asks for that, and then the command that it has recorded.
    fn lengthen(&mut self, _stored: &Identity) {}

    /// Does what the folder lacks. Once [`interrupt::requested`], it returns what it has, or fails.
    fn work(self, session: &Session) -> Result<Output>;
}

/// An open run, as its work sees it.
pub struct Session {
    pub folder: Folder,
    pub context: Context,
    /// Its [`command_line`].
    pub command: String,
    pub jobs: Jobs,
    origin: Option<Origin>,
}

/// How many things to work on at once, if the user has said.
#[derive(Clone, Copy, Default)]
pub struct Jobs(Option<usize>);

impl Jobs {
    pub fn read(args: &Args, context: &Context) -> Result<Self> {
        Ok(Self(context.resumed.as_ref().and_then(|resumed| resumed.jobs).or(args.get(JOBS)?)))
    }

    /// For jobs that each keep so many processors busy.
    pub fn of(self, threads: usize) -> usize {
        let processors = std::thread::available_parallelism().map_or(1, usize::from);
        self.0.unwrap_or((processors / threads).max(1))
    }

    pub fn count(self) -> usize {
        self.of(1)
    }
}

impl Session {
    /// Locks the folder, checks that any run in it is this one, and records its command.
    pub fn open<E: Experiment>(
        plan: &mut E,
        path: &Path,
        args: &Args,
        context: Context,
    ) -> Result<Self> {
        let jobs = Jobs::read(args, &context)?;
        let planned = args.words(&[Role::Plan]);
        if let Some(stored) = Identity::stored(path, E::KIND)? {
            let origin = Origin::read(path).ok().flatten();
            let recorded =
                origin.and_then(|origin| Args::parse(args.command, &origin.words[1..]).ok());
            if context.resumed.is_some()
                || recorded.is_some_and(|recorded| recorded.words(&[Role::Plan]) == planned)
            {
                plan.lengthen(&stored);
            }
            plan.adopt(&stored, path)?;
        }
        let folder = match plan.identity()? {
            Some(identity) => Folder::open(path, &identity)?,
            None => Folder::lock(path, E::KIND)?,
        };
        // The results matter more than the means to resume them without their command.
        let origin = context.record(&folder, args.words(&[Role::Plan, Role::Local]));
        let origin = origin.inspect_err(|failure| note!("warning: {}", failure.message())).ok();
        Ok(Self { folder, context, command: command_line(args), jobs, origin })
    }

    /// Notes that the run has done all that it was asked.
    pub fn finish(&self) -> Result {
        let finished = self.origin.clone().map(|origin| Origin { is_finished: true, ..origin });
        Ok(finished.map_or(Ok(()), |origin| origin.save(&self.folder))?)
    }
}

/// The command as a shell would read it, for the files that it writes.
pub fn command_line(args: &Args) -> String {
    let shown = args.keeping(|flag| flag.role == Role::Plan || flag.name == "out");
    shell_line(&shown.words(&[Role::Plan, Role::Display]))
}

pub fn plan<E: Experiment>(args: &Args, context: &mut Context) -> Result<E> {
    Jobs::read(args, context)?;
    E::plan(&args.keeping(|flag| flag.role == Role::Plan), context)
}

/// Plans an experiment, and starts or resumes its run.
pub fn run<E: Experiment>(args: &Args, context: &mut Context) -> Result<Output> {
    run_with(plan::<E>(args, context)?, args, context)
}

/// As [`run`], with a plan that is made.
pub fn run_with<E: Experiment>(mut plan: E, args: &Args, context: &Context) -> Result<Output> {
    let path = match (&context.resumed, args.get(OUT)?) {
        (Some(resumed), _) => resumed.folder.clone(),
        (None, out) => {
            let mut path =
                out.map_or_else(|| plan.folder_name().map(|name| Path::new(RUNS).join(name)), Ok)?;
            path.extend(plan.subfolder());
            path
        }
    };
    let session = Session::open(&mut plan, &path, args, context.clone())?;
    note!("The run is kept in {}", path.display());
    interrupt::catch();
    let result = plan.work(&session);
    if interrupt::requested() {
        let resume = shell_line(&[Path::new("resume"), &path]);
        let mut output = result.unwrap_or_default();
        output.document.only(&[Form::Html], |page| _ = page.warn_first(origin::stopped(&path)));
        let after = output.games.map(|games| format!(" after {games} games")).unwrap_or_default();
        return Ok(output.failing(format!(
            "interrupted{after}; the same command resumes, and so does `{resume}`"
        )));
    }
    let output = result?;
    if output.is_whole() {
        session.finish()?;
    }
    Ok(output)
}
