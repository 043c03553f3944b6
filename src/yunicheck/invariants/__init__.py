"""What must hold. Importing a file registers its properties, and the order here is their precedence:
of all that one step breaks, the first names the finding.
"""

# isort: off
from . import crashes, channel, trackers, sorted_requests, capacity, ledgers, references  # noqa: F401
from . import rm_view, app_state, counters, admission, reload, limits, progress  # noqa: F401
from . import preemption_useful, preemption_due, drain  # noqa: F401
