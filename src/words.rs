//! Numbers, lists and suggestions as they appear in messages.

const LONGEST_MESSAGE: usize = 1000;

/// Three significant figures.
pub fn number(value: f64) -> String {
    precisely(value, value)
}

/// As many digits as it takes to show `scale` to three figures, so that 1000000.37 ± 1 stays readable.
pub fn precisely(value: f64, scale: f64) -> String {
    let order = |x: f64| libm::log10(x.abs()).floor() as i32;
    let text = if value.is_nan() {
        "NaN".into()
    } else if value.is_infinite() {
        if value > 0.0 { "∞" } else { "-∞" }.into()
    } else if value == 0.0 {
        "0".into()
    } else {
        let finest = if scale.is_normal() { order(scale).min(order(value)) } else { order(value) };
        let decimals = (order(value) - finest + 2).min(15);
        if (-4..9).contains(&order(value)) {
            let fixed = format!("{value:.*}", (decimals - order(value)).max(0) as usize);
            if fixed.contains('.') { fixed.trim_end_matches('0').trim_end_matches('.').into() } else { fixed }
        } else {
            format!("{value:.*e}", decimals as usize)
        }
    };
    text.replace('-', "−")
}

/// A point or a displacement, cut short after three coordinates.
pub fn point(coordinates: &[f64], scale: f64) -> String {
    let shown: Vec<String> = coordinates.iter().take(3).map(|&value| precisely(value, scale)).collect();
    match coordinates.len() {
        1 => shown.concat(),
        2 | 3 => format!("({})", shown.join(", ")),
        _ => format!("({}, …)", shown.join(", ")),
    }
}

/// A whole number with thousands separators.
pub fn count(value: u64) -> String {
    if value < 1000 { value.to_string() } else { format!("{},{:03}", count(value / 1000), value % 1000) }
}

/// A message that stays readable however much input it quotes between backticks.
pub fn shortened(message: &str) -> String {
    let cut = |text: &str, most: usize| match text.char_indices().nth(most) {
        Some((at, _)) => [&text[..at], "..."].concat(),
        None => text.into(),
    };
    if message.len() <= LONGEST_MESSAGE {
        return message.into();
    }
    let pieces = message.split('`').zip([usize::MAX, 100].into_iter().cycle());
    let short = pieces.map(|(piece, most)| cut(piece, most)).collect::<Vec<_>>().join("`");
    cut(&short, LONGEST_MESSAGE)
}

/// "a", "a and b", "a, b and c".
pub fn list<'a>(items: impl IntoIterator<Item = &'a str>) -> String {
    let items: Vec<&str> = items.into_iter().collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// " Did you mean `…`?" with the closest candidate, or nothing when none is close.
pub fn suggestion<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let typed: String = name.to_lowercase().chars().take(64).collect();
    let allowed = typed.chars().count().div_ceil(3);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len() <= 2 * typed.len() + 8)
        .map(|candidate| (strsim::osa_distance(&typed, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map_or(String::new(), |(_, closest)| format!(" Did you mean `{closest}`?"))
}
