//! Characters pasted from a PDF or typed on a Greek keyboard, and what they mean.

pub const GREEK: [(char, &str); 35] = [
    ('α', "alpha"),
    ('β', "beta"),
    ('γ', "gamma"),
    ('δ', "delta"),
    ('ε', "epsilon"),
    ('ζ', "zeta"),
    ('η', "eta"),
    ('θ', "theta"),
    ('ι', "iota"),
    ('κ', "kappa"),
    ('λ', "lambda"),
    ('μ', "mu"),
    ('ν', "nu"),
    ('ξ', "xi"),
    ('ο', "omicron"),
    ('π', "pi"),
    ('ρ', "rho"),
    ('σ', "sigma"),
    ('τ', "tau"),
    ('υ', "upsilon"),
    ('φ', "phi"),
    ('χ', "chi"),
    ('ψ', "psi"),
    ('ω', "omega"),
    ('Γ', "Gamma"),
    ('Δ', "Delta"),
    ('Θ', "Theta"),
    ('Λ', "Lambda"),
    ('Ξ', "Xi"),
    ('Π', "Pi"),
    ('Σ', "Sigma"),
    ('Υ', "Upsilon"),
    ('Φ', "Phi"),
    ('Ψ', "Psi"),
    ('Ω', "Omega"),
];

/// The ordinary character that a typographic one shows.
pub fn plain(character: char) -> char {
    let counted_from = |first: char, to: char| {
        char::from_u32(character as u32 - first as u32 + to as u32).unwrap_or(character)
    };
    match character {
        '−' | '–' | '‐' | '‑' => '-',
        '×' | '·' | '⋅' | '∗' | '∙' => '*',
        '÷' | '∕' | '⁄' => '/',
        '∼' => '~',
        '\u{200b}' | '\u{feff}' | '\u{2061}' => ' ',
        '\u{b5}' => 'μ',
        'ϵ' | '𝜖' => 'ε',
        'ϕ' | '𝜙' => 'φ',
        'ϑ' | '𝜗' => 'θ',
        'ϱ' => 'ρ',
        'ς' => 'σ',
        'ℎ' => 'h',
        '₀'..='₉' => counted_from('₀', '0'),
        '𝐴'..='𝑍' => counted_from('𝐴', 'A'),
        '𝑎'..='𝑧' => counted_from('𝑎', 'a'),
        '𝛼'..='𝜔' => counted_from('𝛼', 'α'),
        _ => character,
    }
}

/// The digit or sign that a superscript shows.
pub fn lowered(character: char) -> Option<char> {
    "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
        .chars()
        .zip("0123456789-".chars())
        .find(|&(raised, _)| raised == character)
        .map(|(_, low)| low)
}

/// The one spelling of a name: `σ₁` is `sigma1`.
pub fn canonical_name(name: &str) -> String {
    let mut spelt = String::new();
    for character in name.chars().map(plain) {
        match GREEK.iter().find(|(letter, _)| *letter == character) {
            Some((_, spelling)) => spelt.push_str(spelling),
            None => spelt.push(character),
        }
    }
    spelt
}
