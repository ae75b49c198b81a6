//! `darkswitch train`.

use darkswitch::personality::EvalKind;
use darkswitch::personality::network::{LANES, Shape};

use super::args::Format;
use super::r#match::{SEED, seed};
use super::{Args, Command, Failure, Flag, MANY, Progress, Result, note, origin, out};
use crate::lab::games::process::interrupt;
use crate::lab::learning::selfplay::DataFile;
use crate::lab::learning::training::{
    Losses, Method, Step, Targets, Trained, Training, TrainingPlan,
};
use crate::lab::learning::tuning::BasePlayer;
use crate::lab::output::json::Json;
use crate::lab::output::table::Table;

const SHAPE_FLAGS: [&str; 3] = ["hidden", "no-mirror", "alone"];

pub static COMMAND: Command = Command {
    name: "train",
    summary: "Train a neural network on self-play data",
    operands: "PLAYER DATA...",
    operand_count: 2..=MANY,
    details: "DATA is a folder of `selfplay`, or a file in viriformat. The network learns what PLAYER's classical\n\
              score misses. The run's folder gets network.bin, and trained.toml, which extends PLAYER with it.\n\
              The network with the least held-out loss is kept. The same command resumes an interrupted run.",
    flags: &[
        Flag::value("hidden", "N", "The size of the hidden layer, a multiple of 16 (default: 128)"),
        Flag::value("output-buckets", "N", "Sets of output weights, from 1 to 8 (default: 1)"),
        Flag::switch("no-mirror", "Do not mirror the board by the king's side"),
        Flag::switch("alone", "Train a network that takes the place of the classical score"),
        Flag::switch(
            "fine-tune",
            "Start from PLAYER's own network, and keep its shape unless --output-buckets is given",
        ),
        Flag::value("epochs", "N", "Passes over the data (default: 8; 2 to fine-tune)"),
        Flag::value(
            "rate",
            "X",
            "The first learning rate (default: 0.002; to fine-tune, 0.00001 to 0.0003 as the data grows)",
        ),
        Flag::value("decay", "X", "The weight decay; less suits more data (default: 0.5)"),
        Flag::value("outcome", "PERCENT", "The share of the outcome in the target (default: 50)"),
        Flag::value("horizon", "N", "How many plies ahead the outcome looks (default: 12)"),
        SEED,
        Flag::value("jobs", "N", "Threads (default: one for each processor)"),
        Flag::value("out", "DIR", "The run folder (default: one under runs/)"),
        Flag::MARKDOWN,
        Flag::JSON,
    ],
    examples: &["darkswitch train flagship data/round-1 data/round-2 --out runs/network"],
    run,
};

fn run(args: &Args) -> Result {
    let format = args.format()?;
    let plan = plan(args)?;
    let settings = plan.base.settings.clone();
    let own_folder = plan.default_folder()?;
    let folder = args.path("out").unwrap_or(&own_folder);
    let training = Training::open(plan, folder)?;
    origin::record_base(args, folder, &settings)?;
    if training.data_has_grown {
        note!(
            "note: the data has grown since this run began; a run in another folder would use all of it"
        );
    }

    interrupt::catch();
    let (mut reading, mut learning) = (None, None);
    let trained = training.train(&mut |step| match step {
        Step::Read { bytes, total } => {
            reading.get_or_insert_with(|| Progress::new("bytes", total)).update(bytes, "");
        }
        Step::Learnt { positions, total } => {
            reading = None;
            let start = || Progress::new("positions", total).resumed_at(positions);
            learning.get_or_insert_with(start).update(positions, "");
        }
        Step::Epoch { number, loss, held_out_loss } => {
            learning.iter_mut().for_each(Progress::erase);
            note!("Epoch {number}: loss {loss:.6}, held out {held_out_loss:.6}");
        }
    });
    drop((reading, learning));
    report(format, &trained?);
    origin::finish(folder)
}

fn plan(args: &Args) -> Result<TrainingPlan> {
    let (base, fine_tunes) = (BasePlayer::parse(&args.operands()[0])?, args.has("fine-tune"));
    SHAPE_FLAGS.iter().try_for_each(|flag| args.exclusive(&["fine-tune", flag]))?;
    let values = base.settings.values();
    if fine_tunes && !values.network.enabled {
        return Err(format!("{} has no network to fine-tune", base.settings.name()).into());
    }
    let output_buckets = args.number("output-buckets", 1..=8)?;
    let asked = Shape {
        hidden: args.number("hidden", LANES..=4096)?.unwrap_or(128),
        mirrored: !args.has("no-mirror"),
        output_buckets: 1,
    };
    if !asked.hidden.is_multiple_of(LANES) {
        return Err(Failure::usage(format!("--hidden must be a multiple of {LANES}")));
    }
    let shape = if fine_tunes { Shape::of(values.network) } else { asked };
    let method = Method {
        epochs: args.number("epochs", 1..=10_000)?,
        rate: args.number("rate", 0.000_001..=0.1)?,
        decay: args.number("decay", 0.0..=10.0)?.unwrap_or(0.5),
        targets: Targets {
            wdl_percent: args.number("outcome", 0..=100)?.unwrap_or(50),
            horizon: args.number("horizon", 1..=1_000_000)?.unwrap_or(12),
        },
        seed: seed(args)?,
    };
    Ok(TrainingPlan {
        data: DataFile::find(&args.operands()[1..])?,
        shape: Shape { output_buckets: output_buckets.unwrap_or(shape.output_buckets), ..shape },
        is_alone: args.has("alone") || values.eval.kind == EvalKind::Network,
        fine_tunes,
        method,
        jobs: args.jobs()?,
        command: args.command_line(),
        base,
    })
}

fn report(format: Format, trained: &Trained) {
    let Trained { positions, held_out, losses, epochs, kept_epoch, positions_per_second, .. } =
        *trained;
    let [network, personality] =
        [&trained.network, &trained.personality].map(|path| path.display().to_string());
    let warning = warning(trained);
    warning.iter().for_each(|warning| note!("warning: {warning}"));
    let Format::Tables(markup) = format else {
        let json = Json::document(1)
            .with("positions", positions)
            .with("held_out", held_out)
            .with("loss_without", losses.map(|losses| losses.without_network))
            .with("loss_before", losses.and_then(|losses| losses.starting))
            .with("loss_after", losses.map(|losses| losses.kept))
            .with("loss_last", losses.map(|losses| losses.last))
            .with("improved", losses.map(is_improved))
            .with("epochs", epochs)
            .with("kept_epoch", kept_epoch)
            .with("positions_per_second", positions_per_second);
        out!("{:#}", json.with("network", network).with("personality", personality));
        return;
    };
    let speed = positions_per_second.map(|speed| format!(", at {speed:.0} a second"));
    let counts = format!("{positions}{}; {held_out} more held out", speed.unwrap_or_default());
    let compared =
        losses.map_or("n/a".to_owned(), |Losses { without_network, starting, kept, .. }| {
            let starting = starting.map(|loss| format!("{loss:.6} with the starting network, "));
            let starting = starting.unwrap_or_default();
            format!("{without_network:.6} with no network, {starting}{kept:.6} with this one")
        });
    let kept = match kept_epoch {
        0 => "the starting network, since no epoch did better".to_owned(),
        epoch => format!("the network after epoch {epoch} of {epochs}"),
    };
    let table = Table::new(["Positions", &counts]).with_rows([
        ["Held-out loss", &compared],
        ["Kept", &kept],
        ["Network", &network],
        ["Personality", &personality],
    ]);
    out!("{}", table.text_columns([0, 1]).render(markup));
}

fn is_improved(losses: Losses) -> bool {
    losses.kept < losses.starting.unwrap_or(losses.without_network)
}

fn warning(trained: &Trained) -> Option<String> {
    let Some(losses @ Losses { without_network, starting, last, .. }) = trained.losses else {
        return Some(
            "the static scores were written after this run began, and its folder cannot tell whether \
             they are the same, so no loss is given; train in another folder to use them"
                .to_owned(),
        );
    };
    let (start, before) = match starting {
        Some(loss) => ("the starting network", loss),
        None => ("no network", without_network),
    };
    let verdict = if last > before { "worse than" } else { "no better than" };
    (!is_improved(losses)).then(|| {
        format!(
            "training ended {verdict} {start}, with a held-out loss of {last:.6} against {before:.6}; \
             give more data or a lower --rate"
        )
    })
}
