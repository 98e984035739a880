from __future__ import annotations

import numpy as np

def typical_miss(J):
    return np.sqrt(2 * J).round(2)

