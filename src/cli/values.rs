//! Parsers for the values of flags.

pub(super) fn at_least_one() -> impl clap::builder::TypedValueParser<Value = usize> {
    |text: &str| text.parse().ok().filter(|number| *number > 0).ok_or("it must be a whole number, at least 1")
}
