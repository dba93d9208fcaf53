"""Print the set of classes for each new row, as CSV."""

import argparse
import sys

from ndcore.commands.learning import add_learning_arguments, held_out, load
from ndcore.commands.source import add_new_arguments, add_source_arguments, load_new, split_items


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)
    add_new_arguments(parser)
    add_learning_arguments(parser)
    either, add = parser.add_mutually_exclusive_group().add_argument, parser.add_argument
    either("--beta", type=float, default=1.0, metavar="B", help="from 0 to inf (default: 1)")
    either("--recall", type=float, metavar="Q", help="calibrate β to this recall, such as 0.95")
    add("--confidence", type=float, metavar="C", help="reach the recall with this confidence, such as 0.9")
    add(
        "--protect",
        type=split_items,
        default=(),
        metavar="CLASS,...",
        help="reach the recall within each of these",
    )
    add(
        "--held-out",
        action="store_true",
        help="confirm that one model gave SOURCE's probabilities, and never saw its rows",
    )


def run(args: argparse.Namespace) -> None:
    from ndcore.data.dataset import Dataset
    from ndcore.export.tables import answer_table, to_csv
    from ndcore.scenes.predict import say_calibration, say_estimate, say_given
    from ndcore.scoring.choice import recall_obstacle
    from ndcore.scoring.needs import RecallNeed
    from ndcore.sets.beta import check_beta
    from ndcore.sets.decision import Decision

    if args.recall is None and (args.confidence or args.protect):
        raise ValueError("--confidence and --protect go with --recall.")
    need = None if args.recall is None else RecallNeed(args.recall, args.confidence, tuple(args.protect))
    decision, obstacle = Decision(float(check_beta(args.beta)), ordinal=args.intervals), None
    source = load(args, fits=1)
    new = load_new(args, source)
    calibrates = isinstance(source, Dataset) and not args.intervals
    if need and not calibrates:
        post = held_out(args, source) if isinstance(source, Dataset) else source
        decision = need.solve(post, args.intervals)
        obstacle = recall_obstacle(post, need, decision)
    if isinstance(source, Dataset):
        from ndcore.estimators.predictor import fit_predictor

        model = fit_predictor(
            source, args.learner, need if calibrates else None, args.seed, args.folds, args.repeats
        )
        proba, names = model.predict_proba(new.X), [str(label) for label in model.classes_]
        claim = say_estimate(decision, names)
        if need and calibrates:
            decision, obstacle, claim = model.decision_, model.obstacle_, say_calibration(model, need)
    else:
        proba, names = new.X.to_numpy(), source.names
        claim = say_given(decision, source, need, args.held_out, "--held-out")
    print(*filter(None, [claim, obstacle]), sep="\n", file=sys.stderr)
    sys.stdout.write(to_csv(answer_table(proba, decision.sets(proba), names, new.carried)))
