//! A cell's value as its number format shows it.

use calamine::{Data, NumberFormat};
use rust_decimal::prelude::FromPrimitive;
use rust_decimal::{Decimal, RoundingStrategy};

use super::dates;
use super::pattern::{Token, literal, sections};

/// Excel keeps this many digits, which hides the noise of binary fractions.
const SIGNIFICANT_DIGITS: u32 = 15;
const MOST_DECIMALS: u32 = 10;

pub(super) fn display(value: &Data, format: Option<&NumberFormat>) -> String {
    let sections = sections(format.map_or("General", code));
    match value {
        Data::Int(value) => number(*value as f64, &sections),
        Data::Float(value) => number(*value, &sections),
        Data::DateTime(value) if value.is_duration() => dates::duration(value),
        Data::DateTime(value) => dates::date(value, &sections[0]),
        Data::DateTimeIso(text) => text.split('T').next().unwrap_or(text).into(),
        Data::String(text) => match sections.last().filter(|it| it.contains(&Token::Code('@'))) {
            // `@" 御中"` adds words, but `General"円"` is for numbers only.
            Some(section) if format.is_some_and(|it| it.format_code.contains('@')) => {
                literal(section, text)
            }
            _ => text.clone(),
        },
        other => other.to_string(),
    }
}

/// Built-in currency formats show the reader's own sign, so their dollar means nothing.
fn code(format: &NumberFormat) -> &str {
    let has_dollar =
        format.format_code.starts_with("\"$\"") || format.format_code.starts_with("_($");
    match format.format_id {
        Some(5 | 6 | 42) if has_dollar => "#,##0",
        Some(7 | 8 | 44) if has_dollar => "#,##0.00",
        _ => &format.format_code,
    }
}

fn number(value: f64, sections: &[Vec<Token>]) -> String {
    let exact = Decimal::from_f64(value.abs()).and_then(|it| it.round_sf(SIGNIFICANT_DIGITS));
    let Some(exact) = exact.map(|exact| exact.round_dp(MOST_DECIMALS).normalize()) else {
        return value.to_string();
    };
    let section = sections.get(2).filter(|_| exact.is_zero()).unwrap_or(&sections[0]);
    let plain = exact.to_string();
    // Fractions, exponents and thousands left out would be misread as other amounts.
    let is_scaled =
        section.windows(2).any(|pair| pair[0] == Token::Code(',') && !is_digit(&pair[1]))
            || matches!(section.last(), Some(Token::Code(',')))
            || section.iter().any(|token| matches!(token, Token::Code('/' | 'e')));
    let text = match (section.iter().position(is_digit), section.iter().rposition(is_digit)) {
        (Some(first), Some(last)) if !is_scaled => {
            let first = first - usize::from(section[..first].ends_with(&[Token::Code('.')]));
            let percent = section.contains(&Token::Code('%'));
            let shown = if percent { exact.saturating_mul(Decimal::ONE_HUNDRED) } else { exact };
            let [before, after] =
                [&section[..first], &section[last + 1..]].map(|it| literal(it, ""));
            before + &digits(shown, &section[first..=last]) + &after
        }
        (None, _) => literal(section, &plain),
        _ => plain,
    };
    // Red ink and brackets don't survive as text, so every negative number gets a sign.
    let is_negative = value < 0.0 && text.contains(|c| matches!(c, '1'..='9'));
    if is_negative { format!("-{text}") } else { text }
}

fn is_digit(token: &Token) -> bool {
    matches!(token, Token::Code('0' | '#' | '?'))
}

fn digits(value: Decimal, pattern: &[Token]) -> String {
    let point = pattern.iter().position(|token| *token == Token::Code('.'));
    let (whole_pattern, fraction_pattern) = pattern.split_at(point.unwrap_or(pattern.len()));
    let places = fraction_pattern.iter().filter(|token| is_digit(token)).count() as u32;
    let rounded = value.round_dp_with_strategy(places, RoundingStrategy::MidpointAwayFromZero);
    let rounded = rounded.normalize().to_string();
    let (whole, fraction) = rounded.split_once('.').unwrap_or((&rounded, ""));

    let zeros = |tokens: &[Token]| tokens.iter().filter(|&it| *it == Token::Code('0')).count();
    let whole = format!("{:0>1$}", whole.trim_start_matches('0'), zeros(whole_pattern));
    let fraction = format!("{fraction:0<0$}", zeros(fraction_pattern));
    let whole = if whole_pattern.contains(&Token::Code(',')) {
        uketori_page::text::grouped(&whole, (",", "."))
    } else {
        filled(whole, whole_pattern)
    };
    if fraction.is_empty() { whole } else { format!("{whole:0>1}.{fraction}") }
}

/// Puts the digits into a pattern such as `000-0000`, from the right.
fn filled(mut digits: String, pattern: &[Token]) -> String {
    let mut text = String::new();
    for token in pattern.iter().rev() {
        if is_digit(token) {
            text.insert_str(0, &digits.split_off(digits.len().saturating_sub(1)));
        } else {
            text.insert_str(0, &literal(std::slice::from_ref(token), ""));
        }
    }
    digits + &text
}
