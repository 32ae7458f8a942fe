//! Palladium's words, moments and numbers, as tactics and house rules name them.

use crate::house::{Deed, Lexicon, occasions, words};

pub static LEXICON: Lexicon = Lexicon {
    facts: FACTS,
    variables: VARIABLES,
    moments: MOMENTS,
    numbers: NUMBERS,
    deeds: DEEDS,
    paces: &[("attack", "it takes the place of an attack")],
    windows: &["defence", "hurt"],
    currency: ("attacks", [1, 0]),
    save: "a d20, with any `save` modifier",
    has_armor: true,
    aliases: &[],
};

/// The places of the `windows`.
pub const AS_DEFENCE: usize = 0;
pub const WHEN_HURT: usize = 1;

words! { Fact, FACTS:
    Attacks = "attacks", Settable,
        "The attacks that he has left. Rules cannot take him past the limit on debt, or give him more in one melee than \
         he has of his own.";
    FullAttacks = "full_attacks", Anywhere, "His attacks per melee.";
    Held = "held", Switch, "1 while he is held. Setting it has the other entangle him.";
    Stunned = "stunned", Settable, "1 while he is stunned. Set it to the melees that a stun lasts, this one included.";
    Armed = "armed", Switch, "1 while he has his weapon.";
    Down = "down", Switch, "1 once he is out of the fight. Setting it puts him out.";
    HitPoints = "hit_points", Anywhere, "The hit points in his `max_health`. The rest is S.D.C., which goes first.";
    MaxArmor = "max_armor", Anywhere, "The armour that he starts with, or its mean.";
    Trained = "trained", Anywhere, "1 if his parries are free.";
    Ps = "ps", Anywhere, "His P.S.";
    Pp = "pp", Anywhere, "His P.P.";
    Pe = "pe", Anywhere, "His P.E.";
    Strike = "strike", Anywhere, "His own bonus to strike, without any rule's.";
    Parry = "parry", Anywhere, "His own bonus to parry.";
    Dodge = "dodge", Anywhere, "His own bonus to dodge.";
    Hardest = "hardest", Anywhere, "The mean damage for each attack of his hardest move.";
    Bare = "bare", Anywhere, "The same without a weapon.";
    MegaArmor = "mega_armor", Anywhere, "1 if his armour is Mega-Damage armour.";
    Rating = "ar", Anywhere, "The A.R. of the armour that he starts with, without any rule's. It is 0 with none.";
    NaturalRating = "natural_ar", Anywhere, "The same of his hide.";
    HasInitiative = "has_initiative", Ordered, "1 if he comes before the other in the order of play.";
    OwnTurn = "own_turn", Attack, "1 if the attack in hand comes in his own turn, whoever makes it.";
}

words! { Var, VARIABLES:
    Natural = "natural", Seen, "The natural roll of the strike.";
    Strike = "strike", Seen, "The total of the strike roll.";
    Damage = "damage", Seen, "The damage of the blow.";
    Cost = "cost", Seen, "The attacks that the choice costs.";
    Bonus = "bonus", Flight, "What is added to the roll at hand: to strike, to defend, or for damage.";
    Miss = "miss", Flight, "1 if the strike misses.";
    Die = "die", Flight, "The natural roll of the defence.";
    Stopped = "stopped", Flight, "1 if it is stopped.";
    Critical = "critical", Flight, "1 if the natural roll is in the critical range.";
    Multiplier = "multiplier", Flight, "What the damage is multiplied by.";
    Pierces = "pierces", Flight, "With 1, the blow passes armour and any natural A.R.";
    Dice = "dice", Flight, "What the dice of damage show.";
    Rolled = "rolled", Flight, "1 if he rolled with the blow.";
    Hit = "hit", Flight, "1 if the attack was neither a miss nor stopped.";
    Scale = "scale", Flight, "The health that a point of his armour is worth: 100 for Mega-Damage armour on a mortal.";
    KeepOrder = "keep_order", Flight, "With 1, no initiative is rolled, and the last melee's order stands.";
    Behind = "behind", Attack, "1 if the attack is from behind.";
    Special = "special", Attack, "1 for a knockout or a death blow.";
    Ranged = "ranged", Attack, "1 for a shot.";
    Blunt = "blunt", Attack, "1 for a blow that can be rolled with.";
    Twin = "twin", Attack, "1 for a strike with both weapons.";
    WithWeapon = "with_weapon", Attack, "1 if the attack is made with a weapon.";
    MaxDice = "max_dice", Attack, "The most that the dice of its damage can show.";
    Free = "free", Attack, "1 during an attack that a rule has given for free.";
    Chance = "chance", Tactic, "The chance of this defence or roll, in percent.";
    ParryChance = "parry_chance", Tactic, "The chance of a parry, or 0 if it cannot meet this attack.";
    Mean = "mean", Tactic, "The mean damage of this move.";
    Range = "range", Tactic, "How many natural rolls this move works on.";
    EntangleHolds = "entangle_holds", Anywhere, "1 unless the ruling `entangle` is `\"pins\"`.";
    KnockoutWins = "knockout_wins", Anywhere, "1 unless the ruling `knockout` is `\"stuns\"`.";
    IsKick = "is_kick", Attack, "1 for any move whose `family` is `\"kick\"`.";
    IsPunch = "is_punch", Attack, "1 for any move whose `family` is `\"punch\"`.";
}

occasions! { Moment, MOMENTS:
    FightStart = "fight-start", Alone, [] [], "Once, after the first initiative.";
    Initiative = "initiative", Alone, [] [Bonus, KeepOrder], "Before initiative is rolled for each melee but the first.";
    MeleeStart = "melee-start", Alone, [] [], "After initiative, to each fighter in its order.";
    TurnStart = "turn-start", Alone, [] [], "Each time that it is his turn to attack.";
    Action = "action", Chooser, [] [], "He has taken an action that a rule grants.";
    Attack = "attack", Attacker, [Cost] [], "He has paid for a move.";
    Strike = "strike", Attacker, [] [Bonus], "He is about to roll to strike.";
    StrikeRoll = "strike-roll", Attacker, [] [Natural, Strike, Miss], "His d20 has fallen.";
    Miss = "miss", Attacker, [Natural, Strike] [], "His strike has missed, before any defence.";
    Defence = "defence", Defender, [Natural, Strike, Bonus] [Die, Stopped],
        "He has tried a defence, which `choice` names. If he rolled for it, a new `die` decides it anew.";
    Hit = "hit", Attacker, [Natural, Strike, Critical] [Bonus, Multiplier, Pierces],
        "His attack was not stopped, and its damage is about to be rolled.";
    Damage = "damage", Attacker, [Natural, Strike, Critical, Dice, Bonus, Multiplier] [Damage],
        "He has rolled the damage of one weapon or blow.";
    ArmorHit = "armor-hit", Defender, [Natural, Strike, Critical, Scale] [Damage], "His armour is about to take a blow.";
    FinishingBlow = "finishing-blow", Defender, [Natural, Strike, Critical] [Stopped],
        "A knockout or a death blow is about to work on him. If that is stopped, he takes only its damage.";
    Hurt = "hurt", Defender, [Natural, Strike, Critical, Rolled] [Damage],
        "A blow is about to take his health, after any halving.";
    Wounded = "wounded", Defender, [Natural, Strike, Critical, Rolled, Damage] [], "A blow has taken his health.";
    AttackEnd = "attack-end", Attacker, [Hit] [], "His attack is over, however it went.";
    MeleeEnd = "melee-end", Alone, [] [], "Nobody has an attack left.";
}

occasions! { Number, NUMBERS:
    Strike = "strike", Attacker, [] [], "It adds to his rolls to strike, shots included.";
    Parry = "parry", Defender, [Natural, Strike] [], "It adds wherever his bonus to parry counts, entangles and holds too.";
    Dodge = "dodge", Defender, [Natural, Strike] [], "It adds to his dodges, automatic ones too, and to his struggles.";
    Roll = "roll", Defender, [Natural, Strike] [], "It adds to his rolls with a blow.";
    Pull = "pull", Attacker, [] [], "It adds to his rolls to pull a punch.";
    Damage = "damage", Attacker, [Natural, Strike, Critical] [], "It adds to his damage bonus, before any multiplier.";
    Critical = "critical", Attacker, [] [], "It widens his critical range by so many natural rolls.";
    Rating = "ar", Defender, [] [], "It adds to the A.R. of his armour and of his hide.";
    Cost = "cost", Chooser, [Cost] [], "It adds to the attacks that a `choice` costs. His turn always costs at least one.";
    Initiative = "initiative", Alone, [] [], "It adds to his initiative.";
    Attacks = "attacks", Alone, [] [], "It adds to the attacks that each melee gives him, before any debt.";
    Save = "save", Alone, [] [], "It adds to the saves that rules have him make.";
}

/// The moments after which the attack's end is still to come.
const IN_AN_ATTACK: &[&str] = &[
    "action",
    "attack",
    "strike",
    "strike-roll",
    "miss",
    "defence",
    "hit",
    "damage",
    "armor-hit",
    "hurt",
    "wounded",
    "finishing-blow",
    "attack-end",
];

const DEEDS: &[Deed] = &[
    Deed {
        name: "free_attack",
        takes_moves: true,
        moments: IN_AN_ATTACK,
        during: Some(Var::Free as u8),
        meaning: "When this attack is over he attacks the other for free, with the first of these moves that he can \
                  make. It is never from behind, and he gets one at most.",
    },
    Deed {
        name: "strike_back",
        takes_moves: true,
        moments: IN_AN_ATTACK,
        during: Some(Var::Free as u8),
        meaning: "The same, but the other cannot defend.",
    },
    Deed {
        name: "cleave",
        takes_moves: true,
        moments: IN_AN_ATTACK,
        during: Some(Var::Free as u8),
        meaning: "A free attack on a mark that he picks anew. In a crowd it can follow a blow that put his foe down.",
    },
];

/// The places of two of the deeds.
pub const STRIKE_BACK: u8 = 1;
pub const CLEAVE: u8 = 2;
