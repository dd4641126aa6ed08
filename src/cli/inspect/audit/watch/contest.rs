//! Notices writers that keep undoing each other on one condition.

use std::collections::BTreeMap;

use super::changes::Turn;
use crate::status::Location;
use crate::text::one_line;

/// One or two reversals can be a hand-over between controllers.
const MIN_REVERSALS: u32 = 3;
const MAX_CONDITIONS: usize = 64;

/// The last turn of each of one object's conditions, by the list that it is in and its type.
#[derive(Default)]
pub(super) struct Contests(BTreeMap<(Location, String), LastTurn>);

struct LastTurn {
    writer: String,
    from: String,
    reversals: u32,
}

impl Contests {
    /// Records a turn of the field at `place`. If it carries on a contest, says so in a sentence.
    pub(super) fn turn(&mut self, place: &Location, turn: &Turn, writer: &str) -> Option<String> {
        let owner = Location(place.0[..place.0.len().saturating_sub(2)].to_vec());
        let key = (owner, turn.condition.clone());
        let last = self.0.remove(&key);
        let undone = last.as_ref().filter(|last| last.writer != writer && last.from == turn.to);
        let reversals = undone.map_or(0, |last| last.reversals.saturating_add(1));
        if self.0.len() < MAX_CONDITIONS {
            self.0.insert(key, LastTurn { writer: writer.to_owned(), from: turn.from.clone(), reversals });
        }
        let rival = &undone.filter(|_| reversals >= MIN_REVERSALS)?.writer;
        let [name, to, from, writer, rival] =
            [&turn.condition, &turn.to, &turn.from, writer, rival].map(|it| one_line(it, 40));
        Some(format!("{writer} keeps setting {name} to {to}, and {rival} to {from}. Give it one owner."))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contested(writers: &[&str]) -> usize {
        let (mut contests, place) = (Contests::default(), Location::status().key("conditions").index(0).key("status"));
        let turns = writers.iter().zip([("True", "False"), ("False", "True")].into_iter().cycle());
        let turn = |(from, to): (&str, &str)| Turn { condition: "Ready".into(), from: from.into(), to: to.into() };
        turns.filter_map(|(writer, change)| contests.turn(&place, &turn(change), writer)).count()
    }

    #[test]
    fn only_repeated_reversals_by_another_writer_are_a_contest() {
        assert_eq!(contested(&["a", "b", "a", "b", "a"]), 2);
        assert_eq!(contested(&["a", "b", "a"]), 0);
        assert_eq!(contested(&["a"; 9]), 0);
    }
}
