"""`zp-hf crowd`."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from zp_hf.cli.texts import Faults, analyze_inputs, text_files
from zp_hf.crowd.counting import confirming_tasks, count_votes
from zp_hf.crowd.forms import write_forms
from zp_hf.crowd.passages import Selector, choosing_tasks, load_classifier, writing_tasks
from zp_hf.crowd.results import describe, write_squad
from zp_hf.crowd.tasks import Kind, Task, read_tasks, write_tasks
from zp_hf.crowd.votes import read_votes
from zp_hf.errors import ZpError
from zp_hf.files.sources import read_text
from zp_hf.files.writing import new_folder


def run(args: Namespace) -> None:
    faults = Faults()
    with new_folder(args.output) as draft:
        report = _make_tasks(args, draft, faults) if args.step == "tasks" else _count(args, draft)
    print(report)
    faults.raise_if_any()


def _make_tasks(args: Namespace, folder: Path, faults: Faults) -> str:
    keywords = list(filter(None, map(str.strip, read_text(args.keywords).splitlines()))) if args.keywords else []
    if not (keywords or args.classifier) or bool(args.classifier) != bool(args.label):
        raise ZpError(
            "say what the domain is. Give --keywords, a file with one on each line, or --classifier and --label."
        )
    selector = Selector(
        keywords, args.classifier and load_classifier(args.classifier, args.label, args.device), args.cases
    )
    passages = list(selector.select(analyze_inputs(args, text_files(args, faults), needs_arguments=True)))
    passed_over = [f"Passed over, {reason}: {count:,}" for reason, count in selector.passed_over.items() if count]
    if not passages:
        raise ZpError(f"no passage qualifies. {'. '.join(passed_over)}. Give more text or more keywords.")
    tasks = [
        task for passage in passages for task in (choosing_tasks if args.kind == "pas" else writing_tasks)(passage)
    ]
    return "\n".join([f"Chose {len(passages):,} passages.", *passed_over, _publish(tasks, folder, args.output)])


def _count(args: Namespace, folder: Path) -> str:
    tasks = read_tasks(args.tasks)
    kind = tasks[0].kind
    votes = [vote for path in args.votes for vote in read_votes(path, with_questions=kind == Kind.WRITE)]
    if kind == Kind.WRITE:
        tasks, dropped = confirming_tasks(tasks, votes)
        if not tasks:
            raise ZpError(f"no written question can be used, as in {dropped[0][1]}. Check the votes.")
        report = f"Have other workers confirm these, and count again.\n{_publish(tasks, folder, args.output)}"
    else:
        tally = count_votes(tasks, votes, args.agree, args.workers)
        sizes = write_squad(folder, "PAS-QA" if kind == Kind.CHOOSE else "RC-QA", tally.rows)
        splits = ", ".join(f"{split} {size:,}" for split, size in sizes.items())
        report, dropped = f"{describe(tally)}\nThe SQuAD files are in {args.output}: {splits}.", tally.dropped
    (folder / "dropped.txt").write_text("".join(f"{id_}: {reason}\n" for id_, reason in dropped), encoding="utf-8")
    return f"{report}\ndropped.txt there gives the reason for each of the {len(dropped):,} that were dropped."


def _publish(tasks: Sequence[Task], folder: Path, shown_as: Path) -> str:
    write_tasks(folder, tasks)
    write_forms(folder, tasks)
    return f"{len(tasks):,} tasks are in {shown_as}: tasks.csv, or label_studio.xml with label_studio.json."
