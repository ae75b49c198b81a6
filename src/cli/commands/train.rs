//! `darkswitch train`.

use std::path::Path;

use darkswitch::forge::program::CargoProfile;
use darkswitch::personality::network::{LANES, Shape};
use darkswitch::personality::{EvalKind, KingBuckets, NETWORK_FILE};

use crate::cli::driver::{
    self, Args, Command, Context, Experiment, FORMS, Flag, Group, JOBS, MANY, OUT, Output, RUNS,
    Result, Session, SourceUse, number,
};
use crate::cli::flags::SEED;
use crate::lab::games::player::BasePlayer;
use crate::lab::learning::selfplay::DataFile;
use crate::lab::learning::training::{
    Losses, Method, StoredRun, Targets, Trained, Training, TrainingPlan,
};
use crate::lab::output::{Document, Json, Table, note};
use crate::lab::store::{Identity, Kind};

const HIDDEN: Flag<usize> =
    Flag::new("hidden", "N", "The size of the hidden layer, a multiple of 16", |text| {
        let size = number(text, LANES..=4096)?;
        size.is_multiple_of(LANES)
            .then_some(size)
            .ok_or(format!("it must be a multiple of {LANES}"))
    })
    .default("128");
const OUTPUT_BUCKETS: Flag<usize> =
    Flag::new("output-buckets", "N", "Sets of output weights, from 1 to 8", |text| {
        number(text, 1..=8)
    })
    .default("1");
const KING_BUCKETS: Flag<KingBuckets> = Flag::new(
    "king-buckets",
    "LIST",
    "The set of input weights for each square of the king, as in network.king_buckets",
    KingBuckets::parse,
);
const NO_MIRROR: Flag<()> = Flag::switch("no-mirror", "Do not mirror the board by the king's side");
const ALONE: Flag<()> =
    Flag::switch("alone", "Train a network that takes the place of the classical score");
const FINE_TUNE: Flag<()> = Flag::switch(
    "fine-tune",
    "Start from PLAYER's own network, and keep its shape but for any buckets that are given",
)
.excludes(&["hidden", "no-mirror", "alone"]);
pub const EPOCHS: Flag<u64> =
    Flag::new("epochs", "N", "Passes over the data (default: 8; 2 to fine-tune)", |text| {
        number(text, 1..=10_000)
    });
pub const RATE: Flag<f32> = Flag::new(
    "rate",
    "X",
    "The first learning rate (default: 0.002; to fine-tune, 0.00001 to 0.0003 as the data grows)",
    |text| number(text, 0.000_001..=0.1),
);
const DECAY: Flag<f32> =
    Flag::new("decay", "X", "The weight decay; less suits more data", |text| {
        number(text, 0.0..=10.0)
    })
    .default("0.5");
const OUTCOME: Flag<u32> =
    Flag::new("outcome", "PERCENT", "The share of the outcome in the target", |text| {
        number(text, 0..=100)
    })
    .default("50");
const HORIZON: Flag<u32> =
    Flag::new("horizon", "N", "How many plies ahead the outcome looks", |text| {
        number(text, 1..=1_000_000)
    })
    .default("12");

pub const SHAPE: Group = &[&HIDDEN, &OUTPUT_BUCKETS, &KING_BUCKETS, &NO_MIRROR, &ALONE];
pub const TEACHING: Group = &[&DECAY, &OUTCOME, &HORIZON];

pub const COMMAND: Command = Command {
    name: "train",
    summary: "Train a neural network on self-play data",
    operands: "PLAYER DATA...",
    operand_count: 2..=MANY,
    details: "DATA is a folder of `selfplay`, or a file in viriformat. The network learns what PLAYER's classical\n\
              score misses. The run's folder gets network.bin, and trained.toml, which is PLAYER with it.\n\
              The network with the least held-out loss is kept. The same command resumes an interrupted run.",
    flags: &[&SHAPE, &FINE_TUNE, &EPOCHS, &RATE, &TEACHING, &SEED, &JOBS, &OUT, &FORMS],
    examples: &["darkswitch train flagship data/round-1 data/round-2 --out runs/network"],
    source: SourceUse::Evaluation(CargoProfile::Release),
    run: driver::run::<TrainingPlan>,
};

/// Reads the flags of the shape and of the method.
pub fn plan(
    args: &Args,
    base: BasePlayer,
    fine_tunes: bool,
    data: &[String],
) -> Result<TrainingPlan> {
    let values = base.settings.values();
    let output_buckets = args.value(OUTPUT_BUCKETS)?;
    let shape = match fine_tunes {
        false => Shape {
            hidden: args.value(HIDDEN)?,
            mirrored: !args.has(NO_MIRROR),
            king_buckets: args.get(KING_BUCKETS)?.unwrap_or(KingBuckets::NONE),
            output_buckets,
        },
        true if !values.network.enabled => {
            return Err(format!("{} has no network to fine-tune", base.settings.name()).into());
        }
        true => {
            let own = Shape::of(&base.settings);
            Shape {
                king_buckets: args.get(KING_BUCKETS)?.unwrap_or(own.king_buckets),
                output_buckets: if args.has(OUTPUT_BUCKETS) {
                    output_buckets
                } else {
                    own.output_buckets
                },
                ..own
            }
        }
    };
    let method = Method {
        epochs: args.get(EPOCHS)?,
        rate: args.get(RATE)?,
        decay: args.value(DECAY)?,
        targets: Targets { wdl_percent: args.value(OUTCOME)?, horizon: args.value(HORIZON)? },
        seed: args.value(SEED)?,
    };
    let data = DataFile::find(data)?;
    let is_alone = args.has(ALONE) || values.eval.kind == EvalKind::Network;
    let plan = TrainingPlan {
        base,
        data,
        shape,
        is_alone,
        fine_tunes,
        method,
        stored: StoredRun::default(),
    };
    plan.check()?;
    Ok(plan)
}

impl Experiment for TrainingPlan {
    const KIND: Kind = Kind::TRAINING;

    fn plan(args: &Args, context: &mut Context) -> Result<Self> {
        plan(args, context.base(&args.operands[0])?, args.has(FINE_TUNE), &args.operands[1..])
    }

    fn identity(&self) -> Result<Option<Identity>> {
        Ok(Some(self.identity()?))
    }

    fn folder_name(&self) -> Result<String> {
        Ok(self.folder_name(Path::new(RUNS))?)
    }

    fn adopt(&mut self, stored: &Identity, folder: &Path) -> Result {
        self.adopt(stored, folder);
        Ok(())
    }

    fn lengthen(&mut self, stored: &Identity) {
        self.lengthen(stored);
    }

    fn work(self, session: &Session) -> Result<Output> {
        let trained = Training::open(&self, &session.folder, session.jobs.count())?.train()?;
        let personality =
            self.base.publish(&session.folder, "trained", &trained.settings, &session.command)?;
        warning(&trained).iter().for_each(|warning| note!("warning: {warning}"));
        Ok(output(&trained, &personality))
    }
}

fn output(trained: &Trained, personality: &Path) -> Output {
    let Trained { positions, held_out, losses, epochs, kept_epoch, positions_per_second, .. } =
        *trained;
    let network = personality.with_file_name(NETWORK_FILE).display().to_string();
    let personality = personality.display().to_string();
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
        .with("positions_per_second", positions_per_second)
        .with("network", &network)
        .with("personality", &personality);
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
    let mut document = Document::default();
    document.table(table.text_columns([0, 1])).csv_table(Table::of_fields(&json));
    Output::new(document, json)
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
