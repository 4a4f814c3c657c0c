//! The chart of new findings over campaign time, which shows whether more time would find more.
//!
//! Campaign time passes while any run is going: shards overlap, and the hours between two nightly
//! runs are left out. Positions are percentages, so the chart fits any width and its text does not
//! shrink.

use std::collections::{HashMap, HashSet};

use super::overview::Overview;
use super::text::{counted, duration};

/// Longer times, and negative ones, come from a damaged file.
const MAX_SECONDS: f64 = 1e9;
const MAX_TICKS: f64 = 5.0;

/// A tick, or the first sight of a finding.
pub(super) struct Point {
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) label: String,
}

pub(super) struct Chart {
    pub(super) points: Vec<Point>,
    pub(super) times: Vec<Point>,
    pub(super) counts: Vec<Point>,
    /// The steps through the points, on to the end of the campaign.
    pub(super) path: String,
    pub(super) caption: String,
}

/// When each finding was first seen, earliest first, and when the campaign ended.
fn sightings<'a>(overview: &Overview<'a>) -> (Vec<(f64, &'a str)>, f64) {
    let stored: HashMap<&String, &'a str> = (overview.findings.iter())
        .flat_map(|&stored| stored.ids().map(|name| (name, stored.finding.id.as_str())))
        .collect();
    let (mut seen, mut end) = (Vec::new(), 0.0_f64);
    let mut previous = (0, 0.0);
    for record in overview.runs.iter().map(|run| run.record) {
        let start = end.min(previous.1 + record.started.saturating_sub(previous.0) as f64);
        previous = (record.started, start);
        let time = |seconds: f64| start + seconds.clamp(0.0, MAX_SECONDS);
        end = end.max(time(record.summary.seconds));
        for entry in &record.summary.findings {
            end = end.max(time(entry.first_seen));
            seen.extend(stored.get(&entry.id).map(|&id| (time(entry.first_seen), id)));
        }
    }
    seen.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut ids = HashSet::new();
    seen.retain(|&(_, id)| ids.insert(id));
    (seen, end)
}

/// The least of 1, 2, 5, 10, 20 and so on that cuts `range` into few enough parts.
fn round_step(range: f64) -> f64 {
    let power = 10_f64.powf((range / MAX_TICKS).log10().floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|factor| factor * power);
    steps.find(|step| range / step <= MAX_TICKS).unwrap_or(10.0 * power)
}

fn multiples(step: f64, most: f64) -> impl Iterator<Item = f64> {
    (0..=MAX_TICKS as u32).map(move |index| f64::from(index) * step).filter(move |&at| at <= most)
}

fn percent(part: f64, whole: f64) -> f64 {
    (part / whole * 10_000.0).round() / 100.0
}

impl Chart {
    /// None if no run saw any of the findings.
    pub(super) fn new(overview: &Overview<'_>) -> Option<Self> {
        let (seen, end) = sightings(overview);
        let &(last, _) = seen.last()?;
        let width = end.max(0.1);
        let count_step = round_step(seen.len() as f64).max(1.0);
        let height = (seen.len() as f64 / count_step).ceil() * count_step;
        let point = |time, count: f64, label| Point {
            x: percent(time, width),
            y: percent(height - count, height),
            label,
        };
        let points: Vec<Point> = (seen.iter().zip(1_u32..))
            .map(|(&(time, id), count)| {
                point(time, count.into(), format!("{id} after {}", duration(time)))
            })
            .collect();
        let steps: String = points.iter().map(|at| format!("H{}V{}", at.x, at.y)).collect();

        let unit = [3600.0, 60.0].into_iter().find(|unit| width > 3.0 * unit).unwrap_or(1.0);
        // The end has a label of its own, which needs room.
        let times = multiples(unit * round_step(width / unit), 0.75 * width).chain([width]);
        let mut caption = format!(
            "{} in {}. The last new one came after {}; the remaining {:.0}% of the time found none.",
            counted(seen.len() as u64, "finding"),
            duration(end),
            duration(last),
            percent(end - last, width),
        );
        // `reduce` makes findings that no run has seen, and a flat line must not hide them.
        if let undated @ 1.. = overview.findings.len() - seen.len() {
            caption += &format!(" Left out: {undated} more, for which no run gives a time.");
        }
        if !overview.untriaged.is_empty() {
            caption += " The untriaged hits are not counted, and may hold more.";
        }
        Some(Self {
            points,
            times: times.map(|time| point(time, 0.0, duration(time))).collect(),
            counts: multiples(count_step, height)
                .map(|at| point(0.0, at, at.to_string()))
                .collect(),
            path: format!("M0 100{steps}H100"),
            caption,
        })
    }
}
