//! Vectors in one byte per dimension, and the table of them that goes with an index.

use std::io::{self, Read, Write};

use rten_simd::{Isa, SimdOp};

/// A scan compares the signs of all vectors, and then the values of this many.
const SHORTLIST: usize = 500;

/// A direction in the embedder's space.
#[derive(Debug, Clone, PartialEq)]
pub struct Vector(Vec<i8>);

impl Vector {
    /// Quantises an embedder's output. Its length does not matter.
    pub fn from_floats(values: &[f32]) -> Self {
        let largest = values.iter().fold(f32::MIN_POSITIVE, |max, value| max.max(value.abs()));
        // Unlike `round`, this needs no library call on x86.
        let rounded = |value: f32| (value + 0.5_f32.copysign(value)) as i8;
        Self(values.iter().map(|value| rounded(value / largest * 127.0)).collect())
    }

    /// The inverse of [`Self::to_bytes`].
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self(bytemuck::cast_slice(bytes).into())
    }

    /// The stored form.
    pub fn to_bytes(&self) -> Vec<u8> {
        bytemuck::cast_slice(&self.0).into()
    }

    /// A bit for each value. The closer two directions, the fewer of them differ.
    fn signs(&self) -> impl Iterator<Item = u64> {
        let word = |values: &[i8]| values.iter().fold(0, |bits, it| bits << 1 | u64::from(*it > 0));
        self.0.chunks(u64::BITS as usize).map(word)
    }
}

/// A vector for each of an index's [`texts`](crate::Index::texts), in that order. Some may be
/// missing.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Vectors {
    /// Set by the first vector.
    width: usize,
    values: Vec<i8>,
    signs: Vec<u64>,
    /// What brings each vector to length 1; 0 for a missing one.
    scales: Vec<f32>,
}

impl Vectors {
    /// A table for `texts` texts, all missing.
    pub fn new(texts: usize) -> Self {
        Self::of_width(texts, 0)
    }

    fn of_width(texts: usize, width: usize) -> Self {
        let signs = vec![0; texts * width.div_ceil(u64::BITS as usize)];
        Self { width, values: vec![0; texts * width], signs, scales: vec![0.0; texts] }
    }

    /// Gives the text at `place` its vector. One of another width than the first is ignored.
    pub fn set(&mut self, place: usize, vector: &Vector) {
        if self.width == 0 {
            *self = Self::of_width(self.scales.len(), vector.0.len());
        }
        if vector.0.len() == self.width && place < self.scales.len() {
            let Probe { signs, scale, .. } = Probe::new(vector);
            self.values[place * self.width..][..self.width].copy_from_slice(&vector.0);
            self.signs[place * signs.len()..][..signs.len()].copy_from_slice(&signs);
            self.scales[place] = scale;
        }
    }

    /// Whether the text at `place` has a vector.
    pub fn has(&self, place: usize) -> bool {
        self.row(place).is_some()
    }

    /// Writes the table for [`Self::read`] on this machine.
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        out.write_all(&u16::try_from(self.width).map_err(io::Error::other)?.to_le_bytes())?;
        out.write_all(bytemuck::cast_slice(&self.values))?;
        out.write_all(bytemuck::cast_slice(&self.signs))?;
        out.write_all(bytemuck::cast_slice(&self.scales))
    }

    /// Reads a table of `texts` texts.
    pub fn read(mut from: impl Read, texts: usize) -> io::Result<Self> {
        let mut width = [0; 2];
        from.read_exact(&mut width)?;
        let mut table = Self::of_width(texts, u16::from_le_bytes(width).into());
        from.read_exact(bytemuck::cast_slice_mut(&mut table.values))?;
        from.read_exact(bytemuck::cast_slice_mut(&mut table.signs))?;
        from.read_exact(bytemuck::cast_slice_mut(&mut table.scales))?;
        Ok(table)
    }

    #[inline(always)]
    fn row(&self, place: usize) -> Option<(&[i8], f32)> {
        let scale = self.scales.get(place).copied().filter(|scale| *scale > 0.0)?;
        Some((&self.values[place * self.width..][..self.width], scale))
    }

    /// The cosine between `probe` and the vector at each of `places`.
    pub(crate) fn similarities(
        &self,
        places: impl Iterator<Item = u32>,
        probe: &Probe,
    ) -> Vec<Option<f32>> {
        let mut all = Vec::with_capacity(places.size_hint().0);
        widest(
            #[inline(always)]
            || {
                for place in places {
                    all.push(match self.row(place as usize) {
                        Some((row, scale)) if row.len() == probe.values.len() => {
                            Some(dot(row, &probe.values) as f32 * scale * probe.scale)
                        }
                        _ => None,
                    });
                }
            },
        );
        all
    }

    /// Those of the first `count` places that are most like `probe`, among the ones that `admits`,
    /// with their cosines and the closest first.
    pub(crate) fn nearest(
        &self,
        count: usize,
        admits: impl Fn(u32) -> bool,
        probe: &Probe,
    ) -> Vec<(f32, u32)> {
        let mut shortlist: Vec<(u32, u32)> = Vec::new();
        let mut cutoff = u32::MAX;
        let rows = self.signs.chunks_exact(probe.signs.len().max(1)).take(count);
        widest(
            #[inline(always)]
            || {
                for (signs, place) in rows.zip(0..) {
                    let mut distance = 0;
                    for (own, other) in signs.iter().zip(&probe.signs) {
                        distance += (own ^ other).count_ones();
                    }
                    if distance < cutoff && admits(place) {
                        shortlist.push((distance, place));
                        if shortlist.len() == 2 * SHORTLIST {
                            cutoff = shortlist.select_nth_unstable(SHORTLIST).1.0;
                            shortlist.truncate(SHORTLIST);
                        }
                    }
                }
            },
        );
        let places = shortlist.iter().map(|(_, place)| *place);
        let cosines = self.similarities(places.clone(), probe).into_iter();
        let mut nearest = Vec::from_iter(cosines.zip(places).filter_map(|(c, p)| Some((c?, p))));
        nearest.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        nearest
    }

    /// The sum of several means, each over some places and with its own weight.
    pub(crate) fn blend(&self, parts: &[(&[usize], f32)]) -> Probe {
        let mut blend = vec![0.0; self.width];
        for (places, weight) in parts {
            let mut sum = vec![0.0; self.width];
            widest(
                #[inline(always)]
                || {
                    for (row, scale) in places.iter().filter_map(|place| self.row(*place)) {
                        for (sum, value) in sum.iter_mut().zip(row) {
                            *sum += f32::from(*value) * scale;
                        }
                    }
                },
            );
            let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt();
            let factor = weight / length.max(f32::EPSILON);
            blend.iter_mut().zip(sum).for_each(|(blend, sum)| *blend += sum * factor);
        }
        Probe::new(&Vector::from_floats(&blend))
    }
}

/// A vector that is about to be compared with many.
pub(crate) struct Probe {
    values: Vec<i16>,
    signs: Vec<u64>,
    scale: f32,
}

impl Probe {
    pub(crate) fn new(vector: &Vector) -> Self {
        let values: Vec<i16> = vector.0.iter().map(|value| i16::from(*value)).collect();
        let scale = 1.0 / (dot(&vector.0, &values) as f32).sqrt().max(1.0);
        Self { values, signs: vector.signs().collect(), scale }
    }
}

#[inline(always)]
fn dot(row: &[i8], probe: &[i16]) -> i32 {
    let mut sum = 0_i32;
    for (a, b) in row.iter().zip(probe) {
        sum = sum.wrapping_add(i32::from(*a) * i32::from(*b));
    }
    sum
}

/// Runs `work`, whose plain loops are compiled for the widest instructions that the CPU has.
fn widest(work: impl FnOnce()) {
    struct Work<F>(F);

    impl<F: FnOnce()> SimdOp for Work<F> {
        type Output = ();

        #[inline(always)]
        fn eval<I: Isa>(self, _: I) {
            self.0()
        }
    }
    Work(work).dispatch()
}

/// What a search may know about meaning.
#[derive(Debug, Clone, Copy)]
pub struct Meaning<'a> {
    /// The index's vectors.
    pub vectors: &'a Vectors,
    /// The vector of [`Results::text_to_embed`](crate::Results::text_to_embed), on a second try.
    pub query: Option<&'a Vector>,
    /// The cosine from which a product with none of the query's words still answers it, in a small
    /// catalog. A larger one asks for more.
    pub min_similarity: f32,
}

impl Meaning<'_> {
    /// The `min_similarity` that suits the local model.
    pub const DEFAULT_MIN_SIMILARITY: f32 = 0.5;
}

#[cfg(test)]
mod tests {
    use xxhash_rust::xxh3::xxh3_64_with_seed;

    use super::*;

    fn scattered(seed: usize) -> Vec<f32> {
        let value = |place: u32| xxh3_64_with_seed(&place.to_le_bytes(), seed as u64) as i8;
        (0..384).map(|place| f32::from(value(place))).collect()
    }

    fn table(count: usize) -> Vectors {
        let mut table = Vectors::new(count);
        (0..count).for_each(|place| table.set(place, &Vector::from_floats(&scattered(place))));
        table
    }

    #[test]
    fn a_scan_by_signs_finds_what_is_close_and_admitted() {
        let table = table(6 * SHORTLIST);
        let both = scattered(7).into_iter().zip(scattered(2_900)).map(|(a, b)| 0.8 * a + b);
        let probe = Probe::new(&Vector::from_floats(&Vec::from_iter(both)));
        let nearest = table.nearest(6 * SHORTLIST, |_| true, &probe);
        assert_eq!([nearest[0].1, nearest[1].1], [2_900, 7]);
        assert_eq!(table.nearest(6 * SHORTLIST, |place| place != 2_900, &probe)[0].1, 7);
        assert_eq!(table.nearest(2_000, |_| true, &probe)[0].1, 7);
    }

    #[test]
    fn a_table_is_read_back_whole_or_not_at_all() {
        let (table, mut bytes) = (table(3), Vec::new());
        table.write(&mut bytes).unwrap();
        assert_eq!(Vectors::read(&bytes[..], 3).unwrap(), table);
        assert!(Vectors::read(&bytes[..bytes.len() - 1], 3).is_err());
    }
}
