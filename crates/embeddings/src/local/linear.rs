//! A dense layer in int8: weights quantised per output at load, inputs per token on each call.

use std::io;

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::SimdOp;
use rten_tensor::NdTensorView;
use rten_vecmath::{ExtendInit, MinMax, Quantize};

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
        let (mut quantised, mut scales, mut offsets, mut bias) = (vec![], vec![], vec![], vec![]);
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
        let (rows, outputs) = (input.len() / self.inputs, self.bias.len());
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
    bytes.extend_init(|spare| {
        Quantize::new(values, &mut spare[..values.len()], 1.0 / scale, INPUT_ZERO).dispatch()
    });
}
