//! The ways to name a kind on the command line.

use crate::text::{nearest, one_line};

/// Whether `word` is one of `names`, alone or followed by a dot and the group or its start, as kubectl takes it.
pub(super) fn names_kind<'a>(word: &str, names: impl IntoIterator<Item = &'a str>, group: &str) -> bool {
    let word = word.to_lowercase();
    let (name, wanted) = word.split_once('.').unwrap_or((&word, ""));
    let in_group =
        wanted.is_empty() || group.strip_prefix(wanted).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    in_group && names.into_iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// `; did you mean ...?`, if any candidate is close.
pub(super) fn suggestion<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let word = one_line(word, 64).to_lowercase();
    let close = nearest(&word, candidates).filter(|it| strsim::jaro_winkler(&word, &it.to_lowercase()) > 0.75);
    close.map(|it| format!("; did you mean `{it}`?")).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_group_may_be_left_out_or_cut_at_a_dot() {
        let names = |word| names_kind(word, ["Widget", "widgets"], "shop.example.test");
        assert!(["widget", "WIDGETS", "widgets.shop", "Widget.shop.example.test"].into_iter().all(names));
        assert!(!["widg", "widgets.sh", "widgets.example.test", ""].into_iter().any(names));
    }
}
