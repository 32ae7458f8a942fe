//! The rolls of a d20 that both systems make.

use crate::duel::{Side, Table};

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

    pub fn roll(self, side: Side, table: &mut impl Table) -> bool {
        table.d20(side, |natural| self.passes(natural), |natural, _| self.tell(natural))
    }

    fn tell(self, natural: i32) -> String {
        let Check { what, bonus, target, naturals } = self;
        let total = natural + bonus;
        let verdict = match (self.passes(natural), total >= target) {
            (true, true) => "succeeds",
            (false, false) => "fails",
            (true, false) => "succeeds on a natural 20",
            (false, true) if naturals == Naturals::TwentyPassesOneFails => "fails on a natural 1",
            (false, true) => "fails, as only a natural 20 stops a natural 20",
        };
        format!("{what}: d20 ({natural}) {bonus:+} = {total}, needs {target}: {verdict}")
    }
}

/// Who wins initiative: d20 + bonus each. A tie goes to the higher `tiebreak`, and is otherwise rolled again.
pub fn initiative([a, b]: [i32; 2], tiebreak: [i32; 2], table: &mut impl Table) -> Side {
    let a_wins = table.opposed(
        Side::A,
        |mine, his| {
            let (mine, his) = ((mine + a, tiebreak[0]), (his + b, tiebreak[1]));
            (mine != his).then_some(mine > his)
        },
        |mine, his, won| {
            let verdict = won.map_or("a tie, rolled again", |won| if won { "goes first" } else { "goes second" });
            let (total, target) = (mine + a, his + b);
            format!("rolls initiative: d20 ({mine}) {a:+} = {total} against d20 ({his}) {b:+} = {target}: {verdict}")
        },
    );
    if a_wins { Side::A } else { Side::B }
}
