//! The page's players. Each is spelt as on the command line, a name and its overrides, so that an
//! address holds all of it.

use super::{Request, Result};
use crate::lab::output::Json;
use darkswitch::chess::Variant;
use darkswitch::personality::{Key, Settings, ShippedFiles, Standalone, split_overrides};
use darkswitch::search::variant_of;

type Overrides = Vec<(String, String)>;

/// The files that the page holds.
pub struct Players(pub ShippedFiles);

pub fn rules(settings: &Settings) -> Variant {
    variant_of(settings.values().search.rules)
}

impl Players {
    /// A module opens its files once, and needs them to its end.
    pub fn of_files(files: &[(&str, &[u8])]) -> Self {
        let keep =
            |(path, bytes): &(&str, &[u8])| (&*path.to_string().leak(), &*bytes.to_vec().leak());
        Self(ShippedFiles(Vec::from_iter(files.iter().map(keep)).leak()))
    }

    pub fn parse(&self, spelling: &str) -> Result<Settings> {
        let (base, overrides) = split_overrides(spelling);
        Ok(self.0.load(base)?.with_overrides(&overrides)?)
    }

    /// What `Player` in engine.js describes.
    pub fn describe(&self, spelling: &str) -> Result {
        let (base, overrides) = split_overrides(spelling);
        let settings = self.parse(spelling)?;
        let key = |key: &Key| {
            let powerless = settings.why_powerless(key.group()).filter(|_| key.is_switch());
            let state = Json::object()
                .with("value", settings.value(key))
                .with("idle", settings.why_idle(key))
                .with("powerless", powerless)
                .with("isChanged", overrides.iter().any(|(name, _)| *name == key.name));
            (key.name.to_owned(), state)
        };
        Ok(Json::object()
            .with("spelling", spelling)
            .with("base", base)
            .with("hash", settings.hash().to_string())
            .with("size", rules(&settings).size())
            .with("keys", Json::Object(Key::all().map(key).collect())))
    }

    /// The spelling of a player with one key changed.
    pub fn set(&self, request: &Request) -> Result {
        let (base, overrides) = split_overrides(request.text("player")?);
        let (key, value) = (request.text("key")?, request.text("value")?);
        let others = overrides.into_iter().filter(|(name, _)| *name != key);
        let overrides = others.chain([(key, value)]).map(|(name, it)| (name.into(), it.into()));
        Ok(spell(&self.0.load(base)?, overrides.collect())?.into())
    }

    /// A TOML file, spelt as overrides of the personality that is nearest to it.
    pub fn load(&self, request: &Request) -> Result {
        let wanted = self.0.load_bytes(request.text("name")?.as_ref(), request.bytes("bytes"))?;
        let bases = self.0.names().into_iter().filter_map(|name| self.0.load(name).ok());
        let base =
            bases.min_by_key(|base| base.diff(&wanted).len()).ok_or("the page has no files")?;
        let (mut reached, mut overrides) = (base.clone(), Overrides::new());
        // Turning a table on brings back keys that the base wrote for it, so this takes a few rounds.
        loop {
            let differences = reached.diff(&wanted).into_iter();
            let changes =
                differences.filter_map(|it| Some((it.key.name.into(), it.right?.to_string())));
            let changes =
                Overrides::from_iter(changes.filter(|change| !overrides.contains(change)));
            if changes.is_empty() {
                return Ok(spell(&base, overrides)?.into());
            }
            reached = with_keys(&reached, &changes)?;
            overrides.extend(changes);
        }
    }

    /// A TOML file that needs no other, and which of the page's files must lie beside it.
    pub fn save(&self, spelling: &str) -> Result {
        let Standalone { toml, files } = self.parse(spelling)?.standalone();
        let attachment = |(name, bytes): (&str, Vec<u8>)| {
            let source = self.0.0.iter().find(|(_, other)| *other == bytes).map(|(path, _)| *path);
            Json::object().with("name", name).with("source", source)
        };
        let attachments = Json::array(files.into_iter().map(attachment));
        Ok(Json::object().with("toml", toml).with("attachments", attachments))
    }
}

/// Unlike overrides, these may be without effect.
fn with_keys(base: &Settings, keys: &[(String, String)]) -> Result<Settings> {
    let mut settings = base.clone();
    keys.iter().try_for_each(|(name, value)| settings.set(name, value))?;
    Ok(settings)
}

/// The name of `base` with those of `overrides` that make a difference.
fn spell(base: &Settings, mut overrides: Overrides) -> Result<String> {
    let hash = with_keys(base, &overrides)?.hash();
    for place in (0..overrides.len()).rev() {
        let removed = overrides.remove(place);
        if with_keys(base, &overrides)?.hash() != hash {
            overrides.insert(place, removed);
        }
    }
    Ok(base.with_overrides(&overrides)?.name().to_owned())
}
