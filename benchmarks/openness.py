"""Quality of the orders, the time model and the forecast's ranges, on the public data."""

import numpy as np
from common import data

from sunlit.effort.backlog import Backlog
from sunlit.effort.forecast import Course, Uncertainty
from sunlit.effort.pace import Pace, stated_seconds
from sunlit.effort.planning import plan
from sunlit.studies.collection import load
from sunlit.studies.openness import compare
from sunlit.studies.reviews import Foresight, held_out, logged
from sunlit.studies.time import study_time

SEEDS = range(3)


def show(title, study):
    print(f"\n{title}; length explains {study.length_explains:.0%} of log time")
    print(f"{'':14}{'opened per hour, 10% to 90% sensitive':53} | ratio of reviewed opened")
    for name in study.opened_per_hour["0.1"]:
        hourly = (f"{each[name]:5.1f}" for each in study.opened_per_hour.values())
        print(f"{name:13}", *hourly, "|", *(f"{r[name]:.2f}" for r in study.opened_ratio.values()))


def long_run(collection, known):
    """The study's one hour ends before the first random pick. These budgets pay for them."""
    traits, budgets = known.traits, (2, 5, 10, 20, 40)
    predicted = stated_seconds(traits.words, traits.sensitivity)
    actual = stated_seconds(traits.words, collection.sensitive)
    backlog = Backlog.of(predicted, traits.sensitivity, traits.words, traits.words)

    def opened(order, hours, seed):
        queue = plan(backlog, order, hours, seed).positions
        return np.sum(~collection.sensitive[queue] & (actual[queue].cumsum() <= hours * 3600))

    print(f"\nOpened from the whole collection at the stated rates, in {budgets} hours")
    for order in "openness", "time", "shortest":
        means = (np.mean([opened(order, hours, seed) for seed in range(30)]) for hours in budgets)
        print(f"{order:13}", *(f"{mean:7.1f}" for mean in means))


def ranges(collection, known):
    """Real times of reviews of held-out records, against the range forecast for their total."""
    timings, random = logged(collection), np.random.default_rng(0)
    folds = list(held_out(collection, timings, 0))
    print("\nHow often the 80% range holds the hours of 10, 100 and 500 reviews")
    for learnt in 0, 20, 200, 2000:
        held = []
        for rows in folds * 40:
            chosen = random.choice(np.flatnonzero(~rows), learnt, replace=False)
            pace = Pace.learn(timings[np.isin(np.arange(len(rows)), chosen)], known.traits)
            test = random.choice(np.flatnonzero(rows), 500, replace=False)
            traits = known.traits[timings.record[test]]
            backlog = Backlog.of(pace.seconds(traits), traits.sensitivity, *[traits.words] * 2)
            course = Course(plan(backlog, "random"), Uncertainty(pace.variation, pace.doubt, 0))
            spent = timings.seconds[test[course.plan.positions]].cumsum() / 3600
            claims = {size: course.hours(size) for size in (10, 100, 500)}
            held.append([each.low <= spent[size - 1] <= each.high for size, each in claims.items()])
        print(f"after {learnt:5,} timings", *(f"{share:5.0%}" for share in np.mean(held, 0)))


if __name__ == "__main__":
    enron = load(data("enron", "mail"), data("enron", "labels.csv"))
    known = Foresight.of(enron, "default", 0)
    for seed in SEEDS:
        show(f"Enron, simulated times, seed {seed}", compare(enron, known, seed=seed))
    show("Enron, 100 words a second", compare(enron, known, words_per_second=100))
    long_run(enron, known)

    files = data("timing", "documents.csv"), data("timing", "log.csv")
    timing = load(*files)
    known = Foresight.of(timing, "default", 0)
    show("Real times", compare(timing, known))
    ranges(timing, known)
    study = study_time(*files)
    print(f"\nWith records held out, the 80% interval holds {study.coverage:.1%}. In log NDT:")
    for name, fit in study.log_ndt.items():
        print(f"{name:13} RMSE {fit.rmse:.3f}  R² {fit.r2:6.3f}")
