//! Vectors in one byte per dimension, and the table of them that goes with an index.

use rten_simd::{Isa, SimdOp};

/// A direction in the embedder's space.
#[derive(Debug, Clone, PartialEq)]
pub struct Vector(Vec<i8>);

impl Vector {
    /// Quantises an embedder's output. Its length does not matter.
    pub fn from_floats(values: &[f32]) -> Self {
        let largest = values.iter().fold(f32::MIN_POSITIVE, |max, value| max.max(value.abs()));
        Self(values.iter().map(|value| (value / largest * 127.0).round() as i8).collect())
    }

    /// The inverse of [`Self::to_bytes`].
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self(bytes.iter().map(|byte| byte.cast_signed()).collect())
    }

    /// The stored form.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.iter().map(|value| value.cast_unsigned()).collect()
    }
}

/// A vector for each of an index's [`texts`](crate::Index::texts), in that order. Some may be
/// missing.
#[derive(Debug, Clone, Default)]
pub struct Vectors {
    /// Set by the first vector.
    width: usize,
    values: Vec<i8>,
    /// What brings each vector to length 1; 0 for a missing one.
    scales: Vec<f32>,
}

impl Vectors {
    /// A table for `texts` texts, all missing.
    pub fn new(texts: usize) -> Self {
        Self { scales: vec![0.0; texts], ..Self::default() }
    }

    /// Gives the text at `place` its vector. One of another width than the first is ignored.
    pub fn set(&mut self, place: usize, vector: &Vector) {
        if self.width == 0 {
            self.width = vector.0.len();
            self.values = vec![0; self.width * self.scales.len()];
        }
        if vector.0.len() == self.width && place < self.scales.len() {
            self.values[place * self.width..][..self.width].copy_from_slice(&vector.0);
            self.scales[place] = Probe::new(vector).scale;
        }
    }

    /// Whether the text at `place` has a vector.
    pub fn has(&self, place: usize) -> bool {
        self.row(place).is_some()
    }

    fn row(&self, place: usize) -> Option<(&[i8], f32)> {
        let scale = self.scales.get(place).copied().filter(|scale| *scale > 0.0)?;
        Some((&self.values[place * self.width..][..self.width], scale))
    }

    /// The cosine between `probe` and the vector at `place`.
    pub(crate) fn similarity(&self, place: usize, probe: &Probe) -> Option<f32> {
        let (row, scale) = self.row(place).filter(|_| probe.values.len() == self.width)?;
        Some(dot(row, &probe.values) as f32 * scale * probe.scale)
    }

    /// The sum of several means, each over some places and with its own weight.
    pub(crate) fn blend(&self, parts: &[(&[usize], f32)]) -> Probe {
        let mut blend = vec![0.0; self.width];
        for (places, weight) in parts {
            let mut sum = vec![0.0; self.width];
            for (row, scale) in places.iter().filter_map(|place| self.row(*place)) {
                sum.iter_mut().zip(row).for_each(|(sum, value)| *sum += f32::from(*value) * scale);
            }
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
    scale: f32,
}

impl Probe {
    pub(crate) fn new(vector: &Vector) -> Self {
        let values: Vec<i16> = vector.0.iter().map(|value| i16::from(*value)).collect();
        let scale = 1.0 / (dot(&vector.0, &values) as f32).sqrt().max(1.0);
        Self { values, scale }
    }
}

fn dot(row: &[i8], probe: &[i16]) -> i32 {
    Dot(row, probe).dispatch()
}

/// A plain loop, which `dispatch` has compiled for the widest instructions that the CPU has.
struct Dot<'a>(&'a [i8], &'a [i16]);

impl SimdOp for Dot<'_> {
    type Output = i32;

    #[inline(always)]
    fn eval<I: Isa>(self, _: I) -> i32 {
        let mut sum = 0_i32;
        for (a, b) in self.0.iter().zip(self.1) {
            sum = sum.wrapping_add(i32::from(*a) * i32::from(*b));
        }
        sum
    }
}

/// What a search may know about meaning.
#[derive(Debug, Clone, Copy)]
pub struct Meaning<'a> {
    /// The index's vectors.
    pub vectors: &'a Vectors,
    /// The vector of [`Results::text_to_embed`](crate::Results::text_to_embed), on a second try.
    pub query: Option<&'a Vector>,
    /// The cosine from which a product with none of the query's words still answers it.
    pub min_similarity: f32,
}

impl Meaning<'_> {
    /// The `min_similarity` that suits the local model.
    pub const DEFAULT_MIN_SIMILARITY: f32 = 0.5;
}
