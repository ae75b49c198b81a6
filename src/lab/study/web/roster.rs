//! The personalities that a page offers, and the files from which it reads them.

use crate::lab::output::Json;
use darkswitch::forge::Files;
use darkswitch::personality::network::Shape;
use darkswitch::personality::{Settings, ShippedFiles, Standalone, split_overrides, toml};

pub struct Roster {
    /// The page's own `personalities/`. It has every shipped one, which the course and the hints need.
    pub files: Files,
    /// The shape of each network among the files.
    pub shapes: Vec<Shape>,
    offered: Vec<Settings>,
}

impl Roster {
    /// Offers those that are `named`, or else all the `shipped`.
    pub fn new(shipped: ShippedFiles, named: Vec<Settings>) -> Result<Self, String> {
        let all = shipped.names().into_iter().map(|name| shipped.load(name));
        let all = all.collect::<Result<Vec<_>, _>>()?;
        let networks = Vec::from_iter(all.iter().chain(&named).filter_map(Settings::network_file));
        // Earlier networks are large, and no personality of the page plays with them.
        let is_kept =
            |(path, bytes): &&(&str, &[u8])| !path.ends_with(".bin") || networks.contains(bytes);
        let files =
            shipped.0.iter().filter(is_kept).map(|(path, it)| (path.to_string(), it.to_vec()));
        let mut roster = Self { files: files.collect(), shapes: Vec::new(), offered: Vec::new() };
        for settings in all.iter().chain(&named).filter(|it| it.values().network.enabled) {
            let shape = Shape::of(settings);
            roster.shapes.extend(Some(shape).filter(|shape| !roster.shapes.contains(shape)));
        }
        for settings in if named.is_empty() { all } else { named } {
            let (base, overrides) = split_overrides(settings.name());
            let names_a_file = |(_, value): &(&str, &str)| value.contains('.');
            let spelt = shipped.load(base).and_then(|base| base.with_overrides(&overrides));
            let is_shipped = spelt.is_ok_and(|it| it.hash() == settings.hash())
                && !overrides.iter().any(names_a_file);
            let settings = if is_shipped { settings } else { roster.pack(settings) };
            roster.offered.push(settings);
        }
        Ok(roster)
    }

    /// Adds the files of a personality that is not shipped, and returns it under its name among them.
    fn pack(&mut self, settings: Settings) -> Settings {
        // A `+` would begin an override, and a `/` a folder.
        let mut name = settings.name().replace(['+', '/'], "_");
        while self.file(&format!("{name}.toml")).is_some() {
            name += "'";
        }
        let folder = format!("packed/{}", self.offered.len());
        let Standalone { toml: text, files } = settings.standalone();
        let extends = format!("extends = {}\n", toml::quote(&format!("{folder}/all.toml")));
        self.files.push((format!("{name}.toml"), extends.into()));
        for (file, bytes) in files.into_iter().chain([("all.toml", text.into())]) {
            self.files.push((format!("{folder}/{file}"), bytes));
        }
        settings.named(name)
    }

    fn file(&self, path: &str) -> Option<&[u8]> {
        self.files.iter().find(|(other, _)| other == path).map(|(_, bytes)| &bytes[..])
    }

    /// The first paragraph of a file's comments, which says who made the personality and when.
    fn story(&self, name: &str) -> String {
        let bytes = self.file(&format!("{}.toml", split_overrides(name).0)).unwrap_or_default();
        let lines = str::from_utf8(bytes).unwrap_or_default().lines();
        Vec::from_iter(lines.map_while(|line| line.strip_prefix("# "))).join(" ")
    }

    pub fn json(&self) -> Json {
        Json::array(self.offered.iter().map(|settings| {
            Json::object()
                .with("name", settings.name())
                .with("description", settings.description())
                .with("story", self.story(settings.name()))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_page_reads_each_personality_back_from_its_own_files() {
        let shipped = |name| Settings::shipped(name).unwrap();
        let named = vec![
            shipped("darkthought").with_overrides(&[("null_move.reduction", "3")]).unwrap(),
            shipped("darkthought").with_weights("format = 1\n").unwrap(),
            Settings::from_text("[tt]").unwrap().named("<a+b.c=d/>"),
        ];
        let roster = Roster::new(ShippedFiles::embedded(), named.clone()).unwrap();
        let names = Vec::from_iter(roster.offered.iter().map(Settings::name));
        assert_eq!(names, ["darkthought+null_move.reduction=3", "darkthought'", "<a_b.c=d_>"]);
        let files = roster.files.clone().leak().iter().map(|(path, bytes)| (&path[..], &bytes[..]));
        let files = ShippedFiles(Vec::from_iter(files).leak());
        for (name, settings) in names.into_iter().zip(named) {
            let (base, overrides) = split_overrides(name);
            let read = files.load(base).unwrap().with_overrides(&overrides).unwrap();
            assert_eq!(read.hash(), settings.hash(), "{name}");
        }
    }

    #[test]
    fn every_shipped_personality_has_a_story() {
        let roster = Roster::new(ShippedFiles::embedded(), Vec::new()).unwrap();
        for name in ShippedFiles::embedded().names() {
            assert!(roster.story(name).len() > 60, "{name}");
        }
    }
}
