//! How rules are read, and what is wrong with those that cannot be.

use crate::scenario::{Draft, Scenario};

/// The rule starts on line 5.
fn read(system: &str, rule: &str) -> Result<Scenario, String> {
    let style = if system == "palladium" { "style = 'basic'" } else { "" };
    let text = format!(
        "system = '{system}'\nhouse_rules = ['x']\nfighters = {{ A = {{ {style} }}, B = {{ {style} }} }}\n[rules.x]\n{rule}"
    );
    Draft::parse("s.toml", &text).and_then(|draft| draft.resolve()).map_err(|error| error.to_string())
}

#[track_caller]
fn refused(rule: &str, line: usize, words: &str) {
    let error = read("palladium", rule).expect_err(rule);
    assert!(error.contains(&format!("s.toml:{line}:")) && error.contains(words), "{rule}\n{error}");
    assert_eq!(error.matches("error:").count(), 1, "{error}");
}

fn on_hit(keys: &str) -> String {
    format!("text = 'A rule.'\nwhen = [{{ on = 'hit', {keys} }}]")
}

#[test]
fn an_unknown_name_is_refused_at_its_line() {
    refused("text = ''\nwhen = [{ on = 'wonded', do = 'me.health -= 1' }]", 6, "did you mean `wounded`?");
    refused("text = ''\nmodify = [{ strik = 1 }]", 6, "did you mean `strike`?");
    refused(&on_hit("do = 'me.helth -= 1'"), 6, "did you mean `me.health`?");
    refused(&on_hit("do = 'bonus += fury'"), 6, "A new number goes in `numbers = { fury = 1 }`");
    refused(&on_hit("if = 'move == kik', do = 'bonus += 1'"), 6, "did you mean `kick`?");
    refused(&on_hit("do = 'health -= 1'"), 6, "say whose it is");
    // The built-in `bleeding` has a track of this name, but nobody has that rule.
    refused(&on_hit("do = 'me.cuts += 1'"), 6, "A new track goes in");
}

#[test]
fn a_track_needs_its_bounds() {
    refused("text = ''\ntracks = { rage = {} }", 6, "has no bound");
    refused("text = ''\ntracks = { rage = 3 }", 6, "write `rage = { max = 3 }`");
    refused("text = ''\ntracks = { rage = { max = 2, start = 3 } }", 6, "outside 0 to 2");
    refused("text = ''\ntracks = { rage = { max = 'me.level' } }", 6, "must be a whole number");
    refused("text = ''\ntracks = { health = { max = 3 } }", 6, "already means something");
    let many: Vec<String> = (0..5).map(|at| format!("t{at} = {{ max = 9000 }}")).collect();
    refused(&format!("tracks = {{ {} }}", many.join(", ")), 2, "too many values");
}

#[test]
fn no_rule_can_divide_by_zero() {
    for divisor in ["0", "foe.attacks", "me.health", "(me.level - 1)"] {
        refused(&on_hit(&format!("do = 'bonus += 6 / {divisor}'")), 6, "divide by zero");
    }
    refused(&format!("numbers.parts = 0\n{}", on_hit("do = 'bonus /= parts'")), 7, "divide by zero");
    for divisor in ["2", "max(1, foe.attacks)", "me.level", "(me.health + 1)"] {
        read("palladium", &on_hit(&format!("do = 'bonus += 6 / {divisor}'"))).unwrap();
    }
}

#[test]
fn free_attacks_that_could_feed_each_other_are_refused() {
    for keys in ["", "if = 'critical',", "if = 'critical or not free',"] {
        refused(&on_hit(&format!("{keys} do = 'free_attack(punch)'")), 6, "put `not free` in");
    }
    read("palladium", &on_hit("if = 'd20 > 10 and not free', do = 'free_attack(punch)'")).unwrap();
}

#[test]
fn what_a_moment_lacks_is_refused_with_where_to_find_it() {
    refused(&on_hit("if = 'damage > 3', do = 'bonus += 1'"), 6, "read it in a trigger on `damage`, `armor-hit`");
    refused(&on_hit("do = 'natural = 20'"), 6, "change it on `strike-roll`");
    refused(&on_hit("do = 'me.parry += 1'"), 6, "write `modify");
    refused(&on_hit("do = 'me.armor += 1'"), 6, "armour can only be lost");
    refused(&on_hit("do = 'bonus == 1'"), 6, "changes nothing");
    refused(
        "text = ''\nwhen = [{ on = 'melee-end', if = 'blunt', do = 'me.health -= 1' }]",
        6,
        "no attack is under way",
    );
    refused("text = ''\nmodify = [{ strike = '1d4' }]", 6, "only a trigger");
    refused("text = ''\nmodify = [{ if = 'chance > 50', parry = 1 }]", 6, "only a tactic");
    refused("text = ''\nmodify = [{ if = 'round > 1' }]", 6, "changes no number");
    refused("text = 'Nothing.'", 5, "does nothing");
}

fn resolved(text: &str) -> Result<Scenario, String> {
    let text = format!("system = 'blocking-pool'\n{text}\n[fighters.B]");
    Draft::parse("s.toml", &text).and_then(|draft| draft.resolve()).map_err(|error| error.to_string())
}

fn fingerprint(text: &str) -> u64 {
    resolved(text).unwrap().matchups[0].fingerprint()
}

#[test]
fn a_tactic_can_name_only_what_some_rule_in_the_scenario_grants() {
    let error = resolved("fighters.A.tactic = ['trip']").unwrap_err();
    assert!(error.contains("it comes with the rule `trip`"), "{error}");
    let error = resolved("fighters.A.tactic = ['hook if me.streak']").unwrap_err();
    assert!(error.contains("it comes with the rule `uppercut`"), "{error}");
    resolved("fighters.A.tactic = ['trip']\nfighters.C.house_rules = ['trip']").unwrap();
}

#[test]
fn a_scenarios_own_move_keeps_its_name() {
    let own = "moves.trip = { cost = 1, common = true }\nfighters.A.tactic = ['trip']";
    assert!(resolved(own).unwrap().entrants[0].fighter.house_rules().is_empty());
    let error = resolved(&format!("house_rules = ['trip']\n{own}")).unwrap_err();
    assert!(error.contains("he has something of that name already"), "{error}");
}

#[test]
fn numbers_patch_a_built_in_rule_and_a_definition_replaces_it() {
    let text = |rule: &str| {
        let scenario = resolved(&format!("fighters.A.house_rules = 'fumbles'\nrules.fumbles = {rule}")).unwrap();
        let rule = scenario.entrants[0].fighter.house_rules()[0].rule.clone();
        (crate::study::in_force::RuleInForce::all(&scenario).remove(0).text, rule.triggers.len())
    };
    let (patched, triggers) = text("{ numbers.loss = 5 }");
    assert!(patched.contains("costs him 5 pool") && triggers == 2, "{patched}");
    let (replaced, triggers) = text("{ modify = [{ attack = -1 }] }");
    assert!(!replaced.contains("pool") && triggers == 0, "{replaced}");
}

#[test]
fn a_rule_counts_once_however_he_comes_by_it() {
    let once = fingerprint("fighters.A.house_rules = 'breather'");
    assert_ne!(once, fingerprint("fighters.A = {}"));
    assert_eq!(once, fingerprint("fighters.A.house_rules = ['breather', 'Breather']"));
    assert_eq!(once, fingerprint("feats.calm.house_rules = 'breather'\nfighters.A.feats = ['calm']"));
    let error = resolved("feats.calm = { house_rules = 'breather', needs = 'toughness' }\nfighters.A.feats = ['calm']");
    assert!(error.unwrap_err().contains("add `toughness`"));
}

#[test]
fn a_slip_that_would_give_a_plausible_number_is_refused() {
    refused(&on_hit("if = 'natural == 19 or 20', do = 'bonus += 1'"), 6, "`or 20` always holds");
    refused(&on_hit("if = 'me.health / me.max_health * 100 < 50', do = 'bonus += 1'"), 6, "multiply first");
    refused(&on_hit("if = 'me.health < 50%', do = 'bonus += 1'"), 6, "gives a remainder");
    refused(&on_hit("if = 'move == kick or punch', do = 'bonus += 1'"), 6, "write `move == punch`");
    refused(&on_hit("do = 'bonus =- 2'"), 6, "write `-=`");
    refused(&on_hit("do = 'bonus += 1 and pierces = 1'"), 6, "two changes");
    refused(&on_hit("do = 'foe.held = 3'"), 6, "only 0 or 1");
    read("palladium", &on_hit("if = 'natural == 19 or natural == 20', do = ['bonus = -2', 'foe.stunned = 3']"))
        .unwrap();
}

#[test]
fn a_line_that_can_do_nothing_draws_a_warning() {
    let warnings = |rule: &str| read("palladium", rule).unwrap().warning_lines().join("\n");
    assert!(warnings(&on_hit("if = 'natural == 18-20', do = 'bonus += 1'")).contains("with -2 never holds"));
    let rage = |condition: &str| format!("tracks.rage.max = 2\nmodify = [{{ if = '{condition}', strike = 1 }}]");
    assert!(warnings(&rage("me.rage >= 3")).contains("`rage` runs from 0 to 2"));
    assert!(warnings(&format!("text = '{{fury}}'\n{}", rage("me.rage"))).contains("`{fury}` in this text"));
    assert_eq!(warnings(&rage("me.rage >= 2")), "");

    let burning = |who: &str| {
        let lines = format!(
            "when = [{{ on = 'hit', do = 'foe.burn = 1' }}]\nmodify = [{{ {who} if = 'me.burn', attack = -2 }}]"
        );
        let scenario = resolved(&format!("fighters.A.house_rules = 'x'\n[rules.x]\ntracks.burn.max = 1\n{lines}"));
        scenario.unwrap().warning_lines().join("\n")
    };
    assert!(burning("").contains("add `who = \"anyone\"`"));
    assert_eq!(burning("who = 'anyone',"), "");
}

#[test]
fn the_order_of_play_is_read_only_where_there_is_one() {
    refused("text = ''\nmodify = [{ if = 'me.has_initiative', attacks = 1 }]", 6, "read it in a trigger");
    assert!(resolved("fighters.A.tactic = ['hook if me.has_initiative']").unwrap_err().contains("only a house rule"));
}

#[test]
fn a_change_can_be_any_condition_or_amount() {
    for change in ["pierces = not critical", "bonus += (me.level)d4", "bonus = move == me.last and natural-1"] {
        read("palladium", &format!("numbers.calm = 'not me.held'\n{}", on_hit(&format!("do = '{change}'")))).unwrap();
    }
    refused(&on_hit("do = 'bonus += me.level d4'"), 6, "its count in brackets");
    refused(&on_hit("do = 'bonus += 1 + not critical'"), 6, "put it in brackets");
    refused(&on_hit("do = 'bonus += 1) + (2'"), 6, "`)` too many");
}

#[test]
fn a_rule_without_a_text_is_put_into_words() {
    let words = |rule: &str| {
        let scenario = read("palladium", &format!("tracks.dent.max = 1\n{rule}")).unwrap();
        let text = crate::study::in_force::RuleInForce::all(&scenario).remove(0).text;
        text.replace(" His count of dent runs from 0 to 1.", "")
    };
    assert_eq!(
        words("modify = [{ ar = '-me.dent', parry = 2 }]"),
        "He has +2 to parry, and his A.R. falls by his dent."
    );
    assert_eq!(
        words("actions.bind = { who = 'anyone', cost = 2, legal = 'me.dent', do = 'foe.attacks -= 1' }"),
        "Any fighter may use bind at a cost of 2, if his dent is not 0: his foe loses 1 attack."
    );
    assert_eq!(
        words(&on_hit("do = 'me.dent = not blunt'").replace("A rule.", "")),
        "When he hits, his dent becomes 1 if the blow is not blunt, and else 0."
    );
    assert_eq!(
        words("forbid = ['move == me.last and me.dent > 0']"),
        "A choice is forbidden to him if the move is his last move and his dent is above 0."
    );
}

#[test]
fn an_entry_that_a_foes_ban_makes_room_for_draws_no_warning() {
    let warnings = |who: &str| {
        let rule = format!("rules.x.forbid = [{{ who = '{who}', if = 'listed_cost > 3' }}]");
        let scenario = resolved(&format!(
            "{rule}\nfighters.A.house_rules = 'x'\nfighters.C.tactic = ['stand', 'haymaker', 'hook']"
        ));
        scenario.unwrap().warning_lines().join("\n")
    };
    assert!(warnings("owner").contains("`hook` is never reached") && !warnings("anyone").contains("never reached"));
}

#[test]
fn a_damage_of_0_is_not_taken_for_none() {
    let warnings = read("palladium", "moves.sand.damage = 0").unwrap().warning_lines().join("\n");
    assert!(warnings.contains("still deals his damage bonus"), "{warnings}");
}

#[test]
fn two_rules_in_force_cannot_lend_one_name() {
    let rules = "rules.cut.actions.recover.who = 'anyone'\nrules.burn.actions.recover = { who = 'anyone', cost = 3 }";
    let error = resolved(&format!("{rules}\nfighters.A.house_rules = 'cut'\nfighters.C.house_rules = 'burn'"));
    assert!(error.unwrap_err().contains("he has something of that name already"));

    let scenario = resolved(&format!("{rules}\nfighters.A.house_rules = 'burn'")).unwrap();
    assert_eq!(scenario.draft.variant(&[]).unwrap().matchups[0].fingerprint(), scenario.matchups[0].fingerprint());
}
