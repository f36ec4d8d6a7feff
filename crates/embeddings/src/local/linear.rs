//! A dense layer in int8: weights quantised per output at load, inputs per token on each call.

use std::io;

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::{Isa, SimdOp};
use rten_tensor::NdTensorView;
use rten_vecmath::MinMax;

use super::weights::Weights;

pub(super) type Int8Gemm = GemmExecutor<u8, i8, i32>;

/// The unsigned byte that stands for an input of zero.
const INPUT_ZERO: u8 = 128;

pub(super) struct Linear {
    inputs: usize,
    weights: PackedBMatrix<i8>,
    scales: Vec<f32>,
    /// What `INPUT_ZERO` adds to each output.
    offsets: Vec<i32>,
    bias: Vec<f32>,
}

impl Linear {
    /// Loads the layers `names`, each `inputs` by `outputs`, side by side as one.
    pub(super) fn load(
        file: &Weights,
        gemm: &Int8Gemm,
        names: &[String],
        [inputs, outputs]: [usize; 2],
    ) -> io::Result<Self> {
        // Without VNNI, x86 adds two products in 16 bits, which full-range weights can overflow.
        let limit = if gemm.may_saturate() { 63.0 } else { 127.0 };
        let mut quantised = vec![];
        let mut scales = vec![];
        let mut offsets = vec![];
        let mut bias = vec![];
        for name in names {
            bias.extend(file.read(&format!("{name}.bias"), 0..outputs)?);
            for row in file.read(&format!("{name}.weight"), 0..inputs * outputs)?.chunks(inputs) {
                let scale = magnitude(row) / limit;
                let mut bytes = Vec::with_capacity(inputs);
                push_quantised(&mut bytes, row, scale);
                let signed = bytes.iter().map(|byte| byte.wrapping_sub(INPUT_ZERO).cast_signed());
                offsets.push(signed.clone().map(i32::from).sum::<i32>() * i32::from(INPUT_ZERO));
                quantised.extend(signed);
                scales.push(scale);
            }
        }
        let matrix = NdTensorView::from_data([bias.len(), inputs], quantised.as_slice());
        Ok(Self { inputs, weights: gemm.prepack_b(matrix.transposed()), scales, offsets, bias })
    }

    /// Applies the layer to each row of `input`.
    pub(super) fn apply(&self, gemm: &Int8Gemm, input: &[f32]) -> io::Result<Vec<f32>> {
        let rows = input.len() / self.inputs;
        let outputs = self.bias.len();
        let mut quantised = Vec::with_capacity(input.len());
        let mut row_scales = Vec::with_capacity(rows);
        for row in input.chunks(self.inputs) {
            let scale = magnitude(row) / 127.0;
            push_quantised(&mut quantised, row, scale);
            row_scales.push(scale);
        }
        let mut sums = vec![0; rows * outputs];
        let a = GemmInputA::Unpacked(NdTensorView::from_data([rows, self.inputs], &quantised[..]));
        gemm.gemm(&mut sums, a, GemmInputB::Packed(&self.weights), GemmOptions::default())
            .map_err(io::Error::other)?;
        let mut output = Vec::with_capacity(sums.len());
        for (sums, row_scale) in sums.chunks(outputs).zip(row_scales) {
            let columns = sums.iter().zip(&self.offsets).zip(&self.scales).zip(&self.bias);
            output.extend(columns.map(|(((sum, offset), scale), bias)| {
                (sum - offset) as f32 * (scale * row_scale) + bias
            }));
        }
        Ok(output)
    }
}

fn magnitude(values: &[f32]) -> f32 {
    let (min, max) = MinMax::new(values).dispatch();
    max.max(-min).max(f32::EPSILON)
}

fn push_quantised(bytes: &mut Vec<u8>, values: &[f32], scale: f32) {
    let start = bytes.len();
    bytes.resize(start + values.len(), 0);
    Quantise { values, factor: 1.0 / scale, bytes: &mut bytes[start..] }.dispatch();
}

/// A plain loop, which `dispatch` has compiled for the widest instructions that the CPU has. The
/// intrinsics of rten's own `Quantize` are not inlined, and take a quarter of the encoder's time.
struct Quantise<'a> {
    values: &'a [f32],
    factor: f32,
    bytes: &'a mut [u8],
}

impl SimdOp for Quantise<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, _: I) {
        /// A float of this size has no fraction, so a sum with it is rounded into its low bits.
        const ROUNDED_ZERO: f32 = (3 << 22) as f32 + INPUT_ZERO as f32;
        for (byte, value) in self.bytes.iter_mut().zip(self.values) {
            *byte = (value * self.factor + ROUNDED_ZERO).to_bits() as u8;
        }
    }
}
