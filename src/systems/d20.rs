//! The rolls of a d20 that both systems make.

use crate::duel::{Seat, Table};

/// What the bare d20 of a check means, whatever the bonus.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Naturals {
    Nothing,
    TwentyPasses,
    OnlyTwentyPasses,
    /// It takes a natural 20 that also reaches the target.
    OnlyTwentyMayPass,
    TwentyPassesOneFails,
}

impl Naturals {
    /// The check that d20 + `bonus` reaches `target`.
    pub fn check(self, what: &'static str, bonus: i32, target: i32) -> Check {
        Check { what, bonus, target, naturals: self }
    }
}

#[derive(Clone, Copy)]
pub struct Check {
    /// What he tries, as the narration says it after his name.
    pub what: &'static str,
    pub bonus: i32,
    pub target: i32,
    pub naturals: Naturals,
}

impl Check {
    pub fn passes(self, natural: i32) -> bool {
        let reaches = natural + self.bonus >= self.target;
        match self.naturals {
            Naturals::Nothing => reaches,
            Naturals::TwentyPasses => natural == 20 || reaches,
            Naturals::OnlyTwentyPasses => natural == 20,
            Naturals::OnlyTwentyMayPass => natural == 20 && reaches,
            Naturals::TwentyPassesOneFails => natural == 20 || (natural != 1 && reaches),
        }
    }

    /// The chance that it passes.
    pub fn percent(self) -> i32 {
        (1..=20).map(|natural| 5 * i32::from(self.passes(natural))).sum()
    }

    #[inline]
    pub fn roll<S: Seat>(self, seat: S, table: &mut impl Table<S>) -> bool {
        table.d20(seat, |natural| self.passes(natural), |natural, _| self.tell(natural, &format!("{:+}", self.bonus)))
    }

    /// Also gives what `face` makes of the natural roll. `bonus` words the bonus for the narration.
    #[inline]
    pub fn roll_showing<S: Seat>(
        self,
        seat: S,
        face: impl Fn(i32) -> i8,
        bonus: impl Fn() -> String,
        table: &mut impl Table<S>,
    ) -> (bool, i8) {
        table.d20(seat, |natural| (self.passes(natural), face(natural)), |natural, _| self.tell(natural, &bonus()))
    }

    pub fn tell(self, natural: i32, told_bonus: &str) -> String {
        let Check { what, bonus, target, naturals } = self;
        let total = natural + bonus;
        let verdict = match (self.passes(natural), total >= target) {
            (true, true) => "succeeds",
            (false, false) => "fails",
            (true, false) => "succeeds on a natural 20",
            (false, true) if naturals == Naturals::TwentyPassesOneFails => "fails on a natural 1",
            (false, true) => "fails, as only a natural 20 stops a natural 20",
        };
        format!("{what}: d20 ({natural}) {told_bonus} = {total}, needs {target}: {verdict}")
    }
}

/// One part of a bonus, with where it comes from.
pub type Part = (&'static str, i32);

pub fn sum(parts: &[Part]) -> i32 {
    parts.iter().map(|part| part.1).sum()
}

/// A bonus as the narration gives it: "+3 (+2 training, +1 P.P.)". Whatever the parts leave over is the house rules' doing.
pub fn itemised(bonus: i32, parts: &[Part]) -> String {
    let rest = [("house rules", bonus - sum(parts))];
    match Vec::from_iter(parts.iter().chain(&rest).filter(|part| part.1 != 0))[..] {
        [] => "+0".to_owned(),
        [(source, _)] => format!("{bonus:+} ({source})"),
        ref parts => {
            let parts = Vec::from_iter(parts.iter().map(|(source, amount)| format!("{amount:+} {source}")));
            format!("{bonus:+} ({})", parts.join(", "))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::itemised;

    #[test]
    fn the_parts_that_are_told_add_up_to_the_bonus() {
        assert_eq!(itemised(0, &[("training", 0)]), "+0");
        assert_eq!(itemised(2, &[("training", 2), ("P.P.", 0)]), "+2 (training)");
        assert_eq!(itemised(1, &[("training", 2), ("P.P.", 1)]), "+1 (+2 training, +1 P.P., -2 house rules)");
    }
}
