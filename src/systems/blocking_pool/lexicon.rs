//! The Blocking Pool's words, moments and numbers, as tactics and house rules name them.

use crate::house::{Deed, Lexicon, occasions, words};

pub static LEXICON: Lexicon = Lexicon {
    facts: FACTS,
    variables: VARIABLES,
    moments: MOMENTS,
    numbers: NUMBERS,
    deeds: DEEDS,
    paces: &[
        ("turn", "it is his first action, and ends his turn"),
        ("move", "it is a move action, after which he has one attack"),
        ("free", "it comes before anything else, once a turn"),
    ],
    windows: &["hurt", "foe-strike"],
    currency: ("pool", [0, 0]),
    save: "a Fortitude save, which a natural 20 passes and a natural 1 fails",
    has_armor: false,
    aliases: ALIASES,
};

/// Other names for moves.
pub const ALIASES: &[(&str, &str)] = &[("cross-slash", "hook"), ("flourish", "haymaker")];

/// The places of the `paces` that leave something of a turn.
pub const MOVE_ACTION: usize = 1;
pub const FREE_CHOICE: usize = 2;
/// The places of the `windows`.
pub const WHEN_HURT: usize = 0;
pub const BEFORE_STRIKE: usize = 1;

words! { Fact, FACTS:
    Pool = "pool", Settable, "His pool. Rules cannot take it past the cap or the floor.";
    Prone = "prone", Switch, "1 while he is prone. A grappler stays prone.";
    Dazed = "dazed", Switch, "1 while he is dazed, which costs him his next turn.";
    Opportunities = "opportunities", Settable, "The opportunities that he has left. Rules can only take them away.";
    Down = "down", Switch, "1 once he is out of the fight. Setting it puts him out.";
    FlatFooted = "flat_footed", Anywhere, "1 until his first turn.";
    PowerAttacking = "power_attacking", Anywhere, "1 during his Power Attack.";
    Str = "str", Anywhere, "His Str modifier.";
    Dex = "dex", Anywhere, "His Dex modifier.";
    Con = "con", Anywhere, "His Con modifier.";
    Bab = "bab", Anywhere, "His base attack bonus.";
    Defense = "defense", Anywhere, "His own Defense, standing and without any rule's bonus.";
    Tumble = "tumble", Anywhere, "His bonus on Tumble checks.";
    Spot = "spot", Anywhere, "His bonus on Spot checks.";
    Concentration = "concentration", Anywhere, "His bonus on Concentration checks.";
    Armed = "armed", Switch, "1 while he has his weapon. Without it he makes all his moves bare-handed.";
    Pursues = "pursues", Anywhere, "1 if he may close as soon as his foe has disengaged.";
    Recovers = "recovers", Anywhere, "1 if he would regain pool while he is left behind.";
    HasInitiative = "has_initiative", Ordered, "1 if he comes before the other in the order of play.";
    OwnTurn = "own_turn", Attack, "1 if the attack in hand comes in his own turn, whoever makes it.";
}

words! { Var, VARIABLES:
    Damage = "damage", Seen, "The damage of the strike.";
    Cost = "cost", Seen, "The pool that the choice costs.";
    Natural = "natural", Flight, "The natural roll of the strike.";
    Strike = "strike", Flight, "The total of the roll to hit.";
    Bonus = "bonus", Flight, "What is added to the roll that comes next: to hit, or for damage.";
    Defense = "defense", Flight, "The Defense that the strike and its confirmation must reach.";
    Miss = "miss", Flight, "1 if the strike misses.";
    Critical = "critical", Flight, "1 for a confirmed critical.";
    Dice = "dice", Flight, "What the dice of damage show.";
    Stopped = "stopped", Flight, "With 1, the strike does nothing more, though it has hit.";
    Drain = "drain", Flight, "The pool that the strike takes from its target.";
    Hit = "hit", Flight, "1 if any strike of the move hit.";
    Lead = "lead", Anywhere, "His pool, less his foe's.";
    Grappling = "grappling", Anywhere, "1 while he is in a grapple.";
    Apart = "apart", Anywhere, "1 while he is out of reach.";
    Opportunity = "opportunity", Attack, "1 for an opportunity attack.";
    ListedCost = "listed_cost", Attack, "The move's own `cost`, before any doubling or rule.";
    WithWeapon = "with_weapon", Attack, "1 if the move is made with a weapon.";
    Lethal = "lethal", Attack, "1 if the move tries to be lethal.";
    Threat = "threat", Attack, "The lowest natural roll with which the move threatens a critical, before any rule.";
    MaxDice = "max_dice", Attack, "The most that the dice of its ordinary damage can show.";
    Dc = "dc", Attack, "The DC of a save against the move, as against a knockout.";
    Safe = "safe", Tactic, "1 if the choice would give no foe an opportunity attack that he can take.";
}

occasions! { Moment, MOMENTS:
    FightStart = "fight-start", Alone, [] [], "Once, after initiative.";
    RoundStart = "round-start", Alone, [] [], "Before the first turn of each round, to each fighter in order.";
    TurnStart = "turn-start", Alone, [] [], "His turn begins, whether or not he is dazed.";
    Action = "action", Chooser, [] [], "He has used his turn on something that is no attack, which `choice` names.";
    Attack = "attack", Attacker, [Cost] [], "He has paid for a move, and nobody has yet taken an opportunity.";
    Strike = "strike", Attacker, [] [Bonus, Defense], "He is about to roll one strike.";
    StrikeRoll = "strike-roll", Attacker, [Bonus, Defense] [Natural, Miss], "His d20 has fallen.";
    Miss = "miss", Attacker, [Natural, Strike, Defense] [], "His strike has missed, and he has paid any loss for that.";
    Hit = "hit", Attacker, [Natural, Strike, Defense] [Critical, Bonus], "His strike has hit, and any damage is about to be rolled.";
    Damage = "damage", Attacker, [Natural, Strike, Critical, Dice] [Damage], "He has rolled damage.";
    Hurt = "hurt", Defender, [Natural, Strike, Critical] [Damage, Stopped], "He is about to take that damage.";
    Wounded = "wounded", Defender, [Natural, Strike, Critical, Damage] [], "A strike has taken his health.";
    Landed = "landed", Attacker, [Natural, Strike, Critical] [Drain],
        "His strike has dealt its damage and forced its saves, and is about to drain.";
    Drained = "drained", Attacker, [Drain] [], "His strike has drained its target, or put him down.";
    AttackEnd = "attack-end", Attacker, [Hit] [], "His move is over, with all its strikes, however it went.";
    TurnEnd = "turn-end", Alone, [] [], "His turn ends.";
    RoundEnd = "round-end", Alone, [] [], "After the last turn of each round, to each fighter in order.";
}

occasions! { Number, NUMBERS:
    Attack = "attack", Attacker, [] [], "It adds to his rolls to hit.";
    Defense = "defense", Defender, [] [], "It adds to his Defense, flat-footed or not.";
    Damage = "damage", Attacker, [Natural, Strike, Critical] [], "It adds once to a strike's damage, before any halving.";
    Drain = "drain", Attacker, [Drain] [], "It adds to what his strikes drain.";
    Threat = "threat", Attacker, [] [], "It widens his threat range by so many natural rolls.";
    Cost = "cost", Chooser, [Cost] [], "It adds to the pool that a move costs, after any doubling, down to 0.";
    Fortitude = "fortitude", Alone, [] [], "It adds to his Fortitude saves.";
    Skills = "skills", Alone, [] [], "It adds to his checks to observe, to tough it out and to bounce back.";
    Initiative = "initiative", Alone, [] [], "It adds to his initiative.";
    Attacks = "attacks", Alone, [] [], "It adds attacks to his full attack. They come first, at his full bonus.";
    Opportunities = "opportunities", Alone, [] [], "It adds to the opportunities that each turn gives him.";
}

const DEEDS: &[Deed] = &[
    Deed {
        name: "opportunity_attack",
        takes_moves: false,
        moments: &["strike", "strike-roll", "miss", "hit", "damage", "hurt", "wounded", "landed", "drained"],
        during: None,
        meaning: "When this strike is over he may take an opportunity attack on the other, if he threatens him and can \
                  use one. It gets no +4, and a `counter` in it stops nothing.",
    },
    Deed {
        name: "extra_attack",
        takes_moves: false,
        moments: &[
            "attack",
            "strike",
            "strike-roll",
            "miss",
            "hit",
            "damage",
            "wounded",
            "landed",
            "drained",
            "attack-end",
        ],
        during: None,
        meaning: "If he is attacking on his own turn, he gets one more attack next, at his full bonus and on a mark that \
                  he picks anew. He gets one such attack a turn.",
    },
];

/// The place of one of the deeds.
pub const EXTRA_ATTACK: u8 = 1;
