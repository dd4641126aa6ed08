//! Notices writers that keep undoing each other on one condition.

use std::collections::BTreeMap;

use super::changes::Turn;
use crate::json::Location;
use crate::rule::Reversal;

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
    /// Records a turn of the field at `place`. Gives the reversal, if it undoes the last one.
    pub(super) fn turn(&mut self, place: &Location, turn: &Turn, writer: &str) -> Option<Reversal> {
        let owner = Location(place.0[..place.0.len().saturating_sub(2)].to_vec());
        let key = (owner, turn.condition.clone());
        let last = self.0.remove(&key);
        let undone = last.as_ref().filter(|last| last.writer != writer && last.from == turn.to);
        let reversals = undone.map_or(0, |last| last.reversals.saturating_add(1));
        if self.0.len() < MAX_CONDITIONS {
            self.0.insert(key, LastTurn { writer: writer.to_owned(), from: turn.from.clone(), reversals });
        }
        let Turn { condition, from, to } = turn.clone();
        Some(Reversal {
            condition,
            from,
            to,
            writer: writer.to_owned(),
            rival: undone?.writer.clone(),
            count: reversals,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contested(writers: &[&str]) -> usize {
        let (mut contests, place) = (Contests::default(), Location::status().key("conditions").index(0).key("status"));
        let turns = writers.iter().zip([("True", "False"), ("False", "True")].into_iter().cycle());
        let turn = |(from, to): (&str, &str)| Turn { condition: "Ready".into(), from: from.into(), to: to.into() };
        turns
            .filter_map(|(writer, change)| contests.turn(&place, &turn(change), writer))
            .filter(|it| it.count >= 3)
            .count()
    }

    #[test]
    fn only_repeated_reversals_by_another_writer_are_a_contest() {
        assert_eq!(contested(&["a", "b", "a", "b", "a"]), 2);
        assert_eq!(contested(&["a", "b", "a"]), 0);
        assert_eq!(contested(&["a"; 9]), 0);
    }
}
