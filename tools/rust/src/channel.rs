//! Channels: how one is declared, and how its rows cross to the host and back.

use std::any::TypeId;
use std::marker::PhantomData;
use std::slice;

use crate::sys::{self, Texts};
use crate::Value;

/// What a field means to the tools. `retick/game.h` explains each.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Key = 1,
    Position,
    Rotation,
    BoxMin,
    BoxMax,
    Parent,
    Vertices,
    Ahead,
    Exact,
}

/// A member of a row. In [`channel!`](crate::channel), these methods follow its type.
#[derive(Clone, Debug)]
pub struct Field {
    name: &'static str,
    kind: u32,
    size: usize,
    labels: &'static [&'static str],
    role: Option<Role>,
    unit: &'static str,
    range: (f64, f64),
    scale: f64,
    keys: &'static str,
    weights: &'static str,
}

impl Field {
    /// A field of that type. A raw name such as `r#move` loses its prefix.
    pub fn of<T: Value>(name: &'static str) -> Self {
        Field {
            name: name.trim_start_matches("r#"),
            kind: T::TYPE,
            size: T::SIZE,
            labels: T::LABELS,
            role: None,
            unit: "",
            range: (0.0, 0.0),
            scale: 0.0,
            keys: "",
            weights: "",
        }
    }

    /// What it means to the tools.
    pub fn role(self, role: Role) -> Self {
        Field { role: Some(role), ..self }
    }

    /// Such as `"m/s"`.
    pub fn unit(self, unit: &'static str) -> Self {
        Field { unit, ..self }
    }

    /// Of an input, its legal values. Of bytes, `max` is their longest size.
    pub fn range(self, min: f64, max: f64) -> Self {
        Field { range: (min, max), ..self }
    }

    /// Of an integer in fixed point: how much of the unit one step is.
    pub fn scale(self, scale: f64) -> Self {
        Field { scale, ..self }
    }

    /// Of an input, its keys in `retick play`, such as `"Left=-1 Right=1"`.
    pub fn keys(self, keys: &'static str) -> Self {
        Field { keys, ..self }
    }

    /// Of an input, how likely random play is to give it each value, such as `"restart=0.01"`.
    pub fn weights(self, weights: &'static str) -> Self {
        Field { weights, ..self }
    }

    /// Moves on by a field, which must be one of this type.
    fn next_of<T: Value>(fields: &mut slice::Iter<Field>) {
        let fits = fields.next().map_or(false, |it| it.kind == T::TYPE && it.size == T::SIZE);
        assert!(fits, "a row must have just the fields that its channel declares");
    }
}

/// A channel as the host is told of it. In [`channel!`](crate::channel), these methods follow its
/// name.
#[derive(Clone, Debug)]
pub struct Declaration {
    row: TypeId,
    name: &'static str,
    fields: Vec<Field>,
    row_size: usize,
    max_rows: u32,
    flags: u32,
    forecasts: &'static str,
}

impl Declaration {
    /// An output of at most one row.
    pub fn of<C: Channel>(name: &'static str, fields: Vec<Field>) -> Self {
        let row_size = fields.iter().map(|field| field.size).sum();
        let row = TypeId::of::<C>();
        Declaration { row, name, fields, row_size, max_rows: 1, flags: 0, forecasts: "" }
    }

    /// It goes into the game.
    pub fn input(self) -> Self {
        Declaration { flags: self.flags | sys::RTK_INPUT, ..self }
    }

    /// Its rows stay until they are replaced.
    pub fn held(self) -> Self {
        Declaration { flags: self.flags | sys::RTK_HELD, ..self }
    }

    /// In one frame.
    pub fn max_rows(self, max_rows: u32) -> Self {
        Declaration { max_rows, ..self }
    }

    /// Names the channel whose future rows this one predicts.
    pub fn forecasts(self, subject: &'static str) -> Self {
        Declaration { forecasts: subject, ..self }
    }

    pub(crate) fn is_of<C: Channel>(&self) -> bool {
        self.row == TypeId::of::<C>()
    }

    /// The channel points into the fields and the texts.
    pub(crate) fn to_c(&self, texts: &mut Texts) -> (sys::rtk_channel, Vec<sys::rtk_field>) {
        let narrow = |size: usize| u32::try_from(size).expect("a row is smaller than 4 GiB");
        let mut fields = Vec::new();
        let mut offset = 0;
        for field in &self.fields {
            fields.push(sys::rtk_field {
                name: texts.keep(field.name),
                r#type: field.kind,
                offset: narrow(offset),
                size: narrow(field.size),
                role: field.role.map_or(0, |role| role as u32),
                unit: texts.keep_if_any(field.unit),
                labels: texts.keep_if_any(&labels_text(field.labels)),
                min: field.range.0,
                max: field.range.1,
                scale: field.scale,
                keys: texts.keep_if_any(field.keys),
                weights: texts.keep_if_any(field.weights),
            });
            offset += field.size;
        }

        let channel = sys::rtk_channel {
            name: texts.keep(self.name),
            fields: fields.as_ptr(),
            field_count: narrow(fields.len()),
            row_size: narrow(self.row_size),
            max_rows: self.max_rows,
            flags: self.flags,
            forecasts: texts.keep_if_any(self.forecasts),
        };
        (channel, fields)
    }

    /// Replaces the bytes with the rows, and counts those. Bytes fields point into the rows.
    pub(crate) fn write<'a, C: Channel>(
        &self,
        rows: impl IntoIterator<Item = &'a C>,
        bytes: &mut Vec<u8>,
    ) -> u32 {
        let mut count = 0;
        bytes.clear();
        for row in rows {
            let mut writer = Writer { fields: self.fields.iter(), bytes, row: PhantomData };
            row.write(&mut writer);
            assert_eq!(writer.fields.len(), 0, "a row of {} lacks fields", self.name);
            count += 1;
        }
        count
    }

    /// # Safety
    /// They must be rows of this channel that the host has just given.
    pub(crate) unsafe fn read<C: Channel>(&self, rows: *const u8, count: u32) -> Vec<C> {
        let bytes = unsafe { sys::bytes_at(rows, count as usize * self.row_size) };
        let rows = bytes.chunks_exact(self.row_size.max(1));
        rows.map(|bytes| C::read(&mut Reader { fields: self.fields.iter(), bytes })).collect()
    }
}

/// `OnFoot` is the label `on_foot`.
fn labels_text(labels: &[&str]) -> String {
    let mut text = String::new();
    for letter in labels.join("|").chars() {
        if letter.is_ascii_uppercase() && text.ends_with(|it: char| it.is_ascii_alphanumeric()) {
            text.push('_');
        }
        text.push(letter.to_ascii_lowercase());
    }
    text
}

/// A struct that is the row of a channel. [`channel!`](crate::channel) implements it.
pub trait Channel: Sized + 'static {
    /// For [`Host::declare`](crate::Host::declare).
    fn declaration() -> Declaration;
    /// Puts each field, in order.
    fn write<'a>(&'a self, writer: &mut Writer<'a, '_>);
    /// Takes each field, in order.
    fn read(reader: &mut Reader) -> Self;
}

/// Takes the fields of a row that lives for `'row`.
pub struct Writer<'row, 'a> {
    fields: slice::Iter<'a, Field>,
    bytes: &'a mut Vec<u8>,
    row: PhantomData<&'row mut &'row ()>,
}

impl<'row> Writer<'row, '_> {
    /// The next field.
    pub fn put<T: Value>(&mut self, value: &'row T) {
        Field::next_of::<T>(&mut self.fields);
        let start = self.bytes.len();
        self.bytes.resize(start + T::SIZE, 0);
        value.store(&mut self.bytes[start..]);
    }
}

/// Gives the fields of a row.
pub struct Reader<'a> {
    fields: slice::Iter<'a, Field>,
    bytes: &'a [u8],
}

impl Reader<'_> {
    /// The next field.
    pub fn take<T: Value>(&mut self) -> T {
        Field::next_of::<T>(&mut self.fields);
        let (value, rest) = self.bytes.split_at(T::SIZE);
        self.bytes = rest;

        // SAFETY: the row is the host's, and this field was declared with this type.
        unsafe { T::load(value) }
    }
}
