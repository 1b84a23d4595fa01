"""Every official evaluation."""

from .evaluation import FileScorer, OfficialEvaluation
from .hotpotqa import HOTPOTQA
from .musique import MUSIQUE
from .propara import PROPARA
from .trip import TRIP

_ALL = (HOTPOTQA, MUSIQUE, PROPARA, TRIP)

EVALUATIONS: dict[str, OfficialEvaluation] = {evaluation.name: evaluation for evaluation in _ALL}
FILE_SCORERS: dict[str, FileScorer] = {each.name: each.score_files for each in _ALL if each.score_files}
