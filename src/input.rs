//! Untyped input from a script or a link, and readers whose errors name the field at fault.

use crate::{Error, Result, words};
use std::collections::BTreeMap;

#[derive(Clone, Debug, serde::Deserialize, serde::Serialize)]
#[serde(untagged)]
pub enum Input {
    Missing,
    Flag(bool),
    Number(f64),
    Text(String),
    Numbers(Vec<f64>),
    List(Vec<Input>),
    Fields(BTreeMap<String, Input>),
}

// The readers stay out of line: they have many callers, and each copy adds to the download.
impl Input {
    #[inline(never)]
    pub fn fields(entries: Vec<(&str, Input)>) -> Input {
        let mut fields = Input::Fields(BTreeMap::new());
        entries.into_iter().for_each(|(name, value)| fields.set(name, value));
        fields
    }

    /// Sets a field, if this is an object.
    #[inline(never)]
    pub fn set(&mut self, name: &str, value: Input) {
        if let Input::Fields(fields) = self {
            fields.insert(name.into(), value);
        }
    }

    /// The error for a `field` that should have been `expected`.
    pub fn refuse<T>(&self, field: &str, expected: &str) -> Result<T> {
        let found = match self {
            Input::Missing => "missing".into(),
            Input::Flag(flag) => flag.to_string(),
            Input::Number(value) => zmij::Buffer::new().format(*value).trim_end_matches(".0").into(),
            Input::Text(text) => format!("the text \"{}\"", text.chars().take(40).collect::<String>()),
            Input::Numbers(_) | Input::List(_) => "a list".into(),
            Input::Fields(_) => "an object".into(),
        };
        Err(Error::new(format!("`{field}` must be {expected}, but it is {found}.")))
    }

    pub fn is_missing(&self) -> bool {
        matches!(self, Input::Missing)
    }

    #[inline(never)]
    pub fn text(&self, field: &str) -> Result<&str> {
        match self {
            Input::Text(text) => Ok(text),
            _ => self.refuse(field, "text"),
        }
    }

    pub fn finite(&self, field: &str) -> Result<f64> {
        match *self {
            Input::Number(value) if value.is_finite() => Ok(value),
            _ => self.refuse(field, "a finite number"),
        }
    }

    #[inline(never)]
    pub fn whole(&self, field: &str, least: usize, most: usize) -> Result<usize> {
        match *self {
            Input::Number(value) if value.fract() == 0.0 && (least as f64..=most as f64).contains(&value) => {
                Ok(value as usize)
            }
            _ => self.refuse(field, &format!("a whole number from {least} to {}", words::count(most as u64))),
        }
    }

    #[inline(never)]
    pub fn whole_or(&self, default: usize, field: &str, least: usize, most: usize) -> Result<usize> {
        if self.is_missing() { Ok(default) } else { self.whole(field, least, most) }
    }

    #[inline(never)]
    pub fn between(&self, field: &str, [least, most]: [f64; 2]) -> Result<f64> {
        match *self {
            Input::Number(value) if (least..=most).contains(&value) => Ok(value),
            _ => self
                .refuse(field, &format!("a number from {} to {}", words::number(least), words::number(most))),
        }
    }

    /// The index of this text among `choices`.
    #[inline(never)]
    pub fn choice(&self, field: &str, choices: &[&str]) -> Result<usize> {
        let text = self.text(field)?;
        choices.iter().position(|&choice| choice == text).ok_or_else(|| {
            let (hint, all) =
                (words::suggestion(text, choices.iter().copied()), words::list(choices.iter().copied()));
            Error::new(format!("There is no {field} called `{text}`.{hint} The choices are {all}."))
        })
    }

    pub fn items(&self, field: &str, expected: &str) -> Result<&[Input]> {
        match self {
            Input::List(items) => Ok(items),
            Input::Numbers(values) if values.is_empty() => Ok(&[]),
            Input::Numbers(_) => {
                Err(Error::new(format!("`{field}` must be {expected}, but it holds numbers.")))
            }
            _ => self.refuse(field, expected),
        }
    }

    #[inline(never)]
    pub fn finite_numbers(&self, field: &str) -> Result<&[f64]> {
        let values = self.numbers(field)?;
        match values.iter().position(|value| !value.is_finite()) {
            Some(odd) => {
                Input::Number(values[odd]).refuse(&format!("{field}[{}]", odd + 1), "a finite number")
            }
            None => Ok(values),
        }
    }

    /// Points in the plane, as x₁, y₁, x₂, y₂, …
    #[inline(never)]
    pub fn points(&self, field: &str) -> Result<&[f64]> {
        match self.finite_numbers(field)? {
            values if values.len().is_multiple_of(2) => Ok(values),
            _ => Err(Error::new(format!(
                "`{field}` must hold an x and a y for each point, but its length is odd."
            ))),
        }
    }

    #[inline(never)]
    pub fn numbers(&self, field: &str) -> Result<&[f64]> {
        match self {
            Input::Numbers(values) => Ok(values),
            Input::List(items) => {
                let odd = items.iter().position(|item| !matches!(item, Input::Number(_))).unwrap_or(0);
                items.get(odd).unwrap_or(self).refuse(&format!("{field}[{}]", odd + 1), "a number")
            }
            _ => self.refuse(field, "a list of numbers"),
        }
    }

    /// A list of lists of numbers.
    pub fn rows(&self, field: &str, expected: &str) -> Result<Vec<Vec<f64>>> {
        match self {
            Input::List(rows) => {
                rows.iter().map(|row| Ok(row.numbers(&format!("{field}[…]"))?.to_vec())).collect()
            }
            _ => Err(Error::new(format!("`{field}` must be {expected}."))),
        }
    }

    /// The fields that have a value. A missing object has none.
    pub fn entries(&self, field: &str) -> Result<Vec<(&str, &Input)>> {
        match self {
            Input::Missing => Ok(Vec::new()),
            Input::Fields(fields) => Ok(fields
                .iter()
                .filter(|(_, value)| !value.is_missing())
                .map(|(name, value)| (&**name, value))
                .collect()),
            _ => self.refuse(field, "an object"),
        }
    }

    #[inline(never)]
    pub fn get(&self, name: &str) -> &Input {
        match self {
            Input::Fields(fields) => fields.get(name).unwrap_or(&Input::Missing),
            _ => &Input::Missing,
        }
    }

    /// Refuses any field but the `known` ones: a misspelt setting must not be ignored.
    #[inline(never)]
    pub fn allow_only(&self, field: &str, known: &[&str]) -> Result<()> {
        match self.entries(field)?.into_iter().find(|(name, _)| !known.contains(name)) {
            None => Ok(()),
            Some((name, _)) => Err(Error::new(format!(
                "`{field}` has no field `{name}`.{} Its fields are {}.",
                words::suggestion(name, known.iter().copied()),
                words::list(known.iter().copied())
            ))),
        }
    }
}
