//! Which sections the balance report has, and in what order.

use super::scores::Scores;
use super::tidy::Details;
use super::{endings, findings, house_rules, jumps, meta, moves, standings, swing, teams, trust};
use crate::report::audit;
use crate::report::page::{Page, Section};

/// Without `details` it has only what the terminal shows. It links to no file.
pub fn page(scores: &Scores, details: Option<&Details>, command: &str) -> Page {
    let (results, games) = (scores.results, meta::games(scores));
    let has_crowds = results.has_crowds();
    let mut page = Page {
        title: results.title.clone(),
        summary: trust::summary(results),
        findings: if has_crowds { teams::findings(scores) } else { findings::findings(scores, &games) },
        cautions: trust::cautions(scores),
        sections: if has_crowds { teams::first_sections(scores).into() } else { vec![standings::who_leads(scores)] },
        ..Page::default()
    };
    page.findings.extend(house_rules::finding(scores));
    page.findings.extend(standings::idle_finding(scores));
    // It comes right after the headline, which it may undo.
    let second = page.findings.len().min(1);
    page.findings.splice(second..second, audit::finding(&results.extras.audit));
    page.sections.push(house_rules::section(scores));
    if let Some(details) = details {
        if has_crowds {
            page.sections.extend(teams::further_sections(scores, details));
        } else {
            page.sections.extend([standings::who_beats_whom(scores), jumps::section(scores)]);
            page.sections.push(meta::section(scores, &games));
            page.sections.extend(course(scores, details));
        }
        page.sections.push(trust::section(scores, command));
    }
    page.sections.push(Section::new("The numbers", (!has_crowds).then(|| standings::every_matchup(scores))));
    page
}

/// How the duels go, whoever wins them.
pub fn course(scores: &Scores, details: &Details) -> [Section; 3] {
    [endings::section(scores, details), swing::section(scores, details), moves::section(scores, details)]
}
