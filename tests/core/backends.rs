//! The emitted WebAssembly, run in an independent interpreter, against the native back end.

use crate::support::*;
use mixwell::graph::{Program, Routine, emit, interpret};
use mixwell::math;
use mixwell::math::elementary::{log_gamma, wave};
use mixwell::sampler::Random;
use wasmi::{Engine, Linker, Memory, MemoryType, Module, Store};

pub fn run_emitted(program: &Program, batch: usize, points: &[f64]) -> Vec<f64> {
    let (emitted, count) = (emit(program, batch), points.len() / program.dimension);
    let [first, second] = program.widths().map(|width| 8 * width * count);
    let words = emitted.workspace.iter().copied().chain(points.iter().map(|value| value.to_bits()));
    let image: Vec<u8> = words.flat_map(u64::to_le_bytes).collect();
    let end = image.len() + first + second;

    let engine = Engine::default();
    let (mut store, mut linker) = (Store::new(&engine, ()), Linker::new(&engine));
    let memory = Memory::new(&mut store, MemoryType::new(end as u32 / 65_536 + 1, None)).unwrap();
    memory.write(&mut store, 0, &image).unwrap();
    linker.define("core", "memory", memory).unwrap();
    for (index, routine) in emitted.routines.iter().enumerate() {
        let function = routine.function();
        linker.func_wrap("core", &index.to_string(), move |a: f64, b: f64| function(a, b)).unwrap();
    }
    let instance =
        linker.instantiate_and_start(&mut store, &Module::new(&engine, &emitted.bytes).unwrap()).unwrap();
    let evaluate = instance.get_typed_func::<(u32, u32, u32, u32, u32), ()>(&store, "evaluate").unwrap();
    let [at_points, at_first, at_second] =
        [8 * emitted.workspace.len(), image.len(), image.len() + first].map(|at| at as u32);
    evaluate.call(&mut store, (0, count as u32, at_points, at_first, at_second)).unwrap();

    let bytes = memory.data(&store);
    assert!(bytes[end..].iter().all(|&byte| byte == 0), "wrote past the outputs");
    bytes[image.len()..end].as_chunks().0.iter().map(|&word| f64::from_le_bytes(word)).collect()
}

/// A random expression whose value has the given length: 1, 3 or 5.
fn expression(random: &mut Random, length: usize, depth: u32) -> String {
    if depth == 0 {
        return match length {
            1 => pick(random, &["a", "b", "a", "b", "v[2]", "0", "2", "0.3", "(-1.5)"]),
            3 => pick(random, &["v", "v", "[1, -2, 0.5]", "[a, 2, b]"]),
            _ => pick(random, &["v[[1, 3, 3, 2, 1]]", "(1:5)", "[v, a, b]"]),
        }
        .into();
    }
    let (form, other, vector) =
        (pick(random, &[0, 0, 0, 1, 1, 2, 3, 4, 5]), pick(random, &[1, length]), pick(random, &[3, 5]));
    let unary = "exp log log10 log1p expm1 sqrt abs sign floor sin cos tan atan tanh cosh sinh Gamma lgamma erf inv_logit -";
    let unary = pick(random, &unary.split(' ').collect::<Vec<_>>());
    let infix = pick(random, &["+", "+", "-", "*", "*", "/", "^", "<", "<=", "==", "and", "or"]);
    let binary = pick(random, &["min", "max", "atan2", "log_sum_exp"]);
    let reduction = pick(random, &["sum", "mean", "min", "max", "log_sum_exp"]);
    let mut inner = |length| expression(random, length, depth - 1);
    match (form, length) {
        (0, _) => format!("({} {infix} {})", inner(other), inner(length)),
        (1, _) => format!("({unary}({}))", inner(length)),
        (2, _) => format!("{binary}({}, {})", inner(length), inner(other)),
        (3, _) => format!("ifelse({} > 0.2, {}, {})", inner(other), inner(length), inner(other)),
        (_, 1) => format!("{reduction}({})", inner(vector)),
        (_, 3) => format!("{}[[3, 1, 1]]", inner(vector)),
        _ => format!("[{}, {}, {}]", inner(1), inner(3), inner(1)),
    }
}

#[test]
fn emitted_code_gives_the_same_bits_on_random_expressions() {
    let mut random = Random::new(3, 0);
    let (mut finite, mut total) = (0, 0);
    for case in 0..1500 {
        let (length, depth, bound) = (
            pick(&mut random, &[1, 3, 5]),
            pick(&mut random, &[1, 2, 3, 4]),
            pick(&mut random, &["", " > 0", " in (-1, 2)"]),
        );
        let text = format!(
            "param a\nparam v[3]{bound}\nparam b\nlogp += {}",
            expression(&mut random, length, depth)
        );
        let count = pick(&mut random, &[1, 2, 3, 4, 5, 9]);
        let odd = [0.0, -0.0, 1e-310, -745.0, 709.9, 1e300, f64::INFINITY, f64::NAN];
        let points: Vec<f64> = (0..5 * count)
            .map(|_| if random.uniform() < 0.03 { pick(&mut random, &odd) } else { random.normal() })
            .collect();

        let program = target(&text).sampler_density(case % 4 > 0);
        let emitted = run_emitted(&program, count, &points);
        let mut native = vec![0.0; emitted.len()];
        let (values, gradients) = native.split_at_mut(count);
        interpret(program, count).unwrap().evaluate(&points, values, gradients);
        for (a, b) in emitted.iter().zip(&native) {
            assert!(a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan(), "{text}\n{a} is not {b}");
        }
        finite += native.iter().filter(|value| value.is_normal()).count();
        total += native.len();
    }
    assert!(3 * finite > total, "too few of the comparisons were between ordinary numbers");
}

#[test]
fn exp_and_log_are_within_one_unit_in_the_last_place_of_libm() {
    let mut random = Random::new(4, 0);
    let agree = |ours: f64, theirs: f64, x: f64| {
        assert!(
            ours.to_bits().abs_diff(theirs.to_bits()) <= 1 || ours.is_nan() && theirs.is_nan(),
            "at {x}: {ours} and {theirs}"
        );
    };
    let edges = [
        0.0,
        -0.0,
        1.0,
        -1.0,
        5e-324,
        -745.13,
        -745.14,
        709.78,
        709.79,
        f64::MAX,
        f64::INFINITY,
        f64::NEG_INFINITY,
        f64::NAN,
    ];
    for x in edges
        .into_iter()
        .chain((0..200_000).map(|_| 760.0 * random.normal() * pick(&mut random, &[1.0, 1e-3, 1e-9])))
    {
        agree(math::exp(x), libm::exp(x), x);
        for y in [x, libm::exp(x)] {
            agree(math::log(y), libm::log(y), y);
        }
    }
}

#[test]
fn sin_and_cos_are_within_two_units_in_the_last_place_of_libm() {
    let mut random = Random::new(6, 0);
    let mut angle = || {
        let x = random.normal() * math::exp(30.0 * random.uniform() - 3.0);
        // Multiples of π/2 are where reducing the angle loses most.
        pick(&mut random, &[x, x, x.round() * std::f64::consts::FRAC_PI_2])
    };
    for (routine, reference) in [(Routine::Sin, libm::sin as fn(f64) -> f64), (Routine::Cos, libm::cos)] {
        for x in
            [0.0, 1e-300, 1e10, -1e300].into_iter().chain(std::iter::repeat_with(&mut angle).take(200_000))
        {
            let (ours, theirs) = (wave(x, routine), reference(x));
            assert!(ours.to_bits().abs_diff(theirs.to_bits()) <= 2, "at {x}: {ours} and {theirs}");
        }
        assert!(wave(f64::INFINITY, routine).is_nan() && wave(f64::NAN, routine).is_nan());
    }
}

#[test]
fn inlined_log_gamma_and_digamma_agree_with_libm_and_with_closed_forms() {
    let mut random = Random::new(7, 0);
    let sizes = (0..50_000).map(|_| math::exp(4.0 * random.normal()));
    for x in [1.0, 2.0, 10.0, 1e-300, 1e299, 1e301, 0.0, -2.5, -3.0, f64::INFINITY].into_iter().chain(sizes) {
        assert_close(log_gamma(x), libm::lgamma(x), 2e-14, &format!("log Γ({x})"));
    }
    use std::f64::consts::EULER_GAMMA as EULER;
    for (start, mut expected) in [(1.0, -EULER), (0.5, -EULER - 2.0 * std::f64::consts::LN_2)] {
        for x in (0..40).map(|whole| start + f64::from(whole)) {
            assert_close(math::digamma(x), expected, 1e-14, &format!("ψ({x})"));
            expected += 1.0 / x;
        }
    }
    assert_close(math::digamma(-0.5), math::digamma(0.5) + 2.0, 1e-14, "ψ(−1/2)");
    assert!(math::digamma(0.0).is_nan() && math::digamma(f64::NAN).is_nan() && log_gamma(f64::NAN).is_nan());
}
