//! A fully connected network from the plane to the line, with its gradients.
//!
//! A vector holds one unit's value at eight points, a tile. No sum runs across points, so a point's
//! value does not depend on the batch that it comes in.

use super::Activation;
use super::noise;
use super::vector::{LANES, Vector, coordinate, sum};
use crate::random::Random;

/// Units computed together, whose sums all stay in registers.
const GROUP: usize = 4;
/// Tiles that are remembered for the weights' gradient before it is summed across points.
const TILES: usize = 16;
/// Sine features see the plane squashed into a square that reaches this far. Otherwise they would
/// repeat for ever, and put modes far out where no chain would find them.
const REACH: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    pub width: usize,
    /// Hidden layers, the sine features included.
    pub depth: usize,
    pub activation: Activation,
    /// Whether the first hidden layer is of sine features.
    pub sine: bool,
}

impl Shape {
    /// The inputs and outputs of each layer.
    fn layers(self) -> impl Iterator<Item = (usize, usize)> {
        let Shape { width, depth, .. } = self;
        (0..=depth)
            .map(move |layer| (if layer == 0 { 2 } else { width }, if layer == depth { 1 } else { width }))
    }

    /// Weights run layer by layer and unit by unit, each unit's bias after its weights.
    pub fn weight_count(self) -> usize {
        self.layers().map(|(inputs, outputs)| (inputs + 1) * outputs).sum()
    }

    /// The output starts at zero, so training starts from the normal term alone.
    pub(super) fn first_weights(self, frequency: f64, random: &mut Random) -> Vec<f32> {
        let mut weights = Vec::new();
        for (layer, (inputs, outputs)) in self.layers().take(self.depth).enumerate() {
            let sd = if layer == 0 { frequency } else { 1.0 / (inputs as f64).sqrt() };
            for _ in 0..outputs {
                weights.extend((0..inputs).map(|_| noise(sd, random) as f32));
                weights.push(match layer {
                    0 if self.sine => std::f64::consts::TAU * (random.uniform() - 0.5),
                    0 => noise(sd, random),
                    _ => 0.0,
                } as f32);
            }
        }
        weights.resize(self.weight_count(), 0.0);
        weights
    }
}

/// A matrix, laid out in the order in which its product reads it.
struct Packed {
    inputs: usize,
    /// For each group of outputs, each input's weights.
    weights: Vec<[f32; GROUP]>,
    biases: Vec<[f32; GROUP]>,
}

impl Packed {
    fn zero(inputs: usize, outputs: usize) -> Packed {
        let groups = outputs.div_ceil(GROUP);
        Packed { inputs, weights: vec![[0.0; GROUP]; groups * inputs], biases: vec![[0.0; GROUP]; groups] }
    }

    fn set(&mut self, output: usize, input: usize, weight: f32) {
        self.weights[output / GROUP * self.inputs + input][output % GROUP] = weight;
    }

    #[inline(never)]
    fn multiply(&self, input: &[Vector], output: &mut [Vector]) {
        let groups = self.weights.chunks_exact(self.inputs).zip(&self.biases);
        for ((weights, biases), output) in groups.zip(output.as_chunks_mut::<GROUP>().0) {
            let mut sums = biases.map(Vector::splat);
            let mut add = |weights: &[f32; GROUP], input: Vector| {
                for unit in 0..GROUP {
                    sums[unit] += input * weights[unit];
                }
            };
            // Four inputs a turn, so that counting them takes fewer of the processor's slots.
            let (fours, rest) = weights.as_chunks::<4>();
            for (weights, input) in fours.iter().zip(input.as_chunks::<4>().0) {
                add(&weights[0], input[0]);
                add(&weights[1], input[1]);
                add(&weights[2], input[2]);
                add(&weights[3], input[3]);
            }
            rest.iter().zip(&input[4 * fours.len()..]).for_each(|(weights, &input)| add(weights, input));
            *output = sums;
        }
    }
}

/// The units between two matrices, at [`TILES`] tiles.
struct Units {
    count: usize,
    /// `count`, padded to whole groups.
    stride: usize,
    values: Vec<Vector>,
    /// After a forward pass, each activation's derivative. After a backward pass, the derivative of
    /// the result with respect to what went into the activation.
    slopes: Vec<Vector>,
}

impl Units {
    fn new(count: usize) -> Units {
        let stride = count.next_multiple_of(GROUP);
        let zeros = vec![Vector::ZERO; stride * TILES];
        Units { count, stride, values: zeros.clone(), slopes: zeros }
    }

    fn tile(&self, tile: usize) -> std::ops::Range<usize> {
        tile * self.stride..(tile + 1) * self.stride
    }
}

pub struct Network {
    shape: Shape,
    /// Each layer's matrix and its transpose.
    matrices: Vec<[Packed; 2]>,
    /// The input, the hidden layers and the output.
    units: Vec<Units>,
    scratch: Vec<Vector>,
}

impl Network {
    pub fn new(shape: Shape, weights: &[f32]) -> Network {
        let mut network = Network {
            shape,
            matrices: Vec::new(),
            units: vec![Units::new(2)],
            scratch: vec![Vector::ZERO; shape.width + GROUP],
        };
        for (inputs, outputs) in shape.layers() {
            network.matrices.push([Packed::zero(inputs, outputs), Packed::zero(outputs, inputs)]);
            network.units.push(Units::new(outputs));
        }
        network.set_weights(weights);
        network
    }

    pub fn set_weights(&mut self, mut weights: &[f32]) {
        for [matrix, transpose] in &mut self.matrices {
            for output in 0..transpose.inputs {
                let (row, rest) = weights.split_at(matrix.inputs);
                for (input, &weight) in row.iter().enumerate() {
                    matrix.set(output, input, weight);
                    transpose.set(input, output, weight);
                }
                matrix.biases[output / GROUP][output % GROUP] = rest[0];
                weights = &rest[1..];
            }
        }
    }

    fn forward(&mut self, points: &[f64], tile: usize) -> [f32; LANES] {
        let Shape { depth, activation, sine, .. } = self.shape;
        let input = &mut self.units[0];
        for axis in 0..2 {
            let x = coordinate(points, axis);
            let shrink =
                if sine { Vector::ONE / (x * x * (1.0 / (REACH * REACH)) + 1.0).sqrt() } else { Vector::ONE };
            let at = tile * input.stride + axis;
            (input.values[at], input.slopes[at]) = (x * shrink, shrink * shrink * shrink);
        }
        for (layer, [matrix, _]) in self.matrices.iter().enumerate() {
            let (before, after) = self.units.split_at_mut(layer + 1);
            let (input, output) = (&before[layer], &mut after[0]);
            let place = output.tile(tile);
            let values = &mut output.values[place.clone()];
            matrix.multiply(&input.values[input.tile(tile)], values);
            if layer < depth {
                let activation = if sine && layer == 0 { Activation::Sine } else { activation };
                activation.apply(values, &mut output.slopes[place], &mut self.scratch);
            }
        }
        self.units[depth + 1].values[tile * GROUP].to_array()
    }

    /// Carries `slope`, a derivative with respect to the output, back through the layers from `first` on.
    fn backward(&mut self, slope: Vector, tile: usize, first: usize) {
        self.units[self.shape.depth + 1].slopes[tile * GROUP] = slope;
        for (layer, [_, transpose]) in self.matrices.iter().enumerate().skip(first).rev() {
            let output = &self.units[layer + 1];
            transpose.multiply(&output.slopes[output.tile(tile)], &mut self.scratch);
            let place = self.units[layer].tile(tile);
            for (slope, &carried) in self.units[layer].slopes[place].iter_mut().zip(&self.scratch) {
                *slope *= carried;
            }
        }
    }

    /// Also fills `gradients`, unless that is empty.
    pub fn evaluate(&mut self, points: &[f64], values: &mut [f64], gradients: &mut [f64]) {
        let mut gradients = gradients.chunks_mut(2 * LANES);
        for (points, values) in points.chunks(2 * LANES).zip(values.chunks_mut(LANES)) {
            values.iter_mut().zip(self.forward(points, 0)).for_each(|(value, found)| *value = found.into());
            if let Some(gradients) = gradients.next() {
                self.backward(Vector::ONE, 0, 0);
                let slopes = [0, 1].map(|axis| self.units[0].slopes[axis].to_array());
                for (at, gradient) in gradients.iter_mut().enumerate() {
                    *gradient = slopes[at % 2][at / 2].into();
                }
            }
        }
    }

    /// The gradient of a loss with respect to the weights. `slope` is given each point's index and
    /// the network's value there, and returns the loss's derivative with respect to that value.
    pub fn weight_gradient(&mut self, points: &[f64], slope: &mut dyn FnMut(usize, f64) -> f64) -> Vec<f32> {
        let mut gradient = vec![0.0; self.shape.weight_count()];
        let mut index = 0;
        for points in points.chunks(2 * LANES * TILES) {
            for (tile, points) in points.chunks(2 * LANES).enumerate() {
                let (values, mut slopes) = (self.forward(points, tile), [0.0; LANES]);
                for lane in 0..points.len() / 2 {
                    slopes[lane] = slope(index, values[lane].into()) as f32;
                    index += 1;
                }
                self.backward(Vector::from_array(slopes), tile, 1);
            }
            let mut rest = &mut gradient[..];
            for pair in self.units.windows(2) {
                let layer;
                (layer, rest) = rest.split_at_mut((pair[0].count + 1) * pair[1].count);
                add_gradient(&pair[0], &pair[1], points.len().div_ceil(2 * LANES), layer);
            }
        }
        gradient
    }
}

/// Adds, for each weight of one layer, the sum over points of its input's value times its output's slope.
#[inline(never)]
fn add_gradient(input: &Units, output: &Units, tiles: usize, gradient: &mut [f32]) {
    let (values, slopes) = (input.values.as_chunks::<2>().0, output.slopes.as_chunks::<2>().0);
    for (pair, rows) in gradient.chunks_mut(2 * (input.count + 1)).enumerate() {
        let mut column = [[Vector::ZERO; 2]; TILES];
        (0..tiles).for_each(|tile| column[tile] = slopes[tile * output.stride / 2 + pair]);
        let column = &column[..tiles];
        for first in (0..input.count).step_by(2) {
            let mut sums = [[Vector::ZERO; 2]; 2];
            for (tile, slopes) in column.iter().enumerate() {
                let values = &values[tile * (input.stride / 2) + first / 2];
                for unit in 0..2 {
                    sums[unit][0] += slopes[unit] * values[0];
                    sums[unit][1] += slopes[unit] * values[1];
                }
            }
            let sums = sums.map(|pair| pair.map(sum));
            for (row, sums) in rows.chunks_mut(input.count + 1).zip(sums) {
                row[first..input.count].iter_mut().zip(sums).for_each(|(weight, sum)| *weight += sum);
            }
        }
        for (unit, row) in rows.chunks_mut(input.count + 1).enumerate() {
            row[input.count] += sum(column.iter().fold(Vector::ZERO, |total, slopes| total + slopes[unit]));
        }
    }
}
