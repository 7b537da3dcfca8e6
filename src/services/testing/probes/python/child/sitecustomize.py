"""Python imports this as it starts, in each process that a test starts. That may be any version of Python."""

import os
import sys

here = os.path.dirname(__file__)
sys.path[:] = [entry for entry in sys.path if entry != here]

# The installation may have a module of this name, which this one hides.
own = sys.modules.pop(__name__)
try:
    __import__(__name__)
except ImportError:
    sys.modules[__name__] = own

if os.environ.get("CODEBUDDY_TEST") and "CODEBUDDY_PROBE" in os.environ and sys.version_info >= (3, 7):
    sys.path.append(os.path.dirname(here))
    try:
        import codebuddy_tracer
    except OSError:
        # The run is over, or this process has another user's rights.
        pass
    else:
        codebuddy_tracer.follow_child(os.environ["CODEBUDDY_TEST"])
    sys.path.remove(os.path.dirname(here))
