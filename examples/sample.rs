//! Samples a gamma density with NUTS: `cargo run --release --example sample`.

use mixwell::run::Effort;
use mixwell::{Experiment, Run};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let experiment = r#"{ "target": "param x > 0 \n x ~ gamma(3, 2)", "sampler": { "kind": "nuts" } }"#;
    let mut run = Run::new(&Experiment::read(&serde_json::from_str(experiment)?)?)?;
    run.step(6000)?;

    let (name, found) = &run.summary(Effort::Full).variables[0];
    println!("{name} has mean {:.3} ± {:.3}, and R-hat {:.3}", found.mean, found.mcse, found.rhat);
    assert!((found.mean - 1.5).abs() < 4.0 * found.mcse, "the exact mean is 3/2");
    Ok(())
}
