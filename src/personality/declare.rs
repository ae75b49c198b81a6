//! The macros that expand the switch table into types, accessors and a description of itself.

/// Declares enums whose variants have a spelling in TOML and an index that a const parameter can hold.
macro_rules! choices {
    ($($name:ident { $($variant:ident = $text:literal),+ })*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($variant),+ }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),+];
            pub const NAMES: &[&str] = &[$($text),+];

            pub const fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }

        impl super::schema::Field for $name {
            fn from_value(value: &super::Value) -> Option<Self> {
                Self::ALL.iter().copied().find(|choice| choice.to_value() == *value)
            }

            fn to_value(self) -> super::Value {
                super::Value::Name(self.name())
            }
        }
    )*};
}

/// Collects the rows of each family named, and hands them all to `switches!`.
macro_rules! gather {
    ([$next:ident $($later:ident)*] $($gathered:tt)*) => {
        $next::rows!([$($later)*] $($gathered)*);
    };
    ([] $($family:literal {$(
        $(#[doc = $doc:literal])+
        $role:ident $table:ident: $name:ident $(, $modifier:ident $arguments:tt)* { $($keys:tt)* }
    )*})*) => {
        super::declare::switches!($($(
            $family [$($doc)+] $role $table $name [$($modifier $arguments)*] { $($keys)* }
        )*)*);
    };
}

/// Declares the groups of keys. Each becomes a plain struct, a zero-sized twin in `fixed`, an
/// accessor of `Personality`, a field of `Values` and a row of `TABLE`.
macro_rules! switches {
    ($(
        $family:literal [$($doc:literal)+] $role:ident $table:ident $name:ident
        [$($modifier:ident $arguments:tt)*] { $($keys:tt)* }
    )*) => {
        $(super::declare::group!($role plain [$table $name $($doc)+] $($keys)*);)*

        /// Each group as a type whose const parameters are its keys, in table order.
        #[allow(non_upper_case_globals)]
        pub mod fixed {
            $(super::super::declare::group!($role fixed [$table $name] $($keys)*);)*
        }

        /// Every group, in the order of declaration.
        pub static TABLE: &[super::Group] = &[$(super::Group {
            name: stringify!($table),
            type_name: stringify!($name),
            family: $family,
            comment: concat!($($doc, "\n"),+),
            keys: $name::KEYS,
            modifiers: &[$(super::declare::modifier!($modifier $arguments)),*],
        }),*];

        /// What the search asks about itself. For a `Fixed` personality each answer is a constant.
        pub trait Personality: Clone + Send + Sync + 'static {
            fn name(&self) -> &str;
            fn hash(&self) -> super::Fingerprint;
            /// The text of the file named by `eval.weights`.
            fn weights(&self) -> Option<&str>;
            /// The bytes of the file named by `network.file`, aligned for vector loads.
            fn network_file(&self) -> Option<&'static [u8]>;
            /// The value of `network.king_buckets`.
            fn king_buckets(&self) -> &'static str;
            /// Whether a heuristic that is on declares that it reads `input`.
            fn uses(&self, input: super::Input) -> bool;
            $(fn $table(&self) -> $name;)*
        }

        /// A personality that is known at compile time. The forge writes the implementations.
        pub trait Fixed: Clone + Send + Sync + 'static {
            const NAME: &str;
            const HASH: super::Fingerprint;
            const WEIGHTS: Option<&str>;
            const NETWORK_FILE: Option<&[u8]>;
            const KING_BUCKETS: &str = "";
            $(type $name: super::Setting<$name>;)*
        }

        impl<P: Fixed> Personality for P {
            fn name(&self) -> &str {
                P::NAME
            }

            fn hash(&self) -> super::Fingerprint {
                P::HASH
            }

            fn weights(&self) -> Option<&str> {
                P::WEIGHTS
            }

            fn network_file(&self) -> Option<&'static [u8]> {
                P::NETWORK_FILE
            }

            fn king_buckets(&self) -> &'static str {
                P::KING_BUCKETS
            }

            #[inline(always)]
            fn uses(&self, input: super::Input) -> bool {
                const { Values { $($table: <P::$name as super::Setting<$name>>::VALUE),* }.inputs() }
                    .contains(input)
            }

            $(#[inline(always)]
            fn $table(&self) -> $name {
                <P::$name as super::Setting<$name>>::VALUE
            })*
        }

        /// What a narrow twin has as constants. Each function is given the values that were set at run
        /// time, and returns the same ones, but with those that cannot vary spelt out.
        pub trait Constants: 'static {
            #[inline(always)]
            fn inputs(live: super::Inputs) -> super::Inputs {
                live
            }

            $(#[inline(always)]
            fn $table(live: $name) -> $name {
                live
            })*
        }

        impl Constants for () {}

        impl<S: 'static, C: Constants> Personality for super::Live<S, C> {
            fn name(&self) -> &str {
                self.settings().name()
            }

            fn hash(&self) -> super::Fingerprint {
                self.settings().hash()
            }

            fn weights(&self) -> Option<&str> {
                self.settings().weights()
            }

            fn network_file(&self) -> Option<&'static [u8]> {
                self.settings().network_file()
            }

            fn king_buckets(&self) -> &'static str {
                self.settings().king_buckets()
            }

            #[inline(always)]
            fn uses(&self, input: super::Input) -> bool {
                C::inputs(self.inputs()).contains(input)
            }

            $(#[inline(always)]
            fn $table(&self) -> $name {
                C::$table(self.values().$table)
            })*
        }

        /// All groups as plain data. The default has every heuristic off.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub struct Values { $(pub $table: $name),* }

        impl Values {
            pub fn of(personality: &impl Personality) -> Self {
                Self { $($table: personality.$table()),* }
            }

            /// What the heuristics that are on, and the keys that are not at their defaults, use.
            pub const fn inputs(&self) -> super::Inputs {
                let mut inputs = super::Inputs::NONE;
                $(if super::declare::group!($role is_on self.$table) {
                    $(super::declare::add_inputs!(inputs $modifier $arguments);)*
                    inputs = self.$table.add_inputs(inputs);
                })*
                inputs
            }

            pub(super) fn read(source: &dyn Fn(&str) -> super::Value) -> Self {
                Self { $($table: $name::read(source)),* }
            }

            pub(super) fn write(&self, sink: &mut dyn FnMut(&'static str, super::Value)) {
                $(self.$table.write(sink);)*
            }
        }
    };
}

/// Gives a heuristic its `enabled` key.
macro_rules! group {
    (choice is_on $values:expr) => {
        true
    };
    (heuristic is_on $values:expr) => {
        $values.enabled
    };
    (choice $output:ident $head:tt $($keys:tt)*) => {
        $crate::personality::declare::keys!($output $head [] [] $($keys)*);
    };
    (heuristic $output:ident $head:tt $($keys:tt)*) => {
        $crate::personality::declare::keys!($output $head [] []
            /// Whether the heuristic is compiled in.
            enabled: bool = false;
            $($keys)*
        );
    };
}

/// Sorts a group's keys by type into struct fields and table rows, then emits the struct that
/// `$output` asks for. A field is `(key, type, default, parameter type, value from the parameter,
/// modifiers)`.
macro_rules! keys {
    ($output:ident $head:tt [$($fields:tt)*] [$($rows:tt)*] $(#[doc = $doc:literal])+
        $key:ident: bool = $default:literal $(, $modifier:ident $arguments:tt)*; $($rest:tt)*
    ) => {
        $crate::personality::declare::keys!($output $head
            [$($fields)* ($key, bool, $default, bool, $key, [$($modifier $arguments)*])]
            [$($rows)* ($key [$($doc)+] [$($modifier $arguments)*]
                super::Kind::Bool, super::Value::Bool($default))]
            $($rest)*);
    };
    ($output:ident $head:tt [$($fields:tt)*] [$($rows:tt)*] $(#[doc = $doc:literal])+
        $key:ident: i32 = $default:literal, range($min:literal, $max:literal)
        $(, $modifier:ident $arguments:tt)*; $($rest:tt)*
    ) => {
        $crate::personality::declare::keys!($output $head
            [$($fields)* ($key, i32, $default, i32, $key, [$($modifier $arguments)*])]
            [$($rows)* ($key [$($doc)+] [$($modifier $arguments)*]
                super::Kind::Int { min: $min, max: $max }, super::Value::Int($default))]
            $($rest)*);
    };
    ($output:ident $head:tt $fields:tt [$($rows:tt)*] $(#[doc = $doc:literal])+
        $key:ident: Path = None $(, $modifier:ident $arguments:tt)*; $($rest:tt)*
    ) => {
        $crate::personality::declare::keys!($output $head $fields
            [$($rows)* ($key [$($doc)+] [$($modifier $arguments)*]
                super::Kind::Path, super::Value::File(None))]
            $($rest)*);
    };
    ($output:ident $head:tt $fields:tt [$($rows:tt)*] $(#[doc = $doc:literal])+
        $key:ident: KingBuckets = None $(, $modifier:ident $arguments:tt)*; $($rest:tt)*
    ) => {
        $crate::personality::declare::keys!($output $head $fields
            [$($rows)* ($key [$($doc)+] [$($modifier $arguments)*]
                super::Kind::KingBuckets, super::Value::Name(""))]
            $($rest)*);
    };
    ($output:ident $head:tt [$($fields:tt)*] [$($rows:tt)*] $(#[doc = $doc:literal])+
        $key:ident: $choice:ident = $default:ident $(, $modifier:ident $arguments:tt)*; $($rest:tt)*
    ) => {
        $crate::personality::declare::keys!($output $head
            [$($fields)* ($key, $choice, $choice::$default, u8, super::$choice::ALL[$key as usize],
                [$($modifier $arguments)*])]
            [$($rows)* ($key [$($doc)+] [$($modifier $arguments)*]
                super::Kind::Choice($choice::NAMES), super::Value::Name($choice::$default.name()))]
            $($rest)*);
    };
    (fixed [$table:ident $name:ident]
        [$(($key:ident, $type:ty, $default:expr, $parameter:ty, $value:expr, $modifiers:tt))*] $rows:tt
    ) => {
        pub struct $name<$(const $key: $parameter),*>;

        impl<$(const $key: $parameter),*> $crate::personality::Setting<super::$name>
            for $name<$($key),*>
        {
            const VALUE: super::$name = super::$name { $($key: $value),* };
        }
    };
    (plain [$table:ident $name:ident $($about:literal)+]
        [$(($key:ident, $type:ty, $default:expr, $parameter:ty, $value:expr,
            [$($of_field:ident $with:tt)*]))*]
        [$(($row:ident [$($doc:literal)+] [$($modifier:ident $arguments:tt)*] $kind:expr, $start:expr))*]
    ) => {
        $(#[doc = $about])+
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $name { $(pub $key: $type),* }

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: $default),* }
            }
        }

        impl $name {
            const KEYS: &[super::Key] = &[$(super::Key {
                name: concat!(stringify!($table), ".", stringify!($row)),
                doc: concat!($($doc),+).trim_ascii(),
                kind: $kind,
                default: $start,
                modifiers: &[$(super::declare::modifier!($modifier $arguments)),*],
            }),*];

            #[allow(unused_mut)]
            const fn add_inputs(self, mut inputs: super::Inputs) -> super::Inputs {
                $(if self.$key as i32 != $default as i32 {
                    $(super::declare::add_inputs!(inputs $of_field $with);)*
                })*
                inputs
            }

            fn read(source: &dyn Fn(&str) -> super::Value) -> Self {
                Self {$(
                    $key: super::schema::field(source, concat!(stringify!($table), ".", stringify!($key)))
                ),*}
            }

            fn write(self, sink: &mut dyn FnMut(&'static str, super::Value)) {
                $(sink(
                    concat!(stringify!($table), ".", stringify!($key)),
                    super::schema::Field::to_value(self.$key),
                );)*
            }
        }
    };
}

macro_rules! add_inputs {
    ($inputs:ident uses($($input:ident),+)) => {
        $($inputs = $inputs.with(super::Input::$input);)+
    };
    ($inputs:ident $other:ident $arguments:tt) => {};
}

macro_rules! modifier {
    (uses($($input:ident),+)) => {
        super::Modifier::Uses(&[$(super::Input::$input),+])
    };
    (serves($input:ident)) => {
        super::Modifier::Serves(super::Input::$input)
    };
    (acts_with($($setting:literal),+)) => {
        super::Modifier::ActsWith(&[$($setting),+])
    };
    (tune($step:literal)) => {
        super::Modifier::Tune($step)
    };
    (step($step:literal)) => {
        super::Modifier::Step($step)
    };
    (when($key:literal, $values:expr)) => {
        super::Modifier::When(super::Condition { key: $key, values: &$values })
    };
    (needs($table:literal)) => {
        super::Modifier::Needs { table: $table, unless: None }
    };
    (needs_unless($table:literal, $key:literal, $values:expr)) => {
        super::Modifier::Needs {
            table: $table,
            unless: Some(super::Condition { key: $key, values: &$values }),
        }
    };
    (structural()) => {
        super::Modifier::Structural
    };
    (speed_only()) => {
        super::Modifier::SpeedOnly
    };
    (clock_only()) => {
        super::Modifier::ClockOnly
    };
    (not_ablated()) => {
        super::Modifier::NotAblated
    };
}

pub(super) use {add_inputs, choices, gather, group, keys, modifier, switches};
