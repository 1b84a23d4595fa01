"""Every official evaluation."""

from .evaluation import FileScorer, OfficialEvaluation
from .multi_hop import ANSWERS, HOTPOTQA, MUSIQUE, SQUAD, TWO_WIKI
from .propara import PROPARA
from .record_cloze import RECORD
from .trip import TRIP

_ALL = (HOTPOTQA, TWO_WIKI, MUSIQUE, SQUAD, ANSWERS, PROPARA, RECORD, TRIP)

EVALUATIONS: dict[str, OfficialEvaluation] = {evaluation.name: evaluation for evaluation in _ALL}
FILE_SCORERS: dict[str, FileScorer] = {each.name: each.score_files for each in _ALL if each.score_files}
