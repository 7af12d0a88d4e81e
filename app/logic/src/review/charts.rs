//! The arithmetic of the charts on the moderators' dashboard.

use tilewall_shared::api::moderation::DailyStatistics;

const MINUTE: u64 = 60;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;

/// Returns the top of an axis for counts up to `most`. It and its half are round numbers.
pub fn count_axis(most: u64) -> u64 {
    let most = most.max(1);
    let power = 10_u64.pow(most.ilog10());
    // With the larger step, a bar of 11 would reach only halfway up.
    let step =
        if power > 1 && most > power && most < 4 * power { power / 10 * 4 } else { 2 * power };
    most.next_multiple_of(step)
}

/// Returns the top of an axis for durations up to `most` seconds. It and its half are whole numbers
/// of the unit in which each is shown.
pub fn duration_axis(most: u64) -> u64 {
    let minutes = [1, 4, 10, 20, 40, 60].map(|count| count * MINUTE);
    let hours = [4, 8, 12, 24, 48, 96].map(|count| count * HOUR);
    let mut tops = [10, 30].into_iter().chain(minutes).chain(hours);
    tops.find(|&top| top >= most).unwrap_or_else(|| count_axis(most.div_ceil(DAY)) * DAY)
}

/// Returns the mean wait of all the uploads that were reviewed on these days, if there were any.
pub fn mean_wait(days: &[DailyStatistics]) -> Option<u64> {
    let waited: u64 = days.iter().map(|day| day.mean_wait.unwrap_or(0) * day.reviews).sum();
    waited.checked_div(days.iter().map(|day| day.reviews).sum())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_axis_ends_at_a_round_number_that_holds_the_tallest_bar() {
        assert_eq!(
            [0, 1, 2, 3, 9, 11, 999, 4001].map(count_axis),
            [2, 2, 2, 4, 10, 12, 1000, 6000]
        );
        assert_eq!(
            [0, 61, 2 * HOUR, 5 * DAY].map(duration_axis),
            [10, 4 * MINUTE, 4 * HOUR, 6 * DAY]
        );
    }

    #[test]
    fn a_busy_day_counts_for_more_in_the_mean_wait() {
        let day = |reviews, mean_wait| DailyStatistics { reviews, mean_wait, ..Default::default() };
        assert_eq!(mean_wait(&[day(9, Some(10)), day(0, None), day(1, Some(110))]), Some(20));
        assert_eq!(mean_wait(&[day(0, None)]), None);
    }
}
