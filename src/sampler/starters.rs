//! Built-in samplers as short code for a student to read and alter.

use super::{Fallback, Settings};
use crate::input::Input;
use crate::{Error, Result, words};

/// The kinds that can be opened as code, each with the step that it gets if none is given.
pub const KINDS: [(&str, f64); 6] =
    [("ula", 0.1), ("mala", 0.3), ("rwm", 1.0), ("componentwise", 1.0), ("hmc", 0.2), ("gibbs", 0.0)];

/// What a student who picks `custom` starts from.
pub const FIRST: &str = "\
# One iteration. x is the chain's state.
slider size = 1 in [0.01, 10]

# Propose a point nearby.
y = x + size * randn(dim)

# Go there if it is higher, and sometimes if not.
if log(rand()) < logp(y) - logp(x) {
  x = y
}
";

// In these, `$step` stands for the line that defines a setting, and `@step` for its name.

const ULA: &str = "\
# Unadjusted Langevin
$step
$beta

drift = @step * grad(x)
noise = sqrt(2 * @step / @beta) * randn(dim)
x = x + drift + noise
";

const MALA: &str = "\
# Metropolis-adjusted Langevin
$step

# A Langevin step from v is normal about centre(v).
centre(v) = v + @step * grad(v)
logq(to, from) = -sum((to - centre(from))^2) / (4 * @step)

y = centre(x) + sqrt(2 * @step) * randn(dim)

# The Metropolis-Hastings test
log_ratio = logp(y) - logp(x) + logq(x, y) - logq(y, x)
if log(rand()) < log_ratio {
  x = y
}
";

const RWM: &str = "\
# Random-walk Metropolis
$step

y = x + @step * randn(dim)

# The proposal is symmetric, so only p enters the test.
log_ratio = logp(y) - logp(x)
if log(rand()) < log_ratio {
  x = y
}
";

const COMPONENTWISE: &str = "\
# Single-variable Metropolis
$step
sds = @step * ones(dim)

# Each unknown gets a proposal and a test of its own.
for i in 1:dim {
  y = x
  y[i] += sds[i] * randn()
  if log(rand()) < logp(y) - logp(x) {
    x = y
  }
}
";

const HMC: &str = "\
# Hamiltonian Monte Carlo
$step
$leapfrogs
$mass
$jitter

# The total energy: potential plus kinetic
H(q, p) = -logp(q) + sum(p^2 / (2 * @mass))

# One step size for the whole trajectory
h = @step * (1 + @jitter * (2 * rand() - 1))
q = x
p = sqrt(@mass) * randn(dim)
before = H(q, p)

for i in 1:@leapfrogs {
  p += h/2 * grad(q)
  q += h * p / @mass
  p += h/2 * grad(q)
}

# Accept if the energy has not grown too much.
if log(rand()) < before - H(q, p) {
  x = q
}
";

/// `sampler` is a kind with any of its settings. Gibbs code is written for the `unknowns`, which are named as
/// in `z[2]`. The code's sliders avoid the `taken` names, so that they stay apart from the target's.
pub fn write(sampler: &Input, unknowns: &[&str], taken: &[&str]) -> Result<String> {
    let kind = sampler.get("kind").text("sampler.kind")?;
    let Some(&(_, usual_step)) = KINDS.iter().find(|(known, _)| *known == kind) else {
        let kinds = words::list(KINDS.iter().map(|(kind, _)| *kind));
        return Err(Error::new(format!("`{kind}` cannot be opened as code. These can: {kinds}.")));
    };
    let (template, step) = match kind {
        "ula" => (ULA, "gamma"),
        "mala" => (MALA, "gamma"),
        "rwm" => (RWM, "s"),
        "componentwise" => (COMPONENTWISE, "s"),
        "hmc" => (HMC, "epsilon"),
        _ => return Ok(gibbs(unknowns)),
    };
    let mut sampler = sampler.clone();
    if sampler.get("step").is_missing() {
        sampler.set("step", Input::Number(usual_step));
    }
    let mut code = template.to_string();
    for setting in Settings::read(&sampler)?.sampler.settings {
        let symbols = [("step", step), ("leapfrogs", "L"), ("mass", "m")];
        let symbol =
            symbols.iter().find(|(name, _)| *name == setting.name).map_or(setting.name, |(_, symbol)| symbol);
        let name = unlike(symbol, taken);
        let values = match (sampler.get(setting.name), setting.fallback) {
            (Input::Numbers(values), _) => values.clone(),
            (&Input::Number(value), _) | (_, Fallback::Value { value }) => vec![value],
            _ => continue,
        };
        let line = match values[..] {
            [value] if setting.rare => format!("{name} = {}", written(value)),
            [value] => {
                let [low, high] = [setting.range[0].min(value), setting.range[1].max(value)].map(written);
                format!("slider {name} = {} in [{low}, {high}]", written(value))
            }
            _ => format!("{name} = [{}]", values.into_iter().map(written).collect::<Vec<_>>().join(", ")),
        };
        code =
            code.replace(&format!("${}", setting.name), &line).replace(&format!("@{}", setting.name), &name);
    }
    Ok(code)
}

fn unlike(name: &str, taken: &[&str]) -> String {
    let mut name = name.to_string();
    while taken.contains(&&*name) {
        name.push('_');
    }
    name
}

/// The shortest text that reads back as the same number.
fn written(value: f64) -> String {
    let mut buffer = zmij::Buffer::new();
    let text = buffer.format(value);
    text.strip_suffix(".0").unwrap_or(text).into()
}

/// A Metropolis update of each unknown, which is right for any target until the student has its conditional.
fn gibbs(unknowns: &[&str]) -> String {
    let stem = |name: &&str| name.split('[').next().unwrap_or_default().to_string();
    let blocks: Vec<(String, usize)> =
        unknowns.chunk_by(|a, b| stem(a) == stem(b)).map(|block| (stem(&block[0]), block.len())).collect();
    let names: Vec<&str> = blocks.iter().map(|(name, _)| &**name).collect();
    let (new, index) = (unlike("new", &names), unlike("i", &names));
    let mut code = format!(
        "# One sweep. Each unknown has a Metropolis update\n# for now. Replace it with a draw from its\n\
         # conditional, such as {} = normal_rng(0, 1).\n",
        unknowns.first().unwrap_or(&"x")
    );
    for (name, length) in &blocks {
        let moved: Vec<&str> = names.iter().map(|other| if other == name { &*new } else { other }).collect();
        let test = format!("if log(rand()) < logp([{}]) - logp([{}])", moved.join(", "), names.join(", "));
        code += &match length {
            1 => format!("\n{new} = {name} + randn()\n{test} {{\n  {name} = {new}\n}}\n"),
            _ => format!(
                "\nfor {index} in 1:{length} {{\n  {new} = {name}\n  {new}[{index}] += randn()\n  {test} {{\n    {name} = {new}\n  }}\n}}\n"
            ),
        };
    }
    code
}
