"""Every official evaluation."""

from .evaluation import OfficialEvaluation
from .multi_hop import ANSWERS, HOTPOTQA, MUSIQUE, SQUAD, TWO_WIKI
from .propara import PROPARA
from .record_cloze import RECORD
from .trip import TRIP

_ALL = (HOTPOTQA, TWO_WIKI, MUSIQUE, SQUAD, ANSWERS, PROPARA, RECORD, TRIP)

EVALUATIONS: dict[str, OfficialEvaluation] = {evaluation.name: evaluation for evaluation in _ALL}
FILE_EVALUATIONS = {evaluation.name: evaluation for evaluation in _ALL if evaluation.measure_files}
