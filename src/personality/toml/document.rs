//! The structure of a document: keys, headers, arrays, and which table may still be added to.

use super::scanner::Scanner;
use super::{Definition, Entry, Error, MAX_DEPTH, Table, Value};
use crate::personality::error::excerpt;

/// A dotted key, split into the tables that lead to it and its last part.
struct Path {
    tables: Vec<String>,
    last: String,
    line: usize,
}

pub(super) fn read(text: &str) -> Result<Table, Error> {
    let mut scanner = Scanner { rest: text, line: 1 };
    let mut root = Table::default();
    scanner.section(&mut root, 0)?;
    while scanner.eat("[") {
        let is_array = scanner.eat("[");
        let path = scanner.path(0)?;
        scanner.expect(if is_array { "]]" } else { "]" })?;
        scanner.end_line()?;
        let table = root.open(&path, is_array).ok_or_else(|| path.conflict())?;
        scanner.section(table, path.depth())?;
    }
    Ok(root)
}

impl Scanner<'_> {
    /// Reads pairs up to the next header.
    fn section(&mut self, table: &mut Table, depth: usize) -> Result<(), Error> {
        self.skip_gap();
        while self.peek().is_some_and(|next| next != '[') {
            self.pair(table, depth)?;
            self.end_line()?;
            self.skip_gap();
        }
        Ok(())
    }

    fn pair(&mut self, table: &mut Table, depth: usize) -> Result<(), Error> {
        let path = self.path(depth)?;
        self.expect("=")?;
        self.skip_blanks();
        let value = self.value(depth + path.depth())?;
        table.assign(&path, value).ok_or_else(|| path.conflict())
    }

    fn path(&mut self, depth: usize) -> Result<Path, Error> {
        let mut path = Path { tables: Vec::new(), last: self.key()?, line: self.line };
        while self.eat(".") {
            path.tables.push(std::mem::replace(&mut path.last, self.key()?));
            self.check_depth(depth + path.depth())?;
        }
        Ok(path)
    }

    fn key(&mut self) -> Result<String, Error> {
        self.skip_blanks();
        let key = self.one_line_string().unwrap_or_else(|| {
            match self.take_while(|next| next.is_ascii_alphanumeric() || "_-".contains(next)) {
                "" => Err(self.expected("a key")),
                bare => Ok(bare.to_owned()),
            }
        });
        self.skip_blanks();
        key
    }

    fn check_depth(&self, depth: usize) -> Result<(), Error> {
        if depth > MAX_DEPTH {
            return Err(self.error(format!("nested deeper than the limit of {MAX_DEPTH} levels")));
        }
        Ok(())
    }

    fn value(&mut self, depth: usize) -> Result<Value, Error> {
        self.check_depth(depth)?;
        if let Some(string) = self.string() {
            string.map(Value::String)
        } else if self.eat("[") {
            self.array(depth).map(Value::Array)
        } else if self.eat("{") {
            self.inline_table(depth).map(Value::Table)
        } else {
            self.scalar()
        }
    }

    fn array(&mut self, depth: usize) -> Result<Vec<Value>, Error> {
        let mut values = Vec::new();
        self.skip_gap();
        while !self.eat("]") {
            values.push(self.value(depth + 1)?);
            self.skip_gap();
            if !self.eat(",") && self.peek() != Some(']') {
                return Err(self.expected("`,` or `]`"));
            }
            self.skip_gap();
        }
        Ok(values)
    }

    fn inline_table(&mut self, depth: usize) -> Result<Table, Error> {
        let mut table = Table::defined(Definition::Inline);
        self.skip_blanks();
        let mut more = self.peek() != Some('}');
        while more {
            self.pair(&mut table, depth)?;
            self.skip_blanks();
            more = self.eat(",");
        }
        if self.eat("}") { Ok(table) } else { Err(self.expected("`,` or `}`")) }
    }
}

impl Path {
    fn depth(&self) -> usize {
        self.tables.len() + 1
    }

    fn conflict(&self) -> Error {
        let name = [&self.tables[..], std::slice::from_ref(&self.last)].concat().join(".");
        let message = format!("`{}` conflicts with an earlier definition", excerpt(&name));
        Error { line: self.line, message }
    }
}

impl Table {
    fn defined(definition: Definition) -> Self {
        Self { definition, ..Self::default() }
    }

    fn value_or(&mut self, key: &str, line: usize, value: Value) -> &mut Value {
        &mut self.entries.entry(key.to_owned()).or_insert(Entry { line, value }).value
    }

    fn child(&mut self, key: &str, line: usize) -> &mut Value {
        self.value_or(key, line, Value::Table(Table::default()))
    }

    /// The table that a header starts; `None` if it conflicts with what is there.
    fn open(&mut self, path: &Path, is_array: bool) -> Option<&mut Table> {
        let mut parent = self;
        for key in &path.tables {
            parent = parent.child(key, path.line).extensible()?;
        }
        if is_array {
            let is_new = !parent.entries.contains_key(&path.last);
            let array = parent.value_or(&path.last, path.line, Value::Array(Vec::new()));
            let may_grow = is_new || array.extensible().is_some();
            let (true, Value::Array(tables)) = (may_grow, &mut *array) else { return None };
            tables.push(Value::Table(Table::defined(Definition::Header)));
            return array.extensible();
        }
        let Value::Table(table) = parent.child(&path.last, path.line) else { return None };
        let before = std::mem::replace(&mut table.definition, Definition::Header);
        (before == Definition::Implicit).then_some(table)
    }

    /// Stores a pair; `None` if it conflicts with what is there.
    fn assign(&mut self, path: &Path, value: Value) -> Option<()> {
        let mut parent = self;
        for key in &path.tables {
            let Value::Table(table) = parent.child(key, path.line) else { return None };
            if matches!(table.definition, Definition::Header | Definition::Inline) {
                return None;
            }
            table.definition = Definition::Dotted;
            parent = table;
        }
        let entry = Entry { line: path.line, value };
        parent.entries.insert(path.last.clone(), entry).is_none().then_some(())
    }
}

impl Value {
    /// The table to which a header that passes through this value adds.
    fn extensible(&mut self) -> Option<&mut Table> {
        let value = if let Value::Array(values) = self { values.last_mut()? } else { self };
        match value {
            Value::Table(table) if table.definition != Definition::Inline => Some(table),
            _ => None,
        }
    }
}
