"""The flags that say what to train and what is needed, and the analysis that they ask for."""

import argparse
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ndcore.commands.progress import Progress, tell
from ndcore.commands.source import load_saved, load_source, split_items, split_pairs
from ndcore.learners.registry import LEARNERS

if TYPE_CHECKING:
    from ndcore.analysis.work import Analysis
    from ndcore.choosing.needs import Need

HELD_OUT = "with --held-out"
_TRAINING = ("learner", "folds", "repeats", "sample")


def add_learning_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("training and testing").add_argument
    add(
        "--learner",
        choices=[*LEARNERS, "auto"],
        metavar="NAME",
        help=f"one of {', '.join(LEARNERS)} (default: logistic), or auto: blend if it is clearly better",
    )
    add("--folds", type=int, metavar="N", help="default: 10")
    add("--repeats", type=int, metavar="N", help="default: 1")
    add("--seed", type=int, metavar="N", help="default: 0")
    add(
        "--grouped",
        action=argparse.BooleanOptionalAction,
        help="whether groups stay in one fold (default: yes)",
    )
    add("--sample", type=int, metavar="ROWS", help="train on a random sample of about this many rows")
    add("--merge", type=split_items, action="append", metavar="CLASS,...", help="make one class of these")
    add(
        "--intervals",
        action="store_const",
        const=True,
        dest="ordinal",
        help="answer with intervals of ordered classes",
    )
    add("--max-size", type=int, metavar="N", help="never name more than this many classes")
    add("--floors", type=split_pairs, metavar="CLASS=B,...", help="a least β for each of these classes")
    unseen = "confirm that one model gave SOURCE's probabilities, and never saw its rows"
    add("--held-out", action="store_const", const="unseen", help=unseen)


def add_need_arguments(parser: argparse.ArgumentParser, default: str) -> None:
    group = parser.add_argument_group("the need", f"Give one of the first seven. The default is {default}.")
    either, add = group.add_mutually_exclusive_group().add_argument, group.add_argument
    either("--beta", type=float, metavar="B", help="a fixed β, from 0 to inf")
    either(
        "--recall", type=float, metavar="Q", help="the true class is in the answer this often, such as 0.95"
    )
    either("--size", type=float, metavar="N", help="answers name at most this many classes on average")
    either("--share", type=float, metavar="Q", help="at most this share of the answers name several classes")
    either("--score", metavar="NAME", help="the best f1, f2, u65 or u80")
    costs = "WRONG,PAIR: of a wrong answer and a right pair; or with --detect, MISS,FALSE_ALARM,REFERRAL"
    either("--costs", type=split_items, metavar="C,...", help=costs)
    misses = "what missing each class costs; with --extra"
    either("--miss-costs", type=split_pairs, metavar="CLASS=C,...", help=misses)
    add("--extra", type=float, metavar="C", help="what each class in an answer beyond the first costs")
    own = "a recall for each of these classes, beside that of all cases"
    add("--targets", type=split_pairs, default={}, metavar="CLASS=Q,...", help=own)
    add("--detect", metavar="CLASS", help="of two classes, the one that --costs prices a miss of")
    add("--confidence", type=float, metavar="C", help="reach the recall with this confidence, such as 0.9")
    add(
        "--protect",
        type=split_items,
        default=(),
        metavar="CLASS,...",
        help="reach the recall within each of these",
    )
    add(
        "--guarantee",
        action="store_const",
        const=True,
        help="keep a quarter of the rows aside, to make the recall a promise",
    )
    add(
        "--rule",
        metavar="NAME",
        help="the rule that makes the sets, such as lac, aps_random, raps or saps (default: fbeta)",
    )


def stated_need(args: argparse.Namespace) -> "Need | None":
    from ndcore.choosing import cost_needs, needs

    if args.recall is None and (
        args.confidence is not None or args.protect or args.targets or args.guarantee
    ):
        raise ValueError("--confidence, --protect, --targets and --guarantee go with --recall.")
    if (args.costs is not None or args.detect) and len(args.costs or ()) != (3 if args.detect else 2):
        raise ValueError("Give --costs WRONG,PAIR, or --costs MISS,FALSE_ALARM,REFERRAL with --detect CLASS.")
    if (args.miss_costs is None) != (args.extra is None):
        raise ValueError("--miss-costs and --extra go together.")
    if args.miss_costs is not None:
        return cost_needs.MissCostNeed(args.miss_costs, args.extra)
    if args.costs:
        try:
            costs = [float(cost) for cost in args.costs]
        except ValueError:
            raise ValueError(f"The costs must be numbers, not {','.join(args.costs)}.") from None
        return cost_needs.TwoCostNeed(args.detect, *costs) if args.detect else cost_needs.CostNeed(*costs)
    if args.recall is not None:
        return needs.RecallNeed(args.recall, args.confidence, args.protect, args.targets)
    if args.size is not None:
        return needs.SizeNeed(args.size)
    if args.share is not None:
        return needs.ShareNeed(args.share)
    return None if args.score is None else needs.ScoreNeed(args.score)


def start_analysis(
    args: argparse.Namespace, need: "Need | None" = None, default: "Need | None" = None, tests: bool = True
) -> "Analysis":
    """The analysis that the flags ask for, with nothing trained but to choose a learner.

    A saved one stays as it is but for the flags. Any other takes the ``default`` need if they set none and no
    β. The training is that of the held-out ``tests``, or else of one model.
    """
    from ndcore.analysis.offer import AUTO, QUICK, SLOW, say_auto
    from ndcore.analysis.specification import Specification
    from ndcore.analysis.work import Analysis

    flags: dict[str, Any] = {name: getattr(args, name, None) for name in vars(Specification())}
    given = {name: value for name, value in flags.items() if value is not None}
    if auto := given.get("learner") == AUTO:
        given["learner"] = QUICK
    if saved := load_saved(args):
        if not saved.trains and (fixed := [name for name in _TRAINING if name in given]):
            raise ValueError(f"This analysis has no table to train on, so it takes no --{fixed[0]}.")
        work = replace(saved.revised(**given, **({"need": need} if need else {})), progress=Progress())
    else:
        spec = Specification(**given, need=need or (None if given.keys() & {"beta", "floors"} else default))
        work = Analysis(load_source(args), spec, progress=Progress())
    if work.specification.ordinal and not work.source.ordered:
        raise ValueError("Intervals need ordered classes. Give them from lowest to highest with --order.")
    if auto and work.trains:
        _weigh(work, tests=True)
        tell([f"Choosing the learner: {QUICK} is tested first, and then {SLOW}."])
        tell([say_auto(work)])
        work = work.revised(learner=AUTO)
    _weigh(work, tests)
    return work


def _weigh(work: "Analysis", tests: bool) -> None:
    """Refuse training that cannot fit in memory, and say so if it will take minutes."""
    from ndcore.analysis.alternatives import say_demand, smaller_sample

    if not work.trains or work.stored_training:
        return
    if not (effort := work.effort(tests)).within_limit:
        rows = smaller_sample(work, tests)
        way = f"Use --sample {rows}" if rows else "Use another --learner or fewer columns"
        raise ValueError(f"{say_demand(work, effort)} {way}, or allow more with NDCORE_MEMORY_GB.")
    if effort.wait > 90:
        tell([f"{say_demand(work, effort)} Try --sample, or another --learner."])
