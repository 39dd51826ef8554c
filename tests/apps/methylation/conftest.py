"""The simulator of methylomes is shared with the comparison against DSS."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[3] / "scripts"))
